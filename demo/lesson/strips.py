"""Long vectors, cut down to what a strip of coloured cells can show."""

from typing import Any

import torch
from torch import Tensor

CELLS = 48


def strips(vectors: Tensor) -> Any:
    """Evenly spaced entries of the last axis, the same ones for all vectors of one length."""
    length = vectors.shape[-1]
    kept = torch.linspace(0, length - 1, min(CELLS, length)).round().long()
    return vectors[..., kept].double().round(decimals=3).tolist()
