"""The forward-backward algorithm of a linear-chain CRF, over many sentences at once.

Training and every way of predicting share this one implementation. It works on probabilities, not logs, so
a step is one matrix product for all sentences and both directions.
"""

from functools import cache

import numpy as np

from .tags import legal_transitions

# Scores are clipped and states rescaled so that no product leaves float64's range of e^±708.
_SCORE_LIMIT = 50.0
_RESCALE_EVERY = 4

_legal_transitions = cache(legal_transitions)


class Lattice:
    """All legal tag paths through S non-empty sentences of N characters in total, with K tags."""

    def __init__(
        self,
        emissions: np.ndarray,  # (N, K) sentences end to end
        transitions: np.ndarray,  # (K + 1, K + 1) index K is the sentence's edge
        lengths: np.ndarray,  # (S,)
        allowed: np.ndarray | None = None,  # (N, K) weighs the paths through each tag; 0 rules them out
    ) -> None:
        weights = np.exp(transitions, dtype=np.float64) * _legal_transitions(emissions.shape[1])
        self.moves, self.opening, self.closing = weights[:-1, :-1], weights[-1, :-1], weights[:-1, -1]
        self.lasts = lengths.cumsum() - 1  # (S,)
        self.firsts = self.lasts - lengths + 1  # (S,)
        self._outside_scores = emissions[:, 0]
        relative = emissions - emissions[:, :1]
        self.emitted = np.exp(relative.clip(-_SCORE_LIMIT, _SCORE_LIMIT, out=relative), out=relative)  # (N, K)
        if allowed is not None:
            self.emitted *= allowed
        # (N, K) each: the weight of the paths up to a tag, its emission included, and of the paths after it.
        self.before, self.after, self._log_scales = self._sweep(lengths)

    def _sweep(self, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        # Pack by time step, longest sentence first: the sentences still running at a step are then one slice.
        n_chars, n_tags = self.emitted.shape
        order = (-lengths).argsort(kind="stable")
        ranks = order.argsort()
        running = np.bincount(lengths)[:0:-1].cumsum()[::-1]  # (T,)
        step_starts = running.cumsum() - running
        chars = np.arange(n_chars)
        steps = np.array([chars - self.firsts.repeat(lengths), self.lasts.repeat(lengths) - chars])  # (2, N)
        slots = step_starts[steps] + ranks.repeat(lengths)  # (2, N) forward and backward
        packed_chars = np.empty_like(slots)
        packed_chars[0, slots[0]] = packed_chars[1, slots[1]] = chars
        emitted = self.emitted.take(packed_chars, axis=0)  # (2, N, K)

        moves = np.array([self.moves, self.moves.T])  # (2, K, K)
        summing = np.ones((n_tags, 1))
        arriving = np.empty(emitted.shape)  # (2, N, K)
        here = arriving[:, : len(lengths)]
        here[0], here[1] = self.opening, self.closing
        log_scales = np.zeros(len(lengths))
        start = 0
        for step, (following, count) in enumerate(zip(step_starts[1:].tolist(), running[1:].tolist(), strict=True)):
            states = here[:, :count] * emitted[:, start : start + count]  # (2, count, K)
            if step % _RESCALE_EVERY == _RESCALE_EVERY - 1:
                scales = states @ summing
                states /= scales
                log_scales[:count] += np.log(scales[0, :, 0])
            here = np.matmul(states, moves, out=arriving[:, following : following + count])
            start = following
        before = arriving[0].take(slots[0], axis=0)
        before *= self.emitted
        return before, arriving[1].take(slots[1], axis=0), log_scales[ranks]

    def log_partitions(self) -> np.ndarray:
        """(S,) the log of the total weight of each sentence's paths."""
        offsets = np.add.reduceat(self._outside_scores.astype(np.float64), self.firsts)
        return np.log(self.before[self.lasts] @ self.closing) + self._log_scales + offsets

    def marginals(self) -> np.ndarray:
        """(N, K) the probability of each tag at each character."""
        joint = self.before * self.after
        return joint / joint.sum(axis=1, keepdims=True)

    def expected_transitions(self) -> np.ndarray:
        """(K + 1, K + 1) how often each transition is expected to be taken."""
        sources = np.delete(np.arange(len(self.before)), self.lasts)
        leaving, entering = self.before[sources], self.emitted[sources + 1] * self.after[sources + 1]
        totals = np.einsum("nk,nk->n", leaving @ self.moves, entering)
        marginals = self.marginals()
        counts = np.pad((leaving / totals[:, None]).T @ entering * self.moves, (0, 1))
        counts[-1, :-1] = marginals[self.firsts].sum(axis=0)
        counts[:-1, -1] = marginals[self.lasts].sum(axis=0)
        return counts
