"""Cut texts into sentences, long sentences into overlapping windows, and group windows by length."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .characters import DROPPED, NEWLINE, SPACE, folded_codes

WINDOW = 256
MARGIN = 48  # context read on each side of the part of a window that is kept


class Sentences(NamedTuple):
    """The characters that the models read from some texts, end to end: N characters in S sentences."""

    codes: np.ndarray  # (N,) folded code points
    positions: np.ndarray  # (N,) offsets into the texts joined by newlines
    starts: np.ndarray  # (S,) indices into codes
    lengths: np.ndarray  # (S,)
    text_starts: np.ndarray  # (texts,) where each text begins in the joined texts


class Windows(NamedTuple):
    """B windows of similar length, padded to T."""

    codes: np.ndarray  # (B, T) 0 for padding
    places: np.ndarray  # (B, T) indices into Sentences.codes
    owned: np.ndarray  # (B, T) true where this window's scores are the ones to keep


def split_sentences(texts: Sequence[str]) -> Sentences:
    """Cut at line breaks and 。！？. Blanks are dropped at a sentence's edges, and a run inside it reads as one."""
    codes = folded_codes("\n".join(texts))
    keep = codes > SPACE
    breaks = (codes == NEWLINE) | (codes == ord("。")) | (codes == ord("!")) | (codes == ord("?"))
    sentence_ids = breaks.cumsum() - breaks
    if (codes == SPACE).any():
        visible = np.flatnonzero((codes != DROPPED) & (codes != NEWLINE))
        solid = np.flatnonzero(keep[visible])
        gaps = (np.diff(solid) > 1) & (np.diff(sentence_ids[visible[solid]]) == 0)
        keep[visible[solid[:-1][gaps] + 1]] = True
    positions = keep.nonzero()[0]
    lengths = np.bincount(sentence_ids[positions])
    lengths = lengths[lengths > 0]
    sizes = np.array([len(text) + 1 for text in texts], dtype=np.int64)
    return Sentences(codes[positions], positions, lengths.cumsum() - lengths, lengths, sizes.cumsum() - sizes)


def batch_windows(sentences: Sentences, budget: int) -> Iterator[Windows]:
    """Yield windows, longest first, in batches of at most `budget` padded characters (or one window)."""
    spans = _cut_windows(sentences.starts, sentences.lengths)
    spans = spans[(-spans[:, 1]).argsort(kind="stable")]
    shortness = -spans[:, 1]
    first = 0
    while first < len(spans):
        width = int(spans[first, 1])
        # A batch also ends where windows would be mostly padding.
        last = min(first + max(budget // width, 1), int(shortness.searchsorted(8 - 0.7 * width, "right")))
        start, length, owned_from, owned_to = spans[first:last].T[:, :, None]  # each (B, 1)
        steps = np.arange(width)
        index = start + steps
        codes = sentences.codes.take(index, mode="clip") * (steps < length)
        yield Windows(codes, index, (steps >= owned_from) & (steps < owned_to))
        first = last


def _cut_windows(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """(windows, 4): start, length, and the range within the window that it owns. Each character has one owner."""
    whole = np.array([starts, lengths, np.zeros_like(starts), lengths]).T
    too_long = lengths > WINDOW
    if not too_long.any():
        return whole
    pieces = []
    stride = WINDOW - 2 * MARGIN
    for start, length in whole[too_long, :2].tolist():
        for owned_from in range(0, length, stride):
            owned_to = min(owned_from + stride, length)
            left, right = max(owned_from - MARGIN, 0), min(owned_to + MARGIN, length)
            pieces.append((start + left, right - left, owned_from - left, owned_to - left))
    return np.concatenate([whole[~too_long], pieces])
