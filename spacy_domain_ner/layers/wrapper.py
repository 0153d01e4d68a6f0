"""The Thinc wrapper that every PyTorch module shares, and the tagger that runs such layers in turn."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch
from spacy.tokens import Doc
from thinc.api import Model, Optimizer, torch2xp, xp2torch
from torch import Tensor

from ..errors import InputError, TrainingDiverged
from ..nn.dropout import drop
from ..nn.precision import bf16_if_fast
from ..tagging.windows import WINDOW, batch_windows, split_sentences
from .batch import Batch, Setup
from .shims import FusedAdamShim, ModuleShim


class Inputs(NamedTuple):
    """A batch's arrays as tensors on a module's device."""

    codes: Tensor  # (B, T)
    mask: Tensor  # (B, T)
    vectors: Tensor  # (B, T, W)
    gold: Tensor | None  # (B, T)


class TorchLayer(Model[Batch, Batch]):
    """Subclasses say how to build their module and how to call it."""

    module_class: Any
    appends = False  # true: the output goes beside the incoming vectors. False: it replaces them
    drops_input = True
    trains_in_bf16 = True
    needs_tags = False

    def __init__(self, shim: FusedAdamShim | None = None, **settings: Any) -> None:
        name = type(self).__name__.removesuffix("Layer")
        super().__init__(name, _forward_layer, shims=[shim or ModuleShim(self.module_class)])
        self.settings = settings

    @property
    def shim(self) -> Any:
        return self.shims[0]

    @property
    def module(self) -> Any:
        return self.shim.module

    def build(self, input_width: int, setup: Setup) -> None:
        if not input_width:
            raise InputError(f"The {self.name} layer has no input. Put a CharVectors or Bert layer before it.")
        tags = {"n_tags": setup.n_tags} if self.needs_tags else {}
        self.shim.build(input_width=input_width, **tags, **self.settings)

    def run(self, inputs: Inputs) -> tuple[Tensor, Tensor | None]:
        """New vectors (B, T, W), and the layer's own loss if it has one."""
        return self.module(inputs.vectors, inputs.mask), None


def _forward_layer(layer: TorchLayer, batch: Batch, is_train: bool) -> tuple[Batch, Callable]:
    if layer.module is None:
        raise InputError("The recogniser has no weights yet. Call nlp.initialize(), or load a trained pipeline.")
    device = layer.shim.device
    codes = torch.as_tensor(batch.codes, dtype=torch.long, device=device)
    gold = torch.as_tensor(batch.gold, device=device) if is_train else None
    if batch.vectors is None:
        incoming = torch.zeros((*codes.shape, 0), device=device)
    else:
        incoming = xp2torch(batch.vectors, requires_grad=is_train, device=device)
    if layer.module.training != is_train:
        layer.module.train(is_train)
    with torch.set_grad_enabled(is_train), bf16_if_fast(device, is_train and layer.trains_in_bf16):
        vectors = incoming
        if is_train and layer.drops_input and batch.dropout:
            vectors = drop(vectors, batch.dropout)
        output, loss = layer.run(Inputs(codes, codes > 0, vectors, gold))
        output = torch.cat([incoming, output.float()], dim=2) if layer.appends else output.float().contiguous()

    def backprop(d_output: Any) -> Any:
        if not output.requires_grad:  # a wholly frozen first layer
            return None
        roots, gradients = [output], [xp2torch(d_output, device=device)]
        if loss is not None:
            roots.append(loss)
            gradients.append(torch.full_like(loss, batch.loss_weight))
        torch.autograd.backward(roots, gradients)
        return None if incoming.grad is None else torch2xp(incoming.grad.contiguous())

    total_loss = batch.loss + (0.0 if loss is None else loss.item())
    return batch._replace(vectors=torch2xp(output.detach()), loss=total_loss), backprop


class Tagger(Model[Batch, Batch]):
    """Layers in order, from characters to a CRF."""

    def __init__(self, layers: Sequence[TorchLayer]) -> None:
        super().__init__("tagger", _forward_tagger, init=_init_tagger, layers=layers)
        self.stack = list(layers)

    def grow(self, n_tags: int) -> None:
        for layer in self.stack:
            if layer.needs_tags:
                layer.shim.grow(n_tags=n_tags)

    def finish_update(self, optimizer: Optimizer) -> None:
        parameters = [parameter for layer in self.stack for parameter in layer.module.parameters()]
        norm = torch.nn.utils.get_total_norm([p.grad for p in parameters if p.grad is not None])
        if not norm.isfinite():
            for layer in self.stack:
                layer.module.zero_grad()
            raise TrainingDiverged
        if 0 < optimizer.grad_clip < norm:
            torch.nn.utils.clip_grads_with_norm_(parameters, optimizer.grad_clip, norm)
        super().finish_update(optimizer)


def _init_tagger(tagger: Tagger, X: Batch, Y: Setup) -> None:
    *layers, crf = tagger.stack
    for layer in layers:
        layer.build(0 if X.vectors is None else X.vectors.shape[2], Y)
        X = layer.predict(X)
    if not layers or not layers[-1].needs_tags:
        raise InputError("The layer before the CRF must give tag scores. Use an Emissions or Imseq2seq layer there.")
    crf.build(Y.n_tags, Y)


def _forward_tagger(tagger: Tagger, batch: Batch | list[Doc], is_train: bool) -> tuple[Batch, Callable]:
    if not isinstance(batch, Batch):  # `spacy debug model` calls a model with docs
        batch = Batch(next(batch_windows(split_sentences([doc.text for doc in batch]), WINDOW)).codes)
    callbacks = []
    for layer in tagger.stack:
        batch, callback = layer(batch, is_train)
        callbacks.append(callback)

    def backprop(gradient: Any) -> None:
        for callback in reversed(callbacks):
            gradient = callback(gradient)

    return batch._replace(transitions=tagger.stack[-1].module.transition_scores().numpy(force=True)), backprop
