"""The improved sequence-to-sequence tagger: an encoder, preliminary labels, and a left-to-right decoder."""

import torch
from torch import Tensor, nn

from ..tagging.tags import UNKNOWN
from .bilstm import BiLSTM

_START = 0  # in the table of previous labels, tag k is row k + 1
_LABEL_WIDTH = 32


class Imseq2seq(nn.Module):
    """The decoder's output is added to the preliminary scores, so it has only to learn corrections to them.

    With `preliminary` off it is plain seq2seq: the decoder sees the sentence only through one vector.
    """

    def __init__(self, input_width: int, width: int, n_tags: int, preliminary: bool, teacher_forcing: float) -> None:
        super().__init__()
        self.teacher_forcing = teacher_forcing
        self.encoder = BiLSTM(input_width, width // 2)
        self.preliminary = nn.Linear(width, n_tags) if preliminary else None
        self.previous_labels = nn.Embedding(n_tags + 1, _LABEL_WIDTH)
        # Label scores come last in the decoder's input, so that a new label only appends weights.
        self.decoder = nn.LSTM(_LABEL_WIDTH + width + n_tags * preliminary, width, batch_first=True)
        self.output = nn.Linear(width, n_tags)

    def forward(self, vectors: Tensor, mask: Tensor, gold: Tensor | None = None) -> tuple[Tensor, Tensor | None]:
        """Emissions (B, T, K) and, in training, the loss of the preliminary labels. Gold tags are (B, T)."""
        encoded = self.encoder(vectors, mask)  # (B, T, H)
        rightward, leftward = encoded.chunk(2, dim=2)
        rows = torch.arange(len(mask), device=mask.device)
        semantic = torch.cat([rightward[rows, mask.sum(1) - 1], leftward[:, 0]], dim=1)  # (B, H)
        context = semantic[:, None].expand_as(encoded)  # (B, T, H)
        scores = encoded.new_zeros((*mask.shape, self.output.out_features))  # (B, T, K)
        if self.preliminary is not None:
            scores = self.preliminary(encoded)
            context = torch.cat([context, scores], dim=2)  # (B, T, H + K)
        if gold is None or not self.training:
            return self._decode_stepwise(semantic, context, scores, None)[0], None

        # Which labels are fed back depends on earlier steps, but has no gradient. So find them first, and then
        # run the same steps as one fused LSTM call, which is far quicker to differentiate than a loop.
        forced = gold.masked_fill(torch.rand(gold.shape, device=gold.device) >= self.teacher_forcing, UNKNOWN)
        with torch.no_grad():
            _, previous = self._decode_stepwise(semantic, context, scores, forced)
        inputs = torch.cat([self.previous_labels(previous), context], dim=2)
        states, _ = self.decoder(inputs, (semantic[None], semantic[None]))  # (B, T, H)
        if self.preliminary is None:
            return self.output(states), None
        loss = nn.functional.cross_entropy(scores[mask], gold[mask], ignore_index=UNKNOWN, reduction="sum")
        return scores + self.output(states), loss

    def _decode_stepwise(
        self, semantic: Tensor, context: Tensor, scores: Tensor, forced: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """Emissions (B, T, K), and the previous label fed to each step (B, T)."""
        input_weights, state_weights, input_bias, state_bias = self.decoder.parameters()
        from_labels = self.previous_labels.weight @ input_weights[:, :_LABEL_WIDTH].T  # (K + 1, 4H)
        from_context = context @ input_weights[:, _LABEL_WIDTH:].T + (input_bias + state_bias)  # (B, T, 4H)
        from_state = state_weights.T.contiguous()  # (H, 4H)
        state = cell = semantic
        previous = torch.full((len(semantic),), _START, device=semantic.device)  # (B,)
        emissions, fed = [], []
        for step, step_input in enumerate(from_context.unbind(1)):
            gates = torch.addmm(step_input + from_labels[previous], state, from_state)  # (B, 4H)
            admit, retain, candidate, reveal = gates.chunk(4, dim=1)
            cell = retain.sigmoid() * cell + admit.sigmoid() * candidate.tanh()
            state = reveal.sigmoid() * cell.tanh()
            emissions.append(scores[:, step] + self.output(state))
            fed.append(previous)
            own = emissions[-1].argmax(1)
            previous = 1 + (own if forced is None else torch.where(forced[:, step] == UNKNOWN, own, forced[:, step]))
        return torch.stack(emissions, dim=1), torch.stack(fed, dim=1)
