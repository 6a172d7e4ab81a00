"""Visitors' photos: kept for an hour in a folder that the server never serves."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock, Timer

from san_core.data.photos import read_photo
from san_core.errors import InputError
from san_core.writing import writing_to

MAX_UPLOAD_BYTES = 25_000_000
MAX_UPLOADS = 200  # up to 4 MB each
KEPT_SECONDS = 3600


class Uploads:
    def __init__(self) -> None:
        self._folder = TemporaryDirectory(prefix="san-uploads-")  # removed when the server ends
        self._kept: dict[str, Timer] = {}
        self._changing = Lock()

    @contextmanager
    def arriving(self, name: str) -> Iterator[Path]:
        """Where to write a file for `keep`. It has its own name, which a message may then give."""
        with writing_to(Path("the photo")), TemporaryDirectory(dir=self._folder.name) as folder:
            yield Path(folder) / (re.sub(r"[^\w. ()-]", "_", name[-60:]).strip(".") or "_")

    def add(self, name: str, content: bytes) -> str:
        with self.arriving(name) as arrival:
            arrival.write_bytes(content)
            return self.keep(arrival)

    def keep(self, arrival: Path) -> str:
        """Keep the upright pixels, without the file's metadata, under a key nobody can guess."""
        key = secrets.token_urlsafe(16)
        read_photo(arrival).save(self._file(key), compress_level=1)
        expiry = Timer(KEPT_SECONDS, self._delete, [key])
        expiry.daemon = True
        with self._changing:
            self._kept[key] = expiry
            surplus = list(self._kept)[:-MAX_UPLOADS]
        expiry.start()
        for oldest in surplus:
            self._delete(oldest)
        return key

    def path(self, key: str) -> Path:
        if key not in self._kept:
            raise InputError("The server has deleted that photo: upload it again.")
        return self._file(key)

    def _file(self, key: str) -> Path:
        return Path(self._folder.name) / f"{key}.png"

    def _delete(self, key: str) -> None:
        with self._changing:
            if expiry := self._kept.pop(key, None):
                expiry.cancel()
                self._file(key).unlink(missing_ok=True)
