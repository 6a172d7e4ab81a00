"""Fixed inputs, whose outputs show whether some code has been edited."""

import numpy as np
import torch
from PIL import Image
from torch import Tensor


def waves(count: int, phase: int) -> Tensor:
    """Numbers from -1 to 1 that look random, and are the same on every machine."""
    return (torch.arange(count, dtype=torch.float64) ** 2 + phase).sin().float()


def probe_picture() -> Image.Image:
    """Patches of colour, with noise on top, so that an edit to a backbone shows at any scale."""
    patches = waves(8 * 8 * 3, 0).view(8, 8, 3).repeat_interleave(16, 0).repeat_interleave(16, 1)
    pixels = 127.5 + 96 * patches + 31 * waves(patches.numel(), 1).view_as(patches)
    return Image.fromarray(pixels.numpy().astype(np.uint8))
