"""Find likely labelling mistakes: places where a model that never saw a sentence is sure of something else."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import spacy

from ..corpus.domain import Domain, bucket
from ..corpus.markup import format_markup
from ..corpus.records import Record, write_docbin
from .staging import train_staged

_SURE = 0.8


def disagreements(domain: Domain, config: Path, folds: int, overrides: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """One row for each sentence in which the model is sure of an entity that the corpus lacks."""
    rows = [(path, record) for path, records in domain.files().items() for record in records]
    for fold in range(folds):
        held_out = [row for row in rows if bucket(row[1].text, folds) == fold]
        others = sorted((r for _, r in rows if bucket(r.text, folds) != fold), key=lambda r: bucket(r.text, 2**31))
        recognizer = _train(config, others, overrides)
        for (path, record), found in zip(held_out, recognizer.find([r.text for _, r in held_out]), strict=True):
            if extra := [entity for entity in found if entity[3] >= _SURE and entity[:3] not in record.entities]:
                yield {
                    "confidence": round(max(entity[3] for entity in extra), 3),
                    "file": path.name,
                    "corpus": format_markup(record),
                    "model": [f"{record.text[start:end]}|{label}" for start, end, label, _ in extra],
                }


def _train(config: Path, records: list[Record], overrides: dict[str, Any]) -> Any:
    with TemporaryDirectory() as scratch:
        train, dev, model = (Path(scratch, name) for name in ("train.spacy", "dev.spacy", "model"))
        write_docbin(records, train)
        write_docbin(records[:100], dev)
        train_staged(config, model, {**overrides, "paths.train": str(train), "paths.dev": str(dev)})
        return spacy.load(model).get_pipe("ner")
