"""Turn an example's entities into one gold tag for each character that the model reads."""

from collections.abc import Sequence

import numpy as np
from spacy.attrs import ENT_IOB, LENGTH, SPACY
from spacy.tokens import Doc

from ..tagging.tags import OUTSIDE, UNKNOWN, write_spans
from ..tagging.windows import Sentences


def gold_tags(references: Sequence[Doc], sentences: Sentences, labels: Sequence[str]) -> np.ndarray:
    """(N,) tags. Tokens with no entity annotation, as `doc.set_ents(default="missing")` leaves them, are UNKNOWN."""
    unlabelled, spans = [], []
    for doc, offset in zip(references, sentences.text_starts.tolist(), strict=True):
        iob, lengths, spaces = doc.to_array([ENT_IOB, LENGTH, SPACY]).astype(np.int64).T
        unlabelled += [(iob == 0).repeat(lengths + spaces), [False]]  # and the newline that joins texts
        spans += [(offset + span.start_char, offset + span.end_char, labels.index(span.label_)) for span in doc.ents]
    tags = np.where(np.concatenate(unlabelled)[sentences.positions], UNKNOWN, OUTSIDE)
    place = sentences.positions.searchsorted
    write_spans(tags, ((int(place(start)), int(place(end)), label) for start, end, label in spans))
    return tags
