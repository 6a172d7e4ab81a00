"""Pixels of more than 8 bits, scaled to 8. A 16-bit file often holds a sensor's 10 or 12."""

import re
import sys
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
from PIL import ExifTags, Image, ImageFile

from san_core.errors import InputError
from san_core.photos.strips import ROWS, strips
from san_core.system.messages import Message

WHITES = (255, 1023, 4095, 16383, 65535)
WIDENED = 257  # what an 8-bit value is multiplied by when it is saved in 16 bits
DEEP_COLOUR = re.compile(r"(RGB[AX]?|R|LA);16[BLN]")  # Pillow's raw modes, with their byte order
GREY_WITH_ALPHA = "LA;16B"
OTHER_ORDER = {"B": "L", "L": "B", "N": "B" if sys.byteorder == "little" else "L"}
SEPARATE_PLANES = 2


def _range(least: float, most: float, floats: bool) -> tuple[float, float]:
    """A usual range that the pixels nearly fill, such as a sensor's 12 bits, or their own."""
    whites = (1, *WHITES) if floats else WHITES
    white = next((usual for usual in whites if most <= usual), 0)
    if least >= 0 and white and (white == whites[0] or most > white / 4):
        return 0, white
    return (least, most) if least < 0 and least < most else (min(0, least), max(most, 0))


def _finite(strip: Image.Image) -> np.ndarray:
    return np.nan_to_num(np.asarray(strip, dtype=np.float32), posinf=0, neginf=0)


def _scaled(values: np.ndarray, white: float | np.ndarray) -> np.ndarray:
    return (values * (255 / white)).round().clip(0, 255).astype(np.uint8)


def eight_bit_grey(image: Image.Image) -> Image.Image:
    """From Pillow's modes I and F, which it would clip to white."""
    kind = np.uint16 if image.mode.startswith("I;16") else np.float32
    values = np.empty((image.height, image.width), kind)
    for top, strip in strips(image):
        values[top : top + ROWS] = _finite(strip)
    most = float(values.max())
    if most <= WHITES[-1] and not any((row % WIDENED).any() or row.min() < 0 for row in values):
        most = WHITES[-1]  # a dark photo stays dark
    # The least is taken past a stray mark of "no data".
    least = float(np.quantile(values, 0.001, method="higher", overwrite_input=True))
    black, white = _range(least, most, image.mode == "F")
    grey = Image.new("L", image.size)
    for top, strip in strips(image):
        scaled = _scaled(_finite(strip).astype(np.float64) - black, white - black)
        grey.paste(Image.fromarray(scaled), (0, top))
    return grey


def _in_deep_planes(image: Image.Image) -> bool:
    """Whether it is a TIFF with a plane of 16 bits for each colour."""
    tags = getattr(image, "tag_v2", {})
    planar = tags.get(ExifTags.Base.PlanarConfiguration) == SEPARATE_PLANES
    return planar and image.mode in ("RGB", "RGBA") and 16 in tags[ExifTags.Base.BitsPerSample]


def _raw_mode(image: Any, tile: Any) -> str:
    if tile.codec_name == "ppm" and tile.args == ("RGB", WHITES[-1]):
        return "RGB;16B"
    mode = str(tile.args[0] if isinstance(tile.args, tuple) else tile.args)
    if tile.codec_name == "raw" and _in_deep_planes(image):  # Pillow takes each for one of 8 bits
        return f"{mode};16{'B' if image.tag_v2.prefix == b'MM' else 'L'}"
    return mode


def has_deep_colour(image: Image.Image) -> bool:
    """Whether it is yet to be decoded from 16-bit colour, of which Pillow keeps the high bytes.

    Grey with alpha counts too, since Pillow opens it as colour.
    """
    if image.format not in ("PNG", "TIFF", "PPM") or not (tiles := getattr(image, "tile", None)):
        return False
    return bool(DEEP_COLOUR.fullmatch(_raw_mode(image, tiles[0])))


def _one_byte(image: ImageFile.ImageFile, low: bool) -> Image.Image:
    """Told the other byte order, Pillow keeps the low byte of each value instead of the high."""
    if low and _raw_mode(image, image.tile[0]) == GREY_WITH_ALPHA:  # it has no other order
        image.tile = [tile._replace(args="RGBA") for tile in image.tile]
        grey, alpha = image.getchannel(1), image.getchannel(3)
        return Image.merge("RGBA", (grey, grey, grey, alpha))
    for at, tile in enumerate(image.tile):
        mode = _raw_mode(image, tile)
        if low:
            mode = mode[:-1] + OTHER_ORDER[mode[-1]]
        if tile.codec_name == "ppm":
            image.tile[at] = tile._replace(codec_name="raw", args=mode)
        else:
            args = (mode, *tile.args[1:]) if isinstance(tile.args, tuple) else mode
            image.tile[at] = tile._replace(args=args)
    image.load()
    return image


def eight_bit_colour(opened: Callable[[], ImageFile.ImageFile], name: str) -> Image.Image:
    """Of a file that `has_deep_colour`, which `opened` opens anew at each call.

    It is decoded twice, and never held twice. `cv2.imdecode` takes three times the memory.
    """
    header = opened()
    high_only = _in_deep_planes(header) and header.tile[0].codec_name == "libtiff"
    image = _one_byte(header, low=False)
    tops = [256 * most for _, most in np.array(image.getextrema())]
    white = next(usual for usual in WHITES if max(tops[:3]) <= usual)
    if white == WHITES[-1] or image.info.get("icc_profile"):  # a profile says what white is
        return image
    if high_only:  # it decodes compressed planes in one byte order, whatever it is told
        raise InputError(
            Message(
                "{0} is a dark 16-bit TIFF with its colours in compressed planes: save it as "
                "PNG, or uncompressed.",
                name,
            )
        )
    whites = np.array([white if top <= white else WHITES[-1] for top in tops])  # alpha may differ
    highs = [zlib.compress(strip.tobytes(), 1) for _, strip in strips(image)]
    image.close()
    image = _one_byte(opened(), low=True)
    pairs = zip(highs, strips(image), strict=True)
    if all(zlib.decompress(high) == low.tobytes() for high, (_, low) in pairs):
        return image  # every value is WIDENED: a dark photo stays dark
    for high, (top, strip) in zip(highs, strips(image), strict=True):
        low = np.asarray(strip)
        values = 256.0 * np.frombuffer(zlib.decompress(high), np.uint8).reshape(low.shape) + low
        image.paste(Image.fromarray(_scaled(values, whites)), (0, top))
    return image
