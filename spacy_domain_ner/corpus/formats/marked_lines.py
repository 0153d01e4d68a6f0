"""Our corpus format, ⟦text|LABEL⟧, as one of the labelled formats."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ...errors import InputError
from ..markup import format_markup, parse_markup
from ..records import Record
from .entries import Entry, RawEntry, RawSpan
from .problems import RecordError


def read_marked_lines(lines: list[str]) -> Iterator[RawEntry]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                text, entities = parse_markup(line)
            except InputError as error:
                raise RecordError(f"line {number}", str(error)) from None
            yield RawEntry(text, [RawSpan(*entity) for entity in entities], {}, f"line {number}")


def write_marked_lines(entries: Iterable[Entry]) -> Iterator[str]:
    for record, _, place in entries:
        line = format_markup(record)
        if not _reads_back(line, record):
            raise RecordError(
                place,
                "the corpus format cannot hold line breaks, ⟦ ⟧, a leading byte-order mark, "
                "or labels with blanks or |. Write .jsonl instead.",
            )
        yield line


def _reads_back(line: str, record: Record) -> bool:
    with suppress(InputError):
        return "\n" not in line and "\r" not in line and line[0] != "\ufeff" and parse_markup(line) == record
    return False
