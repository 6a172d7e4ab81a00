"""Preparing the next batch on spare cores, while the network works on this one."""

import os
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, pairwise
from typing import TypeVar

import torch
from PIL import Image

MOST_WORKERS = 8
T = TypeVar("T")


def loader_workers() -> int:
    cores = torch.get_num_threads()
    # torchrun gives each process one thread, however many cores its share is.
    if processes := int(os.environ.get("LOCAL_WORLD_SIZE", "0")):
        usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
        cores = (usable or os.cpu_count() or 1) // processes
    return max(0, min(MOST_WORKERS, cores - 1))


def decoded_ahead(
    batches: Iterable[Sequence[T]], picture_of: Callable[[T], Image.Image]
) -> Generator[list[Image.Image], None, None]:
    """Each batch's pictures. No more than two batches are in memory."""
    if not (workers := loader_workers()):
        yield from (list(map(picture_of, batch)) for batch in batches)
        return
    with ThreadPoolExecutor(workers) as pool:  # Pillow lets go of the GIL as it decodes
        begun = (pool.map(picture_of, batch) for batch in chain(batches, [()]))
        yield from (list(pictures) for pictures, _ in pairwise(begun))
