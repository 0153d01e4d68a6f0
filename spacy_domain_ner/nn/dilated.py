"""Residual dilated convolutions: the encoder of the fast pipelines."""

from collections.abc import Sequence

from torch import Tensor, nn
from torch.nn.functional import relu


class DilatedCNN(nn.Module):
    """Every activation is zero or more, and nothing is normalised, so it all runs in unsigned 8-bit integers."""

    def __init__(self, input_width: int, width: int, dilations: Sequence[int]) -> None:
        super().__init__()
        self.projection = nn.Linear(input_width, width)
        self.convolutions = nn.ModuleList(nn.Conv2d(width, width, (1, 3), 1, (0, d), (1, d)) for d in dilations)

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        return self.stages(vectors, mask)[-1][:, :, 0].transpose(1, 2)  # (B, T, H)

    def stages(self, vectors: Tensor, mask: Tensor) -> list[Tensor]:
        """(B, H, 1, T) each: the projection, then every convolution's update and the sum after it."""
        # A 2-D convolution can read (B, T, H) in place, as "channels last"; a 1-D one would copy it.
        real = mask[:, None, None]  # (B, 1, 1, T)
        stages = [relu(self.projection(vectors))[:, None].permute(0, 3, 1, 2) * real]
        for convolution in self.convolutions:
            update = relu(convolution(stages[-1])) * real
            stages += [update, stages[-1] + update]
        return stages
