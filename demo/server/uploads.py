"""Visitors' photos: kept for an hour in a folder that the server never serves."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from demo.server.expiry import Expiry
from demo.server.temporary import temporary_folder
from san_core.errors import InputError
from san_core.photos.loading import read_photo
from san_core.system.writing import writing_to

MAX_UPLOAD_BYTES = 25_000_000
MAX_UPLOADS = 200  # up to 4 MB each
KEPT_SECONDS = 3600


def safe_name(name: str) -> str:
    """A visitor's name for a file, as one that stays in its folder."""
    return re.sub(r"[^\w. ()-]", "_", name[-60:]).strip(".") or "_"


class Uploads:
    def __init__(self) -> None:
        self._folder = Path(mkdtemp(dir=temporary_folder()))
        self._kept = Expiry(lambda key: self._file(key).unlink(missing_ok=True))

    @contextmanager
    def arriving(self, name: str) -> Iterator[Path]:
        """Where to write a file for `keep`. It has its own name, which a message may then give."""
        with writing_to(Path("the photo")), TemporaryDirectory(dir=self._folder) as folder:
            yield Path(folder) / safe_name(name)

    def keep(self, arrival: Path) -> str:
        """Keep the upright pixels, without the file's metadata, under a key nobody can guess."""
        key = secrets.token_urlsafe(16)
        read_photo(arrival).save(self._file(key), compress_level=1)
        self._kept.add(key, KEPT_SECONDS, MAX_UPLOADS)
        return key

    def path(self, key: str) -> Path:
        if key not in self._kept:
            raise InputError("The server has deleted that photo: upload it again.")
        return self._file(key)

    def clear(self) -> None:
        self._kept.clear()

    def _file(self, key: str) -> Path:
        return self._folder / f"{key}.png"
