"""Words and answers as vectors in the space of the regions, from SigLIP 2's text side.

Only training needs them. Each phrase is computed once, into the feature cache, and in bfloat16
where that is quicker.
"""

import hashlib
import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor

from san_core.backbones import hub, siglip
from san_core.backbones.features import CPU, extract_features
from san_core.backbones.sources import Weights, from_published
from san_core.system.device import bfloat16_is_quick
from san_core.words.answer_list import phrase

TOKENIZER = "tokenizer.json"


def _loaded(weights: Weights) -> tuple[siglip.TextSide, Tokenizer]:
    folder = os.environ.get("SAN_BACKBONES")
    tokenizer = Tokenizer.from_file(
        str(Path(folder, "siglip2", TOKENIZER))
        if folder
        else hf_hub_download(siglip.REPOSITORY, TOKENIZER, revision=siglip.REVISION)
    )
    module = siglip.TextSide(weights).requires_grad_(False)
    tokenizer.enable_padding(length=len(module.positions))  # shorter padding gives other vectors
    tokenizer.enable_truncation(len(module.positions))
    return module, tokenizer


class TextEncoder:
    """The text side as the feature cache runs it. It is fetched only if a phrase is missing."""

    output_shape = (1, siglip.WIDTH)

    def __init__(self, device: torch.device = CPU) -> None:
        self.device, self.rounded = device, bfloat16_is_quick()
        self.fingerprint = f"siglip2-text-{siglip.REVISION[:16]}" + "-bfloat16" * self.rounded

    @cached_property
    def parts(self) -> tuple[siglip.TextSide, Tokenizer]:
        module, tokenizer = from_published(
            "siglip2", lambda: load_file(hub.fetch(siglip.TEXT_SIDE)), _loaded
        )
        if self.device == CPU:
            module.pack(self.rounded)
        return module.to(self.device), tokenizer

    def on(self, device: torch.device) -> "TextEncoder":
        return TextEncoder(device)

    @torch.no_grad()
    def __call__(self, phrases: Sequence[str]) -> Tensor:
        module, tokenizer = self.parts
        tokens = [encoding.ids for encoding in tokenizer.encode_batch(list(phrases))]
        return module(torch.tensor(tokens, device=self.device))[:, None].half().cpu()


def whole_vectors(texts: Sequence[str], progress: bool = False) -> Tensor:
    """(texts, 768), of length 1."""
    phrases = [phrase(text) for text in texts]

    def key(text: str) -> bytes:
        return hashlib.sha256(text.encode()).digest()

    kept = extract_features(
        TextEncoder(), phrases, progress, title="Words", key_of=key, picture_of=str
    )
    return kept.of(phrases)[:, 0]


def text_vectors(texts: Sequence[str], progress: bool = False) -> Tensor:
    """(texts, word channels). Times a region's word channels, it is their cosine, less the mean."""
    if not texts:
        return torch.zeros(0, siglip.WORD_CHANNELS)
    kept = siglip.projection()
    return (whole_vectors(texts, progress) - kept["mean_word"]) @ kept["words"]
