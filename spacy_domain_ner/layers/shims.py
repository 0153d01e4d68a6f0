"""Thinc shims that update with PyTorch's fused AdamW, and that store how to rebuild their module."""

import os
from collections.abc import Callable
from io import BytesIO
from typing import Any, Self

import srsly
import torch
from thinc.api import Optimizer, PyTorchShim, get_torch_default_device

if hasattr(os, "register_at_fork"):
    # The parent's OpenMP threads do not survive a fork, and nlp.pipe(n_process=2) would wait on them for ever.
    os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))


class FusedAdamShim(PyTorchShim):
    """Takes its settings from Thinc's optimizer at each step, but is ten times as fast as Thinc's own Adam."""

    relative_learn_rate = 1.0

    @property
    def module(self) -> Any:
        return self._model

    def finish_update(self, optimizer: Optimizer) -> None:
        if self._optimizer is None:
            trainable = [parameter for parameter in self._model.parameters() if parameter.requires_grad]
            self._optimizer = torch.optim.AdamW(trainable, fused=True)
        self._optimizer.param_groups[0].update(
            lr=optimizer.learn_rate * self.relative_learn_rate,
            betas=(optimizer.b1, optimizer.b2),
            eps=optimizer.eps,
            weight_decay=optimizer.L2,
        )
        self._optimizer.step()
        self._optimizer.zero_grad()


class ModuleShim(FusedAdamShim):
    """Builds its module late, because widths, characters and labels are known only when training starts."""

    def __init__(self, module_class: Callable[..., torch.nn.Module]) -> None:
        super().__init__(None)
        self.module_class = module_class

    def build(self, **settings: Any) -> None:
        self.cfg = settings
        self._model = self.module_class(**settings).to(get_torch_default_device())
        self._optimizer = None

    def grow(self, **settings: Any) -> None:
        """Rebuild with larger sizes, keeping the old weights in the leading corner of the new ones."""
        old_weights = self._model.state_dict()
        self.build(**self.cfg | settings)
        for name, weights in self._model.state_dict().items():
            weights.mul_(0.01)[tuple(slice(size) for size in old_weights[name].shape)] = old_weights[name]

    def to_bytes(self) -> bytes:
        state = self._serialize_model(self._model) if self._model is not None else b""
        return srsly.msgpack_dumps({"settings": self.cfg, "state": state})

    def from_bytes(self, bytes_data: bytes) -> Self:
        stored: Any = srsly.msgpack_loads(bytes_data)
        if stored["state"]:
            self.build(**stored["settings"])
            self._model.load_state_dict(torch.load(BytesIO(stored["state"]), map_location="cpu", weights_only=True))
        return self
