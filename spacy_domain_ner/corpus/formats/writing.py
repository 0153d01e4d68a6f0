"""Write records in a named format, or in the one that a file's suffix stands for."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ...errors import InputError
from ..records import Record
from . import cluener, doccano, jsonl, label_studio
from .columns import SCHEMES, write_columns
from .docbin import write_docs
from .entries import Entry, fields_except, to_json
from .marked_lines import write_marked_lines
from .problems import Notes, RecordError

FORMATS = ("jsonl", "corpus", "spacy", *SCHEMES, "cluener", "doccano", "label-studio")

_SUFFIXES = {f".{name}": name for name in ("jsonl", "spacy", *SCHEMES)} | {".txt": "corpus", ".json": "label-studio"}
_JSON_LINES = {"jsonl": jsonl, "cluener": cluener, "doccano": doccano}


def write_labelled(records: Iterable[Record], path: Path, format: str | None = None) -> None:
    """Write one of FORMATS. The file is not touched if a record does not fit the format."""
    path = Path(path)
    entries = [Entry(record, {}, f"record {number}") for number, record in enumerate(records, 1)]
    data = encode_entries(entries, output_format(path, format), path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def output_format(path: Path, format: str | None = None) -> str:
    if format is None and path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"Cannot tell a format from the name {path}. Use --to, or end it with {', '.join(_SUFFIXES)}.")
    chosen = _SUFFIXES[path.suffix.lower()] if format is None else format.lower()
    if chosen not in FORMATS:
        raise InputError(f"There is no format called '{format}'. The formats are {', '.join(FORMATS)}.")
    return chosen


def encode_entries(entries: Iterable[Entry], format: str, source: Path) -> bytes:
    """A file's content. `source` is the file that the entries' places refer to, for messages."""
    notes = Notes()
    try:
        data = _encode(entries, format, notes)
    except RecordError as error:
        raise InputError(f"{source}, {error}") from None
    notes.warn(source)
    return data


def encode_json_array(values: Iterable[Any]) -> bytes:
    return ("[\n" + ",\n".join(map(to_json, values)) + "\n]\n").encode()


def _encode(entries: Iterable[Entry], format: str, notes: Notes) -> bytes:
    lines: Iterable[str]
    if format == "spacy":
        return write_docs(entries)
    if format == "label-studio":
        return encode_json_array(label_studio.write_task(_without(label_studio.KEYS, e, notes)) for e in entries)
    if format in _JSON_LINES:
        # Another dialect's key would make the record read back as that dialect.
        reserved = {*jsonl.KEYS, *cluener.KEYS, "annotation_id", *_JSON_LINES[format].KEYS}
        lines = (to_json(_JSON_LINES[format].write_record(_without(reserved, entry, notes))) for entry in entries)
    else:
        plain = _plain_entries(entries, notes)
        lines = write_marked_lines(plain) if format == "corpus" else write_columns(plain, format)
    return "".join(f"{line}\n" for line in lines).encode()


def _without(reserved: Iterable[str], entry: Entry, notes: Notes) -> Entry:
    clashing = [name for name in reserved if name in entry.fields]
    for name in clashing:
        notes.add(f'records whose field "{name}" has no place in the output', entry.place)
    return entry._replace(fields=fields_except(entry.fields, clashing))


def _plain_entries(entries: Iterable[Entry], notes: Notes) -> Iterable[Entry]:
    """For the formats that hold only text and labels, and in which a blank line is no record."""
    for entry in entries:
        if entry.record.text.strip():
            yield _without(entry.fields, entry, notes)
        else:
            notes.add("blank records left out", entry.place)
