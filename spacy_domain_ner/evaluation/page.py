"""An evaluation as one HTML page, with no scripts and nothing to fetch."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from spacy.language import Language

from ..corpus.records import Entity, Record
from ..reports.outputs import replacing
from .comparison import Evaluation, evaluate
from .mistakes import KINDS, Mistake
from .scores import RESAMPLES

MAX_EXAMPLES = 300  # different mistakes of each kind
_CONTEXT = 20  # characters on each side

Pieces = list[tuple[str, str | None]]


class _Example(NamedTuple):
    """A mistake in its first context, and the records in which it is made."""

    numbers: list[int]
    labelled: Pieces
    predicted: Pieces


def write_evaluation_page(
    nlp: Language,
    test_records: Sequence[Record],
    train_records: Sequence[Record] | None,
    path: Path,
    title: str | None = None,
) -> Evaluation:
    """Evaluate, write the page and return its figures. With no training records, seen and unseen are left out."""
    with replacing(Path(path)) as staged:
        evaluation = evaluate(nlp, test_records, train_records)
        staged.write_bytes(_render(evaluation, title or f"{nlp.lang}_{nlp.meta['name']}").encode())
    return evaluation


def _render(evaluation: Evaluation, title: str) -> str:
    environment = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    by_kind = {kind: [mistake for mistake in evaluation.mistakes if mistake.kind == kind] for kind in KINDS}
    return environment.get_template("evaluation.html").render(
        evaluation._asdict(),
        title=title,
        by_kind=by_kind,
        examples={kind: _examples(mistakes) for kind, mistakes in by_kind.items()},
        resamples=RESAMPLES,
    )


def _examples(mistakes: Iterable[Mistake]) -> list[_Example]:
    """The most often repeated first."""
    repeats = defaultdict(list)
    for mistake in mistakes:
        sides = (mistake.labelled, mistake.predicted)
        repeats[tuple(tuple(Record(mistake.text, side).mentions()) for side in sides)].append(mistake)
    return [
        _Example(
            [each.number for each in same], _excerpt(same[0], same[0].labelled), _excerpt(same[0], same[0].predicted)
        )
        for same in sorted(repeats.values(), key=len, reverse=True)[:MAX_EXAMPLES]
    ]


def _excerpt(mistake: Mistake, marked: Iterable[Entity]) -> Pieces:
    """Both sides get the same stretch of text, so that they can be read against each other."""
    involved = mistake.labelled + mistake.predicted
    first = max(min(entity.start for entity in involved) - _CONTEXT, 0)
    last = max(entity.end for entity in involved) + _CONTEXT
    shifted = tuple(Entity(start - first, end - first, label) for start, end, label in marked)
    pieces = Record(mistake.text[first:last], shifted).pieces()
    return [("…" if first else "", None), *pieces, ("…" if last < len(mistake.text) else "", None)]
