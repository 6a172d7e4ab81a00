"""Muon (Jordan et al., 2024): momentum, orthogonalised, for the inner matrices; AdamW for the rest.

torch has a Muon too, but only from 2.9, and it computes in bfloat16, which most CPUs do slowly.
"""

from typing import Any

import torch
from torch import Tensor

from san_core.model.network import SAN

NARROWEST = 17  # a matrix with a shorter side is left to AdamW
ITERATIONS = 4
QUINTIC = (3.4445, -4.775, 2.0315)
LIKE_ADAM = 0.2  # the root mean square of an update, so that one learning rate serves both


def orthogonalised(matrix: Tensor) -> Tensor:
    """The same singular vectors, with each singular value pushed towards 1 (Newton-Schulz)."""
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    (a, b, c), x = QUINTIC, matrix / (matrix.norm() + 1e-7)
    for _ in range(ITERATIONS):
        square = x @ x.T
        x = torch.addmm(x, torch.addmm(square, square, square, beta=b, alpha=c), x, beta=a)
    return x


class Muon(torch.optim.AdamW):
    def __init__(self, network: SAN, **settings: Any) -> None:
        super().__init__(network.parameters(), **settings)
        self.matrices = [
            weight
            for name, weight in network.named_parameters()
            if weight.ndim == 2
            and min(weight.shape) >= NARROWEST
            and not name.startswith(("w_e", "w_u"))
        ]

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        [group] = self.param_groups
        rate, momentum = group["lr"], group["betas"][0]
        for weight in self.matrices:
            if (grad := weight.grad) is None:
                continue
            if not (state := self.state[weight]):  # AdamW reads a saved state only with a step
                state.update(step=torch.zeros(()), exp_avg=torch.zeros_like(weight))
            ahead = grad.lerp(state["exp_avg"].lerp_(grad, 1 - momentum), momentum)
            weight.mul_(1 - rate * group["weight_decay"])
            weight.sub_(orthogonalised(ahead), alpha=rate * LIKE_ADAM * max(weight.shape) ** 0.5)
            weight.grad = None  # so that AdamW passes over it
        super().step()
