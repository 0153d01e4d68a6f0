"""Turn a trained small pipeline into one that runs without PyTorch, and back."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import torch
from spacy.language import Language

from ..errors import InputError
from ..layers.batch import Batch, Setup
from ..nn.export import dequantized_weights, export_small_model
from ..tagging.characters import text_from_codes
from ..tagging.tags import count_tags
from ..tagging.windows import batch_windows, split_sentences
from .pretraining import save_char_vectors

_SMALL_MODEL = ["CharVectors", "Bigrams", "DilatedCNN", "Emissions", "CRF"]


def is_small(nlp: Language) -> bool:
    return [layer.name for layer in _recognizer(nlp).model.layers] == _SMALL_MODEL


def is_exported(nlp: Language) -> bool:
    return "graph" in _recognizer(nlp).model.attrs


def export_pipeline(trained: Language, sample_texts: Sequence[str]) -> Language:
    """A pipeline with the int8 form of `trained`'s recogniser. The samples set its activations' ranges."""
    if not is_small(trained):
        raise InputError(f"Only the small model can be exported. Its layers are {', '.join(_SMALL_MODEL)}.")
    chars, bigrams, cnn, emissions, crf = (layer.module.cpu() for layer in _recognizer(trained).model.layers)
    samples = [torch.from_numpy(windows.codes).long() for windows in batch_windows(split_sentences(sample_texts), 4096)]
    nlp = _with_other_model(trained, {"@architectures": "spacy_domain_ner.OnnxTagger.v1"})
    _recognizer(nlp).model.attrs.update(
        graph=export_small_model(chars, bigrams, cnn, emissions, samples),
        transitions=crf.transition_scores().numpy(force=True),
        trainable_form=trained.config["components"]["ner"]["model"],
    )
    return nlp


def trainable_pipeline(exported: Language) -> Language:
    """A pipeline with the PyTorch form of an exported recogniser, from which training can go on."""
    stored = _recognizer(exported).model.attrs
    weights = dequantized_weights(stored["graph"])
    nlp = _with_other_model(exported, stored["trainable_form"])
    model, codes = _recognizer(nlp).model, _codes_in_order(weights)
    setup = Setup(count_tags(len(_recognizer(nlp).labels)), text_from_codes(codes))
    model.initialize(X=Batch(codes[None, :2]), Y=setup)
    chars, bigrams, cnn, emissions, crf = (layer.module for layer in model.layers)
    chars.load_state_dict({"vectors.weight": weights["chars"]})
    bigrams.load_state_dict({"vectors.weight": weights["bigrams"]})
    for module, prefix in ((cnn, ""), (emissions, "emissions.")):
        module.load_state_dict({name: weights[prefix + name].view_as(old) for name, old in module.state_dict().items()})
    crf.set_transition_scores(torch.tensor(stored["transitions"]))
    return nlp


def write_exported_char_vectors(exported: Language, path: Path) -> None:
    """An exported model's character vectors, as a start for another model that needs no download."""
    weights = dequantized_weights(_recognizer(exported).model.attrs["graph"])
    save_char_vectors(path, _codes_in_order(weights), weights["chars"][1:].numpy())


def _codes_in_order(weights: dict[str, torch.Tensor]) -> np.ndarray:
    """The code point of each row of the character vectors, after the row for unknown characters."""
    rows = weights["rows"].numpy()
    codes = np.flatnonzero(rows)
    return codes[rows[codes].argsort()]


def _with_other_model(original: Language, model: dict[str, Any]) -> Language:
    nlp = spacy.blank("zh", config={"nlp": {**original.config["nlp"], "pipeline": []}})
    settings = {"threshold": _recognizer(original).threshold, "temperature": _recognizer(original).temperature}
    nlp.add_pipe("domain_ner", "ner", config={"model": model, **settings})
    _recognizer(nlp).cfg.update(_recognizer(original).cfg, labels=list(_recognizer(original).labels))
    for label in _recognizer(nlp).labels:
        nlp.vocab.strings.add(label)
    return nlp


def _recognizer(nlp: Language) -> Any:
    return nlp.get_pipe("ner")
