"""Write files so that neither an input nor a good earlier output is ever lost."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..errors import InputError


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    existing = [output for output in outputs if output.exists()]
    for file in inputs:
        for output in existing:
            with suppress(OSError):  # an input that is missing is reported when it is read
                if output.samefile(file):
                    raise InputError(f"{output} is also an input. Write the output elsewhere, outside input folders.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` only if the block finishes."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file for the output.")
    staged = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        staged.touch()
        with suppress(FileNotFoundError):
            staged.chmod(path.stat().st_mode | 0o200)  # a private file stays private
        yield staged
        staged.replace(path)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. Close it if it is open in another program, or write elsewhere."
        ) from error
    finally:
        with suppress(OSError):
            staged.unlink()
