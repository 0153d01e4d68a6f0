"""Precision, recall and F1 of exact matches, with bootstrap intervals."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..corpus.records import Entity, Record

RESAMPLES = 1000


class Estimate(NamedTuple):
    """A share between 0 and 1, with its 95% interval."""

    value: float
    low: float
    high: float


class Score(NamedTuple):
    """An estimate is None where there is nothing to divide by."""

    correct: int
    labelled: int
    predicted: int
    precision: Estimate | None
    recall: Estimate | None
    f1: Estimate | None


def score_groups(
    gold: Sequence[Record], predicted: Sequence[Record], groups: Sequence[str], group_of: Callable[[str, Entity], str]
) -> dict[str, Score]:
    """A score for each group. `group_of` takes a text and one of its entities."""
    columns = {group: column for column, group in enumerate(groups)}
    counts = np.zeros((len(gold), len(groups), 3))  # (passages, groups, [correct, labelled, predicted])
    for row, ((text, wanted), (_, found)) in enumerate(zip(gold, predicted, strict=True)):
        for kind, entities in enumerate([set(wanted) & set(found), wanted, found]):
            for entity in entities:
                counts[row, columns[group_of(text, entity)], kind] += 1
    totals, resampled = counts.sum(axis=0), _resample(counts)
    return {group: _score(totals[column], resampled[:, column]) for group, column in columns.items()}


def _resample(counts: np.ndarray) -> np.ndarray:
    """(RESAMPLES, groups, 3) totals. Whole passages are drawn, as the entities of one are not independent."""
    random, size = np.random.default_rng(0), len(counts)
    draws = (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES))
    return np.array([np.tensordot(times, counts, 1) for times in draws])


def _score(total: np.ndarray, resampled: np.ndarray) -> Score:
    def estimate(labelled_share: float) -> Estimate | None:
        """Correct entities over a mix of the labelled and the predicted: 0 gives precision, 1 recall, ½ F1."""
        mix = np.array([0, labelled_share, 1 - labelled_share])
        if not total @ mix:
            return None
        defined = resampled[resampled @ mix > 0]
        low, high = np.percentile(defined[:, 0] / (defined @ mix), [2.5, 97.5]).tolist()
        return Estimate(float(total[0] / (total @ mix)), low, high)

    correct, labelled, predicted = map(int, total)
    return Score(correct, labelled, predicted, estimate(0), estimate(1), estimate(0.5))
