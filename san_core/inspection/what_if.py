"""Where layer 2 would look, had layer 1 looked elsewhere, or not at all."""

from collections.abc import Sequence

import torch
from torch import Tensor

from san_core.data.example import Box
from san_core.inference.experiment import Experiment
from san_core.inference.predictor import Model
from san_core.inference.result import Result
from san_core.model.steering import NO_FIRST_LOOK, Steering


@torch.no_grad()
def second_maps(model: Model, result: Result, boxes: Sequence[Box]) -> Tensor:
    """Layer 2's map with layer 1 forced onto each box in turn: (boxes, rows, columns).

    It is `ask(..., force={1: [box]})` for every box, in one batch.
    """
    sizes = model.architecture
    forced = torch.stack([Experiment(force={1: (box,)}).steering(sizes).forced[0] for box in boxes])
    v_q = result.trace.queries[0].expand(1, len(boxes), -1)
    looks = model.network.attend(result.regions, v_q, Steering(forced={0: forced[None]}))
    return looks[1].p.view(len(boxes), sizes.grid, sizes.grid)


@torch.no_grad()
def unrefined_map(model: Model, result: Result) -> Tensor:
    """Layer 2's map, given the query from before the first look: (rows, columns)."""
    grid, v_q = model.architecture.grid, result.trace.queries[0]
    return model.network.attend(result.regions, v_q, NO_FIRST_LOOK)[1].p.view(grid, grid)
