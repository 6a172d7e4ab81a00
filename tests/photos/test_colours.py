"""A photo in another colour space, or with more bits, reads as its 8-bit sRGB copy."""

import itertools
import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms, PngImagePlugin

from san_core.errors import InputError
from san_core.photos.identity import photo_id
from san_core.photos.loading import content_key, photo_size, read_photo

# sRGB's red, green and middle grey, and their numbers in other spaces.
SRGB = [(255, 0, 0), (0, 255, 0), (128, 128, 128)]
IN_P3 = [(234, 51, 35), (117, 251, 76), (128, 128, 128)]
IN_ADOBE = [(219, 0, 0), (144, 255, 60), (127, 127, 127)]
D50 = (0.9642, 1, 0.8249)
NOISE = np.random.default_rng(0).integers(0, 256, (70, 50, 3), np.uint8)


def fixed(*numbers):
    return struct.pack(f">{len(numbers)}i", *(round(65536 * number) for number in numbers))


def profile(kind, **tags):
    """An ICC profile. `kind` is its class, its colour space and its connection space."""
    tags["wtpt"] = b"XYZ \0\0\0\0" + fixed(*D50)
    start, table, data = 132 + 12 * len(tags), b"", b""
    for name, tag in tags.items():
        table += name.encode() + struct.pack(">II", start + len(data), len(tag))
        data += tag + bytes(-len(tag) % 4)
    header = struct.pack(">I4xI12s12x4s28x", start + len(data), 0x02100000, kind, b"acsp")
    return (header + fixed(*D50)).ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + data


def rgb_profile(curve, *primaries, **more):
    xyz = {f"{c}XYZ": b"XYZ \0\0\0\0" + fixed(*p) for c, p in zip("rgb", primaries, strict=True)}
    return profile(b"mntrRGB XYZ ", rTRC=curve, gTRC=curve, bTRC=curve, **xyz, **more)


def gamma(power):
    return b"curv" + struct.pack(">4xIH", 1, round(256 * power))


SRGB_CURVE = b"para" + struct.pack(">4xH2x", 3) + fixed(2.4, 1 / 1.055, 0.0521, 1 / 12.92, 0.04045)
P3_PRIMARIES = [(0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841)]
P3 = rgb_profile(SRGB_CURVE, *P3_PRIMARIES)
ADOBE = rgb_profile(
    gamma(2.2), (0.6097, 0.3111, 0.0195), (0.2053, 0.6257, 0.0609), (0.1492, 0.0632, 0.7446)
)


def patches(colours):
    return Image.fromarray(np.array([colours], np.uint8).repeat(32, axis=0).repeat(32, axis=1))


def assert_shows(source, colours, within=8):
    """Near black, sRGB's curve makes several levels of the other space's rounding."""
    centres = np.asarray(read_photo(source))[16, 16::32]
    np.testing.assert_allclose(centres.astype(int), colours, atol=within)


def save_with_code_points(path, primaries, transfer):
    image = patches(IN_P3)
    if path.suffix == ".heic":
        points = {"color_primaries": primaries, "transfer_characteristics": transfer}
        image.save(path, quality=-1, chroma=444, matrix_coefficients=0, full_range_flag=1, **points)
    elif path.suffix == ".png":
        (chunks := PngImagePlugin.PngInfo()).add(b"cICP", bytes([primaries, transfer, 0, 1]))
        image.save(path, pnginfo=chunks)
    else:
        image.save(path, quality=100, subsampling="4:4:4")
        head, mark, rest = path.read_bytes().partition(b"nclx")
        path.write_bytes(head + mark + struct.pack(">HH", primaries, transfer) + rest[4:])
    return path


@pytest.mark.parametrize("ending", ["png", "tiff", "webp", "jpg", "heic", "avif"])
@pytest.mark.parametrize(("icc", "stored"), [(P3, IN_P3), (ADOBE, IN_ADOBE)], ids=["P3", "Adobe"])
def test_a_profile_is_applied(tmp_path, ending, icc, stored):
    path = tmp_path / f"a.{ending}"
    best = {} if ending == "tiff" else {"quality": 100, "lossless": True}
    patches(stored).save(path, icc_profile=icc, **best)
    within = 8 if ending in ("png", "tiff", "webp") else 24  # unconverted, green is 117 off
    assert_shows(path, SRGB, within)
    with Image.open(path) as opened:
        assert_shows(opened, SRGB, within)
    assert_shows(read_photo(path), SRGB, within)  # and only once


