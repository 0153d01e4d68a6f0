"""BERT's encoder in ONNX Runtime, with int8 matrix products, for prediction on a CPU.

Each character's vector has its own scale, so the other texts in a batch do not affect it.
"""

import os
from typing import Any

import numpy as np
import onnxruntime
import torch
from onnx import TensorProto
from torch import Tensor, nn

from .onnx_graph import OnnxGraph, quantize_rows

_FUSED = "com.microsoft"
_ZERO = np.uint8(128)
_GELU_DEPTH = np.float32(0.17)  # GELU is never below minus this


def has_int8_form(bert: Any) -> bool:
    return bert.config.model_type == "bert" and bert.config.hidden_act == "gelu"


class Int8Bert:
    """Reads the weights at its first call in each process, so make a new one when they change."""

    def __init__(self) -> None:
        self._sessions: dict[int, onnxruntime.InferenceSession] = {}  # a session's threads do not survive a fork

    def __reduce__(self) -> tuple[type, tuple]:
        return Int8Bert, ()

    def __call__(self, bert: Any, ids: Tensor, lengths: Tensor) -> Tensor:
        """The last layer (B, T, H) for ids (B, T), of which `lengths` (B,) are not padding."""
        if os.getpid() not in self._sessions:
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = torch.get_num_threads()
            options.enable_mem_pattern = False  # every batch has a new shape
            options.add_session_config_entry("session.force_spinning_stop", "1")  # PyTorch needs the cores next
            session = onnxruntime.InferenceSession(_encoder_graph(bert), options, providers=["CPUExecutionProvider"])
            self._sessions[os.getpid()] = session
        inputs = {"embedded": bert.embeddings(input_ids=ids).numpy(force=True), "lengths": lengths.int().numpy()}
        return torch.from_numpy(self._sessions[os.getpid()].run(None, inputs)[0])


def _encoder_graph(bert: Any) -> bytes:
    graph = OnnxGraph()

    def quantize(vectors: str, peaks: str | None = None) -> tuple[str, str]:
        """(B, T, W) as integers, and each vector's largest magnitude (B, T, 1)."""
        peaks = peaks or graph.add("Max", graph.add("ReduceMax", graph.add("Abs", vectors), axes=[2]), np.float32(1e-8))
        return graph.add("QuantizeLinear", graph.add("Div", vectors, peaks), np.float32(1 / 127), _ZERO), peaks

    def multiply(quantized: tuple[str, str], linear: nn.Linear) -> str:
        """Without the bias, which the next node adds."""
        (integers, peaks), (weight, scales) = quantized, quantize_rows(linear.weight)
        operands = (integers, weight.T, np.float32(1 / 127), scales, _ZERO, np.int8(0))
        return graph.add("Mul", graph.add("MatMulIntegerToFloat", *operands, domain=_FUSED), peaks)

    def add_and_normalize(quantized: tuple[str, str], skipped: str, block: Any) -> str:
        summed = graph.add("Add", graph.add("Add", multiply(quantized, block.dense), block.dense.bias), skipped)
        norm = block.LayerNorm
        return graph.add("LayerNormalization", summed, norm.weight, norm.bias, epsilon=norm.eps)

    hidden, heads = "embedded", bert.config.num_attention_heads
    for layer in bert.encoder.layer:
        attention, quantized = layer.attention.self, quantize(hidden)
        projections = (attention.query, attention.key, attention.value)
        operands = (*(multiply(quantized, part) for part in projections), torch.cat([p.bias for p in projections]))
        mixed = graph.add("MultiHeadAttention", *operands, "lengths", num_heads=heads, domain=_FUSED)
        hidden = add_and_normalize(quantize(mixed), hidden, layer.attention.output)
        widening = layer.intermediate.dense
        wide = graph.add("BiasGelu", multiply(quantize(hidden), widening), widening.bias, domain=_FUSED)  # (B, T, 4H)
        peaks = graph.add("Max", graph.add("ReduceMax", wide, axes=[2]), _GELU_DEPTH)
        hidden = add_and_normalize(quantize(wide, peaks), hidden, layer.output)
    return graph.serialize({"embedded": TensorProto.FLOAT, "lengths": TensorProto.INT32}, hidden)
