"""CLUENER: {"text": "…", "label": {"EQU": {"分离器": [[0, 2]]}}}. A span includes its end."""

from collections.abc import Iterator
from typing import Any

from .entries import Entry, RawEntry, RawSpan, fields_except, whole_number
from .problems import RecordError

KEYS = ("text", "label")


def read_record(value: dict[str, Any], place: str) -> RawEntry:
    try:
        spans = list(_read_spans(value["label"]))
    except AttributeError, TypeError, ValueError:
        raise RecordError(place, 'CLUENER\'s "label" must be like {"EQU": {"分离器": [[0, 2]]}}.') from None
    return RawEntry(value["text"], spans, fields_except(value, KEYS), place)


def _read_spans(names_by_label: dict[str, Any]) -> Iterator[RawSpan]:
    for label, names in names_by_label.items():
        for name, places in names.items():
            for first, last in places:
                number = whole_number(last)
                yield RawSpan(first, last if number is None else number + 1, label, name)


def write_record(entry: Entry) -> dict[str, Any]:
    text, entities = entry.record
    labels: dict[str, dict[str, list[list[int]]]] = {}
    for start, end, label in entities:
        labels.setdefault(label, {}).setdefault(text[start:end], []).append([start, end - 1])
    return {"text": text, "label": labels, **entry.fields}
