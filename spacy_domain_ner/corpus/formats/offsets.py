"""Browsers count characters in other ways than Python does. Turn their offsets into ours."""

import re
from collections.abc import Callable, Iterable
from itertools import accumulate

import regex

from ...errors import InputError
from .entries import RawEntry, RawSpan
from .problems import Notes, RecordError

Bounds = tuple[int, int]

_CRLF_OR_CHARACTER = re.compile(r"\r\n|.", re.DOTALL)
_LINE_BREAKS = re.compile(r"(?:[\r\n]|\\n)+")  # Label Studio quotes a line break as a backslash and an n


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _one(_: str) -> int:
    return 1


# How a counting cuts a text into pieces, and how many places it gives a piece.
_COUNTINGS: dict[str, tuple[Callable[[str], list[str]], Callable[[str], int]]] = {
    "characters": (list, _one),
    "utf-16": (list, _utf16_length),
    "graphemes": (regex.compile(r"\X").findall, _one),
    "crlf-as-one": (_CRLF_OR_CHARACTER.findall, _one),
    "utf-16-crlf-as-one": (_CRLF_OR_CHARACTER.findall, lambda piece: _utf16_length(piece[0])),
}


def check_counting(counting: str | None) -> None:
    if counting is not None and counting not in _COUNTINGS:
        raise InputError(f"Offsets cannot count '{counting}'. Use {', '.join(_COUNTINGS)}.")


def character_offsets(text: str, counting: str) -> dict[int, int]:
    """Each offset that is valid in a counting, with the same place in Python characters."""
    cut, width = _COUNTINGS[counting]
    pieces = cut(text)
    return dict(zip(accumulate(map(width, pieces), initial=0), accumulate(map(len, pieces), initial=0), strict=True))


def locate_spans(entry: RawEntry, notes: Notes) -> list[Bounds]:
    """The spans' bounds in characters. Their own text decides where they have it, and else the stated counting."""
    text, spans = entry.text, entry.spans
    if not spans:
        return []
    as_given = [(span.start, span.end) for span in spans]
    if entry.counting == "characters" and all(_fits(text, s, (s.start, s.end)) for s in spans):
        return as_given
    if all(span.quote is not None for span in spans):
        located = _locate_by_quotes(entry)
        moved = sum(new != old for new, old in zip(located, as_given, strict=True))
        notes.add("spans moved to match their own text", entry.place, moved)
        return located
    readings = _readings(entry, [entry.counting] if entry.counting else _COUNTINGS)
    possible = {tuple(filter(None, bounds)): name for name, bounds in reversed(readings.items()) if all(bounds)}
    if not possible:
        raise _misfit(entry, spans[next(iter(readings.values())).index(None)])
    if len(possible) > 1:
        choices = "; ".join(f"{name} gives {_names(text, bounds)}" for bounds, name in possible.items())
        raise RecordError(
            entry.place,
            f"the file does not say how it counts this text's emoji, accents or line ends ({choices})."
            " Name the right counting: spacy-domain-ner convert IN OUT --offsets NAME. doccano's default is utf-16.",
        )
    [located_once] = possible
    if entry.counting is None and list(located_once) != as_given:
        notes.add(f"records that fit only when counted as {possible[located_once]}", entry.place)
    return list(located_once)


def _locate_by_quotes(entry: RawEntry) -> list[Bounds]:
    # The counting that fits most spans goes first. One record can mix two: imported spans, and those drawn later.
    readings = sorted(_readings(entry, _COUNTINGS).values(), key=lambda bounds: bounds.count(None))
    located = []
    for span, *candidates in zip(entry.spans, *readings, strict=True):
        if not any(candidates):
            raise _misfit(entry, span)
        located.append(next(filter(None, candidates)))
    return located


def _readings(entry: RawEntry, countings: Iterable[str]) -> dict[str, list[Bounds | None]]:
    """Each span's bounds under each counting, or None where it does not fit."""
    readings = {}
    for counting in countings:
        offsets = character_offsets(entry.text, counting)
        moved = ((span, (offsets.get(span.start, -1), offsets.get(span.end, -1))) for span in entry.spans)
        readings[counting] = [bounds if _fits(entry.text, span, bounds) else None for span, bounds in moved]
    return readings


def _fits(text: str, span: RawSpan, bounds: Bounds) -> bool:
    start, end = bounds
    if not 0 <= start < end <= len(text):
        return False
    return span.quote is None or _LINE_BREAKS.sub("\n", span.quote) == _LINE_BREAKS.sub("\n", text[start:end])


def _misfit(entry: RawEntry, span: RawSpan) -> RecordError:
    if not 0 <= span.start < span.end:
        problem = "is empty, reversed or negative"
    elif span.end > len(entry.text):
        problem = f"goes past the end of the text, which has {len(entry.text)} characters"
    elif span.quote is None:
        problem = "has an edge inside a character"
    else:
        problem = f"should be {span.quote[:50]!r}, but the text there is {entry.text[span.start : span.end][:50]!r}"
    return RecordError(entry.place, f"the {span.label} span {span.start}–{span.end} {problem}. Correct its offsets.")


def _names(text: str, bounds: Iterable[Bounds]) -> str:
    return ", ".join(repr(text[start:end][:20]) for start, end in list(bounds)[-3:])
