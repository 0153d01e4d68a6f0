"""The rules that turn any file's spans into entities: in range, in order, none overlapping."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

from ..records import Entity, Record
from .entries import Entry, RawEntry, RawSpan, to_json, whole_number
from .offsets import locate_spans
from .problems import Notes, RecordError

_SURROGATE = re.compile("[\ud800-\udfff]")


def check_entry(entry: RawEntry, labels: Collection[str] | None, notes: Notes) -> Entry:
    if _SURROGATE.search(to_json([entry.text, entry.spans, entry.fields])):
        raise RecordError(entry.place, "it holds half of an emoji (a lone surrogate). Remove or complete it.")
    entry = entry._replace(spans=[_check_span(span, labels, entry.place) for span in entry.spans])
    located = zip(locate_spans(entry, notes), entry.spans, strict=True)
    entities = [Entity(start, end, span.label) for (start, end), span in located]
    solid = [entity for entity in entities if not entry.text[entity.start : entity.end].isspace()]
    notes.add("spans left out because they hold only blanks", entry.place, len(entities) - len(solid))
    kept = _longest_first(solid, len(entry.text))
    notes.add("spans left out because they overlap one at least as long", entry.place, len(solid) - len(kept))
    return Entry(Record(entry.text, tuple(sorted(kept))), entry.fields, entry.place)


def note_lookalike_labels(entries: Sequence[Entry], notes: Notes) -> None:
    """`equ`, `ＥＱＵ` and `EQU.` beside `EQU` stay labels of their own, but are probably slips."""
    uses = [(entity.label, entry.place) for entry in entries for entity in entry.record.entities]
    commonest: dict[str, str] = {}
    usual = {
        label: commonest.setdefault(unicodedata.normalize("NFKC", label).casefold().rstrip(".,;。"), label)
        for label, _ in Counter(label for label, _ in uses).most_common()
    }
    for label, place in uses:
        if label != usual[label]:
            notes.add(f"spans labelled {label}, which looks like {usual[label]} but is another label", place)


def _check_span(span: RawSpan, labels: Collection[str] | None, place: str) -> RawSpan:
    start, end = whole_number(span.start), whole_number(span.end)
    if start is None or end is None:
        raise RecordError(place, f"offsets must be whole numbers, not {to_json([span.start, span.end])}.")
    if not isinstance(span.label, str) or not span.label.strip():
        raise RecordError(place, f"a label must be a name, not {to_json(span.label)}.")
    if not isinstance(span.quote, str | None):
        raise RecordError(place, f"a span's text must be a string, not {to_json(span.quote)}.")
    label = span.label.strip()
    if labels is not None and label not in labels:
        raise RecordError(place, f"unknown label {label}. The labels are {', '.join(labels)}.")
    return RawSpan(start, end, label, span.quote)


def _longest_first(entities: list[Entity], length: int) -> list[Entity]:
    """Of overlapping spans the longest stays, then the leftmost, then the first listed."""
    taken, kept = bytearray(length), []
    for entity in sorted(entities, key=lambda entity: (entity.start - entity.end, entity.start)):
        # Earlier spans are at least as long, so any that overlaps this one covers one of its ends.
        if not (taken[entity.start] or taken[entity.end - 1]):
            taken[entity.start : entity.end] = b"\1" * (entity.end - entity.start)
            kept.append(entity)
    return kept
