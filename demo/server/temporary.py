"""This process's one temporary folder, which holds every file that visitors send."""

import atexit
import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import gettempdir

from filelock import FileLock

from san_core.system.writing import writing_to

PREFIX = "san-uploads-"

_folders: list[Path] = []


def temporary_folder() -> Path:
    """For this user alone. It goes when the process ends or, after a kill, at the next start."""
    if not _folders:
        parent = Path(gettempdir()).resolve()
        _remove_abandoned(parent)
        folder = parent / f"{PREFIX}{secrets.token_hex(8)}"
        with writing_to(folder):
            lock = _lock_of(folder)
            lock.acquire()  # first, so that no other server sees the folder unlocked
            atexit.register(_remove, folder, lock)
            folder.mkdir(mode=0o700)
        _folders.append(folder)
    return _folders[0]


def remove_temporary_folder() -> None:
    """For a signal's handler. It takes no lock, so it may interrupt itself."""
    for folder in _folders:
        shutil.rmtree(folder, ignore_errors=True)


def _lock_of(folder: Path) -> FileLock:
    """The system frees it when its process ends, however that happens."""
    return FileLock(f"{folder}.lock", timeout=0, thread_local=False)


def _remove(folder: Path, lock: FileLock) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    lock.release()
    Path(lock.lock_file).unlink(missing_ok=True)


def _remove_abandoned(parent: Path) -> None:
    for folder in parent.glob(f"{PREFIX}*"):
        with suppress(OSError):  # as Timeout is, while its server runs
            if folder.is_dir() and os.access(folder, os.W_OK):
                lock = _lock_of(folder)
                lock.acquire()
                _remove(folder, lock)
