"""Which files are one photo: those with the same pixels, under any name, format or metadata."""

import hashlib
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from PIL import Image

from san_core.data.photos import MAX_BYTES, content_key
from san_core.errors import InputError

ID_BYTES = 6  # among 100,000 photos, two share an id once in 50,000 data sets
# Checkpoints keep these ids, so they must never change. That rules out `read_photo`, which may
# be improved, and the formats whose decoders round differently from one version to the next.
EXACT_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "TIFF", "PPM")
MOST_PIXELS = 26_000_000  # a larger photo is known by its bytes, which takes no memory
THREADS = min(8, os.cpu_count() or 1)


def photo_ids(photos: Iterable[Path]) -> dict[Path, bytes]:
    distinct = list(dict.fromkeys(photos))
    with ThreadPoolExecutor(THREADS) as pool:  # Pillow lets go of the GIL as it decodes
        return dict(zip(distinct, pool.map(photo_id, distinct), strict=True))


def photo_id(photo: Path) -> bytes:
    """A file that cannot be read is known by its path. Whatever needs its pixels will refuse it."""
    try:
        status = photo.stat()
        return _id_of_file(photo, status.st_size, status.st_ino, status.st_ctime_ns)
    except (OSError, InputError):
        return hashlib.sha256(os.fsencode(photo)).digest()[:ID_BYTES]


@lru_cache(200_000)
def _id_of_file(photo: Path, size: int, *version: int) -> bytes:
    if 0 < size <= MAX_BYTES:
        # Each of Pillow's decoders fails in ways of its own.
        with suppress(Exception), Image.open(photo, formats=EXACT_FORMATS) as image:
            if image.width * image.height <= MOST_PIXELS:
                return _hash_of_pixels(image)[:ID_BYTES]
    return content_key(photo)[:ID_BYTES]


def _hash_of_pixels(image: Image.Image) -> bytes:
    if not image.mode.startswith(("I", "F")):  # deep grey, which conversion would clip
        image = image.convert("RGBA")
    digest = hashlib.sha256(repr(image.size).encode())
    digest.update(image.tobytes())
    return digest.digest()
