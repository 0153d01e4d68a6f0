"""Read users' text files, whatever encoding they were saved in."""

from pathlib import Path

from charset_normalizer import from_bytes

from .errors import InputError

_ENCODINGS = ["utf_8", "gb18030", "utf_16", "utf_16_le", "utf_16_be"]


def decode_text(data: bytes, name: str) -> str:
    # Threshold 1: tables of single characters and tags look like noise to the library, but are valid.
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None:
        raise InputError(f"{name} is not text in UTF-8, GBK or UTF-16. Save it as UTF-8.")
    return str(match)


def read_text(path: Path) -> str:
    try:
        return decode_text(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def read_lines(path: Path) -> list[str]:
    """The file's lines without their ends. Unlike `str.splitlines`, it breaks only at CR and LF."""
    return read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")
