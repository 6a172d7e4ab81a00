"""The processes that train together under `torchrun`. Usually there is only this one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import distributed, nn
from torch.nn.parallel import DistributedDataParallel


@dataclass(frozen=True)
class ProcessGroup:
    rank: int = 0
    size: int = 1

    @property
    def is_main(self) -> bool:
        """Only the main process prints and writes."""
        return self.rank == 0

    @property
    def shard(self) -> slice:
        return slice(self.rank, None, self.size)

    def barrier(self) -> None:
        if self.size > 1:
            distributed.barrier()

    def wrap(self, module: nn.Module, has_unused_weights: bool) -> nn.Module:
        """The module, with its gradients averaged over the processes."""
        if self.size == 1:
            return module
        return DistributedDataParallel(module, find_unused_parameters=has_unused_weights)


def _alone() -> bool:
    return int(os.environ.get("WORLD_SIZE", "1")) == 1


def is_main_process() -> bool:
    """As `ProcessGroup.is_main`, before the processes have met or after they have parted."""
    if _alone():
        return True
    return (
        distributed.get_rank() if distributed.is_initialized() else int(os.environ["RANK"])
    ) == 0


@contextmanager
def process_group(device: torch.device) -> Iterator[ProcessGroup]:
    if _alone():
        yield ProcessGroup()
        return
    ours = not distributed.is_initialized()
    if device.type == "cuda":
        torch.cuda.set_device(device)
    if ours:
        distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield ProcessGroup(distributed.get_rank(), distributed.get_world_size())
    finally:
        if ours:
            distributed.destroy_process_group()
