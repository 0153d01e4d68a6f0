"""Embeddings of characters and of character pairs."""

import torch
from torch import Tensor, nn

TABLE_SIZE = 0x10000  # characters past the Basic Multilingual Plane share the unknown row
PAIR_MULTIPLIER = 40_503


class CharEmbedding(nn.Module):
    """Row 0 is for unknown characters; row i + 1 is for `characters[i]`."""

    rows: Tensor

    def __init__(self, characters: str, width: int) -> None:
        super().__init__()
        rows = torch.zeros(TABLE_SIZE, dtype=torch.long)
        rows[[ord(char) for char in characters]] = torch.arange(1, len(characters) + 1)
        self.register_buffer("rows", rows, persistent=False)
        self.vectors = nn.Embedding(len(characters) + 1, width)

    def ids(self, codes: Tensor) -> Tensor:
        return self.rows[codes.clamp(max=TABLE_SIZE - 1)]  # (B, T)

    def forward(self, codes: Tensor) -> Tensor:
        return self.vectors(self.ids(codes))  # (B, T, W)


class BigramEmbedding(nn.Module):
    """Each character with the one after it, hashed into `rows` vectors. Unseen pairs stay at zero."""

    def __init__(self, rows: int, width: int) -> None:
        super().__init__()
        self.vectors = nn.Embedding(rows, width)
        nn.init.zeros_(self.vectors.weight)

    def forward(self, codes: Tensor) -> Tensor:
        following = nn.functional.pad(codes[:, 1:], (0, 1))  # (B, T)
        return self.vectors((codes * PAIR_MULTIPLIER + following) % self.vectors.num_embeddings)  # (B, T, W)
