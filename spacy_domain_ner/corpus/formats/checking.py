"""The rules that turn any file's spans into entities: in range, in order, none overlapping."""

import re
from collections.abc import Collection

from ..records import Entity, Record
from .entries import Entry, RawEntry, RawSpan, to_json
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


def _check_span(span: RawSpan, labels: Collection[str] | None, place: str) -> RawSpan:
    for offset in (span.start, span.end):
        if type(offset) is not int:
            raise RecordError(place, f"an offset must be a whole number, not {to_json(offset)}.")
    if not isinstance(span.label, str) or not span.label.strip():
        raise RecordError(place, f"a label must be a name, not {to_json(span.label)}.")
    if not isinstance(span.quote, str | None):
        raise RecordError(place, f"a span's text must be a string, not {to_json(span.quote)}.")
    label = span.label.strip()
    if labels is not None and label not in labels:
        raise RecordError(place, f"unknown label {label}. The labels are {', '.join(labels)}.")
    return span._replace(label=label)


def _longest_first(entities: list[Entity], length: int) -> list[Entity]:
    """Of overlapping spans the longest stays, then the leftmost, then the first listed."""
    taken, kept = bytearray(length), []
    for entity in sorted(entities, key=lambda entity: (entity.start - entity.end, entity.start)):
        # Earlier spans are at least as long, so any that overlaps this one covers one of its ends.
        if not (taken[entity.start] or taken[entity.end - 1]):
            taken[entity.start : entity.end] = b"\1" * (entity.end - entity.start)
            kept.append(entity)
    return kept
