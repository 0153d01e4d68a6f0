"""Read users' text files, whatever encoding they were saved in."""

import math
from pathlib import Path

from charset_normalizer import from_bytes

from .errors import InputError

_ENCODINGS = ["utf_8", "gb18030", "utf_16"]  # the last needs its byte-order mark


def decode_text(data: bytes, name: str) -> str:
    # No threshold, and our own order: the library takes valid tags and tables of single characters for noise.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    if not matches:
        raise InputError(f"{name} is not text in UTF-8, GBK or UTF-16. Save it as UTF-8.")
    return str(min(matches, key=lambda match: _ENCODINGS.index(match.encoding)))


def read_text(path: Path) -> str:
    try:
        return decode_text(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def split_lines(text: str) -> list[str]:
    """The lines without their ends. Unlike `str.splitlines`, it breaks only at CR and LF."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def read_lines(path: Path) -> list[str]:
    return split_lines(read_text(path))
