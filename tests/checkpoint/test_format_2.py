"""What format 2 adds: a checksum, the photos that were trained on, and a backbone's fingerprint."""

import random
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from PIL import Image

import san_core
from demo.catalogue import Catalogue
from san_core import InputError
from san_core.backbones.registry import FAMILIES
from san_core.backbones.sources import OWN
from san_core.checkpoint import find_checkpoint, read_checkpoint, write_checkpoint
from san_core.checkpoint.integrity import has_stretch_of_zeros
from san_core.data.dataset import DataSet
from san_core.data.readers import read_data
from san_core.model.attention import AttentionLayer
from san_core.photos.identity import photo_id
from san_core.training.distributed import ProcessGroup
from san_core.training.loop import train
from san_core.training.run import prepare_run

FORMAT_1 = Path(__file__).parents[1] / "format_1"


def with_zeros(content, start, length):
    return content[:start] + bytes(length) + content[start + length :]


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: with_zeros(content, len(content) // 2, 4096),
        lambda content: content[:-2] + bytes([content[-2] ^ 1]) + content[-1:],
        lambda content: content.replace(b"green", b"grean"),
        lambda content: content.replace(b"san_checksum", b"san_checksun"),
        lambda content: content.replace(b'format":"2', b'format":"1').replace(b"blue", b"blew"),
    ],
    ids=["zeros", "one bit", "an answer", "the checksum's name", "the format and an answer"],
)
def test_any_damage_is_refused(tiny_file, tmp_path, damage):
    (tmp_path / "m.safetensors").write_bytes(damage(tiny_file.read_bytes()))
    with pytest.raises(InputError, match=r"^m\.safetensors cannot be used: it is damaged"):
        san_core.load(tmp_path / "m.safetensors")


@pytest.mark.parametrize("model", ["scenes", FORMAT_1 / "stacked.safetensors"], ids=str)
@pytest.mark.parametrize("place", [0.2, 0.5, 0.9])
def test_a_stretch_of_zeros_is_refused_in_format_1_too(model, place, tmp_path):
    content = find_checkpoint(model).read_bytes()
    (tmp_path / "m").write_bytes(with_zeros(content, int(place * len(content)), 4096))
    with pytest.raises(InputError, match="is damaged"):
        read_checkpoint(tmp_path / "m")


def test_12_000_photos_take_under_100_kb(random_checkpoint, tiny_file, tmp_path):
    rng = random.Random(0)
    photos = frozenset(rng.randbytes(6) for _ in range(12_000))
    write_checkpoint(replace(random_checkpoint(), trained_photos=photos), tmp_path / "m")
    assert read_checkpoint(tmp_path / "m").trained_photos == photos
    assert (tmp_path / "m").stat().st_size - tiny_file.stat().st_size < 100_000


def test_a_model_records_its_training_photos_and_those_of_its_start(
    scene_table, tiny_recipe, tmp_path
):
    rows = read_data(scene_table).part("train")
    photos = list(dict.fromkeys(row.photo for row in rows))

    def data(trained, held):
        parts = dict.fromkeys(trained, "train") | dict.fromkeys(held, "val")
        return DataSet("mine", [replace(e, split=parts[e.photo]) for e in rows if e.photo in parts])

    first = train(data(photos[:2], photos[2:3]), tiny_recipe, tmp_path / "a", False)
    assert read_checkpoint(first).trained_photos == set(map(photo_id, photos[:2]))
    tuning, more = replace(tiny_recipe, start_from=str(first)), data(photos[3:5], photos[1:3])
    second = read_checkpoint(train(more, tuning, tmp_path / "b", False))
    assert second.trained_photos == set(map(photo_id, photos[:2] + photos[3:5]))
    assert {e.photo for e in prepare_run(more, tuning, ProcessGroup(), False).validation} == {
        photos[2]
    }


def test_a_photo_keeps_its_id_in_any_name_format_or_metadata(tmp_path):
    Image.effect_mandelbrot((40, 30), (-2, -1, 1, 1), 20).convert("RGB").save(tmp_path / "a.jpg")
    shutil.copy(tmp_path / "a.jpg", tmp_path / "a - Copy.jpg")
    content = (tmp_path / "a.jpg").read_bytes()
    (tmp_path / "noted.jpg").write_bytes(content[:2] + b"\xff\xfe\x00\x04hi" + content[2:])
    with Image.open(tmp_path / "a.jpg") as photo:
        photo.save(tmp_path / "a.png")
        photo.convert("RGBA").save(tmp_path / "a.tif")
        [only] = set(map(photo_id, tmp_path.iterdir()))
        photo.putpixel((0, 0), (1, 2, 3))
        photo.save(tmp_path / "other.png")
    assert photo_id(tmp_path / "other.png") != only


def test_ids_never_change():
    """Checkpoints keep them."""
    assert photo_id(FORMAT_1 / "photo.png").hex() == "f91df80aceaf"


@pytest.mark.parametrize(
    "edit",
    [lambda x: 1.02 * x, lambda x: x.flip(1), lambda x: x.flip(3), lambda x: x + 0.1],
    ids=["scaled", "BGR", "mirrored", "shifted"],
)
def test_an_edit_to_a_registered_backbone_is_refused(
    scene_table, tiny_recipe, tmp_path, monkeypatch, edit
):
    def register(last_step):
        @san_core.register_backbone("mine")
        class Mine(torch.nn.Module):
            size, stride, channels = 96, 24, 3

            def forward(self, pixels):
                return last_step(torch.nn.functional.avg_pool2d(pixels, 24))

    monkeypatch.setitem(FAMILIES, "mine", replace(FAMILIES["scenes"], source=OWN))
    register(lambda x: x)
    recipe = tiny_recipe.changed({"backbone": "mine", "backbone_from": "", "epochs": 1})
    out = train(read_data(scene_table), recipe, tmp_path / "m", False)
    register(lambda x: x * 1.0002)  # as another machine would round
    read_checkpoint(out)
    register(edit)
    with pytest.raises(InputError, match=r"backbone mine had other code.* SAN_ALLOW_EDITS=1"):
        san_core.load(out)


def test_after_an_edit_the_page_offers_a_new_model_and_refuses_the_old(
    random_checkpoint, tmp_path, monkeypatch
):
    score = AttentionLayer.score
    monkeypatch.setattr(AttentionLayer, "score", lambda *given: score(*given) / 2)
    write_checkpoint(random_checkpoint(), tmp_path / "new.safetensors")
    catalogue = Catalogue(str(tmp_path / "new.safetensors"))
    assert catalogue.model("new").layers == catalogue.entry("scenes").describe()["layers"] == 2
    with pytest.raises(InputError, match="other formulas"):
        catalogue.model("scenes")


def test_zeros_among_the_features_means_are_damage_unless_all_are_zero():
    means = torch.cat([torch.ones(300), torch.zeros(300)])
    assert has_stretch_of_zeros("feature_mean", means)
    assert not has_stretch_of_zeros("feature_mean", 0 * means)


@pytest.mark.parametrize("name", san_core.shipped_models())
def test_every_shipped_model_records_its_training_photos(name):
    assert len(read_checkpoint(name).trained_photos) > 700
