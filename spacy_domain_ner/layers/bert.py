"""BERT over characters. spacy-transformers loads and stores it; this layer feeds it one id for each character."""

from typing import Any, Self

import numpy as np
import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import Optimizer
from torch import Tensor
from torch.nn.functional import pad
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import sdpa_mask
from transformers.utils import logging

from ..errors import InputError
from ..nn.dropout import Dropout
from ..nn.embeddings import TABLE_SIZE
from ..nn.int8_bert import Int8Bert, has_int8_form
from ..nn.precision import attention_in_fp32, bf16_if_fast
from ..tagging.characters import fold
from .batch import Setup
from .shims import FusedAdamShim
from .wrapper import Inputs, TorchLayer

_NEIGHBOURS = 8
_ATTENTION = "domain_ner_attention"

AttentionInterface.register(_ATTENTION, attention_in_fp32)
AttentionMaskInterface.register(_ATTENTION, sdpa_mask)


class BertShim(FusedAdamShim, HFShim):
    int8: Int8Bert

    @property
    def tokenizer(self) -> Any:
        return self._hfmodel.tokenizer

    def hold(self, loaded: HFObjects) -> None:
        self._hfmodel, self._model, self._optimizer, self.int8 = loaded, loaded.transformer, None, Int8Bert()
        if self._model is not None:
            self._model.set_attn_implementation(_ATTENTION)
            for name, part in list(self._model.named_modules()):
                if isinstance(part, torch.nn.Dropout):
                    self._model.set_submodule(name, Dropout(part.p).train(part.training))

    def finish_update(self, optimizer: Optimizer) -> None:
        super().finish_update(optimizer)
        self.int8 = Int8Bert()

    def from_bytes(self, bytes_data: bytes) -> Self:
        super().from_bytes(bytes_data)
        self.hold(self._hfmodel)
        return self


class BertLayer(TorchLayer):
    appends = True
    drops_input = False

    def __init__(self, depth: int | None, frozen_layers: int, relative_learn_rate: float, precision: str) -> None:
        super().__init__(BertShim(HFObjects(None, None, None), grad_scaler_config={}))
        self.shim.relative_learn_rate = relative_learn_rate
        self.depth = depth
        self.frozen_layers = frozen_layers
        self.precision = precision

    def build(self, input_width: int, setup: Setup) -> None:
        loaded, self.attrs["character_ids"] = load_bert(setup.bert)
        del loaded.transformer.encoder.layer[self.depth or len(loaded.transformer.encoder.layer) :]
        loaded.transformer.config.num_hidden_layers = len(loaded.transformer.encoder.layer)
        self.shim.hold(loaded)

    def run(self, inputs: Inputs) -> tuple[Tensor, None]:
        tokenizer, device = self.shim.tokenizer, inputs.codes.device
        ids = torch.as_tensor(self.attrs["character_ids"].take(inputs.codes.numpy(force=True), mode="clip"))
        ids = pad(ids.to(device, torch.long), (1, 1))  # (B, T + 2)
        ends = inputs.mask.sum(1, keepdim=True) + 1  # (B, 1)
        ids[:, 0] = tokenizer.cls_token_id
        ids.scatter_(1, ends, tokenizer.sep_token_id)

        bert = self.module
        if bert.training:
            self._freeze_lower_layers()
        elif self.precision == "auto" and device.type == "cpu" and has_int8_form(bert):
            return self.shim.int8(bert, ids, ends[:, 0] + 1)[:, 1:-1], None
        attended = torch.arange(ids.shape[1], device=device) <= ends  # (B, T + 2)
        with bf16_if_fast(device, self.precision != "fp32"):
            return bert(input_ids=ids, attention_mask=attended).last_hidden_state[:, 1:-1], None  # (B, T, H)

    def _freeze_lower_layers(self) -> None:
        for part in (self.module.embeddings, *self.module.encoder.layer[: self.frozen_layers]):
            part.requires_grad_(False).eval()


def load_bert(name: str | None) -> tuple[HFObjects, np.ndarray]:
    """A pretrained BERT, and the id it reads for each code point."""
    if not name:
        raise InputError("Set initialize.components.ner.bert to a BERT's name or folder.")
    logging.set_verbosity_error()  # it would list the pretraining heads, which we leave out on purpose
    try:
        # Dropout on attention weights would cost a sixth of a training step on a CPU.
        loaded = huggingface_from_pretrained(name, {}, {"attention_probs_dropout_prob": 0.0})
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot load the BERT '{name}': it is not a model's folder, and it could not be downloaded. "
            "Give a local folder (--vars.bert for `spacy project run`, --paths.bert for `spacy train`), "
            f"or set HF_ENDPOINT to a mirror that you can reach.\nThe cause: {str(error).splitlines()[0]}"
        ) from None
    return loaded, _assign_ids(loaded.tokenizer, loaded.transformer.get_input_embeddings().weight.data)


def _assign_ids(tokenizer: Any, embeddings: Tensor) -> np.ndarray:
    """Give the GB2312 characters that BERT lacks (肼, 砜, 羰) the rows of word pieces, which we never feed it."""
    vocabulary = tokenizer.get_vocab()
    ids = np.full(TABLE_SIZE, tokenizer.unk_token_id, dtype=np.int32)
    known = np.array(sorted(ord(token) for token in vocabulary if len(token) == 1 and fold(token) == token))
    known = known[known < TABLE_SIZE]
    ids[known] = [vocabulary[chr(code)] for code in known]
    ids[ord(" ")] = vocabulary.get("[unused1]", tokenizer.unk_token_id)

    spare_rows = sorted(row for token, row in vocabulary.items() if token.startswith("##"))
    missing = [code for code in range(0x4E00, 0xA000) if chr(code).encode("gb2312", "ignore") and code not in known]
    noise = torch.Generator().manual_seed(0)
    for code, row in zip(missing, spare_rows, strict=False):
        # Unicode orders Han characters by radical, so neighbours tend to share a field of meaning.
        neighbours = embeddings[ids[known[np.abs(known - code).argsort(kind="stable")[:_NEIGHBOURS]]].tolist()]
        offset = torch.randn(embeddings.shape[1], generator=noise).to(embeddings.device)
        embeddings[row] = neighbours.mean(0) + 0.3 * neighbours.std() * offset
        ids[code] = row
    return ids
