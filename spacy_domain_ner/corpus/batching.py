"""Training batches of examples of like length, so that little of the work is padding."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import batched

from spacy.training import Example
from spacy.util import registry


@registry.batchers("spacy_domain_ner.batch_by_length.v1")
def create_length_batcher(tokens: int, buffer: int = 8000) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Sort `buffer` examples at a time, cut them into batches of about `tokens`, and shuffle the batches."""
    return partial(_batch_by_length, tokens=tokens, buffer=buffer)


def _batch_by_length(examples: Iterable[Example], tokens: int, buffer: int) -> Iterator[list[Example]]:
    for buffered in batched(examples, buffer, strict=False):
        batches: list[list[Example]] = []
        size = tokens
        for example in sorted(buffered, key=lambda example: len(example) * random.uniform(0.96, 1.04)):
            if size + len(example) > tokens or not batches:
                batches.append([])
                size = 0
            batches[-1].append(example)
            size += len(example)
        random.shuffle(batches)
        yield from batches