def test_it_is_applied_under_transparency_and_to_a_palette_and_is_part_of_the_key():
    plain = patches(IN_P3)
    for image in (plain.convert("RGBA"), plain.quantize()):
        key = content_key(image)
        image.info["icc_profile"] = P3
        assert_shows(image, SRGB)
        assert content_key(image) != key


def test_a_printer_s_profile_says_what_its_inks_look_like(tmp_path):
    cyan = (round(55 * 2.55), 128 - 20, 128 - 30)  # L*a*b* 55, -20, -30 is sRGB 33, 143, 183
    corners = [
        (0, 128, 128) if k else cyan if c else (255, 128, 128)
        for c, _, _, k in itertools.product((0, 1), repeat=4)
    ]
    ramp, identity = bytes(range(256)), fixed(*np.eye(3).flat)
    table = b"mft1\0\0\0\0\4\3\2\0" + identity + ramp * 4 + np.uint8(corners).tobytes() + ramp * 3
    inks = Image.new("CMYK", (32, 32), (255, 0, 0, 0))
    inks.save(tmp_path / "a.jpg", icc_profile=profile(b"prtrCMYKLab ", A2B0=table))
    assert_shows(tmp_path / "a.jpg", [(33, 143, 183)], within=2)


def test_a_grey_profile_is_applied(tmp_path):
    linear = profile(b"mntrGRAYXYZ ", kTRC=gamma(1))
    Image.new("L", (32, 32), 55).save(tmp_path / "a.png", icc_profile=linear)
    assert_shows(tmp_path / "a.png", [(128, 128, 128)], within=1)


@pytest.mark.parametrize(
    "icc",
    [
        ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes(),
        P3[:200],
        profile(b"mntrGRAYXYZ ", kTRC=gamma(1)),
    ],
    ids=["sRGB", "cut short", "of another mode"],
)
def test_a_profile_with_nothing_to_say_changes_no_pixel(tmp_path, icc):
    Image.fromarray(NOISE).save(tmp_path / "a.png", icc_profile=icc)
    np.testing.assert_array_equal(read_photo(tmp_path / "a.png"), NOISE)


@pytest.mark.parametrize("ending", ["heic", "avif", "png"])
def test_code_points_are_applied(tmp_path, ending):
    assert_shows(save_with_code_points(tmp_path / f"a.{ending}", 12, 13), SRGB, within=12)


def test_a_png_s_gamma_and_a_camera_s_mark_for_adobe_rgb_are_applied(tmp_path):
    for stored, value in ((55, 100_000), (128, 45_455)):
        (chunks := PngImagePlugin.PngInfo()).add(b"gAMA", struct.pack(">I", value))
        patches([(stored,) * 3]).save(tmp_path / "a.png", pnginfo=chunks)
        assert_shows(tmp_path / "a.png", [(128, 128, 128)], within=0)
    exif = Image.Exif()
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.ColorSpace: 0xFFFF, ExifTags.IFD.Interop: {1: "R03"}}
    patches(IN_ADOBE).save(tmp_path / "a.jpg", exif=exif, quality=100, subsampling=0)
    assert_shows(tmp_path / "a.jpg", SRGB, within=20)


@pytest.mark.parametrize("transfer", [16, 18], ids=["PQ", "HLG"])
@pytest.mark.parametrize("ending", ["heic", "avif", "png", "jpg"])
def test_an_hdr_photo_is_refused_with_the_remedy(tmp_path, ending, transfer):
    path = tmp_path / f"bright.{ending}"
    if ending == "jpg":
        cicp = b"cicp\0\0\0\0" + bytes([12, transfer, 0, 1])
        patches(IN_P3).save(path, icc_profile=rgb_profile(gamma(1), *P3_PRIMARIES, cicp=cicp))
    else:
        save_with_code_points(path, 9, transfer)
    for load in (read_photo, photo_size):
        with pytest.raises(InputError, match=rf"bright\.{ending} is an HDR photo: export it"):
            load(path)


def save_deep(path, values, *settings):
    bgr = values[..., [2, 1, 0, 3][: values.shape[2]]]
    cv2.imwrite(str(path), bgr.round().astype(np.uint16), settings)
    return path


@pytest.mark.parametrize("ending", ["png", "tiff", "ppm"])
@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
def test_sixteen_bit_colour_reads_as_its_eight_bit_copy(tmp_path, ending, bits):
    path = save_deep(tmp_path / f"a.{ending}", NOISE / 255 * (2**bits - 1))
    np.testing.assert_array_equal(read_photo(path), NOISE)
    with Image.open(path) as opened:
        assert content_key(opened) == content_key(path)
        np.testing.assert_array_equal(read_photo(opened), NOISE)


