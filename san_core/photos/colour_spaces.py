"""What a photo's numbers mean as colours, and from there to sRGB, which the backbones learned on.

A file says it with an ICC profile, with the code points of ITU-T H.273 (HEIC, AVIF, PNG), with
PNG's gamma and chromaticities, or with a camera's mark for Adobe RGB.
"""

import io
import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageCms

from san_core.photos.strips import strips

Chromaticities = tuple[float, ...]  # x and y of white, red, green and blue
D65 = (0.3127, 0.3290)
SRGB = (*D65, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06)
ADOBE_RGB = (*D65, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06)
P3 = (*D65, 0.680, 0.320, 0.265, 0.690, 0.150, 0.060)
BT_2020 = (*D65, 0.708, 0.292, 0.170, 0.797, 0.131, 0.046)
# By code point. The others that photos have are sRGB's, or are shown as if they were.
PRIMARIES = {9: BT_2020, 11: P3, 12: P3}
GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0}
HDR_TRANSFERS = (16, 18)  # PQ and HLG
# Pillow reads none of these three. Each is followed by the primaries and the transfer function.
IN_AVIF = re.compile(rb"colrnclx\0(.)\0(.)", re.DOTALL)
IN_PNG = re.compile(rb"\0\0\0\x04cICP(.)(.)", re.DOTALL)
IN_PROFILE = re.compile(rb"cicp\0{4}(.)(.)", re.DOTALL)
UNCALIBRATED = 0xFFFF  # EXIF's colour space, when it is not sRGB


class ColourSpace(NamedTuple):
    """By default, sRGB."""

    profile: bytes = b""
    chromaticities: Chromaticities = SRGB
    gamma: float | None = None  # None for sRGB's curve
    hdr: bool = False


def _code_points(image: Image.Image, content: bytes) -> tuple[int, int] | None:
    if nclx := image.info.get("nclx_profile"):
        return nclx["color_primaries"], nclx["transfer_characteristics"]
    found = None
    if image.format == "PNG":
        found = IN_PNG.search(content, 0, content.find(b"IDAT"))
    elif image.format == "AVIF" and not image.info.get("icc_profile"):
        found = IN_AVIF.search(content, 0, content.find(b"mdat"))
    return (ord(found[1]), ord(found[2])) if found else None


def _marked_adobe_rgb(image: Image.Image) -> bool:
    if image.format not in ("JPEG", "MPO"):
        return False
    exif = image.getexif()
    camera = exif.get_ifd(ExifTags.IFD.Exif)
    if camera.get(ExifTags.Base.ColorSpace) != UNCALIBRATED or ExifTags.IFD.Interop not in camera:
        return False
    return exif.get_ifd(ExifTags.IFD.Interop).get(ExifTags.Interop.InteropIndex) == "R03"


def colour_space(image: Image.Image, content: bytes) -> ColourSpace:
    """`content` is the image's file, or empty."""
    if points := _code_points(image, content):
        primaries, transfer = points
        hdr = transfer in HDR_TRANSFERS
        return ColourSpace(b"", PRIMARIES.get(primaries, SRGB), GAMMAS.get(transfer), hdr)
    if isinstance(profile := image.info.get("icc_profile"), bytes) and profile:
        found = IN_PROFILE.search(profile)
        return ColourSpace(profile, hdr=bool(found and ord(found[2]) in HDR_TRANSFERS))
    if _marked_adobe_rgb(image):
        return ColourSpace(b"", ADOBE_RGB, 2.2)
    if "srgb" in image.info or not (encoded_with := image.info.get("gamma")):
        return ColourSpace()
    # Programs write 2.2 and rounded chromaticities when they mean sRGB.
    gamma, corners = 1 / encoded_with, image.info.get("chromaticity", ())
    other = len(corners) == len(SRGB) and all(corners) and not np.allclose(corners, SRGB, atol=0.01)
    return ColourSpace(b"", corners if other else SRGB, gamma if abs(gamma - 2.2) > 0.1 else None)


@lru_cache(maxsize=8)
def _transform(profile: bytes) -> ImageCms.ImageCmsTransform | None:
    """None for sRGB itself, and for a damaged profile, which a browser ignores too."""
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        mode = {"RGB ": "RGB", "GRAY": "L", "CMYK": "CMYK"}[source.profile.xcolor_space]
        transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, KeyError, ValueError, ImageCms.PyCMSError):
        return None
    cube = (17 * np.indices((16, 16, 16)).reshape(3, 64, 64).T).astype(np.uint8)
    sample = Image.fromarray(cube).convert(mode)
    moved = np.asarray(transform.apply(sample), int) - np.asarray(sample.convert("RGB"))
    return transform if np.abs(moved).max() > 1 else None


def _to_xyz(chromaticities: Chromaticities) -> np.ndarray:
    """The matrix from linear light, scaled so that the space's white is D65."""
    x, y = np.reshape((*D65, *chromaticities[2:]), (4, 2)).T
    corners = np.array([x, y, 1 - x - y]) / y
    return corners[:, 1:] * (np.linalg.pinv(corners[:, 1:]) @ corners[:, 0])


def _by_matrix(image: Image.Image, space: ColourSpace) -> Image.Image:
    levels = np.arange(256) / 255
    srgb_curve = np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
    light = levels**space.gamma if space.gamma else srgb_curve
    matrix = np.linalg.solve(_to_xyz(SRGB), _to_xyz(space.chromaticities))
    for top, strip in strips(image):
        nearest = np.interp(light[np.asarray(strip)] @ matrix.T, srgb_curve, range(256)).round()
        image.paste(Image.fromarray(nearest.astype(np.uint8)), (0, top))
    return image


def in_srgb(image: Image.Image, space: ColourSpace) -> Image.Image:
    """From RGB or CMYK. It may change `image`."""
    transform = _transform(space.profile) if space.profile else None
    # Converting an image to another mode leaves it with a profile that no longer fits.
    if transform and transform.input_mode == image.mode:
        return transform.apply(image)
    if image.mode != "RGB":
        return image.convert("RGB")
    if transform and transform.input_mode == "L":
        grey = image.convert("L")
        return transform.apply(grey) if grey.convert("RGB").tobytes() == image.tobytes() else image
    return _by_matrix(image, space) if space.gamma or space.chromaticities != SRGB else image
