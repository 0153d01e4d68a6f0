"""A prior for partly labelled text. Without one, a model shown only entities learns that everything is an entity."""

import numpy as np

from .lattice import Lattice
from .tags import OUTSIDE

_LOG_WEIGHT_LIMIT = 8.0
_HALVINGS = 6


def weigh_unlabelled(
    emissions: np.ndarray, transitions: np.ndarray, lengths: np.ndarray, allowed: np.ndarray, share: float
) -> np.ndarray:
    """(N, K) weights for the allowed tags, under which `share` of the unlabelled characters are expected outside.

    This is posterior regularisation: the model is pulled towards the nearest belief that agrees with the prior.
    """
    weights, unlabelled = allowed.astype(np.float32), allowed.all(axis=1)
    log_weight, step = 0.0, _LOG_WEIGHT_LIMIT / 2
    for _ in range(_HALVINGS * unlabelled.any()):
        expected = Lattice(emissions, transitions, lengths, weights).marginals()[unlabelled, OUTSIDE].mean()
        log_weight += step if expected < share else -step
        weights[unlabelled, OUTSIDE] = np.exp(log_weight)
        step /= 2
    return weights
