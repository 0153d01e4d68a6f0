"""Layers that read characters, and put their vectors beside those of the layers before them."""

import gzip
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any, cast

import jieba
import numpy as np
import torch
from torch import Tensor

from ..errors import InputError
from ..nn.elmo import ELMo
from ..nn.embeddings import BigramEmbedding, CharEmbedding
from ..nn.ngrams import NgramScores
from ..tagging.characters import text_from_codes
from .batch import Setup
from .wrapper import Inputs, TorchLayer


class FeatureLayer(TorchLayer):
    appends = True
    drops_input = False

    def __init__(self, hidden_share: float = 0.0, **settings: Any) -> None:
        """In training, `hidden_share` of the characters get no vector, so that names must be told from context too."""
        super().__init__(**settings)
        self.hidden_share = hidden_share

    def build(self, input_width: int, setup: Setup) -> None:
        self.shim.build(**self.settings)

    def run(self, inputs: Inputs) -> tuple[Tensor, None]:
        vectors = self.module(inputs.codes)  # (B, T, W)
        if self.hidden_share and self.module.training:
            vectors = vectors * (torch.rand_like(vectors[:, :, :1]) >= self.hidden_share)
        return vectors, None


class CharVectorsLayer(FeatureLayer):
    module_class = CharEmbedding

    def build(self, input_width: int, setup: Setup) -> None:
        if setup.char_vectors is None:
            self.shim.build(characters=setup.characters, **self.settings)
        else:
            characters, vectors = read_char_vectors(setup.char_vectors, self.settings["width"])
            self.shim.build(characters=characters, **self.settings)
            self.module.vectors.weight.data[1:] = vectors
        self.module.vectors.weight.data[0] = 0


class BigramsLayer(FeatureLayer):
    module_class = BigramEmbedding


class NgramScoresLayer(FeatureLayer):
    module_class = NgramScores
    appends = False
    needs_tags = True

    def build(self, input_width: int, setup: Setup) -> None:
        self.shim.build(n_tags=setup.n_tags, **self.settings)


class ELMoLayer(FeatureLayer):
    module_class = ELMo

    def build(self, input_width: int, setup: Setup) -> None:
        stored = torch.load(_existing(setup.language_model, "language_model"), map_location="cpu", weights_only=True)
        self.shim.build(**stored["settings"])
        self.module.language_model.load_state_dict(stored["state"])


class WordBoundariesLayer(FeatureLayer):
    """Embeds a character's place in its jieba word: 0 alone, 1 first, 2 inside, 3 last."""

    module_class = torch.nn.Embedding

    def build(self, input_width: int, setup: Setup) -> None:
        self.shim.build(num_embeddings=4, embedding_dim=self.settings["width"])
        with jieba.Tokenizer().get_dict_file() as dictionary:
            self.attrs["dictionary"] = gzip.compress(dictionary.read(), compresslevel=1)

    @cached_property
    def segmenter(self) -> jieba.Tokenizer:
        """A private tokenizer, made from the dictionary that is saved with the pipeline."""
        segmenter = jieba.Tokenizer()
        segmenter.FREQ, segmenter.total = segmenter.gen_pfdict(BytesIO(gzip.decompress(self.attrs["dictionary"])))
        segmenter.initialized = True
        return segmenter

    def __getstate__(self) -> tuple[dict, dict]:
        state, slots = cast(tuple[dict, dict], super().__getstate__())
        return {key: value for key, value in state.items() if key != "segmenter"}, slots  # it holds a lock

    def run(self, inputs: Inputs) -> tuple[Tensor, None]:
        places = np.zeros(inputs.codes.shape, dtype=np.int64)  # (B, T)
        for row, codes in zip(places, inputs.codes.numpy(force=True), strict=True):
            # jieba's HMM is off because it reads a global set of words, which other code can change.
            lengths = np.array([len(word) for word in self.segmenter.cut(text_from_codes(codes[codes > 0]), HMM=False)])
            ends = lengths.cumsum()
            row[: ends[-1]] = 2
            row[ends - lengths] = 1
            row[ends - 1] = 3 * (lengths > 1)
        return self.module(torch.as_tensor(places, device=inputs.codes.device)), None


def read_char_vectors(path: Path, width: int) -> tuple[str, Tensor]:
    """The characters, and the leading `width` components of their vectors."""
    with np.load(_existing(path, "char_vectors")) as stored:
        characters, vectors = text_from_codes(stored["codes"]), stored["vectors"]
    if vectors.shape[1] < width:
        raise InputError(f"{path} holds vectors of width {vectors.shape[1]}, but the config asks for {width}.")
    return characters, torch.from_numpy(vectors[:, :width])


def _existing(path: Path | None, setting: str) -> Path:
    if path is None or not path.is_file():
        raise InputError(
            f"The pretrained file for initialize.components.ner.{setting} ({path}) does not exist. "
            "Make it with `spacy project run vectors` and `spacy project run pretrain`, or set that path."
        )
    return path
