"""The records of a JSON array or of JSON Lines, each with its place."""

import json
import re
from collections.abc import Iterator
from typing import Any

from .problems import RecordError

_NOT_BLANK = re.compile(r"[^\s\ufeff]")  # joining files leaves byte-order marks between records


def json_values(lines: list[str]) -> Iterator[tuple[Any, str]]:
    text, decoder = "\n".join(lines), json.JSONDecoder()
    line, start, end = 1, 0, 0
    while following := _NOT_BLANK.search(text, end):
        line += text.count("\n", start, following.start())
        start = following.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            problem = f"not valid JSON ({error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno})."
            raise RecordError(f"line {line}", problem) from None
        except RecursionError, ValueError:
            raise RecordError(f"line {line}", "the JSON is nested too deeply, or has too long a number.") from None
        if isinstance(value, list):
            yield from ((item, f"record {number}") for number, item in enumerate(value, 1))
        else:
            yield value, f"line {line}"
