"""Plain text, Markdown and JSON Lines: one passage a line."""

import json
from collections.abc import Iterator

from ..errors import InputError
from ..textfiles import decode_text, split_lines
from .passages import Passage


def read_plain(data: bytes, source: str) -> Iterator[Passage]:
    for number, line in enumerate(split_lines(decode_text(data, source)), 1):
        yield Passage(line, source, f"line {number}")


def read_jsonl(data: bytes, source: str) -> Iterator[Passage]:
    lines = [line for line in read_plain(data, source) if line.text.strip()]
    yield from [line._replace(text=_text_field(line), record=line.location) for line in lines]  # all or none


def _text_field(line: Passage) -> str:
    try:
        match json.loads(line.text, strict=False):
            case {"text": str(text)} | str(text):
                return text
            case {"text": None}:  # an empty cell, in a table's export
                return ""
        problem = 'there is no "text" string'
    except json.JSONDecodeError as error:
        problem = f"not JSON ({error.msg})"
    raise InputError(f'{line.source}, {line.location}: {problem}. Write each line as {{"text": "…"}}.')
