"""The double CNN: one convolution pooled locally, and one pooled over the whole sentence."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad, relu


class DCNN(nn.Module):
    """With `sentence_pooling` off it is the plain CNN baseline."""

    def __init__(self, input_width: int, filters: int, height: int, sentence_pooling: bool) -> None:
        super().__init__()
        self.padding = ((height - 1) // 2, height // 2)
        self.local = nn.Conv1d(input_width, filters, height)
        self.sentence = nn.Conv1d(input_width, filters, height) if sentence_pooling else None

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        # Features are never negative, so zeroed padding cannot win a maximum.
        real = mask[:, None]  # (B, 1, T)
        channels = pad(vectors.transpose(1, 2) * real, self.padding)  # (B, W, T + height - 1)
        local = relu(self.local(channels)) * real  # (B, F, T)
        features = torch.maximum(local, pad(local[:, :, 1:], (0, 1)))
        if self.sentence is not None:
            pooled = (relu(self.sentence(channels)) * real).amax(dim=2, keepdim=True)  # (B, F, 1)
            features = torch.cat([features, pooled.expand_as(local)], dim=1)
        return features.transpose(1, 2)  # (B, T, 2F)
