"""What every reader yields and every writer takes."""

import json
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from ..records import Record


class Entry(NamedTuple):
    """A record, with the fields that came with it, such as its source."""

    record: Record
    fields: Mapping[str, Any]
    place: str  # for messages: "line 3", "record 3"


class RawSpan(NamedTuple):
    """A span as a file gives it. Nothing about it has been checked."""

    start: Any
    end: Any
    label: Any
    quote: Any = None  # its own text, where the format has it


class RawEntry(NamedTuple):
    text: str
    spans: list[RawSpan]
    fields: Mapping[str, Any]
    place: str
    counting: str | None = "characters"  # what the offsets count; None if the file does not say


def fields_except(fields: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in names}


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
