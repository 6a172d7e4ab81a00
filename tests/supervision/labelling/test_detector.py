"""Our split of OWL-ViT into proposals and queries against its own forward pass, on a small one."""

import sys
from types import SimpleNamespace

import pytest
import torch
from PIL import Image
from transformers import OwlViTConfig, OwlViTForObjectDetection

from san_core import InputError
from san_core.backbones.backbone import normalised_pixels
from san_core.supervision.labelling import detector


def test_boxes_and_scores_are_those_of_transformers(monkeypatch, scene_photo):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    sizes |= {"num_hidden_layers": 1}
    config = OwlViTConfig(text_config=sizes, vision_config=sizes, projection_dim=32)
    model, ids = OwlViTForObjectDetection(config), torch.tensor([[5, 7, 49407], [5, 9, 49407]])
    for weight in (*model.box_head.parameters(), *model.class_head.parameters()):
        weight.data.normal_(0, 0.1)
    model.class_head.logit_scale.bias.data += 4
    monkeypatch.setattr(
        detector, "_published", lambda: (model, lambda *_, **__: {"input_ids": ids})
    )
    monkeypatch.setattr(detector, "PROMPTS", ("{}",))
    ours, photos = detector.Detector(), [Image.open(scene_photo)]
    boxes, scores = detector.scored(ours(photos)[0].float(), ours.queries(["hat", "door"]))

    pixels = normalised_pixels(photos, detector.SIZE, detector.MEAN, detector.STD)
    theirs = model(ids, pixels, interpolate_pos_encoding=True)
    centre, size = theirs.pred_boxes[0].chunk(2, dim=-1)
    corners = torch.cat([centre - size / 2, centre + size / 2], dim=-1).clamp(0, 1)
    assert scores.std() > 0.05
    torch.testing.assert_close(boxes, corners, atol=0.01, rtol=0)
    torch.testing.assert_close(scores, theirs.logits[0].sigmoid(), atol=0.02, rtol=0)


def test_it_asks_nothing_private_of_torch(monkeypatch):
    monkeypatch.setattr(torch, "cpu", SimpleNamespace())
    assert not detector._has_bfloat16()
    torch.cpu.get_capabilities = lambda: {"avx512_bf16": True}
    assert detector._has_bfloat16()


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(InputError, match=r"pip install .*\[label\]"):
        detector.Detector()
