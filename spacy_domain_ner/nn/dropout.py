"""Dropout that draws one random byte for each value. PyTorch's own takes a twentieth of a CPU's training step."""

import torch
from torch import Tensor, nn


def drop(vectors: Tensor, rate: float) -> Tensor:
    threshold = round(256 * rate)
    words = torch.empty(-(-vectors.numel() // 8), dtype=torch.int64, device=vectors.device).random_(-(2**63), None)
    kept = words.view(torch.uint8)[: vectors.numel()].view(vectors.shape) >= threshold
    return vectors * kept.to(vectors.dtype).mul_(256 / (256 - threshold))


class Dropout(nn.Dropout):
    def forward(self, input: Tensor) -> Tensor:
        return drop(input, self.p) if self.training and self.p else input
