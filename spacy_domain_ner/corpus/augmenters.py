"""Registered spaCy augmenters. Each replaces about `level` of the examples with a varied copy."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry

from .records import Record
from .terms import read_terms
from .variation import add_surface_noise, swap_mentions

Augmenter = Callable[[Language, Example], Iterator[Example]]


@registry.augmenters("spacy_domain_ner.swap_mentions.v1")
def create_mention_swapper(terms: str | None, level: float = 0.3, rate: float = 0.5) -> Augmenter:
    """Swap names for others of their label, from a term list or a folder of them."""
    names = read_terms(Path(terms)) if terms else {}
    return _augmenter(lambda record, rng: swap_mentions(record, names, rate, rng), level)


@registry.augmenters("spacy_domain_ner.surface_noise.v1")
def create_surface_noise(level: float = 0.3) -> Augmenter:
    return _augmenter(add_surface_noise, level)


@registry.augmenters("spacy_domain_ner.in_turn.v1")
def create_in_turn(first: Callable, second: Callable) -> Augmenter:
    """Apply one augmenter to the output of another."""
    return lambda nlp, example: (varied for between in first(nlp, example) for varied in second(nlp, between))


def _augmenter(vary: Callable[[Record, random.Random], Record], level: float) -> Augmenter:
    rng = random.Random(random.getrandbits(32))  # follows training.seed

    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        if rng.random() < level:
            partial = not example.reference.has_annotation("ENT_IOB", require_complete=True)
            record = vary(Record.from_doc(example.reference), rng)
            example = Example(nlp.make_doc(record.text), record.to_doc(nlp.vocab, partial))
        yield example

    return augment
