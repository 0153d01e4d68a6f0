"""What flows between the layers of a tagger."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np


class Batch(NamedTuple):
    """B windows of T characters. Every layer takes a batch and returns one with new vectors."""

    codes: np.ndarray  # (B, T) folded code points, 0 for padding
    vectors: Any = None  # (B, T, W) on the current device; emissions (B, T, K) after the last layer
    transitions: Any = None  # (K + 1, K + 1) set by the CRF
    gold: np.ndarray | None = None  # (B, T) tags, in training only
    dropout: float = 0.0
    loss_weight: float = 1.0
    loss: float = 0.0  # summed over the layers so far


class Setup(NamedTuple):
    """What layers may need in order to build their weights. The last three come from [initialize]."""

    n_tags: int
    characters: str  # those in the training text, for an embedding without pretrained vectors
    bert: str | None = None
    char_vectors: Path | None = None
    language_model: Path | None = None
