"""Ways to vary a labelled text that keep its labels right."""

import re
from collections.abc import Mapping, Sequence
from random import Random

from .records import Record

Piece = tuple[str, str | None]

_HAN = "\u4e00-\u9fff"
_SCRIPT_EDGE = re.compile(rf"(?<=[{_HAN}])(?=[A-Za-z0-9])|(?<=[A-Za-z0-9])(?=[{_HAN}])")
_LEADS = ("{}.", "{}. ", "{}、", "({})", "{})", "- ", "### ", "{}.1 ", "{}.2")
_MARKS = (("**", "**"), ("`", "`"), ("“", "”"))


def swap_mentions(record: Record, terms: Mapping[str, Sequence[str]], rate: float, rng: Random) -> Record:
    """Replace about `rate` of the names with others of their label. A repeated name stays one name."""
    swaps = {
        (name, label): rng.choice(terms[label])
        for name, label in dict.fromkeys(record.mentions())
        # Only names in Han characters stand in for each other: a tag number has its own place in a sentence.
        if terms.get(label) and not name.isascii() and rng.random() < rate
    }
    return Record.from_pieces((swaps.get((piece, label or ""), piece), label) for piece, label in record.pieces())


def add_surface_noise(record: Record, rng: Random) -> Record:
    """Retype a text as another source might: spacing, Markdown marks, item numbers, the final stop.

    Width and case need no noise, because the models read folded characters.
    """
    pieces = record.pieces()
    for change, chance in ((_respace, 0.5), (_add_marks, 0.2), (_add_lead, 0.3), (_toggle_stop, 0.3)):
        if rng.random() < chance:
            pieces = change(pieces, rng)
    return Record.from_pieces(pieces)


def _respace(pieces: list[Piece], rng: Random) -> list[Piece]:
    """Put a space wherever Han meets Latin or digits or, if there are spaces, take those beside Han out."""
    pieces = [piece for piece in pieces if piece[0]]
    if any(" " in text for text, _ in pieces):
        squeezed = [(re.sub(rf"(?<=[{_HAN}]) | (?=[{_HAN}])", "", text), label) for text, label in pieces]
        return [
            piece
            for i, piece in enumerate(squeezed)
            if not (piece[0] == " " and 0 < i < len(pieces) - 1 and _meet(pieces[i - 1][0], pieces[i + 1][0]))
        ]
    spaced: list[Piece] = []
    for text, label in pieces:
        if spaced and _meet(spaced[-1][0], text):
            spaced.append((" ", None))
        spaced.append((_SCRIPT_EDGE.sub(" ", text), label))
    return spaced


def _meet(left: str, right: str) -> bool:
    return bool(_SCRIPT_EDGE.search(left[-1] + right[0]))


def _add_marks(pieces: list[Piece], rng: Random) -> list[Piece]:
    if not pieces:
        return pieces
    first = rng.randrange(len(pieces))
    last = rng.randrange(first, len(pieces)) + 1
    opening, closing = rng.choice(_MARKS)
    return [*pieces[:first], (opening, None), *pieces[first:last], (closing, None), *pieces[last:]]


def _add_lead(pieces: list[Piece], rng: Random) -> list[Piece]:
    if re.match(r"[\W\d]", "".join(text for text, _ in pieces)):
        return pieces
    return [(rng.choice(_LEADS).format(rng.randint(1, 30)), None), *pieces]


def _toggle_stop(pieces: list[Piece], rng: Random) -> list[Piece]:
    if pieces and pieces[-1][1] is None and pieces[-1][0].endswith(("。", "；")):
        return [*pieces[:-1], (pieces[-1][0][:-1], None)]
    return [*pieces, (rng.choice("。；"), None)]
