"""The one photo loader, for the page, the API, the command line and training alike."""

import hashlib
import io
import math
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError
from pillow_heif import register_heif_opener

from san_core.errors import InputError
from san_core.photos.bit_depth import eight_bit_colour, eight_bit_grey, has_deep_colour
from san_core.photos.colour_spaces import ColourSpace, colour_space, in_srgb
from san_core.photos.strips import ROWS, strips
from san_core.system.messages import Message
from san_core.system.scheduler import scheduler

register_heif_opener()

PhotoSource = str | os.PathLike[str] | Image.Image | np.ndarray

MAX_PIXELS = 120_000_000
MAX_BYTES = 200_000_000
WORKING_PIXELS = 1_250_000  # larger photos are scaled down to this; no backbone reads more
WORKING_SIDE = 8192
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "GIF", "BMP", "TIFF", "PPM")
# By EXIF orientation. ImageOps.exif_transpose also rewrites the other tags, and fails on odd ones.
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

# Pillow warns from 89 megapixels; MAX_PIXELS is the limit here.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


class Opened(NamedTuple):
    image: Image.Image  # from a file, it is not yet decoded
    name: str  # what to call it in a message
    content: bytes  # of its file, if it has one


@contextmanager
def _file(path: Path) -> Iterator[tuple[io.BufferedReader, int]]:
    """The open file and its size. Read no more than that: a device has none, and may never end."""
    try:
        if (size := path.stat().st_size) <= MAX_BYTES:
            with path.open("rb") as file:
                yield file, size
            return
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(Message("Cannot read the photo {0}: {1}.", path, cause)) from error
    raise InputError(
        Message("{0} is over the limit of {1} MB: shrink it.", path.name, MAX_BYTES // 10**6)
    )


def _too_large(name: str) -> InputError:
    return InputError(
        Message("{0} is over the limit of {1} megapixels: shrink it.", name, MAX_PIXELS // 10**6)
    )


@contextmanager
def _decoding(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise _too_large(name) from error
    except UnidentifiedImageError as error:
        raise InputError(
            Message("{0} is not a photo: use JPEG, PNG, WebP, HEIC or GIF.", name)
        ) from error
    except Exception as error:  # each of Pillow's decoders fails in ways of its own
        raise InputError(Message("{0} is damaged or cut short: save it again.", name)) from error


def _header(content: bytes) -> ImageFile.ImageFile:
    return Image.open(io.BytesIO(content), formats=FORMATS)


def _file_behind(image: Image.Image) -> bytes:
    """The file of a caller's image that is still unread, where Pillow would read it wrongly."""
    file = getattr(image, "fp", None)
    if file is None or getattr(file, "closed", False) or not getattr(image, "tile", None):
        return b""
    if image.tell() or not (image.format == "AVIF" or has_deep_colour(image)):
        return b""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    return file.read() if size <= MAX_BYTES else b""


def _require_open(image: Image.Image) -> None:
    try:
        image.load()
    except (AssertionError, AttributeError, ValueError) as error:
        file = getattr(image, "fp", None)
        if file is not None and not getattr(file, "closed", False):
            raise
        raise InputError(
            "Give a photo: a path, or a PIL image whose file has not been closed."
        ) from error


def _open(source: PhotoSource) -> Opened:
    name, content = "The photo", b""
    if isinstance(source, str | os.PathLike):
        with _file(Path(source)) as (file, size):
            content, name = file.read(size), Path(source).name
        with _decoding(name):
            source = _header(content)
    elif isinstance(source, np.ndarray):
        if source.dtype != np.uint8 or source.ndim < 2 or source.shape[2:] not in ((), (3,), (4,)):
            raise InputError(
                f"An array must be uint8 (height, width, 3), not {source.dtype} {source.shape}."
            )
        if source.shape[0] * source.shape[1] > MAX_PIXELS:
            raise _too_large(name)
        source = Image.fromarray(source)
    if not isinstance(source, Image.Image):
        raise InputError("Give a photo: a path, a PIL image or a uint8 RGB array.")
    if source.width * source.height > MAX_PIXELS:
        raise _too_large(name)
    if not source.width * source.height:
        raise InputError(Message("{0} has no pixels.", name))
    if not content:
        with _decoding(name):
            if content := _file_behind(source):
                source = _header(content)
            else:
                _require_open(source)
    return Opened(source, name, content)


def _colour_space(image: Image.Image, name: str, content: bytes) -> ColourSpace:
    space = colour_space(image, content)
    if space.hdr:  # it has no one look in sRGB: each program dims it by a rule of its own
        raise InputError(Message("{0} is an HDR photo: export it as an ordinary JPEG.", name))
    return space


def _opaque(image: Image.Image) -> Image.Image:
    """In RGB, laid on white, or still in CMYK, which its profile has to convert."""
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    return image if image.mode in ("RGB", "CMYK") else image.convert("RGB")


def _is_large_webp(image: Image.Image) -> bool:
    still = image.format == "WEBP" and not getattr(image, "is_animated", False)
    return still and image.width * image.height > WORKING_PIXELS


def _webp_by_opencv(header: Image.Image, content: bytes) -> Image.Image:
    """The same pixels as Pillow's, which holds four copies of them at once."""
    import cv2  # slow to import

    pixels = np.asarray(cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_UNCHANGED))
    mode, stored = ("RGBA", "BGRA") if pixels.shape[2] == 4 else ("RGB", "BGR")
    image = Image.frombytes(mode, header.size, pixels, "raw", stored)
    image.info = header.info
    return image


def _orientation(image: Image.Image) -> int:
    image.load()  # first, since some formats are turned as they are decoded
    return image.getexif().get(ExifTags.Base.Orientation, 1)


def _working_size(width: int, height: int) -> tuple[int, int]:
    scale = min(1, (WORKING_PIXELS / (width * height)) ** 0.5, WORKING_SIDE / max(width, height))
    return max(1, int(width * scale)), max(1, int(height * scale))


def _shrunk(image: Image.Image) -> Image.Image:
    """Opaque, at its working size: Pillow's `reducing_gap=2`, with no second copy at full size."""
    (width, height), size = image.size, _working_size(*image.size)
    across, down = max(1, width // (2 * size[0])), max(1, height // (2 * size[1]))
    mode = "CMYK" if image.mode == "CMYK" else "RGB"
    reduced = Image.new(mode, (math.ceil(width / across), math.ceil(height / down)))
    for top, strip in strips(image, ROWS * down):
        reduced.paste(_opaque(strip).reduce((across, down)), (0, top // down))
    return reduced.resize(size, Image.Resampling.BICUBIC, (0, 0, width / across, height / down))


def stored_bytes(path: Path) -> int:
    with _file(path) as (_, size):
        return size


def stored_pixels(path: Path) -> int:
    """By its header: nothing is decoded."""
    return math.prod(_open(path).image.size)


def read_photo(source: PhotoSource) -> Image.Image:
    """A new upright sRGB image of at most WORKING_PIXELS, in the photo's own proportions."""
    if not isinstance(source, str | os.PathLike):
        return _decoded(source)
    return scheduler().decode(Path(source), lambda: _decoded(source))


def _decoded(source: PhotoSource) -> Image.Image:
    image, name, content = _open(source)
    with _decoding(name):
        space = _colour_space(image, name, content)
        if has_deep_colour(image):
            image = eight_bit_colour(partial(_header, content), name)
        elif content and _is_large_webp(image):
            image = _webp_by_opencv(image, content)
        elif content:  # a large JPEG decodes faster at a half, a quarter or an eighth
            image.draft(None, _working_size(*image.size))
        del content  # Pillow lets go of it once it has decoded it
        if (upright := TURNS.get(_orientation(image))) is not None:
            image = image.transpose(upright)
        if image.mode.startswith("I") or image.mode == "F":
            image = eight_bit_grey(image)
        image = in_srgb(_shrunk(image), space)  # last, when there are the fewest pixels
    image.info = {}  # no location or other metadata travels on
    return image


def read_labels(path: Path) -> np.ndarray:
    """A picture whose pixels are the numbers of classes: (rows, columns)."""
    image, name, _ = _open(path)
    with _decoding(name):
        return np.asarray(image.getchannel(0) if len(image.getbands()) > 1 else image)


def photo_size(path: Path) -> tuple[int, int]:
    """Upright width and height at full size. It decodes the file, so damage shows here."""
    image, name, content = _open(path)
    width, height = image.size
    with _decoding(name):
        _colour_space(image, name, content)
        del content
        if image.format in ("JPEG", "MPO"):
            image.draft(None, (1, 1))
        return (height, width) if _orientation(image) in (5, 6, 7, 8) else (width, height)


def content_key(source: PhotoSource) -> bytes:
    """32 bytes that change whenever the photo does. A file is not decoded for it."""
    if isinstance(source, str | os.PathLike):
        with _file(Path(source)) as (file, size):
            return hashlib.file_digest(file if size else io.BytesIO(), "sha256").digest()
    image, name, content = _open(source)
    if content:
        return hashlib.sha256(content).digest()
    with _decoding(name):
        layout = (_orientation(image), image.mode, image.size, colour_space(image, content))
        colours = (image.getpalette(None), image.info.get("transparency"))
        digest = hashlib.sha256(image.tobytes())
    digest.update(repr((layout, colours)).encode())
    return digest.digest()


def is_picture(path: Path) -> bool:
    """By its header, whether or not `read_photo` would accept it."""
    try:
        Image.open(path, formats=FORMATS).close()
    except Image.DecompressionBombError:
        return True
    except OSError:
        return False
    return True
