"""The registered architectures and layers.

spaCy imports this module for every pipeline that uses one, so PyTorch is imported only inside the functions.
"""

from importlib import import_module
from typing import Any, Literal

from spacy.util import registry
from thinc.api import Model

from ..errors import InputError, require_extra


def _torch_module(name: str) -> Any:
    require_extra("train", "torch", "torchcrf", "spacy_transformers", "onnx")
    return import_module(f".{name}", __package__)


@registry.architectures("spacy_domain_ner.Tagger.v1")
def build_tagger(layers: dict[str, Any]) -> Model:
    """Run `layers` in the order of their names, skipping any set to null. The last must be the CRF."""
    stack = [layers[name] for name in sorted(layers) if layers[name] is not None]
    if not stack or stack[-1].name != "CRF":
        raise InputError("A tagger's layers run in the order of their names, and the last must be the CRF layer.")
    return _torch_module("wrapper").Tagger(stack)


@registry.architectures("spacy_domain_ner.PlainTagger.v1")
def build_plain_tagger() -> Model:
    """BiLSTM-CRF over characters: the component's default, which needs nothing pretrained."""
    return build_tagger({"1": build_char_vectors(), "2": build_bilstm(), "3": build_emissions(), "4": build_crf()})


@registry.architectures("spacy_domain_ner.OnnxTagger.v1")
def build_onnx_tagger() -> Model:
    """A tagger exported to int8 ONNX. It predicts without PyTorch, and cannot be trained."""
    from .onnx_tagger import OnnxTagger

    return OnnxTagger()


@registry.layers("spacy_domain_ner.Bert.v1")
def build_bert(
    depth: int | None = None,
    frozen_layers: int = 4,
    relative_learn_rate: float = 0.05,
    precision: Literal["auto", "bf16", "fp32"] = "auto",
) -> Model:
    return _torch_module("bert").BertLayer(depth, frozen_layers, relative_learn_rate, precision)


@registry.layers("spacy_domain_ner.CharVectors.v1")
def build_char_vectors(width: int = 100, hidden_share: float = 0.0) -> Model:
    return _torch_module("features").CharVectorsLayer(hidden_share, width=width)


@registry.layers("spacy_domain_ner.Bigrams.v1")
def build_bigrams(rows: int = 32749, width: int = 32, hidden_share: float = 0.0) -> Model:
    return _torch_module("features").BigramsLayer(hidden_share, rows=rows, width=width)


@registry.layers("spacy_domain_ner.NgramScores.v1")
def build_ngram_scores(rows: int = 524_287) -> Model:
    return _torch_module("features").NgramScoresLayer(rows=rows)


@registry.layers("spacy_domain_ner.WordBoundaries.v1")
def build_word_boundaries(width: int = 20) -> Model:
    return _torch_module("features").WordBoundariesLayer(width=width)


@registry.layers("spacy_domain_ner.ELMo.v1")
def build_elmo() -> Model:
    return _torch_module("features").ELMoLayer()


@registry.layers("spacy_domain_ner.DCNN.v1")
def build_dcnn(filters: int = 100, height: int = 3, sentence_pooling: bool = True) -> Model:
    return _torch_module("encoders").DCNNLayer(filters=filters, height=height, sentence_pooling=sentence_pooling)


@registry.layers("spacy_domain_ner.DilatedCNN.v1")
def build_dilated_cnn(width: int, dilations: list[int]) -> Model:
    return _torch_module("encoders").DilatedCNNLayer(width=width, dilations=list(dilations))


@registry.layers("spacy_domain_ner.BiLSTM.v1")
def build_bilstm(width: int = 100, keep_input: bool = False) -> Model:
    return _torch_module("encoders").BiLSTMLayer(width, keep_input)


@registry.layers("spacy_domain_ner.Imseq2seq.v1")
def build_imseq2seq(width: int = 256, preliminary: bool = True, teacher_forcing: float = 0.5) -> Model:
    if width % 2 or not 0 <= teacher_forcing <= 1:
        raise InputError("Imseq2seq needs an even width, and teacher_forcing between 0 and 1.")
    settings = {"width": width, "preliminary": preliminary, "teacher_forcing": teacher_forcing}
    return _torch_module("encoders").Imseq2seqLayer(**settings)


@registry.layers("spacy_domain_ner.Emissions.v1")
def build_emissions() -> Model:
    return _torch_module("encoders").EmissionsLayer()


@registry.layers("spacy_domain_ner.CRF.v1")
def build_crf(outside_share: float | None = None) -> Model:
    """`outside_share` is for partly labelled text: the share of its unlabelled characters that are in no entity."""
    if outside_share is not None and not 0 < outside_share < 1:
        raise InputError("The CRF's outside_share must be between 0 and 1.")
    return _torch_module("encoders").CRFLayer(outside_share=outside_share)
