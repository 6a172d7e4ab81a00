"""Whatever form a photo comes in, the loader gives the plain upright RGB copy or one sentence."""

import io
import random
import re
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image

from san_core.errors import InputError
from san_core.photos import loading as photos
from san_core.photos.loading import content_key, photo_size, read_photo

QUARTERS = np.array([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 0)]], np.uint8)
UPRIGHT = QUARTERS.repeat(32, axis=0).repeat(48, axis=1)
# What a camera stores for each EXIF orientation, so that a viewer shows UPRIGHT.
STORED = {
    1: UPRIGHT,
    2: UPRIGHT[:, ::-1],
    3: UPRIGHT[::-1, ::-1],
    4: UPRIGHT[::-1],
    5: UPRIGHT.swapaxes(0, 1),
    6: np.rot90(UPRIGHT),
    7: UPRIGHT[::-1, ::-1].swapaxes(0, 1),
    8: np.rot90(UPRIGHT, -1),
}


def assert_looks_like(photo, pixels, within=0):
    assert photo.mode == "RGB"
    assert np.shape(photo) == pixels.shape
    assert np.abs(np.asarray(photo, int) - pixels).mean() <= within


def save_turned(path, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    Image.fromarray(STORED[orientation]).save(path, exif=exif.tobytes())
    return path


def encoded(kind):
    buffer = io.BytesIO()
    Image.fromarray(UPRIGHT).save(buffer, kind)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("suffix", "orientation"),
    [*(("jpg", n) for n in STORED), *((s, 6) for s in ("heic", "avif", "png", "webp", "tiff"))],
)
def test_a_sideways_photo_comes_out_upright(tmp_path, suffix, orientation):
    path = save_turned(tmp_path / f"phone.{suffix}", orientation)
    assert_looks_like(read_photo(path), UPRIGHT, within=8)
    assert photo_size(path) == (96, 64)
    with Image.open(path) as opened:
        assert_looks_like(read_photo(opened), UPRIGHT, within=8)


def test_a_photo_is_turned_once_and_keeps_no_metadata(tmp_path):
    photo = read_photo(save_turned(tmp_path / "phone.png", 6))
    assert not photo.info
    assert_looks_like(read_photo(photo), UPRIGHT)


def test_an_odd_exif_tag_does_not_spoil_a_photo(tmp_path):
    orientation = struct.pack(">HHIHH", ExifTags.Base.Orientation, 3, 1, 6, 0)
    text_for_a_number = struct.pack(">HHI4s", ExifTags.Base.XResolution, 2, 4, b"abc")
    exif = b"Exif\0\0MM\0*\0\0\0\x08\0\x02" + orientation + text_for_a_number + bytes(4)
    Image.fromarray(STORED[6]).save(tmp_path / "odd.png", exif=exif)
    assert_looks_like(read_photo(tmp_path / "odd.png"), UPRIGHT)


@pytest.mark.parametrize(
    ("mode", "name"),
    [("CMYK", "a.jpg"), ("CMYK", "a.tiff"), ("P", "a.png"), ("RGB", "a.webp"), ("RGB", "a.bmp")],
)
def test_other_colour_formats_read_as_the_rgb_copy(tmp_path, mode, name):
    Image.fromarray(UPRIGHT).convert(mode).save(tmp_path / name)
    assert_looks_like(read_photo(tmp_path / name), UPRIGHT, within=5)


@pytest.mark.parametrize(
    ("name", "kind", "white"),
    [
        ("a.png", np.uint8, 255),
        ("a.png", np.uint16, 65535),
        ("a.tiff", np.uint16, 65535),
        ("a.pgm", np.uint16, 65535),
        ("a.tiff", np.float32, 1),
    ],
)
def test_greys_of_any_depth_keep_their_brightness(tmp_path, name, kind, white):
    ramp = np.tile(np.arange(256), (4, 1))
    Image.fromarray((ramp * white / 255).astype(kind)).save(tmp_path / name)
    assert_looks_like(read_photo(tmp_path / name), np.dstack([ramp] * 3))


