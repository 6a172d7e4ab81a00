"""A frozen linear layer with ways to be quicker: `pack` computes the same, the others nearly.

A matrix product first rearranges the weights to suit the processor. For the few rows of one photo,
that is over a quarter of the work, and MKL can do it once. torch offers this only through two
operators that it does not document, so they are used only where they give the plain product.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

IDLE = -4.5  # below this, GELU is within 0.00001 of zero


@cache
def can_pack() -> bool:
    x, weight = torch.arange(48.0).view(2, 4, 6).sin()
    try:
        packed = torch.ops.mkl._mkl_reorder_linear_weight(weight, len(x))
        return torch.ops.mkl._mkl_linear(x, packed, weight, None, len(x)).allclose(x @ weight.T)
    except (AttributeError, RuntimeError, TypeError):  # no MKL, or a torch that has changed them
        return False


class PackableLinear(nn.Linear):
    rows, packed = 0, None
    rounded: tuple[Tensor, Tensor] | None = None
    by_input: Tensor | None = None  # the weights, with a row for each input

    def round(self) -> None:
        """Multiply in bfloat16 from now on. What lies between two layers stays exact."""
        self.rounded = self.weight.bfloat16(), self.bias.bfloat16()

    def pack(self, rows: int) -> None:
        """Keep a second copy of the weights, for inputs of this many rows or a multiple."""
        if can_pack() and rows != self.rows:
            self.packed = torch.ops.mkl._mkl_reorder_linear_weight(self.weight, rows)
            self.rows = rows

    def skip_idle(self) -> None:
        """For a layer after a GELU of which nearly all inputs are idle. It keeps a second copy."""
        if self.by_input is None:
            self.by_input = self.weight.detach().T.contiguous()

    def after(self, gelu: Callable[[Tensor], Tensor], x: Tensor) -> Tensor:
        """`self(gelu(x))`."""
        if self.by_input is None or not x.is_cpu or torch.is_grad_enabled():
            return self(gelu(x))
        active = torch.from_numpy(np.flatnonzero(x.numpy() > IDLE))
        starts = torch.searchsorted(active, torch.arange(0, x.numel(), self.in_features))
        inputs, values = active % self.in_features, gelu(x.flatten()[active])
        sums = F.embedding_bag(inputs, self.by_input, starts, mode="sum", per_sample_weights=values)
        return sums.add_(self.bias).unflatten(0, x.shape[:-1])

    def forward(self, x: Tensor) -> Tensor:
        if self.rounded:
            return F.linear(x.bfloat16(), *self.rounded).float()
        fits = self.rows and not x.shape[:-1].numel() % self.rows
        if not (fits and x.is_cpu) or torch.is_grad_enabled():
            return super().forward(x)
        products = [
            torch.ops.mkl._mkl_linear(rows, self.packed, self.weight, self.bias, self.rows)
            for rows in x.flatten(0, -2).split(self.rows)
        ]
        return (torch.cat(products) if products[1:] else products[0]).unflatten(0, x.shape[:-1])

    def __getstate__(self) -> dict[str, Any]:
        """Packed weights cannot be copied, so a copy does without."""
        return super().__getstate__() | {"rows": 0, "packed": None, "by_input": None}
