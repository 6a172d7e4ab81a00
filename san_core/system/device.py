"""Choosing where, and how exactly, to compute."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from san_core.errors import InputError


def best_device() -> torch.device:
    """CUDA or MPS where there is one, else the CPU. `SAN_DEVICE` overrides the choice."""
    rank, alone = int(os.environ.get("LOCAL_RANK", "0")), os.environ.get("WORLD_SIZE", "1") == "1"
    usable = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available() and alone,  # it cannot average over processes
        "cpu": True,
    }
    choices = [kind for kind in usable if usable[kind]]
    kind = os.environ.get("SAN_DEVICE") or choices[0]
    if kind not in choices:
        raise InputError(f"SAN_DEVICE is {kind!r}: here it can be {' or '.join(choices)}.")
    if kind != "cuda":
        return torch.device(kind)
    if rank >= torch.cuda.device_count():
        raise InputError("There are more processes than GPUs: start fewer, or set SAN_DEVICE=cpu.")
    return torch.device(kind, rank)


def bfloat16_is_quick() -> bool:
    """Whether work runs on a CPU with instructions for it. Others emulate it, slowly."""
    return best_device().type == "cpu" and torch.cpu._is_avx512_bf16_supported()


@contextmanager
def in_full_precision() -> Iterator[None]:
    """Without gradients, and whatever the caller's `torch.autocast` says. Also a decorator."""
    with torch.no_grad(), torch.autocast("cpu", enabled=False):
        yield
