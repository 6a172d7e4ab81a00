"""Long vectors, cut down to what a strip of coloured cells can show."""

from typing import Any

import torch
from torch import Tensor

CELLS = 48


def shown_entries(vectors: Tensor) -> Tensor:
    """Evenly spaced entries of the last axis, the same ones for all vectors of one length."""
    return vectors[..., shown_places(int(vectors.shape[-1]))]


def shown_places(length: int) -> list[int]:
    return torch.linspace(0, length - 1, min(CELLS, length)).round().long().tolist()


def strips(vectors: Tensor) -> Any:
    return shown_entries(vectors).double().round(decimals=3).tolist()
