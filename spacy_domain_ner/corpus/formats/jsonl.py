"""Our JSON Lines: {"text": "…", "spans": [{"start": 0, "end": 3, "label": "EQU"}]}."""

from typing import Any

from .entries import Entry, RawEntry, RawSpan, fields_except, to_json
from .problems import RecordError

KEYS = ("text", "spans")


def read_record(value: dict[str, Any], place: str) -> RawEntry:
    return RawEntry(value["text"], [_read_span(s, place) for s in value["spans"]], fields_except(value, KEYS), place)


def _read_span(span: Any, place: str) -> RawSpan:
    match span:
        case {"start": start, "end": end, "label": label}:
            return RawSpan(start, end, label, span.get("text"))
    raise RecordError(place, f'a span needs "start", "end" and "label", but one is {to_json(span)[:80]}.')


def write_record(entry: Entry) -> dict[str, Any]:
    text, entities = entry.record
    spans = [entity._asdict() | {"text": text[entity.start : entity.end]} for entity in entities]
    return {"text": text, "spans": spans, **entry.fields}
