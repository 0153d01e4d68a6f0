"""Layers that read the vectors of the layers before them."""

import torch
from torch import Tensor

from ..nn.bilstm import BiLSTM
from ..nn.crf import LegalCRF
from ..nn.dcnn import DCNN
from ..nn.dilated import DilatedCNN
from ..nn.imseq2seq import Imseq2seq
from ..tagging.tags import allowed_tags
from .batch import Setup
from .wrapper import Inputs, TorchLayer


class BiLSTMLayer(TorchLayer):
    module_class = BiLSTM

    def __init__(self, width: int, keep_input: bool) -> None:
        super().__init__(width=width)
        self.appends = keep_input


class DCNNLayer(TorchLayer):
    module_class = DCNN


class DilatedCNNLayer(TorchLayer):
    module_class = DilatedCNN


class Imseq2seqLayer(TorchLayer):
    module_class = Imseq2seq
    needs_tags = True
    trains_in_bf16 = False  # its steps are too small to gain

    def run(self, inputs: Inputs) -> tuple[Tensor, Tensor | None]:
        return self.module(inputs.vectors, inputs.mask, inputs.gold)


class _Emissions(torch.nn.Linear):
    def __init__(self, input_width: int, n_tags: int) -> None:
        super().__init__(input_width, n_tags)


class EmissionsLayer(TorchLayer):
    module_class = _Emissions
    needs_tags = True
    trains_in_bf16 = False

    def run(self, inputs: Inputs) -> tuple[Tensor, None]:
        return self.module(inputs.vectors), None


class CRFLayer(TorchLayer):
    """Passes emissions through. In training it adds the loss."""

    module_class = LegalCRF
    needs_tags = True
    drops_input = False
    trains_in_bf16 = False

    def build(self, input_width: int, setup: Setup) -> None:
        self.shim.build(n_tags=setup.n_tags)

    def run(self, inputs: Inputs) -> tuple[Tensor, Tensor | None]:
        if inputs.gold is None:
            return inputs.vectors, None
        allowed = allowed_tags(inputs.gold.numpy(force=True), self.module.num_tags)  # (B, T, K)
        on_device = torch.as_tensor(allowed, device=inputs.mask.device)
        return inputs.vectors, self.module.loss(inputs.vectors, inputs.mask, on_device, self.settings["outside_share"])
