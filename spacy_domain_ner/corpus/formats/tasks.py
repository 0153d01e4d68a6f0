"""Passages still to be labelled, with predictions, as the files that a labelling tool imports."""

from collections.abc import Iterable, Sequence

from . import doccano, label_studio
from .entries import Entry, to_json
from .writing import encode_json_array

Predicted = tuple[Entry, Sequence[float | None]]  # with a confidence for each entity


def label_studio_files(passages: Iterable[Predicted], labels: Sequence[str], model: str) -> tuple[bytes, bytes]:
    """The tasks, and the labelling config."""
    tasks = (label_studio.predicted_task(entry, confidences, model) for entry, confidences in passages)
    return encode_json_array(tasks), label_studio.labelling_config(labels).encode()


def doccano_files(passages: Iterable[Predicted], labels: Sequence[str]) -> tuple[bytes, bytes]:
    """The dataset, and the labels. doccano has no predictions, so ours go in as labels to be approved."""
    lines = (f"{to_json(doccano.write_record(entry))}\n" for entry, _ in passages)
    return "".join(lines).encode(), doccano.labelling_config(labels).encode()
