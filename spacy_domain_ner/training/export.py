"""Turn a trained small pipeline into one that runs without PyTorch."""

from collections.abc import Sequence
from typing import Any

import spacy
import torch
from spacy.language import Language

from ..errors import InputError
from ..nn.export import export_small_model
from ..tagging.windows import batch_windows, split_sentences

_SMALL_MODEL = ["CharVectors", "Bigrams", "DilatedCNN", "Emissions", "CRF"]


def export_pipeline(trained: Language, sample_texts: Sequence[str]) -> Language:
    """A pipeline with the int8 form of `trained`'s recogniser. The samples set its activations' ranges."""
    recognizer: Any = trained.get_pipe("ner")
    if [layer.name for layer in recognizer.model.layers] != _SMALL_MODEL:
        raise InputError(f"Only the small model can be exported. Its layers are {', '.join(_SMALL_MODEL)}.")
    chars, bigrams, cnn, emissions, crf = (layer.module.cpu() for layer in recognizer.model.layers)
    samples = [torch.from_numpy(windows.codes).long() for windows in batch_windows(split_sentences(sample_texts), 4096)]

    nlp = spacy.blank("zh", config={"nlp": {**trained.config["nlp"], "pipeline": []}})
    settings = {"threshold": recognizer.threshold, "temperature": recognizer.temperature}
    model = {"@architectures": "spacy_domain_ner.OnnxTagger.v1"}
    exported: Any = nlp.add_pipe("domain_ner", "ner", config={"model": model, **settings})
    exported.cfg.update(recognizer.cfg)
    exported.model.attrs["graph"] = export_small_model(chars, bigrams, cnn, emissions, samples)
    exported.model.attrs["transitions"] = crf.transition_scores().numpy(force=True)
    return nlp
