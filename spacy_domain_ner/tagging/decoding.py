"""Find spans in a lattice, each with the probability that exactly that span has exactly that label."""

from typing import NamedTuple

import numpy as np

from .lattice import Lattice


class Spans(NamedTuple):
    """Spans in order, none overlapping. Each field is (spans,)."""

    starts: np.ndarray
    ends: np.ndarray
    labels: np.ndarray
    confidences: np.ndarray


def decode(lattice: Lattice) -> Spans:
    """Read spans off each character's most probable tag. A span goes on while its I tag is likelier than not.

    Every span with a probability over one half is among them, and each is scored as the legal path B I … I,
    so none is illegal. Choosing spans by their own probability suits F1 better than the one best path does,
    and needs no second sweep.
    """
    joint = lattice.before * lattice.after  # (N, K)
    best = joint.argmax(axis=1)
    chars = best.nonzero()[0]  # (E,) the characters inside spans
    if not len(chars):
        return Spans(chars, chars, chars, np.zeros(0))
    labels = (best[chars] - 1) >> 1
    inside = 2 * labels + 2
    closes_sentence = np.zeros(len(best), dtype=bool)
    closes_sentence[lattice.lasts] = True
    may_go_on = ~closes_sentence[chars]

    next_chars = chars + may_go_on
    totals = np.einsum("nk->n", joint)
    is_last = ~may_go_on | (2 * joint[next_chars, inside] <= totals[next_chars])
    is_first = np.concatenate([is_last[-1:], is_last[:-1]])
    firsts = is_first.nonzero()[0]
    starts = chars[firsts]

    # Given the whole sentence, tags still form a Markov chain: multiply the chances of each step along the span.
    onward = lattice.moves[inside - is_first] * lattice.emitted[next_chars] * lattice.after[next_chars]  # (E, K)
    goes_on = onward[np.arange(len(chars)), inside] / np.einsum("ek->e", onward) * may_go_on
    begins = joint[starts, inside[firsts] - 1] / totals[starts]
    confidences = begins * np.multiply.reduceat(np.where(is_last, 1 - goes_on, goes_on), firsts)
    return Spans(starts, chars[is_last] + 1, labels[firsts], confidences)
