"""The BIO tag scheme. Tag 0 is O; label i has B = 2i + 1 and I = 2i + 2, so a new label only appends tags."""

from collections.abc import Iterable

import numpy as np

OUTSIDE = 0
UNKNOWN = -1  # the gold tag of a character that nobody labelled


def count_tags(n_labels: int) -> int:
    return 2 * n_labels + 1


def legal_transitions(n_tags: int) -> np.ndarray:
    """(K + 1, K + 1) true where the column's tag may follow the row's. Index K is the sentence's edge."""
    legal = np.ones((n_tags + 1, n_tags + 1), dtype=bool)
    for inside in range(2, n_tags, 2):
        legal[:, inside] = False
        legal[inside - 1 : inside + 1, inside] = True
    return legal


def write_spans(tags: np.ndarray, spans: Iterable[tuple[int, int, int]]) -> None:
    """Write (start, end, label index) spans into `tags`."""
    for start, end, label in spans:
        tags[start:end] = 2 * label + 2
        tags[start : min(start + 1, end)] = 2 * label + 1


def allowed_tags(gold: np.ndarray, n_tags: int) -> np.ndarray:
    """(B, T, K) the tags that agree with gold tags (B, T). An entity cut by a window's edge begins anew."""
    gold = gold.copy()
    gold[:, 0] -= (gold[:, 0] > 0) & (gold[:, 0] % 2 == 0)
    return (gold[..., None] == np.arange(n_tags)) | (gold[..., None] == UNKNOWN)
