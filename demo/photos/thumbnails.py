"""Photos as files for a browser."""

import io

from demo.photos.photo import Photo
from san_core.photos.loading import read_photo
from san_core.system.lru_cache import LruCache


class Thumbnails:
    def __init__(self) -> None:
        self._files: LruCache[bytes] = LruCache(200)  # a class asks for the same ones at once

    def file(self, photo: Photo, size: int) -> tuple[bytes, str]:
        """The photo at most `size` pixels a side, and its format."""
        kind = "png" if photo.scene else "jpeg"

        def encode() -> bytes:
            picture, file = read_photo(photo.source), io.BytesIO()
            picture.thumbnail((size, size))
            picture.save(file, kind, quality=90)
            return file.getvalue()

        private = photo.ref.startswith("upload:")  # not to outlive its deletion
        return encode() if private else self._files.get((photo.ref, size), encode), kind
