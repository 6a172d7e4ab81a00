"""Writing files so that a kill, a full disk or a second run never damages what was there."""

import glob
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from uuid import uuid4

from filelock import FileLock, Timeout

from san_core.errors import InputError

OR_FORCE = "name another file, or replace it with --force (in Python, force=True)."


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Report a failed write, such as a full disk, as one sentence."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {path} ({error.strerror or error}): free some space or choose "
            "another place."
        ) from error


def write_atomically(path: Path, content: bytes) -> None:
    partial = path.with_name(f"{path.name}.{uuid4().hex[:8]}.partial")
    with writing_to(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def remove_partials(path: Path) -> None:
    """Remove what a process left behind when it was killed in the middle of writing `path`."""
    with writing_to(path):
        for partial in path.parent.glob(f"{glob.escape(path.name)}.{'[0-9a-f]' * 8}.partial"):
            partial.unlink(missing_ok=True)


def require_writable(path: Path) -> None:
    """Find out before long work, not after it, that its result could not be saved."""
    with writing_to(path):
        if path.is_dir():
            raise InputError(f"{path} is a folder: give the name of a file.")
        path.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=path.parent).close()


def require_replaceable(
    path: Path,
    is_ours: Callable[[Path], bool],
    inputs: Iterable[Path | None] = (),
    force: bool = False,
) -> None:
    """The one rule: a file gives way only if it `is_ours` to make again, and is not an input."""
    require_writable(path)
    with writing_to(path):
        if force or not path.exists():
            return
        if any(source and source.exists() and path.samefile(source) for source in inputs):
            raise InputError(f"{path} is the input itself and would be lost: {OR_FORCE}")
        if not path.is_file() or (path.stat().st_size and not is_ours(path)):
            raise InputError(f"{path} holds other work, which would be lost: {OR_FORCE}")


@contextmanager
def reserved(*paths: Path | None) -> Iterator[None]:
    """Keep other runs from these outputs. The system frees them if this process is killed."""
    with ExitStack() as held:
        for path in filter(None, paths):
            require_writable(path)
            lock = path.with_name(f".{path.name}.lock")
            with writing_to(path):
                try:
                    held.enter_context(FileLock(lock, timeout=0))
                except Timeout:
                    raise InputError(
                        f"Another run is writing {path}: wait for it to end, or name another file."
                    ) from None
            held.callback(_remove_lock, lock)  # before its release, when it may be another run's
            remove_partials(path)
        yield


def _remove_lock(lock: Path) -> None:
    with suppress(OSError):  # Windows keeps a file that is open
        lock.unlink()


def require_not_the_same(out: Path, source: Path) -> None:
    with writing_to(out):
        if out.exists() and source.exists() and out.samefile(source):
            raise InputError(f"{out} is the input itself: save under another name.")
