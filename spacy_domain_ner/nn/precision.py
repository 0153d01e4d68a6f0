"""Lower precision, where the processor has instructions for it."""

import copy
from functools import cache

import torch
from torch import Tensor, nn


@cache
def cpu_has(feature: str) -> bool:
    return bool(torch.cpu.get_capabilities().get(feature))


def bf16_if_fast(device: torch.device, enabled: bool = True) -> torch.autocast:
    if device.type == "cuda":
        fast = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        fast = device.type == "cpu" and cpu_has("avx512_bf16")
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled and fast)


def int8_is_fast(device: torch.device) -> bool:
    return device.type == "cpu" and cpu_has("avx512_vnni")


class Int8Linear(nn.Module):
    """A linear layer in 8-bit integers. Each input row has its own scale, so its batch does not affect it."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight, scales = _quantize_rows(linear.weight.detach())
        self.weight = weight.T.contiguous()  # (W, H)
        self.scales = scales[:, 0]  # (H,)
        self.bias = linear.bias.detach()

    def forward(self, vectors: Tensor) -> Tensor:
        rows, row_scales = _quantize_rows(vectors.flatten(0, -2))  # (N, W), (N, 1)
        products = torch._int_mm(rows, self.weight)  # (N, H)
        output = products.view(torch.float32).copy_(products).mul_(row_scales)  # converted in place
        return torch.addcmul(self.bias, output, self.scales, out=output).unflatten(0, vectors.shape[:-1])


def _quantize_rows(rows: Tensor) -> tuple[Tensor, Tensor]:
    scaled = rows.abs()
    scales = scaled.amax(dim=1, keepdim=True).clamp_(min=1e-8).div_(127)
    return torch.mul(rows, 1 / scales, out=scaled).round_().to(torch.int8), scales


def int8_copy(module: nn.Module) -> nn.Module:
    """A copy for prediction, with int8 linear layers. It shares every other weight with `module`."""
    replacements: dict[int, object] = {id(parameter): parameter for parameter in module.parameters()}
    replacements |= {id(part): Int8Linear(part) for part in module.modules() if isinstance(part, nn.Linear)}
    return copy.deepcopy(module, replacements).eval()


def attention_in_fp32(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, **_: object
) -> tuple[Tensor, None]:
    """Transformers' attention interface. On a CPU, bf16 attention compiles kernels anew for each sentence length."""
    with torch.autocast(query.device.type, enabled=query.is_cuda and torch.is_autocast_enabled("cuda")):
        mixed = nn.functional.scaled_dot_product_attention(query.float(), key.float(), value.float(), mask)
    return mixed.transpose(1, 2), None  # (B, T, heads, H)
