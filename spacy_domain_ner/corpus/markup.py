"""The corpus format: one passage a line, with entities written ⟦text|LABEL⟧."""

import re
from collections.abc import Collection
from pathlib import Path

from ..errors import InputError
from ..textfiles import read_lines
from .records import Record

_ENTITY = re.compile(r"⟦([^⟦⟧]+)\|([^⟦⟧|\s]+)⟧")


def parse_markup(line: str) -> Record:
    parts = _ENTITY.split(line)  # text, mention, label, text, …
    pieces: list[tuple[str, str | None]] = [(parts[0], None)]
    for mention, label, following in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        pieces += [(mention, label), (following, None)]
    record = Record.from_pieces(pieces)
    if "⟦" in record.text or "⟧" in record.text:
        raise InputError("a bracket is unmatched, or an entity has no label. Write entities as ⟦text|LABEL⟧.")
    return record


def format_markup(record: Record) -> str:
    return "".join(f"⟦{piece}|{label}⟧" if label else piece for piece, label in record.pieces())


def read_markup(path: Path, labels: Collection[str] | None = None) -> list[Record]:
    """Read a corpus file, skipping blank lines. With `labels`, any other label is an error."""
    records = []
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        try:
            record = parse_markup(line)
            if labels is not None and (unknown := {entity.label for entity in record.entities} - set(labels)):
                raise InputError(f"unknown label {min(unknown)}. The labels are {', '.join(labels)}.")
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
        records.append(record)
    return records
