"""Photos as files for a browser."""

import io
from operator import attrgetter
from threading import Condition

from cachetools import LRUCache, cachedmethod

from demo.photos.photo import Photo
from san_core.photos.loading import read_photo


def _file(photo: Photo, size: int) -> tuple[bytes, str]:
    kind, picture, file = "png" if photo.scene else "jpeg", read_photo(photo.source), io.BytesIO()
    picture.thumbnail((size, size))
    picture.save(file, kind, quality=90)
    return file.getvalue(), kind


class Thumbnails:
    def __init__(self) -> None:
        self._files: LRUCache[tuple[str, int], tuple[bytes, str]] = LRUCache(200)
        self._encoding = Condition()  # a class asks for the same ones at once

    def file(self, photo: Photo, size: int) -> tuple[bytes, str]:
        """The photo at most `size` pixels a side, and its format."""
        private = photo.ref.startswith("upload:")  # not to outlive its deletion
        return _file(photo, size) if private else self._kept(photo, size)

    @cachedmethod(
        attrgetter("_files"),
        key=lambda _, photo, size: (photo.ref, size),
        condition=attrgetter("_encoding"),
    )
    def _kept(self, photo: Photo, size: int) -> tuple[bytes, str]:
        return _file(photo, size)
