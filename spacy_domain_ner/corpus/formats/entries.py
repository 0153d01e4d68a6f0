"""What every reader yields and every writer takes."""

import json
import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from ..records import Record

_WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,15})(?:\.0)?")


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


def whole_number(value: Any) -> int | None:
    """Data frames and spreadsheets also write 3 as 3.0 or "3"."""
    match = _WHOLE_NUMBER.fullmatch(str(value))
    return int(match[1]) if match else None
