"""Find the few directions of SigLIP 2's features that the backbone `siglip2` keeps.

Every model on that backbone depends on the result, so another projection needs another name.
"""

from pathlib import Path
from typing import Annotated

import torch
import typer
from safetensors.torch import load_file, save_file
from torch import Tensor
from tqdm import tqdm

from benchmarks.harness import run
from san_core.backbones import hub, siglip
from san_core.backbones.backbone import normalised_pixels
from san_core.backbones.text_vectors import whole_vectors
from san_core.data.readers import read_data
from san_core.photos.loading import read_photo
from san_core.words.answer_list import all_answers

PHOTOS = 400
SPREAD = 0.1


def principal_directions(rows: Tensor, count: int) -> Tensor:
    return torch.linalg.eigh(rows.T.cov()).eigenvectors.flip(1)[:, :count]


def fitted(tapped: Tensor, answers: Tensor) -> dict[str, Tensor]:
    """`tapped`: (photos, regions, channels), from `ImageBlocks`. `answers`: their vectors."""
    # The directions in which answers differ most, turned at random so that all channels vary
    # alike, and so that a vector's channels sum to 0. training/tied.py relies on both.
    count = siglip.WORD_CHANNELS
    turn = torch.randn(count, count - 1, generator=torch.Generator().manual_seed(0))
    turn = torch.linalg.qr(turn - turn.mean(dim=0)).Q
    kept = {"words": principal_directions(answers, count - 1) @ turn.T}
    places, plain = [], [at for at in range(tapped.shape[1]) if at not in siglip.REGISTERS]
    blocks = tapped.chunk(len(siglip.OTHER_CHANNELS), dim=-1)
    for (number, channels), block in zip(siglip.OTHER_CHANNELS.items(), blocks, strict=True):
        place = block.mean(dim=0)  # what a region holds in any photo: its position
        varying = (block - place)[:, plain].flatten(0, 1)
        kept[f"block_{number}"] = principal_directions(varying, channels)
        # So that no block's channels dwarf the words' and the colours', or vanish beside them.
        kept[f"block_{number}"] *= SPREAD / (varying @ kept[f"block_{number}"]).std()
        places.append(place @ kept[f"block_{number}"])
    return kept | {"place": torch.cat(places, dim=-1), "mean_word": answers.mean(dim=0)}


@torch.no_grad()
def main(
    data: Annotated[Path, typer.Argument(help="COCO's folder.")],
    out: Annotated[Path, typer.Argument(help="The .safetensors file to write.")],
) -> None:
    photos = list(read_data(data, "by-id").notes_of("train"))
    blocks = siglip.ImageBlocks(load_file(hub.fetch(siglip.IMAGE_SIDE)), [*siglip.OTHER_CHANNELS])
    blocks.pack()
    tapped = [
        blocks(normalised_pixels([read_photo(photo)], siglip.SIZE, siglip.MEAN, siglip.STD))
        for photo in tqdm(photos[:: len(photos) // PHOTOS][:PHOTOS], unit="photo")
    ]
    kept = fitted(torch.cat(tapped), whole_vectors(all_answers(), progress=True))
    save_file({name: part.half().contiguous() for name, part in kept.items()}, out)


if __name__ == "__main__":
    run(main)