def test_transparency_is_laid_on_white(tmp_path):
    rgba = np.array([[(0, 0, 0, 0), (255, 0, 0, 255), (0, 0, 0, 51)]], np.uint8)
    Image.fromarray(rgba).save(tmp_path / "a.png")
    on_white = np.array([[(255, 255, 255), (255, 0, 0), (204, 204, 204)]])
    assert_looks_like(read_photo(tmp_path / "a.png"), on_white)
    assert_looks_like(read_photo(rgba), on_white)
    Image.new("P", (1, 1)).save(tmp_path / "a.gif", transparency=0)
    assert read_photo(tmp_path / "a.gif").getpixel((0, 0)) == (255, 255, 255)


def test_shrinking_in_strips_leaves_no_seams(monkeypatch):
    monkeypatch.setattr(photos, "WORKING_PIXELS", 5000)
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (401, 503, 4), np.uint8))
    whole = Image.alpha_composite(Image.new("RGBA", noise.size, "white"), noise).convert("RGB")
    photo = read_photo(noise)
    assert photo.size == (79, 63)
    assert photo.tobytes() == whole.resize(photo.size, reducing_gap=2).tobytes()


def test_an_animation_gives_its_first_frame(tmp_path):
    later = [Image.new("RGB", (96, 64))]
    Image.fromarray(UPRIGHT).save(tmp_path / "a.gif", save_all=True, append_images=later)
    assert_looks_like(read_photo(tmp_path / "a.gif"), UPRIGHT)


def test_the_callers_image_is_left_as_it_was(tmp_path):
    Image.new("RGB", (3000, 2000)).save(tmp_path / "a.jpg", comment=b"mine")
    with Image.open(tmp_path / "a.jpg") as large:
        read_photo(large)
        assert (large.size, large.info["comment"]) == ((3000, 2000), b"mine")
    small = Image.fromarray(UPRIGHT)
    read_photo(small).paste("black", (0, 0, 96, 64))
    assert_looks_like(small, UPRIGHT)


@pytest.mark.parametrize("load", [read_photo, content_key])
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF"])
def test_an_image_whose_file_was_closed_is_refused_with_that_cause(tmp_path, load, kind):
    (path := tmp_path / "photo").write_bytes(encoded(kind))
    with Image.open(path) as left, path.open("rb") as file, Image.open(path) as read:
        unread = Image.open(file)
        read.load()
    (closed := Image.fromarray(UPRIGHT)).close()
    for image in (left, unread, closed):
        with pytest.raises(InputError, match="whose file has not been closed"):
            load(image)
    assert_looks_like(read_photo(read), UPRIGHT, within=8)


def test_the_documented_gradio_input_hands_over_the_photo_unconverted(tmp_path):
    import gradio as gr

    Image.new("RGBA", (4, 4)).save(tmp_path / "clear.png")
    page = (Path(__file__).parents[2] / "docs/api.md").read_text("utf-8")
    photo = eval(re.search(r"gr\.Image\(.*?\)", page)[0], {"gr": gr})
    given = photo.preprocess(photo.data_model(path=str(tmp_path / "clear.png")))
    assert read_photo(given).getpixel((0, 0)) == (255, 255, 255)


def test_a_fifty_megapixel_photo_is_scaled_whole(tmp_path):
    large = Image.fromarray(QUARTERS).resize((8700, 5800), Image.Resampling.NEAREST)
    large.save(tmp_path / "large.jpg")
    photo = read_photo(tmp_path / "large.jpg")
    assert 0.99 < photo.width * photo.height / photos.WORKING_PIXELS <= 1
    assert photo.width / photo.height == pytest.approx(1.5, abs=0.005)
    assert_looks_like(photo.resize((96, 64), Image.Resampling.BOX), UPRIGHT, within=2)
    assert photo_size(tmp_path / "large.jpg") == (8700, 5800)


