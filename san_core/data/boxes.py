"""From boxes on the photo to cells of the grid."""

from collections.abc import Sequence

import numpy as np

from san_core.data.example import Box


def coverage(boxes: Sequence[Box], grid: int) -> np.ndarray:
    """How much of each cell each box covers, from 0 to 1: (boxes, regions)."""
    corners = np.asarray(boxes, dtype=np.float32).reshape(-1, 2, 2, 1) * grid
    edges = np.arange(grid, dtype=np.float32)
    along = (np.minimum(corners[:, 1], edges + 1) - np.maximum(corners[:, 0], edges)).clip(0)
    return (along[:, 1, :, None] * along[:, 0, None, :]).reshape(-1, grid * grid)


def centredness(boxes: Sequence[Box], grid: int) -> np.ndarray:
    """A bell over each box, 1 at its centre: (boxes, regions). Corners are mostly background."""
    corners = np.asarray(boxes, dtype=np.float32).reshape(-1, 2, 2, 1) * grid
    reach = (corners[:, 1] - corners[:, 0]) / 2 + 0.5
    along = np.exp(
        -1.5 * ((np.arange(grid, dtype=np.float32) + 0.5 - corners.mean(1)) / reach) ** 2
    )
    return (along[:, 1, :, None] * along[:, 0, None, :]).reshape(-1, grid * grid)


def cell_centre(cell: int, grid: int) -> tuple[float, float]:
    return (cell % grid + 0.5) / grid, (cell // grid + 0.5) / grid


def points_at(point: tuple[float, float], boxes: Sequence[Box], grid: int) -> bool:
    """Whether the point lies in one of the boxes, grown by half a cell on each side."""
    (x, y), margin = point, 0.5 / grid
    return any(
        x0 - margin <= x <= x1 + margin and y0 - margin <= y <= y1 + margin
        for x0, y0, x1, y1 in boxes
    )
