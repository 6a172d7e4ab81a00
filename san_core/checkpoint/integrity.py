"""Tells whether stored weights are still those that were written."""

import hashlib
from collections.abc import Mapping

import torch
from torch import Tensor

SECTOR = 256  # half-precision numbers in the 512 bytes that a disk loses at once


def checksum(description: str, tensors: Mapping[str, Tensor]) -> str:
    """SHA-256 of the description, then of each tensor's name and bytes, in the names' order."""
    digest = hashlib.sha256(description.encode())
    for name in sorted(tensors):
        digest.update(name.encode())
        digest.update(tensors[name].flatten().view(torch.uint8).numpy().data)
    return digest.hexdigest()


def has_stretch_of_zeros(name: str, weight: Tensor) -> bool:
    """For a built-in network's weights that came with no checksum.

    They start at random, and those that decay to nothing keep their signs. So only damage leaves
    a sector in which every bit is 0.
    """
    length = SECTOR
    if name == "feature_mean" and not weight.any():  # of a network that never looks
        return False
    if name == "w_e.weight":  # row 0 is padding, and a short word vector is filled with zeros
        weight, length = weight[1:], max(SECTOR, 2 * weight.shape[1])
    set_so_far = weight.half().flatten().view(torch.int16).ne(0).cumsum(0)
    set_so_far = torch.cat([set_so_far.new_zeros(1), set_so_far])
    return bool((set_so_far[length:] == set_so_far[:-length]).any())
