"""Which files are one photo: those with the same pixels, under any name, format or metadata."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from san_core.errors import InputError
from san_core.photos.bit_depth import has_deep_colour
from san_core.photos.loading import MAX_BYTES, PhotoSource, content_key, read_photo

ID_BYTES = 6  # among 100,000 photos, two share an id once in 50,000 data sets
# Checkpoints keep these ids, so they must never change. That rules out `read_photo`, which may
# be improved, and the formats whose decoders round differently from one version to the next.
EXACT_FORMATS = ("JPEG", "PNG", "GIF", "BMP", "TIFF", "PPM")
MOST_PIXELS = 26_000_000  # a larger photo has the id of its bytes
THREADS = min(8, os.cpu_count() or 1)

SIDE = 16  # of a thumbnail
ALIKE = 0.5  # the most that a copy's thumbnail differs in any cell, as a share of its contrast
NEIGHBOURS = 256  # photos of about its brightness, among which a photo's copies are looked for
MOST_COPIES = 8  # more than these are many shots of one scene, which may differ in what matters


class _Content(NamedTuple):
    id: bytes
    thumbnails: frozenset[bytes] = frozenset()


def photo_id(photo: Path) -> bytes:
    return _content(photo).id


def photo_ids(photos: Iterable[Path]) -> dict[Path, bytes]:
    return {photo: content.id for photo, content in _contents(photos).items()}


def copy_groups(photos: Iterable[Path]) -> list[list[Path]]:
    """Each photo with its copies, also those that were resized or compressed again.

    Such a likeness is no proof, so it may keep a photo out of a score, but never out of training.
    """
    contents = _contents(photos)
    groups: dict[bytes, list[Path]] = {}
    for photo, content in contents.items():
        groups.setdefault(content.id, []).append(photo)
    looks = sorted({(each.id, small) for each in contents.values() for small in each.thumbnails})
    for copy, original in _alike(looks):
        if (moved := groups[copy]) is not (group := groups[original]):
            group.extend(moved)
            groups.update((contents[photo].id, group) for photo in moved)
    return list({group[0]: group for group in groups.values()}.values())


def _alike(looks: Sequence[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    """From ids, each with a thumbnail, the pairs of ids that look alike."""
    joined = np.frombuffer(b"".join(thumbnail for _, thumbnail in looks), np.uint8)
    cells = joined.reshape(-1, SIDE * SIDE, 3)
    order = cells.sum(axis=(1, 2)).argsort(kind="stable")
    cells = cells[order].astype(np.int16)
    colours = cells.mean(axis=1)
    allowed = ALIKE * cells.std(axis=1, dtype=np.float32).mean(axis=1)
    first = np.arange(len(cells))
    for gap in range(1, min(NEIGHBOURS, len(cells))):
        [near] = (abs(colours[gap:] - colours[:-gap]).max(axis=1) < allowed[gap:] / 10).nonzero()
        same = near[abs(cells[near + gap] - cells[near]).max(axis=(1, 2)) < allowed[near + gap]]
        first[same + gap] = same
    for at in range(len(first)):
        first[at] = first[first[at]]
    ids = [looks[at][0] for at in order]
    sizes = Counter(to for to, _ in set(zip(first, ids, strict=True)))
    return [(ids[at], ids[to]) for at, to in enumerate(first) if sizes[to] <= MOST_COPIES]


def _contents(photos: Iterable[Path]) -> dict[Path, _Content]:
    distinct = list(dict.fromkeys(photos))
    with ThreadPoolExecutor(THREADS) as pool:  # Pillow lets go of the GIL as it decodes
        return dict(zip(distinct, pool.map(_content, distinct), strict=True))


def _content(photo: Path) -> _Content:
    """A file that cannot be read is known by its path. Whatever needs its pixels will refuse it."""
    try:
        file = photo.stat()
        return _read(photo, file.st_size, file.st_ino, file.st_mtime_ns, file.st_ctime_ns)
    except (OSError, InputError):
        return _Content(hashlib.sha256(os.fsencode(photo)).digest()[:ID_BYTES])


@lru_cache(200_000)
def _read(photo: Path, size: int, *version: int) -> _Content:
    if 0 < size <= MAX_BYTES:
        try:
            with Image.open(photo, formats=EXACT_FORMATS) as image:
                # Of 16-bit colour, Pillow's pixels are the high bytes alone, which may all be 0.
                if image.width * image.height <= MOST_PIXELS and not has_deep_colour(image):
                    return _of_pixels(image)
        except MemoryError:  # this must not give the photo another id
            raise
        except Exception:  # each of Pillow's decoders fails in ways of its own
            pass
    return _Content(content_key(photo)[:ID_BYTES], _as_shown(photo))


def _of_pixels(image: Image.Image) -> _Content:
    deep = image.mode.startswith(("I", "F"))  # grey that conversion would clip
    digest = hashlib.sha256(repr(image.size).encode())
    digest.update((image if deep else image.convert("RGBA")).tobytes())
    thumbnails = _as_shown(image)
    if not deep:  # as stored too: many programs drop the orientation and the profile from a copy
        colour = image if image.mode == "RGB" else image.convert("RGBA").convert("RGB")
        thumbnails |= {_thumbnail(colour)}
    return _Content(digest.digest()[:ID_BYTES], thumbnails)


def _as_shown(source: PhotoSource) -> frozenset[bytes]:
    """The thumbnail of the upright sRGB picture. A photo that is refused has none."""
    with suppress(InputError):
        return frozenset([_thumbnail(read_photo(source))])
    return frozenset()


def _thumbnail(image: Image.Image) -> bytes:
    return image.resize((SIDE, SIDE), Image.Resampling.BILINEAR).tobytes()
