"""Read users' text files, whatever encoding they were saved in."""

from pathlib import Path

from charset_normalizer import from_bytes

from .errors import InputError

_ENCODINGS = ["utf_8", "gb18030", "utf_16"]  # the last needs its byte-order mark
_UNMARKED_UTF_16 = ["utf_16_le", "utf_16_be"]


def decode_text(data: bytes, name: str) -> str:
    # A short GBK text is valid UTF-16 too, but never holds the zero bytes of UTF-16's digits and line ends.
    encodings = _ENCODINGS + _UNMARKED_UTF_16 if b"\0" in data else _ENCODINGS
    # Threshold 1: tables of single characters and tags look like noise to the library, but are valid.
    match = from_bytes(data, cp_isolation=encodings, threshold=1.0).best()
    if match is None:
        raise InputError(f"{name} is not text in UTF-8, GBK or UTF-16. Save it as UTF-8.")
    return str(match)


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
