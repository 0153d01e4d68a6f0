"""Find the files under users' paths, and read them one by one."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ..errors import InputError
from .formats import READERS, SAVE_AS, read_document
from .limits import MAX_MEGABYTES, MEGABYTE, check_limit
from .passages import Passage, usable_pieces

Paths = str | Path | Iterable[str | Path]
OnError = Callable[[InputError], None] | None

STDIN = Path("-")


def read_passages(paths: Paths, *, on_error: OnError = None, stdin_format: str = "txt") -> Iterator[Passage]:
    """The passages of files, of folders' files and of standard input ("-"), in order.

    A file that cannot be read raises InputError. With `on_error`, the error goes there and reading carries on.
    """
    for file in find_files(paths):
        yield from read_file(file, on_error, stdin_format)


def find_files(paths: Paths) -> list[Path]:
    """Each file once. A folder stands for the documents at any depth in it, less hidden files and Office's locks."""
    files: dict[str, Path] = {}
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        for file in _documents_in(path) if os.path.isdir(path) else [path]:  # noqa: PTH112 (never raises)
            files.setdefault(os.path.realpath(file), file)
    return list(files.values())


def read_file(path: Path, on_error: OnError = None, stdin_format: str = "txt") -> list[Passage]:
    source = "stdin" if path == STDIN else path.as_posix().encode(errors="backslashreplace").decode()
    passages: list[Passage] = []
    try:
        stated_format = stdin_format if path == STDIN else _suffix(path.name) or "txt"
        for passage in read_document(_read_bytes(path, source), source, stated_format):
            passages += usable_pieces(passage)
    except InputError as error:
        if on_error is None:
            raise
        on_error(error)
    return passages


def _documents_in(folder: Path) -> list[Path]:
    files = []
    errors: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        files += [
            Path(parent, name)
            for name in names
            if not name.startswith((".", "~$")) and (_suffix(name) in READERS or _suffix(name) in SAVE_AS)
        ]
    # A folder that cannot be listed is kept as if it were a file, so that reading it reports the cause.
    files += [Path(error.filename) for error in errors]
    if not files:
        raise InputError(f"{folder} holds no documents. The formats are {', '.join(READERS)}.")
    return sorted(files)


def _suffix(name: str) -> str:
    return Path(name).suffix[1:].lower()


def _read_bytes(path: Path, source: str) -> bytes:
    enough = MAX_MEGABYTES * MEGABYTE + 1  # a pipe's size is known only by reading it
    try:
        if path == STDIN:
            data = sys.stdin.buffer.read(enough)
        else:
            check_limit(source, path.stat().st_size / MEGABYTE, MAX_MEGABYTES, "MB")
            with path.open("rb") as file:
                data = file.read(enough)
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror}.") from error
    check_limit(source, len(data) / MEGABYTE, MAX_MEGABYTES, "MB")
    return data
