"""Let a teacher label text for a student."""

import random
from collections.abc import Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.util import minibatch
from tqdm import tqdm

from ..corpus.records import Entity, Record


def label_texts(teacher: Language, texts: Iterable[str], characters: int) -> list[Record]:
    """The teacher's labels for distinct texts, up to about `characters` of them."""
    recognizer: Any = teacher.get_pipe("ner")
    chosen: dict[str, None] = {}
    total = 0
    for text in texts:
        if total >= characters:
            break
        chosen[text] = None
        total += len(text)
    records = []
    with tqdm(total=sum(map(len, chosen)), desc="Labelling", unit="char", unit_scale=True, mininterval=2) as progress:
        for batch in minibatch(sorted(chosen, key=len), 500):
            for text, found in zip(batch, recognizer.find(batch), strict=True):
                records.append(Record(text, tuple(Entity(*entity[:3]) for entity in found)))
            progress.update(sum(map(len, batch)))
    return records


def mix(gold: Sequence[Record], taught: Sequence[Record], gold_share: float = 0.2) -> list[Record]:
    """Both in one shuffled list, with the gold records repeated to make up about `gold_share` of it."""
    wanted = len(taught) * gold_share / (1 - gold_share)
    mixed = [*taught, *list(gold) * max(round(wanted / max(len(gold), 1)), 1)]
    random.Random(0).shuffle(mixed)
    return mixed
