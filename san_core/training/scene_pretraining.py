"""Teaches the scene backbone each region's colour and shape. It never sees a question."""

import random

import numpy as np
import torch
from PIL import Image, ImageDraw
from torch import Tensor
from torch.nn import functional

from san_core.backbones.scene_backbone import CLASSES, SceneBackbone
from san_core.scenes import COLOURS, GRID, SHAPES, draw, random_scene

_SCENES, _STEPS, _BATCH = 1500, 1200, 12
_DRAWN_SIZES = (64, 96, 160, 256)
_NOTHING = CLASSES - 1


def pretrain(seed: int) -> dict[str, Tensor]:
    """The weights of a freshly trained `SceneBackbone`."""
    rng = random.Random(seed)
    # One size after another, so that the drawing's cache of masks stays warm.
    sizes = sorted(rng.choices(_DRAWN_SIZES, k=_SCENES))
    pairs = [_labelled_picture(size, rng) for size in sizes]
    pictures, labels = (torch.stack(part) for part in zip(*pairs, strict=True))

    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        backbone = SceneBackbone()
        optimiser = torch.optim.AdamW(backbone.parameters())
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=_STEPS)
        for batch in torch.randint(_SCENES, (_STEPS, _BATCH)):
            scores = backbone.scores(_degraded(pictures[batch] / 255))
            loss = functional.cross_entropy(scores.flatten(0, 2), labels[batch].flatten())
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    return backbone.state_dict()


def _labelled_picture(size: int, rng: random.Random) -> tuple[Tensor, Tensor]:
    """Bytes (3, SIZE, SIZE), and the colour and shape of each region (regions, 2)."""
    scene = random_scene(f"pretraining {rng.random()}")
    labels = torch.full((GRID, GRID, 2), _NOTHING)
    for o in scene.objects:
        labels[o.row, o.col] = torch.tensor([list(COLOURS).index(o.colour), SHAPES.index(o.shape)])
    picture = draw(scene, size)

    # The cover experiment paints grey over an object, which must then read as nothing.
    covered = rng.choice(scene.objects)
    margin, grey = rng.uniform(0, 0.06), rng.randint(100, 160)
    x0, y0, x1, y1 = covered.box
    patch = [size * edge for edge in (x0 - margin, y0 - margin, x1 + margin, y1 + margin)]
    ImageDraw.Draw(picture).rectangle(patch, fill=(grey, grey, grey))
    labels[covered.row, covered.col] = _NOTHING

    picture = picture.resize((SceneBackbone.SIZE,) * 2, Image.Resampling.BICUBIC)
    return torch.from_numpy(np.array(picture)).permute(2, 0, 1), labels.flatten(0, 1)


def _degraded(pixels: Tensor) -> Tensor:
    """Slightly shifted, tinted and noisy, as a screenshot or a JPEG of a scene would be."""
    shifted = pixels.roll(torch.randint(-1, 2, (2,)).tolist(), dims=(2, 3))
    tint = 0.02 * torch.randn(len(pixels), 3, 1, 1)
    noise = 0.03 * torch.rand(len(pixels), 1, 1, 1) * torch.randn(pixels.shape[1:])
    return (shifted + tint + noise).clamp(0, 1)
