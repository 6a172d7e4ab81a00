"""Where each region lies, as numbers. The paper has none; "left of" needs them."""

import torch
from torch import Tensor

FREQUENCIES = 4
CODE_WIDTH = 4 * FREQUENCIES


def position_codes(grid: int) -> Tensor:
    """Sines and cosines of each region's row and column: (regions, CODE_WIDTH)."""
    centres = (torch.arange(grid, device="cpu") + 0.5) / grid
    places = torch.cartesian_prod(centres, centres)
    angles = places[..., None] * torch.pi * torch.arange(1, FREQUENCIES + 1, device="cpu")
    return torch.cat([angles.sin(), angles.cos()], dim=-1).flatten(1)


def corners(grid: int) -> Tensor:
    """Whether each region is at an end of the top or bottom row: (regions,).

    A map sums to 1, so a layer that finds nothing must still look somewhere. It is taught these.
    If they showed the photo, a blue sky in them would be taken for nothing.
    """
    rows, columns = torch.cartesian_prod(*[torch.arange(grid, device="cpu")] * 2).T
    return (rows % max(1, grid - 1) == 0) & (columns.minimum(grid - 1 - columns) < grid / 7)
