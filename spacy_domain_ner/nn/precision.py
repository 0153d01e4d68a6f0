"""Lower precision, where the processor has instructions for it."""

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


def attention_in_fp32(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, **_: object
) -> tuple[Tensor, None]:
    """Transformers' attention interface. On a CPU, bf16 attention compiles kernels anew for each sentence length."""
    with torch.autocast(query.device.type, enabled=query.is_cuda and torch.is_autocast_enabled("cuda")):
        mixed = nn.functional.scaled_dot_product_attention(query.float(), key.float(), value.float(), mask)
    return mixed.transpose(1, 2), None  # (B, T, heads, H)
