"""VGG and the ResNets, with random weights, against torchvision's own forward pass."""

import numpy as np
import pytest
import torch
from PIL import Image
from safetensors.torch import save_file
from torchvision import models
from torchvision.transforms import functional as transforms

from san_core.backbones import backbone as backbones
from san_core.backbones import hub, sources
from san_core.backbones.backbone import Backbone, backbone_spec
from san_core.errors import BackboneUnavailable, InputError


def random_convnet(name):
    """The layers up to the paper's f_I, and their weights under the published names."""
    torch.manual_seed(0)
    if "vgg" not in name:
        whole = models.get_model(name).eval()
        return models._utils.IntermediateLayerGetter(whole, {"layer4": "f_i"}), whole.state_dict()
    layers = models.vgg.make_layers(models.vgg.cfgs[{"vgg16": "D", "vgg19": "E"}[name]])
    for weight in layers.parameters():
        if weight.ndim > 1:
            torch.nn.init.kaiming_normal_(weight)
    return lambda pixels: {"f_i": layers(pixels)}, layers.state_dict(prefix="features.")


@pytest.fixture
def weights_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SAN_BACKBONES", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize(
    ("name", "size", "channels"),
    [
        ("siglip2", 224, 512),
        ("vgg16", 448, 512),
        ("vgg19", 448, 512),
        ("resnet18", 448, 512),
        ("resnet50", 448, 2048),
        ("dinov2-small", 196, 384),
    ],
)
def test_every_photo_backbone_has_the_papers_grid(name, size, channels):
    spec = backbone_spec(name)
    assert (spec.size, spec.grid, spec.channels) == (size, 14, channels)


@pytest.mark.parametrize("name", ["vgg16", "vgg19", "resnet18", "resnet50"])
def test_a_convnet_gives_torchvisions_features_in_reading_order(weights_folder, name):
    reference, weights = random_convnet(name)
    (weights_folder / name).mkdir()
    save_file(weights, weights_folder / name / "model.safetensors")
    photo = Image.fromarray(np.random.default_rng(0).integers(256, size=(40, 130, 3), dtype="u1"))
    spec = backbone_spec(name, size=64)
    [features] = Backbone(spec)([photo]).float()

    pixels = transforms.to_tensor(photo.resize((64, 64), Image.Resampling.BICUBIC))
    pixels = transforms.normalize(pixels, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
    with torch.no_grad():
        [f_i] = reference(pixels[None])["f_i"]
    expected = torch.stack([f_i[:, row, column] for row in (0, 1) for column in (0, 1)])
    assert features.shape == (spec.grid**2, spec.channels)
    torch.testing.assert_close(features, expected, rtol=2e-3, atol=1e-4 * float(expected.max()))


@pytest.mark.parametrize("name", ["siglip2", "dinov2-small", "resnet18", "vgg19"])
def test_a_backbone_that_cannot_be_downloaded_gets_one_sentence(monkeypatch, name):
    def offline(*arguments, **options):
        raise ConnectionError("no route to host")

    monkeypatch.delenv("SAN_BACKBONES", raising=False)
    monkeypatch.setattr(sources, "hf_hub_download", offline)
    monkeypatch.setattr(hub, "fetch", offline)
    monkeypatch.setattr(models.VGG19_Weights, "get_state_dict", offline)
    with pytest.raises(BackboneUnavailable, match=f"{name} could not be downloaded: .*SAN_BACK"):
        Backbone(backbone_spec(name))


def test_a_folder_without_the_right_weights_says_what_is_wrong(weights_folder):
    file = weights_folder / "resnet18" / "model.safetensors"
    with pytest.raises(BackboneUnavailable, match="is missing"):
        Backbone(backbone_spec("resnet18"))
    file.parent.mkdir()
    save_file({"other": torch.zeros(9)}, file)
    with pytest.raises(BackboneUnavailable, match="is not that backbone"):
        Backbone(backbone_spec("resnet18"))
    file.write_bytes(file.read_bytes()[:-4])
    with pytest.raises(BackboneUnavailable, match="is damaged"):
        Backbone(backbone_spec("resnet18"))


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        (("alexnet",), "no backbone 'alexnet'"),
        (("dinov2-small", 200), "multiple of 14"),
        (("siglip2", 448), "must be 224"),
        (("resnet18", 32_000), "up to 1024"),
        (("dinov2-small", 196, "12+3"), "in that order"),
    ],
)
def test_an_impossible_backbone_is_refused(choice, message):
    with pytest.raises(InputError, match=message):
        backbone_spec(*choice)


@pytest.mark.parametrize("quick", [True, False])
def test_rounded_features_are_near_the_exact_ones_and_cached_apart(monkeypatch, quick):
    monkeypatch.setattr(backbones, "bfloat16_is_quick", lambda: quick)
    spec, photo = backbone_spec("dinov2-small", 28), Image.radial_gradient("L").convert("RGB")
    exact, rounded = (Backbone(spec, rounded=on).on(torch.device("cpu")) for on in (False, True))
    assert (exact.fingerprint != rounded.fingerprint) == quick
    assert torch.equal(exact([photo]), rounded([photo])) != quick
    assert torch.cosine_similarity(exact([photo]), rounded([photo]), dim=-1).min() > 0.99


def test_training_and_scoring_share_their_features_though_training_flushes_tiny_floats():
    spec = backbone_spec("siglip2")
    torch.set_flush_denormal(True)
    try:
        in_training = Backbone(spec).fingerprint
    finally:
        torch.set_flush_denormal(False)
    assert Backbone(spec).fingerprint == in_training
