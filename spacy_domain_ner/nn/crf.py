"""A CRF that allows only legal BIO sequences and accepts partly labelled text."""

from typing import Any

import numpy as np
import torch
import torchcrf
from torch import Tensor

from ..tagging.lattice import Lattice
from ..tagging.prior import weigh_unlabelled


class LegalCRF(torchcrf.CRF):
    """pytorch-crf's parameters, summed over the same lattice that prediction decodes."""

    def __init__(self, n_tags: int) -> None:
        super().__init__(n_tags, batch_first=True)

    def transition_scores(self) -> Tensor:
        """(K + 1, K + 1) with the sentence's edge at index K."""
        rows = torch.cat([self.transitions, self.start_transitions[None]])  # (K + 1, K)
        closing = torch.nn.functional.pad(self.end_transitions, (0, 1))  # (K + 1,)
        return torch.cat([rows, closing[:, None]], dim=1)

    def set_transition_scores(self, scores: Tensor) -> None:
        parts = {"transitions": scores[:-1, :-1], "start_transitions": scores[-1, :-1]}
        self.load_state_dict(parts | {"end_transitions": scores[:-1, -1]})

    def loss(self, emissions: Tensor, mask: Tensor, allowed: Tensor, outside_share: float | None = None) -> Tensor:
        """Minus the log probability of the paths through `allowed` tags (B, T, K), summed over the batch.

        `outside_share` is a prior: the share of the unlabelled characters that are in no entity.
        """
        inputs = [emissions[mask], self.transition_scores(), mask.sum(1), allowed[mask]]
        if outside_share is not None:
            scores, transitions, lengths, possible = _to_numpy(*inputs)
            inputs[-1] = torch.from_numpy(weigh_unlabelled(scores, transitions, lengths, possible, outside_share))
        return _NegativeLogLikelihood.apply(*inputs)

    def marginals(self, emissions: Tensor, mask: Tensor) -> Tensor:
        """(B, T, K) each tag's probability, 0 in the padding."""
        lattice = Lattice(*_to_numpy(emissions[mask], self.transition_scores(), mask.sum(1)))
        return torch.zeros_like(emissions).masked_scatter(mask[..., None], emissions.new_tensor(lattice.marginals()))


class _NegativeLogLikelihood(torch.autograd.Function):
    """The gradient is a difference of expectations, so autograd need not record the steps of the sweep."""

    @staticmethod
    def forward(ctx: Any, emissions: Tensor, transitions: Tensor, lengths: Tensor, allowed: Tensor) -> Tensor:
        arrays = _to_numpy(emissions, transitions, lengths, allowed)
        with np.errstate(all="ignore"):  # a diverged model gives NaN, which the caller reports
            every, gold = Lattice(*arrays[:3]), Lattice(*arrays)
            ctx.save_for_backward(
                emissions.new_tensor(every.marginals() - gold.marginals()),  # (N, K)
                transitions.new_tensor(every.expected_transitions() - gold.expected_transitions()),  # (K + 1, K + 1)
            )
            return emissions.new_tensor((every.log_partitions() - gold.log_partitions()).sum())

    @staticmethod
    def backward(ctx: Any, *d_loss: Tensor) -> tuple[Tensor, Tensor, None, None]:
        d_emissions, d_transitions = ctx.saved_tensors
        return d_emissions * d_loss[0], d_transitions * d_loss[0], None, None


def _to_numpy(*tensors: Tensor) -> list[np.ndarray]:
    return [tensor.numpy(force=True) for tensor in tensors]
