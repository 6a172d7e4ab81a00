"""Files sent to `/ask`, or to a tab of Gradio controls.

Gradio's own route would keep half of an upload that is cut off, and would give two visitors with
one photo the same address.
"""

import os
import secrets
import shutil
from pathlib import Path
from tempfile import mkdtemp
from threading import Lock
from typing import BinaryIO

from demo.server.expiry import Expiry
from demo.server.temporary import temporary_folder
from demo.server.uploads import safe_name

MAX_FILES = 200  # more than may be in the queue of /ask


class GradioUploads:
    def __init__(self) -> None:
        self.cache = temporary_folder() / "gradio"  # Gradio's functions take no file from elsewhere
        self._uploads = self.cache / "uploads"
        self._asked = Path(mkdtemp(dir=temporary_folder()))
        self._kept, self._shown, self._moving = Expiry(self._delete), set[str](), Lock()

    def keep(self, name: str, content: BinaryIO, seconds: float, shown: bool) -> Path:
        """A file that is `shown` can be fetched back, as a control such as `gr.Image` does."""
        key = secrets.token_hex(16)
        file = self._uploads / key / safe_name(name)
        try:
            file.parent.mkdir(parents=True)
            with file.open("wb") as copy:
                shutil.copyfileobj(content, copy)
        except OSError:
            self._delete(key)
            raise
        if shown:
            self._shown.add(key)
        self._kept.add(key, seconds, MAX_FILES)
        return file

    def withdraw(self, path: str) -> Path:
        """Moves an upload out of the reach of Gradio's routes and functions, and says where to.

        An empty file stays behind, so that its sender can ask about it again.
        """
        file, key = Path(path), Path(path).parent.name
        if key not in self._kept:
            return file
        self._shown.discard(key)
        private = self._asked / key / file.name
        with self._moving:
            if file.is_file() and not private.exists():
                private.parent.mkdir(exist_ok=True)
                file.replace(private)
                file.touch()
        return private

    def may_be_served(self, path: str) -> bool:
        """Of all that Gradio's file route would serve, only what its controls show."""
        file = Path(os.path.normpath(path))
        if file.is_relative_to(self._uploads):
            return file.parent.name in self._shown
        return file.is_relative_to(self.cache)

    def clear(self) -> None:
        self._kept.clear()

    def _delete(self, key: str) -> None:
        self._shown.discard(key)
        with self._moving:
            for folder in (self._uploads, self._asked):
                shutil.rmtree(folder / key, ignore_errors=True)
