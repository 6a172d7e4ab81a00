import numpy as np
import pytest
import torch

import san_core
from san_core.inspection.self_attention import BLOCK, self_attention
from san_core.photos.loading import read_photo
from san_core.system.resources import shipped

KITTEN = read_photo(shipped("assets") / "examples/kitten.jpg")


@torch.no_grad()
def test_the_maps_are_those_that_the_backbone_uses(monkeypatch):
    backbone, used = san_core.load("photos").backbone, []
    fused = torch.nn.functional.scaled_dot_product_attention

    def recording(q, k, v):
        used.append(fused(q, k, torch.eye(196).expand(*v.shape[:-1], -1))[0].mean(dim=0))
        return fused(q, k, v)

    maps = self_attention(backbone, KITTEN)
    monkeypatch.setattr(torch.nn.functional, "scaled_dot_product_attention", recording)
    backbone([KITTEN])
    np.testing.assert_allclose(maps.reshape(196, 196), used[BLOCK - 1], atol=1e-5)


def test_a_backbone_without_attention_is_refused():
    with pytest.raises(san_core.InputError, match="no self-attention"):
        self_attention(san_core.load("scenes").backbone, KITTEN)
