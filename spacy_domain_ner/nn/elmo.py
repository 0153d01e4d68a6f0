"""ELMo: a two-way character language model, and a learned mix of its layers."""

import torch
from torch import Tensor, nn

from .bilstm import reverse_within
from .embeddings import CharEmbedding


class BiLM(nn.Module):
    """A forward and a backward LSTM language model that share their embedding and output weights."""

    def __init__(self, characters: str, width: int, depth: int) -> None:
        super().__init__()
        self.embedding = CharEmbedding(characters, width)
        self.rightward = nn.ModuleList(nn.LSTM(width, width, batch_first=True) for _ in range(depth))
        self.leftward = nn.ModuleList(nn.LSTM(width, width, batch_first=True) for _ in range(depth))
        self.dropout = nn.Dropout(0.1)

    def forward(self, codes: Tensor) -> Tensor:
        """(depth + 1, B, T, 2H) the embedding and each layer, both directions side by side."""
        mask = codes > 0
        right = self.embedding(codes)  # (B, T, H)
        layers = [torch.cat([right, right], dim=2)]
        left = reverse_within(right, mask)
        for level, (rightward, leftward) in enumerate(zip(self.rightward, self.leftward, strict=True)):
            new_right, new_left = rightward(self.dropout(right))[0], leftward(self.dropout(left))[0]
            right, left = (right + new_right, left + new_left) if level else (new_right, new_left)
            layers.append(torch.cat([right, reverse_within(left, mask)], dim=2))
        return torch.stack(layers)

    def loss(self, codes: Tensor, candidates: Tensor) -> Tensor:
        """The mean cross-entropy of the next and the previous character, among sorted candidate ids (V,)."""
        right, left = self(codes)[-1].chunk(2, dim=2)  # (B, T, H) each
        ids, pairs = self.embedding.ids(codes), codes[:, 1:] > 0
        states = torch.cat([right[:, :-1][pairs], left[:, 1:][pairs]])  # (2 pairs, H)
        targets = torch.searchsorted(candidates, torch.cat([ids[:, 1:][pairs], ids[:, :-1][pairs]]))
        return nn.functional.cross_entropy(states @ (0.25 * self.embedding.vectors(candidates)).T, targets)


class ELMo(nn.Module):
    def __init__(self, characters: str, width: int, depth: int) -> None:
        super().__init__()
        self.language_model = BiLM(characters, width, depth).requires_grad_(False)
        self.layer_weights = nn.Parameter(torch.zeros(depth + 1))
        self.scale = nn.Parameter(torch.ones(1))

    def forward(self, codes: Tensor) -> Tensor:
        layers = self.language_model.eval()(codes)  # (depth + 1, B, T, 2H)
        layers = nn.functional.layer_norm(layers, layers.shape[-1:])
        return self.scale * torch.einsum("l,lbtw->btw", self.layer_weights.softmax(0), layers)  # (B, T, 2H)
