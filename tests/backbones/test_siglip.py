"""Our SigLIP 2 against that of `transformers`, on a narrow one with random weights."""

import pytest
import torch
from PIL import Image
from safetensors.torch import load_file
from torch.nn import functional as F
from transformers import SiglipConfig, SiglipModel

from san_core.backbones import siglip
from san_core.backbones.backbone import normalised_pixels
from san_core.backbones.colour_shares import PALETTE, ColourShares


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    torch.manual_seed(0)
    sizes = {"hidden_size": 128, "intermediate_size": 96, "num_attention_heads": 2}
    sizes |= {"num_hidden_layers": 3}
    text = {"vocab_size": 50, "bos_token_id": 2, "eos_token_id": 1, "pad_token_id": 0}
    config = SiglipConfig(text_config=sizes | text, vision_config=sizes | {"image_size": 48})
    reference, folder = (
        SiglipModel(config).eval().requires_grad_(False),
        tmp_path_factory.mktemp("s"),
    )
    for weight in reference.parameters():  # norms and biases start as constants
        weight += 0.05 * torch.randn_like(weight)
    reference.save_pretrained(folder)
    return reference, load_file(folder / "model.safetensors")


@torch.no_grad()
def test_the_blocks_and_the_whole_photos_vector_are_those_of_transformers(published):
    (reference, weights), pixels = published, torch.randn(2, 3, 48, 48)
    expected = reference.vision_model(pixels, output_hidden_states=True)
    early, last = siglip.ImageBlocks(weights, [1, 3])(pixels).chunk(2, dim=-1)
    regions, whole = siglip.Head(weights)(last)

    head = reference.vision_model.head
    alone = expected.last_hidden_state.flatten(0, 1)[:, None]  # attention over one region is 1
    each = head.attention(head.probe.expand(len(alone), -1, -1), alone, alone)[0].view(2, 9, -1)
    for found, wanted in (
        (early, F.layer_norm(expected.hidden_states[1], [128])),
        (whole, F.normalize(expected.pooler_output)),
        (regions, F.normalize(each, dim=-1)),
    ):
        torch.testing.assert_close(found, wanted, atol=1e-4, rtol=1e-4)


@torch.no_grad()
def test_the_text_sides_vectors_are_those_of_transformers(published):
    (reference, weights), tokens = published, torch.randint(50, (3, 64))
    expected = F.normalize(reference.text_model(tokens).pooler_output)
    torch.testing.assert_close(siglip.TextSide(weights, 3)(tokens), expected, atol=1e-4, rtol=1e-4)


def test_the_projection_keeps_lengths_and_its_channels_sum_to_zero():
    words = siglip.projection()["words"]
    assert words.sum(dim=1).abs().max() < 0.01
    assert torch.linalg.svdvals(words)[:-1].tolist() == pytest.approx([1] * 255, abs=0.01)


@torch.no_grad()
def test_a_region_has_the_shares_of_its_own_colours():
    photo = Image.new("RGB", (32, 32), (224, 34, 34))
    photo.paste((12, 12, 12), (24, 0, 32, 32))
    shares = ColourShares(16)(normalised_pixels([photo], 32, (0, 0, 0), (1, 1, 1)))[0].square()
    red, black = PALETTE.index((0, 0.85, 0.88)), PALETTE.index((0, 0, 0.05))
    assert shares[:, red].tolist() == pytest.approx([1, 0.5, 1, 0.5], abs=0.06)
    assert shares[:, black].tolist() == pytest.approx([0, 0.5, 0, 0.5], abs=0.1)
