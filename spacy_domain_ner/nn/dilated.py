"""Residual dilated convolutions: the encoder of the fast pipelines."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, pad, relu


class DilatedCNN(nn.Module):
    """Every activation is zero or more, and nothing is normalised, so it all runs in unsigned 8-bit integers."""

    def __init__(self, input_width: int, width: int, dilations: Sequence[int]) -> None:
        super().__init__()
        self.projection = nn.Linear(input_width, width)
        self.convolutions = nn.ModuleList(nn.Conv2d(width, width, (1, 3), dilation=(1, d)) for d in dilations)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        return self.stages(vectors, mask)[-1]

    def stages(self, vectors: Tensor, mask: Tensor) -> list[Tensor]:
        """(B, T, H) each: the projection, then every convolution's update and the sum after it."""
        real = mask[..., None]  # (B, T, 1)
        stages = [relu(self.projection(vectors)) * real]
        for convolution in self.convolutions:
            update = relu(_convolve(convolution, stages[-1])) * real  # type: ignore[arg-type]
            stages += [update, stages[-1] + update]
        return stages


def _convolve(convolution: nn.Conv2d, vectors: Tensor) -> Tensor:
    """As one matrix product. With a new shape at every step, that trains twice as fast as calling the module."""
    reach = convolution.dilation[1]
    padded = pad(vectors, (0, 0, reach, reach))  # (B, T + 2 reach, H)
    taps = torch.cat([padded[:, : -2 * reach], vectors, padded[:, 2 * reach :]], dim=2)  # (B, T, 3H)
    return linear(taps, convolution.weight.permute(0, 2, 3, 1).flatten(1), convolution.bias)
