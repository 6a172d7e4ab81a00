"""A photo's copies are known in every format, and whichever way up they are stored."""

import hashlib

import numpy as np
import pytest
from PIL import ExifTags, Image

from san_core.photos import identity
from san_core.photos.identity import copy_groups, photo_id


def picture(seed):
    patches = np.random.default_rng(seed).integers(40, 216, (3, 4, 3), np.uint8)
    return Image.fromarray(patches).resize((192, 144), Image.Resampling.BICUBIC)


def groups_in(folder):
    picture(1).save(folder / "other.webp")
    return sorted(sorted(photo.name for photo in group) for group in copy_groups(folder.iterdir()))


def test_a_turned_photo_goes_with_its_upright_and_its_sideways_copies(tmp_path):
    upright, exif = picture(0), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    stored = upright.transpose(Image.Transpose.ROTATE_90)
    stored.save(tmp_path / "a.jpg", exif=exif)
    upright.save(tmp_path / "b.png")
    upright.resize((96, 72)).save(tmp_path / "c.jpg", quality=90)
    stored.resize((72, 96)).save(tmp_path / "d.jpg", quality=90)
    assert groups_in(tmp_path) == [["a.jpg", "b.png", "c.jpg", "d.jpg"], ["other.webp"]]
    stored.save(tmp_path / "e.jpg")
    assert photo_id(tmp_path / "a.jpg") == photo_id(tmp_path / "e.jpg")
    assert groups_in(tmp_path) == [["a.jpg", "b.png", "c.jpg", "d.jpg", "e.jpg"], ["other.webp"]]


@pytest.mark.parametrize(
    ("first", "second"), [("a.png", "b.webp"), ("a.jpg", "b.heic"), ("a.jpg", "b.avif")]
)
def test_a_copy_in_another_format_keeps_its_id_and_joins_the_group(tmp_path, first, second):
    picture(0).save(tmp_path / first, quality=90)
    picture(0).save(copy := tmp_path / second, quality=90, lossless=True)
    assert groups_in(tmp_path) == [[first, second], ["other.webp"]]
    assert photo_id(copy) == hashlib.sha256(copy.read_bytes()).digest()[:6]


def test_a_very_large_photo_goes_with_its_small_copy(tmp_path, monkeypatch):
    monkeypatch.setattr(identity, "MOST_PIXELS", 10_000)
    picture(0).save(tmp_path / "a.jpg")
    picture(0).resize((96, 72)).save(tmp_path / "b.png")
    assert groups_in(tmp_path) == [["a.jpg", "b.png"], ["other.webp"]]
