"""Choose the passages most worth labelling: those the pipeline doubts, and that are unlike each other.

A passage is a set of character pairs. A pair is worth more where the model is unsure of it, and the more passages
hold it; it is worth less each time a chosen passage covers it. Passages are taken greedily by their worth.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from spacy.language import Language

from .components.entities import Found
from .components.recognizer import Recognizer
from .errors import InputError
from .tagging.characters import DROPPED, fold_text, folded_codes

_BASE_DOUBT = 0.1  # of any character: the model also misses names without a sign of doubt
_WORTH_AFTER_COVERS = np.array([1.0, 0.3, 0.1, 0.0])  # ends at 0, which bounds the updates to each pair
_BATCH_TEXTS = 500
_CODE_BITS = 21


class _Pairs(NamedTuple):
    """Each distinct pair of each text, ordered by text. Each field is (E,)."""

    texts: np.ndarray
    pairs: np.ndarray  # numbered from 0
    worth: np.ndarray


def choose_passages(nlp: Language, texts: Sequence[str], n: int, labelled: Sequence[str] = ()) -> list[int]:
    """The indices of up to `n` texts, best first. The choice for a smaller `n` is the start of this one.

    Blank texts, repeats and texts in `labelled` are never chosen, and texts like those in `labelled` count for less.
    """
    if n < 1:
        raise InputError(f"The number of passages must be at least 1, not {n}.")
    candidates = _distinct(texts, labelled)
    if not candidates:
        return []
    pool = [texts[index] for index in candidates]
    doubts = chain(_doubts(nlp, pool), (np.zeros(len(text)) for text in labelled))
    pairs = _weigh_pairs([*pool, *labelled], doubts)
    return [candidates[chosen] for chosen in _cover_greedily(pairs, len(pool), min(n, len(pool)))]


def _distinct(texts: Sequence[str], labelled: Sequence[str]) -> list[int]:
    seen, indices = {"", *map(_plain, labelled)}, []
    for index, plain in enumerate(map(_plain, texts)):
        if plain not in seen:
            seen.add(plain)
            indices.append(index)
    return indices


def _plain(text: str) -> str:
    return "".join(fold_text(text).replace(chr(DROPPED), "").split())


def _doubts(nlp: Language, texts: list[str]) -> Iterator[np.ndarray]:
    """For each text, how much the pipeline doubts each character."""
    for first in range(0, len(texts), _BATCH_TEXTS):
        batch = texts[first : first + _BATCH_TEXTS]
        for text, spans in zip(batch, _candidate_spans(nlp, batch), strict=True):
            doubt = np.full(len(text), _BASE_DOUBT)
            for start, end, _, confidence in spans:
                doubt[start:end] += max(1 - confidence, 0)
            yield doubt


def _candidate_spans(nlp: Language, texts: list[str]) -> list[list[Found]]:
    for _, component in nlp.pipeline:
        if isinstance(component, Recognizer):
            return component.find(texts, threshold=0)
    return [[] for _ in texts]  # other components have no doubt to give, so variety alone decides


def _weigh_pairs(texts: list[str], doubts: Iterator[np.ndarray]) -> _Pairs:
    keys, worths = [], []
    for text, doubt in zip(texts, doubts, strict=True):
        codes = folded_codes(text).astype(np.int64)
        codes[(codes >= ord("0")) & (codes <= ord("9"))] = ord("0")  # P-101 teaches what P-102 does
        key = codes.copy()
        key[1:] |= codes[:-1] << _CODE_BITS
        most_doubted_first = (-doubt).argsort(kind="stable")
        distinct, firsts = np.unique(key[most_doubted_first], return_index=True)
        keys.append(distinct)
        worths.append(doubt[most_doubted_first[firsts]])
    _, pairs, holders = np.unique(np.concatenate(keys), return_inverse=True, return_counts=True)
    owners = np.arange(len(texts)).repeat([len(key) for key in keys])
    return _Pairs(owners, pairs, np.concatenate(worths) * np.log1p(holders)[pairs])


def _cover_greedily(table: _Pairs, unlabelled: int, n: int) -> Iterator[int]:
    """Texts after the first `unlabelled` are labelled already. A choice updates only the texts that share its pairs."""
    texts, pairs, worth = table
    spent = len(_WORTH_AFTER_COVERS) - 1
    size = int(texts.searchsorted(unlabelled))
    covers = np.bincount(pairs[size:], minlength=pairs.max() + 1).clip(max=spent)
    texts, pairs, worth = texts[:size], pairs[:size], worth[:size]
    gains = np.bincount(texts, worth * _WORTH_AFTER_COVERS[covers[pairs]])
    text_bounds = texts.searchsorted(np.arange(unlabelled + 1))
    by_pair = pairs.argsort(kind="stable")
    pair_bounds = pairs[by_pair].searchsorted(np.arange(len(covers) + 1))
    for _ in range(n):
        best = int(gains.argmax())
        yield best
        gains[best] = -np.inf
        held = pairs[text_bounds[best] : text_bounds[best + 1]]
        for pair in held[covers[held] < spent].tolist():
            sharing = by_pair[pair_bounds[pair] : pair_bounds[pair + 1]]
            lost = _WORTH_AFTER_COVERS[covers[pair]] - _WORTH_AFTER_COVERS[covers[pair] + 1]
            gains[texts[sharing]] -= lost * worth[sharing]
            covers[pair] += 1
