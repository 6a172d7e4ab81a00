"""A frozen linear layer with two ways to be quicker: `pack` computes the same, `round` nearly.

A matrix product first rearranges the weights to suit the processor. For the few rows of one photo,
that is over a quarter of the work, and MKL can do it once. torch offers this only through two
operators that it does not document, so they are used only where they give the plain product.
"""

from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F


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

    def round(self) -> None:
        """Multiply in bfloat16 from now on. What lies between two layers stays exact."""
        self.rounded = self.weight.bfloat16(), self.bias.bfloat16()

    def pack(self, rows: int) -> None:
        """Keep a second copy of the weights, for inputs of this many rows or a multiple."""
        if can_pack() and rows != self.rows:
            self.packed = torch.ops.mkl._mkl_reorder_linear_weight(self.weight, rows)
            self.rows = rows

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
        return super().__getstate__() | {"rows": 0, "packed": None}
