"""Our DINOv2 forward pass against that of `transformers`, on a small one with random weights."""

import pytest
import torch
from safetensors.torch import load_file
from torch.nn import functional as F
from transformers import Dinov2Config, Dinov2Model

from san_core.backbones.dino import Dino


@pytest.mark.parametrize(("size", "taps"), [(42, [3]), (70, [1, 3]), (98, [2])])
@torch.no_grad()
def test_the_features_are_those_of_transformers(size, taps, tmp_path):
    torch.manual_seed(0)
    sizes = {"hidden_size": 128, "num_attention_heads": 2, "num_hidden_layers": 3}
    reference = Dinov2Model(Dinov2Config(image_size=70, patch_size=14, **sizes)).eval()
    for weight in reference.parameters():  # layer scales and biases start as constants
        weight += 0.05 * torch.randn_like(weight)
    pixels = torch.randn(2, 3, size, size)
    states = reference(pixels, output_hidden_states=True).hidden_states
    expected = [F.layer_norm(reference.layernorm(states[tap][:, 1:]), [128]) for tap in taps]
    reference.save_pretrained(tmp_path)  # under the published names, which differ in memory
    found = Dino(load_file(tmp_path / "model.safetensors"), size, taps)(pixels)
    torch.testing.assert_close(found, torch.cat(expected, dim=-1), atol=1e-4, rtol=1e-4)
