"""Write the small model as an ONNX graph that stays in 8-bit integers from its embeddings to its last layer.

Every scale is fixed at export, so a text's scores are exactly the same in any batch.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, load_from_string, numpy_helper
from torch import Tensor, nn

from .dilated import DilatedCNN
from .embeddings import PAIR_MULTIPLIER, TABLE_SIZE, BigramEmbedding, CharEmbedding
from .onnx_graph import OnnxGraph, quantize_rows

_EMBEDDING_ZERO = 128
_RANGE_QUANTILE = 0.99999


class _Graph(OnnxGraph):
    def weights(self, name: str, layer: Any) -> tuple[str, str, np.ndarray]:
        """The names of a layer's int8 weights and of their scales, and those scales: one for each output channel."""
        quantized, scales = quantize_rows(layer.weight.flatten(1))
        quantized = quantized.reshape(*layer.weight.shape[:2], 1, -1)  # (H, W, 1, taps)
        return self.constant(quantized, f"{name}.weight"), self.constant(scales, f"{name}.weight.scale"), scales

    def convolve(self, name: str, layer: Any, source: tuple[str, float, int], output_scale: float) -> str:
        """Convolve (B, 1, T, W). The output's zero point of 0 is the ReLU."""
        values, scale, zero = source
        weight, weight_scales, scale_values = self.weights(name, layer)
        bias_scales = scale * scale_values
        bias = np.round(layer.bias.numpy(force=True) / bias_scales).astype(np.int32)
        self.constant(bias_scales, f"{name}.bias.scale")
        dilation = layer.dilation[1] if isinstance(layer, nn.Conv2d) else 0
        return self.add(
            "QLinearConv",
            *(values, np.float32(scale), np.uint8(zero), weight, weight_scales, np.int8(0)),
            *(np.float32(output_scale), np.uint8(0), self.constant(bias, f"{name}.bias")),
            domain="com.microsoft",
            channels_last=1,
            dilations=[1, dilation or 1],
            pads=[0, dilation, 0, dilation],
        )


def export_small_model(
    chars: CharEmbedding, bigrams: BigramEmbedding, cnn: DilatedCNN, emissions: nn.Linear, samples: Iterable[Tensor]
) -> bytes:
    """A graph from `codes` (B, T) to emissions (B, T, K). Sample codes set the ranges of the activations."""
    graph = _Graph()
    codes = graph.add("Unsqueeze", "codes", [1])  # (B, 1, T)
    is_real = graph.add("Unsqueeze", graph.add("Greater", codes, np.int32(0)), [3])  # (B, 1, T, 1)
    real = graph.add("Cast", is_real, to=TensorProto.UINT8)

    def zero_padding(values: str) -> str:
        one, zero = np.float32(1), np.uint8(0)
        return graph.add("QLinearMul", values, one, zero, real, one, zero, one, zero, domain="com.microsoft")

    embedded, embedding_scale = _embed(graph, codes, chars, bigrams)
    scales = _activation_scales(chars, bigrams, cnn, samples)
    scale = next(scales)
    hidden = graph.convolve("projection", cnn.projection, (embedded, embedding_scale, _EMBEDDING_ZERO), scale)
    for i, convolution in enumerate(cnn.convolutions):
        hidden, update_scale, sum_scale = zero_padding(hidden), next(scales), next(scales)
        update = graph.convolve(f"convolutions.{i}", convolution, (hidden, scale, 0), update_scale)
        terms = (hidden, np.float32(scale), np.uint8(0), update, np.float32(update_scale), np.uint8(0))
        hidden = graph.add("QLinearAdd", *terms, np.float32(sum_scale), np.uint8(0), domain="com.microsoft")
        scale = sum_scale

    weight, weight_scales, _ = graph.weights("emissions", emissions)
    matrix = graph.add("Transpose", graph.add("Squeeze", weight, [2, 3]))  # (H, K)
    bias = graph.constant(emissions.bias.numpy(force=True), "emissions.bias")
    operands = (graph.add("Squeeze", hidden, [1]), matrix, np.float32(scale), weight_scales, np.uint8(0), np.int8(0))
    scores = graph.add("MatMulIntegerToFloat", *operands, bias, domain="com.microsoft")

    return graph.serialize({"codes": TensorProto.INT32}, scores)


def _embed(graph: _Graph, codes: str, chars: CharEmbedding, bigrams: BigramEmbedding) -> tuple[str, float]:
    """Both embeddings side by side (B, 1, T, W), and the scale that they share."""
    tables = {"chars": chars.vectors.weight.numpy(force=True), "bigrams": bigrams.vectors.weight.numpy(force=True)}
    scale = float(max(np.quantile(np.abs(table), _RANGE_QUANTILE) for table in tables.values())) / 127
    for name, table in tables.items():
        graph.constant(np.round(table / scale + _EMBEDDING_ZERO).clip(0, 255).astype(np.uint8), name)
        graph.constant(np.float32(scale), f"{name}.scale")
    rows = graph.constant(chars.rows.numpy(force=True).astype(np.uint16), "rows")
    char_ids = graph.add("Gather", rows, graph.add("Min", codes, np.int32(TABLE_SIZE - 1)))
    wide = graph.add("Cast", codes, to=TensorProto.INT64)
    following = graph.add("Pad", wide, [0, 0, -1, 0, 0, 1])
    pairs = graph.add("Add", graph.add("Mul", wide, np.int64(PAIR_MULTIPLIER)), following)
    char_vectors = graph.add("Gather", "chars", graph.add("Cast", char_ids, to=TensorProto.INT32))
    pair_vectors = graph.add("Gather", "bigrams", graph.add("Mod", pairs, np.int64(len(tables["bigrams"]))))
    return graph.add("Concat", char_vectors, pair_vectors, axis=3), scale


@torch.no_grad()
def _activation_scales(
    chars: CharEmbedding, bigrams: BigramEmbedding, cnn: DilatedCNN, samples: Iterable[Tensor]
) -> Iterator[float]:
    """The scales of the projection, then of each convolution's update and sum."""
    seen = []
    for codes in samples:
        stages = cnn.stages(torch.cat([chars(codes), bigrams(codes)], dim=2), codes > 0)
        seen.append([stage.flatten().numpy(force=True) for stage in stages])
    peaks = [np.quantile(np.concatenate(stage), _RANGE_QUANTILE) for stage in zip(*seen, strict=True)]
    return iter([max(float(peak), 1e-3) / 255 for peak in peaks])


def dequantized_weights(graph: bytes) -> dict[str, Tensor]:
    """The exported weights as floats again, so that training can go on from a shipped model."""
    arrays = {item.name: numpy_helper.to_array(item) for item in load_from_string(graph).graph.initializer}
    weights = {"rows": arrays["rows"].astype(np.int64), "emissions.bias": arrays["emissions.bias"].copy()}
    for name in [name.removesuffix(".scale") for name in arrays if name.endswith(".scale")]:
        values = arrays[name].astype(np.float32) - _EMBEDDING_ZERO * (arrays[name].dtype == np.uint8)
        weights[name] = (values.T * arrays[f"{name}.scale"]).T
    return {name: torch.from_numpy(values) for name, values in weights.items()}
