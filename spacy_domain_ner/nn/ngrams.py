"""The features of a classical linear CRF."""

import torch
from torch import Tensor, nn

from .embeddings import PAIR_MULTIPLIER

_REACH = 2


class NgramScores(nn.Module):
    """Tag scores from one hashed weight for each character, and each adjacent pair, within two places."""

    def __init__(self, rows: int, n_tags: int) -> None:
        super().__init__()
        self.weights = nn.Embedding(rows, n_tags)
        nn.init.zeros_(self.weights.weight)

    def forward(self, codes: Tensor) -> Tensor:
        window = nn.functional.pad(codes, (_REACH, _REACH)).unfold(1, 2 * _REACH + 1, 1)  # (B, T, 5)
        ngrams = torch.cat([window, window[:, :, :-1] * PAIR_MULTIPLIER + window[:, :, 1:]], dim=2)  # (B, T, 9)
        features = ngrams * ngrams.shape[2] + torch.arange(ngrams.shape[2], device=codes.device)
        return self.weights(features % self.weights.num_embeddings).sum(dim=2)  # (B, T, K)
