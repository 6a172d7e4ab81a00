"""Choosing where to compute."""

import os

import torch


def best_device() -> torch.device:
    """CUDA or MPS where there is one, else the CPU. `SAN_DEVICE` overrides the choice."""
    if chosen := os.environ.get("SAN_DEVICE"):
        return torch.device(chosen)
    if torch.cuda.is_available():
        return torch.device("cuda", int(os.environ.get("LOCAL_RANK", "0")))
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")
