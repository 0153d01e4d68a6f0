"""One pass of a model over some sentences, from windows to entities. Every way of predicting goes through it."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from thinc.api import Model

from ..layers.batch import Batch
from ..tagging.characters import SPACE
from ..tagging.decoding import Spans, decode
from ..tagging.lattice import Lattice
from ..tagging.windows import Sentences, batch_windows
from .entities import Found

_BUDGETS = {"cpu": 1024, "gpu": 16384}  # padded characters in one call of the network


class Reading:
    """A model with `predict_all` starts work at once, in the background. Any other waits until it is asked."""

    def __init__(self, model: Model, sentences: Sentences) -> None:
        self.sentences, self.ops = sentences, model.ops
        self.windows = list(batch_windows(sentences, _BUDGETS[self.ops.device_type]))
        batches = [Batch(windows.codes) for windows in self.windows]
        self.scored = model.predict_all(batches) if hasattr(model, "predict_all") else map(model.predict, batches)

    def spans(self, temperature: float, threshold: float) -> Spans:
        """Spans as indices into `sentences.codes`. Windows' scores are joined first, so no entity is cut."""
        codes, emissions = self.sentences.codes, None
        for windows, scored in zip(self.windows, self.scored, strict=True):
            if emissions is None:
                emissions = np.empty((len(codes), scored.vectors.shape[2]), dtype=np.float32)  # (N, K)
            emissions[windows.places[windows.owned]] = self.ops.to_numpy(scored.vectors)[windows.owned]
        if emissions is None:
            return Spans(*np.zeros((4, 0), dtype=np.int64))
        emissions /= temperature
        lattice = Lattice(emissions, scored.transitions / temperature, self.sentences.lengths)
        starts, ends, labels, confidences = decode(lattice)
        starts, ends = starts + (codes[starts] == SPACE), ends - (codes[ends - 1] == SPACE)
        kept = (starts < ends) & (confidences >= threshold)
        return Spans(starts[kept], ends[kept], labels[kept], confidences[kept])

    def entities(self, labels: Sequence[str], temperature: float, threshold: float) -> list[list[Found]]:
        """Each text's entities, in its own offsets."""
        starts, ends, label_ids, confidences = self.spans(temperature, threshold)
        positions, text_starts = self.sentences.positions, self.sentences.text_starts
        starts, ends = positions[starts], positions[ends - 1] + 1
        owners = text_starts.searchsorted(starts, "right") - 1
        offsets = text_starts[owners]
        names = map(labels.__getitem__, label_ids.tolist())
        found = list(zip((starts - offsets).tolist(), (ends - offsets).tolist(), names, confidences.tolist()))  # noqa: B905
        bounds = owners.searchsorted(np.arange(len(text_starts) + 1)).tolist()
        return [found[first:last] for first, last in pairwise(bounds)]