@pytest.mark.parametrize(
    ("size", "expected"), [((1, 1), (1, 1)), ((640, 200), (640, 200)), ((2**20, 1), (8192, 1))]
)
def test_odd_proportions_are_never_cropped(size, expected):
    assert read_photo(Image.new("L", size)).size == expected


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [11_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header_alone(tmp_path, side):
    png = bytearray(encoded("PNG"))  # decoding it would say "damaged" instead
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (tmp_path / "vast.png").write_bytes(png)
    with pytest.raises(InputError, match=r"vast\.png is over the limit of 120 megapixels"):
        read_photo(tmp_path / "vast.png")
    with pytest.raises(InputError, match="120 megapixels"):
        read_photo(np.broadcast_to(np.uint8(0), (side, side, 3)))


@pytest.mark.parametrize("load", [read_photo, content_key])
def test_too_large_a_file_is_refused(tmp_path, load):
    with (tmp_path / "vast.jpg").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(InputError, match=r"vast\.jpg is over the limit of 200 MB"):
        load(tmp_path / "vast.jpg")


@pytest.mark.parametrize("load", [read_photo, photo_size])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (encoded("JPEG")[:-150], "is damaged or cut short"),
        (encoded("PNG")[:-60], "is damaged or cut short"),
        (b"%PDF-1.7\n1 0 obj", "is not a photo"),
        (b"", "is not a photo"),
    ],
    ids=["cut JPEG", "cut PNG", "PDF", "empty"],
)
def test_a_broken_file_is_named_with_its_cause(tmp_path, load, content, cause):
    (tmp_path / "holiday.jpg").write_bytes(content)
    with pytest.raises(InputError, match=rf"^holiday\.jpg {cause}"):
        load(tmp_path / "holiday.jpg")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP"])
def test_random_damage_gives_a_photo_or_an_input_error(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(photos, "MAX_PIXELS", 10**6)
    rng, path, refused = random.Random(0), tmp_path / "damaged", 0
    for _ in range(40):
        content = bytearray(encoded(kind))
        for _ in range(3):
            content[rng.randrange(min(200, len(content)))] = rng.randrange(256)
        path.write_bytes(content)
        try:
            assert read_photo(path).mode == "RGB"
        except InputError:
            refused += 1
    assert refused


@pytest.mark.parametrize("load", [read_photo, content_key])
@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "Give a photo"),
        (b"bytes", "Give a photo"),
        ("missing.jpg", "missing.jpg: No such file"),
        (".", "Cannot read the photo"),
        ("nul\0.jpg", "Cannot read the photo"),
        (UPRIGHT / 255, "must be uint8"),
        (UPRIGHT.transpose(2, 0, 1), "must be uint8"),
        (UPRIGHT[:0], "has no pixels"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_is_no_photo_is_refused(load, source, message):
    with pytest.raises(InputError, match=message):
        load(source)


def test_the_key_follows_the_content_and_not_the_name(tmp_path):
    for name in ("a.png", "b.png"):
        (tmp_path / name).write_bytes(encoded("PNG"))
    assert content_key(tmp_path / "a.png") == content_key(str(tmp_path / "b.png"))
    assert content_key(UPRIGHT) == content_key(UPRIGHT.copy())

    turned, recoloured = Image.fromarray(UPRIGHT), Image.fromarray(UPRIGHT).convert("P")
    turned.getexif()[ExifTags.Base.Orientation] = 3
    palette = recoloured.copy()
    recoloured.putpalette(palette.getpalette()[::-1])
    different = [UPRIGHT, UPRIGHT.reshape(96, 64, 3), turned, palette, recoloured]
    assert len(set(map(content_key, different))) == len(different)


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
@pytest.mark.parametrize("lossless", [False, True])
def test_a_large_webp_reads_as_pillow_decodes_it(mode, lossless, tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (10, 14, len(mode)), dtype=np.uint8)
    exif, file = Image.Exif(), tmp_path / "a.webp"
    exif[274] = 6
    Image.fromarray(noise).resize((1400, 1000)).save(file, lossless=lossless, method=0, exif=exif)
    photo = read_photo(file)
    assert photo.height > photo.width and photo.tobytes() == read_photo(Image.open(file)).tobytes()
    file.write_bytes(file.read_bytes()[:-2000])
    with pytest.raises(InputError, match="damaged or cut short"):
        read_photo(file)
