"""A domain is a folder: domain.json, corpus/*.txt and terms/*.txt."""

import hashlib
import json
import random
from pathlib import Path

from ..errors import InputError
from ..tagging.characters import fold_text
from ..textfiles import read_text
from .markup import read_markup
from .records import Record

SPLITS = ("train", "dev", "test")


class Domain:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            settings = json.loads(read_text(folder / "domain.json"))
            self.description: str = settings["description"]
            self.labels: dict[str, str] = settings["labels"]  # label: meaning
            self.example: str = settings["example"]
        except (json.JSONDecodeError, KeyError) as error:
            raise InputError(
                f"{folder}/domain.json must be JSON with description, labels and example: {error}"
            ) from None

    def files(self) -> dict[Path, list[Record]]:
        files = {path: read_markup(path, self.labels) for path in sorted((self.folder / "corpus").glob("*.txt"))}
        if not any(files.values()):
            raise InputError(f"The corpus is empty. Put labelled sentences in {self.folder / 'corpus'}/*.txt.")
        return files

    def records(self) -> list[Record]:
        return [record for records in self.files().values() for record in records]

    def checksum(self) -> str:
        """Identifies the corpus and term lists that a model was trained from."""
        contents = b"".join(path.read_bytes() for path in sorted(self.folder.glob("*/*.txt")))
        return hashlib.sha256(contents).hexdigest()[:16]


def wording(text: str) -> str:
    """What two texts share if they differ only in width, case, digits, spacing or punctuation."""
    return "".join(filter(str.isalpha, fold_text(text)))


def bucket(text: str, buckets: int) -> int:
    """Depends on the wording alone: adding sentences moves none, and near-duplicates stay together."""
    return int.from_bytes(hashlib.sha256(wording(text).encode()).digest()[:4]) % buckets


def split_records(records: list[Record], held_out_buckets: int = 25) -> dict[str, list[Record]]:
    """Shuffled train, dev and test sets. Dev and test each take one bucket of `held_out_buckets`."""
    splits: dict[str, list[Record]] = {name: [] for name in SPLITS}
    for record in random.Random(0).sample(records, len(records)):
        splits[{0: "dev", 1: "test"}.get(bucket(record.text, held_out_buckets), "train")].append(record)
    return splits
