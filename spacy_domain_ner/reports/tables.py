"""The table of mentions, which the CSV, the workbook and the terminal share."""

import re
from collections.abc import Iterator
from typing import Any

from ..documents import Result

Row = tuple[str | float | None, ...]

MENTION_COLUMNS = ("entity", "label", "confidence", "value", "source", "location", "start", "end", "context")

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


def mention_rows(result: Result) -> Iterator[Row]:
    _, source, location, *_ = result.passage
    for span in result.spans:
        value, context = format_value(span.value), result.context(span)
        yield span.text, span.label, span.confidence, value, source, location, span.start, span.end, context


def format_value(value: Any) -> str | None:
    if isinstance(value, dict):
        return "; ".join(f"{key}: {part}" for key, part in value.items() if part is not None)
    if isinstance(value, list | tuple):
        return " | ".join(format_value(part) or "" for part in value)
    return None if value is None else str(value)


def without_controls(text: str) -> str:
    """For XML, which cannot hold control characters, and for terminals, which obey them."""
    return _CONTROLS.sub(" ", text)
