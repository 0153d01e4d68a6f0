"""A tagger exported to ONNX, behind the same interface as the PyTorch one."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any, NoReturn

import onnxruntime
from thinc.api import Model

from ..errors import InputError
from .batch import Batch

_WORTH_A_THREAD = 500  # characters
_THREADS = 2  # more would only wait for the Python that makes docs and spans


class OnnxTagger(Model[Batch, Batch]):
    """Its attrs hold the serialised graph, the CRF's transition scores, and the config of its trainable form."""

    def __init__(self) -> None:
        super().__init__("onnx_tagger", _forward, init=_refuse_training)

    def predict_all(self, batches: Sequence[Batch]) -> Iterator[Batch]:
        """Start on the batches in other threads, unless they are too small to repay that."""
        if sum(batch.codes.size for batch in batches) < _WORTH_A_THREAD:
            return map(self.predict, batches)
        return _threads(os.getpid()).map(self.predict, batches)

    def grow(self, n_tags: int) -> NoReturn:
        _refuse_training()


def _forward(model: OnnxTagger, batch: Batch, is_train: bool) -> tuple[Batch, Callable]:
    if is_train:
        _refuse_training()
    (emissions,) = _session(model.attrs["graph"], os.getpid()).run(None, {"codes": batch.codes})  # (B, T, K)
    return batch._replace(vectors=emissions, transitions=model.attrs["transitions"]), _refuse_training


def _refuse_training(*_: Any, **__: Any) -> NoReturn:
    raise InputError("An exported pipeline cannot be trained directly. Adapt it with `spacy-domain-ner train --base`.")


@lru_cache(maxsize=8)
def _session(graph: bytes, process_id: int) -> onnxruntime.InferenceSession:
    """Sessions live outside the model because they can be neither pickled nor used across a fork."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3  # it would warn of the scales that only `dequantized_weights` reads
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


@lru_cache(maxsize=1)
def _threads(process_id: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(_THREADS, "onnx_tagger")
