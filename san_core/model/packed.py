"""A frozen linear layer that is quicker for one fixed number of rows, and computes the same.

A matrix product first rearranges the weights to suit the processor. For the few rows of one photo,
that is up to a fifth of the work, and MKL can do it once. torch offers this only through two
operators that it does not document: tests/model/test_packed.py holds them to the plain product.
"""

from typing import Any

import torch
from torch import Tensor, nn

CAN_PACK = torch.backends.mkldnn.is_available() and hasattr(torch.ops.mkl, "_mkl_linear")


class PackableLinear(nn.Linear):
    rows, packed = 0, None

    def pack(self, rows: int) -> None:
        """Keep a second copy of the weights, for inputs of this many rows."""
        if CAN_PACK and rows != self.rows:
            self.packed = torch.ops.mkl._mkl_reorder_linear_weight(self.weight, rows)
            self.rows = rows

    def forward(self, x: Tensor) -> Tensor:
        if x.shape[:-1].numel() != self.rows or not x.is_cpu or torch.is_grad_enabled():
            return super().forward(x)
        return torch.ops.mkl._mkl_linear(x, self.packed, self.weight, self.bias, self.rows)

    def __getstate__(self) -> dict[str, Any]:
        """Packed weights cannot be copied, so a copy does without."""
        return super().__getstate__() | {"rows": 0, "packed": None}
