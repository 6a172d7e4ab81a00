"""OWL-ViT (Minderer et al., 2022), which finds a box for any noun.

It reads a photo and a noun apart: each patch proposes a box and a vector, and a box's score for a
noun is a dot product. So the proposals go into the feature cache, and new nouns cost no new look.
"""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional as F

from san_core.backbones.backbone import PIXELS_VERSION, normalised_pixels
from san_core.errors import InputError

REPOSITORY = "google/owlvit-base-patch32"
REVISION = "cbc355fb364588351c5d51c7f74465e8e7ec6f72"
SIZE = 448  # it was trained at 768, which takes three times as long for a few more right boxes
MEAN = (0.48145466, 0.4578275, 0.40821073)
STD = (0.26862954, 0.26130258, 0.27577711)
PROMPTS = ("{}", "a photo of a {}", "a photo of the {}")  # their vectors are averaged
TEXTS_AT_ONCE = 256


def _published() -> tuple[Any, Any]:
    try:
        from transformers import AutoTokenizer, OwlViTForObjectDetection
    except ImportError as error:
        raise InputError(
            'Labelling needs the detector: run `pip install ".[label]"` in the project\'s folder.'
        ) from error
    try:
        return (
            OwlViTForObjectDetection.from_pretrained(REPOSITORY, revision=REVISION),
            AutoTokenizer.from_pretrained(REPOSITORY, revision=REVISION),
        )
    except OSError as error:
        raise InputError(
            f"The detector {REPOSITORY} could not be downloaded: connect to the internet once."
        ) from error


def _has_bfloat16() -> bool:
    """An older torch has no public way to tell."""
    can_tell = hasattr(torch.cpu, "get_capabilities")
    return can_tell and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class Detector:
    name = REPOSITORY
    fingerprint = f"owlvit-{REVISION[:16]}-{SIZE}-{PIXELS_VERSION}"

    def __init__(self) -> None:
        model, self.tokenizer = _published()
        self.model = model.eval().requires_grad_(False)
        patches = (SIZE // model.config.vision_config.patch_size) ** 2
        self.output_shape = (patches, 4 + model.config.projection_dim + 1)

    def on(self, device: torch.device) -> "Detector":
        moved = self if device.type == "cpu" else deepcopy(self)
        moved.model.to(device)
        return moved

    def __call__(self, photos: Sequence[Image.Image]) -> Tensor:
        """Proposals (photos, patches, numbers): a box x0 y0 x1 y1, then a vector and a bias."""
        model, head = self.model, self.model.class_head
        pixels = normalised_pixels(photos, SIZE, MEAN, STD).to(model.device)
        # bfloat16 is three times quicker on a CPU that has it, and far slower on one that hasn't.
        with torch.autocast("cpu", enabled=_has_bfloat16()):
            grid = model.image_embedder(pixels, interpolate_pos_encoding=True)[0].float()
        patches = grid.flatten(1, 2)
        centre, size = model.box_predictor(patches, grid, True).chunk(2, dim=-1)
        boxes = torch.cat([centre - size / 2, centre + size / 2], dim=-1).clamp(0, 1)
        line = torch.cat([F.normalize(head.dense0(patches), dim=-1), head.logit_shift(patches)], -1)
        scale = F.elu(head.logit_scale(patches)) + 1
        return torch.cat([boxes, scale * line], dim=-1).half().cpu()

    def queries(self, nouns: Sequence[str]) -> Tensor:
        """One unit vector for each noun."""
        texts = [prompt.format(noun) for noun in nouns for prompt in PROMPTS]
        starts = range(0, len(texts), TEXTS_AT_ONCE)
        vectors = torch.cat([self._encoded(texts[at : at + TEXTS_AT_ONCE]) for at in starts])
        return F.normalize(F.normalize(vectors).unflatten(0, (len(nouns), -1)).mean(dim=1))

    def _encoded(self, texts: Sequence[str]) -> Tensor:
        tokens = self.tokenizer(texts, padding=True, truncation=True, return_tensors="pt")
        return self.model.owlvit.get_text_features(**tokens).pooler_output


def scored(proposals: Tensor, queries: Tensor) -> tuple[Tensor, Tensor]:
    """One photo's boxes (patches, 4), and their scores from 0 to 1 (patches, nouns)."""
    boxes, vectors, bias = proposals[:, :4], proposals[:, 4:-1], proposals[:, -1:]
    return boxes, torch.sigmoid(vectors @ queries.T + bias)
