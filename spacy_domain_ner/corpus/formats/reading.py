"""Tell a labelled file's format from its content, and read it."""

import re
import zlib
from collections.abc import Collection, Iterator
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from ...errors import InputError
from ...textfiles import decode_text, split_lines
from ..records import Record
from . import cluener, doccano, jsonl, label_studio
from .checking import check_entry, note_lookalike_labels
from .columns import looks_like_columns, read_columns
from .docbin import ZLIB_HEADER, read_docs
from .entries import Entry, RawEntry
from .json_values import json_values
from .marked_lines import read_marked_lines
from .offsets import check_counting
from .problems import Notes, RecordError, logger

MAX_BYTES = 200_000_000

_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_MARKED_ENTITY = re.compile(r"\|[^⟦⟧|\s]+⟧")


def read_labelled(path: Path, labels: Collection[str] | None = None) -> list[Record]:
    """The records of a file in any labelled format. With `labels`, any other label is an error.

    What the rules changed or left out is counted, and logged as warnings.
    """
    return [entry.record for entry in read_entries(path, labels)]


def read_entries(path: Path, labels: Collection[str] | None = None, offsets: str | None = None) -> list[Entry]:
    """Like `read_labelled`, with each record's other fields. `offsets` names what the file's offsets count."""
    check_counting(offsets)
    path, notes = Path(path), Notes()
    try:
        entries = [check_entry(entry, labels, notes) for entry in _read_raw(path, offsets, notes)]
    except RecordError as error:
        raise InputError(f"{path}, {error}") from None
    except InputError as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    note_lookalike_labels(entries, notes)
    notes.warn(path)
    if not entries:
        raise InputError(f"{path} holds no labelled records.")
    if not any(entry.record.entities for entry in entries):
        logger.warning("%s: none of its %d records has an entity. Is it the labelled file?", path, len(entries))
    return entries


def _read_raw(path: Path, offsets: str | None, notes: Notes) -> Iterator[RawEntry]:
    data = _read_bytes(path)
    if data.startswith(ZLIB_HEADER) or path.suffix.lower() == ".spacy":
        return read_docs(data, notes)
    text = decode_text(data, "it")
    lines = split_lines(text)
    if _JSON_START.match(text) or path.suffix.lower() in (".json", ".jsonl"):
        entries = filter(None, (_read_json_record(value, place, notes) for value, place in json_values(lines)))
        return (entry._replace(counting=offsets or entry.counting) for entry in entries)
    if _MARKED_ENTITY.search(text):
        return read_marked_lines(lines)
    if looks_like_columns(lines) or path.suffix.lower() != ".txt":
        return read_columns(lines, notes)
    return read_marked_lines(lines)


def _read_json_record(value: Any, place: str, notes: Notes) -> RawEntry | None:
    match value:
        # A labelling tool's own keys come first: it exports whatever was imported, old "spans" too, beside them.
        case dict() if label_studio.is_flat_task(value):
            return label_studio.read_flat_task(value, place, notes)
        case {"text": str(), "label": [[_, _, _], *_]} | {"text": str(), "label": [], "Comments": _}:
            return doccano.read_record(value, place, notes)
        case {"text": str(), "spans": list()}:
            return jsonl.read_record(value, place)
        case {"text": str(), "label": dict()}:
            return cluener.read_record(value, place)
        case {"text": str()} if any(isinstance(value.get(key), list) for key in doccano.SPAN_KEYS):
            return doccano.read_record(value, place, notes)
        case {"data": dict()}:
            return label_studio.read_task(value, place, notes)
    raise RecordError(
        place,
        'a record needs a "text" string and a "spans" list, which may be empty, '
        "or the fields of CLUENER, doccano or Label Studio.",
    )


def _read_bytes(path: Path) -> bytes:
    try:
        _check_size(path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{error.strerror}.") from error
    return _only_member(data) if data.startswith(b"PK\x03\x04") else data


def _only_member(data: bytes) -> bytes:
    """doccano exports a zip, with one file for each annotator."""
    try:
        with ZipFile(BytesIO(data)) as archive:
            members = [member for member in archive.infolist() if member.filename.endswith((".json", ".jsonl"))]
            if not members:
                raise InputError("it is a zip or Office file with no .jsonl file inside.")
            if len(members) > 1:
                names = ", ".join(member.filename for member in members[:5])
                raise InputError(f"it holds several files ({names}). Unzip it, and name one.")
            _check_size(members[0].file_size)
            return archive.read(members[0])
    except (BadZipFile, RuntimeError, zlib.error) as error:
        raise InputError(f"it is a damaged or encrypted zip ({error}).") from error


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"it is over the limit of {MAX_BYTES // 1_000_000} MB. Split it into smaller files.")
