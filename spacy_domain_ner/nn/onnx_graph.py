"""Write ONNX graphs node by node, with weights in 8-bit integers."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

_WEIGHT_LIMIT = 63  # with full 8-bit weights, processors without VNNI overflow their 16-bit sums


class OnnxGraph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: Any, name: str | None = None) -> str:
        name = name or f"constant{len(self.constants)}"
        array = value.numpy(force=True) if isinstance(value, Tensor) else np.asarray(value)
        self.constants.append(numpy_helper.from_array(array, name))
        return name

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node. An input is an earlier output's name, "" for one left out, or a constant."""
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        self.nodes.append(helper.make_node(operator, names, [f"output{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def serialize(self, input_types: Mapping[str, int], output: str) -> bytes:
        inputs = [helper.make_tensor_value_info(name, kind, None) for name, kind in input_types.items()]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        body = helper.make_graph(self.nodes, "tagger", inputs, outputs, self.constants)
        operator_sets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(body, opset_imports=operator_sets, ir_version=8).SerializeToString()


@torch.no_grad()
def quantize_rows(weight: Tensor) -> tuple[np.ndarray, np.ndarray]:
    """(H, W) as integers, and the scale of each row (H,)."""
    scales = weight.abs().amax(dim=1).clamp(min=1e-8) / _WEIGHT_LIMIT
    return (weight / scales[:, None]).round_().to(torch.int8).numpy(force=True), scales.numpy(force=True)
