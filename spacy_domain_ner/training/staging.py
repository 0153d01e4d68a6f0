"""Write a folder aside and put it in place only on success, so a failed run leaves the last good one."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from spacy.cli.train import train


@contextmanager
def staged(destination: Path) -> Iterator[Path]:
    """Yield a path to write a folder at. When the block ends well, that folder replaces `destination`."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f".{destination.name}-", dir=destination.parent) as scratch:
        yield Path(scratch, "new")
        if destination.exists():
            destination.rename(Path(scratch, "old"))
        Path(scratch, "new").rename(destination)


def train_staged(config: Path, destination: Path, overrides: dict[str, Any], gpu: int = -1) -> None:
    """Run `spacy train`, which on its own would delete the earlier model first, and keep its last model.

    The learning rate ends at zero, so choosing among checkpoints would only fit the dev set's noise.
    """
    with staged(destination) as new:
        checkpoints = new.with_name("checkpoints")
        train(config, checkpoints, use_gpu=gpu, overrides=overrides)
        shutil.move(checkpoints / "model-last", new)
