"""Writing files, so that nothing is lost that could not be made again.

A write is whole or absent, whatever a kill, a full disk or a second run does. It replaces only what
the program itself wrote. To know those files, it keeps a list of their hashes.
"""

import glob
import hashlib
import mmap
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from uuid import uuid4

from filelock import FileLock, Timeout
from platformdirs import user_state_path

from san_core.errors import InputError
from san_core.system.messages import Message

PICTURES = "pictures"  # the kind of every figure and sheet
OR_FORCE = "name another file, or replace it with --force (in Python, force=True)."


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Report a failed write, such as a full disk, as one sentence."""
    try:
        yield
    except OSError as error:
        raise InputError(
            Message(
                "Cannot write {0} ({1}): free some space or choose another place.",
                path,
                error.strerror or error,
            )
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
    holds: str = "work",
) -> None:
    """The one rule: a file gives way only if it `is_ours` to make again, and is not an input."""
    require_writable(path)
    with writing_to(path):
        if force or not path.exists():
            return
        if any(source and source.exists() and path.samefile(source) for source in inputs):
            raise InputError(f"{path} is the input itself and would be lost: {OR_FORCE}")
        if not path.is_file() or (path.stat().st_size and not is_ours(path)):
            raise InputError(
                f"{path} holds other {holds} or your own changes, which would be lost: {OR_FORCE}"
            )


def _list_of_written() -> Path:
    """Not in the cache, which may be deleted, or shared and read-only."""
    return user_state_path("san-explorer") / "written"


def _entry(kind: str, digest: bytes) -> bytes:
    return hashlib.sha256(kind.encode() + digest).digest()[:16]


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def record_written(kind: str, content: bytes) -> None:
    with suppress(OSError):  # the file will then give way only to the very same content
        _list_of_written().parent.mkdir(parents=True, exist_ok=True)
        with _list_of_written().open("ab") as file:
            file.write(_entry(kind, hashlib.sha256(content).digest()))


def was_written(kind: str, path: Path) -> bool:
    """Whether the program wrote this content as such a file, and nobody has changed it."""
    try:
        return _entry(kind, _digest(path)) in _list_of_written().read_bytes()
    except OSError:
        return False


def contains(path: Path, text: bytes) -> bool:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(text) >= 0


@dataclass(frozen=True)
class Output:
    """A table or figure to write. It replaces only an unchanged one of its kind, unless forced."""

    path: Path
    kind: str
    mark: bytes = b""  # text that every such file holds, so that others are refused early
    force: bool = False

    def check(self, *inputs: Path | None) -> None:
        """Before the work, refuse what `write` is sure to refuse."""

        def may_be_ours(path: Path) -> bool:
            return contains(path, self.mark) or was_written(self.kind, path)

        require_replaceable(self.path, may_be_ours, inputs, self.force, self.kind)

    def require_room_for(self, content: bytes) -> None:
        def is_ours(path: Path) -> bool:
            return was_written(self.kind, path) or _digest(path) == hashlib.sha256(content).digest()

        with writing_to(self.path):
            if self.path.exists():
                require_replaceable(self.path, is_ours, (), self.force, self.kind)

    def write(self, content: bytes) -> None:
        self.require_room_for(content)
        record_written(self.kind, content)  # first, or a kill could leave a file that is not known
        write_atomically(self.path, content)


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