def test_also_from_an_uncompressed_tiff(tmp_path):
    path = save_deep(tmp_path / "a.tiff", NOISE / 255 * 4095, cv2.IMWRITE_TIFF_COMPRESSION, 1)
    np.testing.assert_array_equal(read_photo(path), NOISE)


@pytest.mark.parametrize("opaque", [1023, 65535])
def test_its_transparency_may_have_either_range(tmp_path, opaque):
    values = np.dstack([NOISE / 255 * 1023, np.full(NOISE.shape[:2], opaque)])
    values[0, :, 3] = 0
    photo = np.asarray(read_photo(save_deep(tmp_path / "a.png", values)))
    assert (photo[0] == 255).all()
    np.testing.assert_array_equal(photo[1:], NOISE[1:])


@pytest.mark.parametrize("channels", [1, 3])
def test_a_dark_photo_that_was_saved_in_sixteen_bits_stays_dark(tmp_path, channels):
    dark = NOISE[..., :channels] // 8
    cv2.imwrite(str(tmp_path / "a.png"), dark[..., ::-1].astype(np.uint16) * 257)
    np.testing.assert_array_equal(np.asarray(read_photo(tmp_path / "a.png"))[..., :channels], dark)


def test_photos_that_differ_only_in_their_low_bytes_have_ids_of_their_own(tmp_path):
    files = [save_deep(tmp_path / f"{at}.png", v) for at, v in enumerate((NOISE, ~NOISE, NOISE))]
    first, other, copy = map(photo_id, files)
    assert first == copy != other


@pytest.mark.parametrize("bits", [10, 12, 16])
def test_sixteen_bit_grey_with_alpha_reads_as_its_eight_bit_copy(tmp_path, bits):
    def chunk(content):
        return (
            struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
        )

    grey = NOISE[..., 0]
    values = np.dstack([grey / 255 * (2**bits - 1), np.full(grey.shape, 65535)]).round()
    values[0, :, 1] = 0
    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in values)
    header = b"IHDR" + struct.pack(">IIBB3x", *grey.shape[::-1], 16, 4)
    chunks = map(chunk, (header, b"IDAT" + zlib.compress(rows), b"IEND"))
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunks))
    photo = np.asarray(read_photo(tmp_path / "a.png"))
    assert (photo[0] == 255).all()
    np.testing.assert_array_equal(photo[1:], np.dstack([grey[1:]] * 3))


def save_planar(path, bits, order="<", compressed=False):
    """NOISE as a 16-bit TIFF with one strip for each colour."""
    values = (NOISE / 255 * (2**bits - 1)).round().astype(f"{order}u2")
    planes = [values[..., colour].tobytes() for colour in range(3)]
    planes = [zlib.compress(plane) if compressed else plane for plane in planes]
    sizes = [len(plane) for plane in planes]
    starts = [44 + sum(sizes[:at]) for at in range(3)]
    height, width, _ = NOISE.shape
    ones = {
        256: width,
        257: height,
        259: 8 if compressed else 1,
        262: 2,
        277: 3,
        278: height,
        284: 2,
    }
    tags = {tag: (1, value) for tag, value in ones.items()} | {
        258: (3, 8),
        273: (3, 20),
        279: (3, 32),
    }
    listed = b"".join(struct.pack(f"{order}HHII", tag, 4, *tags[tag]) for tag in sorted(tags))
    head = struct.pack(f"{order}HI9I", 42, 44 + sum(sizes), 16, 16, 16, *starts, *sizes)
    tail = struct.pack(f"{order}H", len(tags)) + listed + bytes(4)
    path.write_bytes((b"II" if order == "<" else b"MM") + head + b"".join(planes) + tail)
    return path


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("bits", [10, 12, 16])
def test_a_tiff_with_a_plane_for_each_colour_reads_as_its_eight_bit_copy(tmp_path, bits, order):
    np.testing.assert_array_equal(read_photo(save_planar(tmp_path / "a.tiff", bits, order)), NOISE)


def test_compressed_planes_are_refused_only_where_they_would_read_dark(tmp_path):
    full = save_planar(tmp_path / "a.tiff", 16, compressed=True)
    np.testing.assert_array_equal(read_photo(full), NOISE)
    with pytest.raises(InputError, match=r"b\.tiff is a dark 16-bit TIFF .* save it as PNG"):
        read_photo(save_planar(tmp_path / "b.tiff", 12, compressed=True))
