"""Fetch the public data sets, and the COCO photos that the page uses as examples."""

import json
import os
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from email.message import Message as Headers
from email.utils import formatdate
from functools import partial
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from filelock import FileLock, Timeout
from tqdm import tqdm

from san_core.errors import InputError
from san_core.system.messages import Message
from san_core.system.resources import cache_folder, shipped

NAMES = ("daquar", "cocoqa", "vqa", "vqa-v1", "examples")

_DAQUAR = "https://datasets.d2.mpi-inf.mpg.de/mateusz14visual-turing"
_COCO = "http://images.cocodataset.org"
_COCOQA = "http://www.cs.toronto.edu/~mren/imageqa/data/cocoqa"
_VQA = "https://s3.amazonaws.com/cvmlp/vqa/mscoco/vqa"
_PATIENCE_SECONDS = 30
_CANNOT_RESUME = (HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE, HTTPStatus.PRECONDITION_FAILED)


@dataclass(frozen=True)
class _Source:
    address: str
    members: tuple[str, ...] = ()  # the files or folders to take from it, if it is an archive
    into: str = ""  # where they go, under the data set's folder


def examples_folder() -> Path:
    """Where the page looks for the photos that `download("examples", ...)` fetches."""
    return cache_folder() / "examples"


def examples_missing() -> int:
    """How many of those photos have yet to be fetched."""
    names = (Path(source.address).name for source in _sources("examples"))
    return sum(not (examples_folder() / name).is_file() for name in names)


def download(name: str, folder: Path, mirror: str | None = None, progress: bool = True) -> Path:
    """Fetch one of NAMES into `folder`, in the layout that the readers expect; return `folder`.

    A file or folder gets its real name only once it is whole, so whatever is already there is
    kept and skipped, and the COCO sets can share one folder. A broken-off download resumes,
    unless the server's file has changed. `mirror`, or the variable SAN_MIRROR, replaces the scheme
    and host of every address.
    """
    sources = _sources(name)
    mirror = mirror or os.environ.get("SAN_MIRROR")
    if mirror and not mirror.startswith(("http://", "https://")):
        raise InputError(f"The mirror {mirror!r} is not a web address; start it with http(s)://.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Two downloads that appended to one partial file would corrupt it.
        with FileLock(folder / ".download.lock", timeout=0):
            for source in tqdm(sources, desc=name, unit="file", disable=not progress):
                _obtain(source, folder / source.into, mirror, progress)
    except Timeout:
        raise InputError(
            Message("Another download is writing to {0}; wait for it to end.", folder)
        ) from None
    except OSError as error:
        raise InputError(
            Message(
                "Cannot write to {0} ({1}); make room or choose another folder.",
                folder,
                error.strerror,
            )
        ) from error
    return folder


def _sources(name: str) -> list[_Source]:
    if name not in NAMES:
        raise InputError(f"There is no download called {name!r}; choose from {', '.join(NAMES)}.")
    if name == "examples":
        photos = json.loads((shipped("assets") / "coco_examples.json").read_bytes())
        return [_Source(f"{_COCO}/{photo['folder']}/{photo['file']}") for photo in photos]
    if name == "daquar":
        texts = ("894.raw.train", "894.raw.test", "37.raw.train", "37.raw.reduced.test")
        return [
            _Source(f"{_DAQUAR}/nyu_depth_images.tar", ("nyu_depth_images",)),
            *(_Source(f"{_DAQUAR}/qa.{text}.txt") for text in texts),
        ]

    if name == "cocoqa":
        questions = [_Source(f"{_COCOQA}/cocoqa-2015-05-17.zip", ("train", "test"), "cocoqa")]
    else:
        v = "v2_" if name == "vqa" else ""
        questions = [
            _Source(f"{_VQA}/{v}{kind}_{part.title()}_mscoco.zip", (member,), "vqa")
            for part in ("train", "val")
            for kind, member in (
                ("Questions", f"{v}OpenEnded_mscoco_{part}2014_questions.json"),
                ("Annotations", f"{v}mscoco_{part}2014_annotations.json"),
            )
        ]
    parts = ("val2014", "train2014")
    annotations = tuple(
        f"annotations/{kind}_{part}.json" for kind in ("instances", "captions") for part in parts
    )
    return [
        *questions,
        _Source(f"{_COCO}/annotations/annotations_trainval2014.zip", annotations),
        *(_Source(f"{_COCO}/zips/{part}.zip", (part,)) for part in parts),
    ]


def _obtain(source: _Source, folder: Path, mirror: str | None, progress: bool) -> None:
    path = urlsplit(source.address).path
    file = folder / Path(path).name
    missing = [member for member in source.members if not (folder / member).exists()]
    if source.members and not missing:
        return
    # An archive is fetched under another name, so that a later run can tell it from the user's.
    fetched = folder / f"downloaded-{file.name}" if missing else file
    if not (file.exists() or fetched.exists()):
        folder.mkdir(exist_ok=True)
        _fetch(mirror.rstrip("/") + path if mirror else source.address, file, fetched, progress)
    if not missing:
        return
    if fetched.exists():
        sound = _unpack(fetched, missing, progress)
        fetched.unlink()
        if not sound:
            raise InputError(
                f"{file.name} was damaged or not the expected archive, and has been removed; "
                "download again."
            )
    elif not _unpack(file, missing, progress):
        raise InputError(
            f"{file} is damaged or not the expected archive; move it away, then download again."
        )


def _version(headers: Headers) -> str:
    """What tells this version of a file from others, as If-Range takes it: never a weak ETag."""
    tag = headers.get("ETag", "")
    return " ".join((tag if tag.startswith('"') else headers.get("Last-Modified", "")).split())


def _rest_of(so_far: Path, version_file: Path) -> dict[str, str]:
    """The headers that ask for the rest of a file, if it is still the one that was begun."""
    if not (so_far.exists() and (have := so_far.stat().st_size)):
        return {}
    rest = {"Range": f"bytes={have}-"}
    if version_file.exists():
        return rest | {"If-Range": version_file.read_text("latin-1").strip()}
    return rest | {"If-Unmodified-Since": formatdate(so_far.stat().st_mtime, usegmt=True)}


def _fetch(address: str, file: Path, whole: Path, progress: bool) -> None:
    so_far = file.with_name(f"{file.name}.partial")
    version_file = file.with_name(f"{file.name}.version.partial")
    have = so_far.stat().st_size if so_far.exists() else 0
    response = _request(address, have, _rest_of(so_far, version_file))
    if response is not None:
        with response:
            # The server sends everything if the file has changed, or if it ignores Range.
            start = have if response.status == HTTPStatus.PARTIAL_CONTENT else 0
            total = None if response.length is None else start + response.length
            bar = tqdm(
                desc=file.name,
                initial=start,
                total=total,
                unit="B",
                unit_scale=True,
                leave=False,
                disable=not progress,
            )
            with bar, so_far.open("ab" if start else "wb") as out:
                if not start:  # only now, so that a kill cannot give old bytes the new version
                    version_file.unlink(missing_ok=True)
                    if version := _version(response.headers):
                        version_file.write_text(version, "latin-1")
                for chunk in _chunks(response, address):
                    bar.update(out.write(chunk))
    so_far.replace(whole)
    version_file.unlink(missing_ok=True)


def _request(address: str, have: int, rest: dict[str, str]) -> HTTPResponse | None:
    """Ask for the `rest` after `have` bytes, or else for all. None means that there is no more."""

    def continues(headers: Headers, span: str) -> bool:
        """Some servers follow Range and ignore If-Range, so their reply is checked too."""
        now = _version(headers)
        same = not now or rest.get("If-Range", now) == now
        return same and bool(re.fullmatch(f"bytes {span}", headers.get("Content-Range", "")))

    try:
        response = urlopen(Request(address, headers=rest), timeout=_PATIENCE_SECONDS)
    except HTTPError as error:
        error.close()
        if have and error.code in _CANNOT_RESUME:
            return None if continues(error.headers, rf"\*/{have}") else _request(address, 0, {})
        raise InputError(
            Message(
                "{0} answered with HTTP error {1}; try later, or set SAN_MIRROR.",
                address,
                error.code,
            )
        ) from error
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(
            Message(
                "Cannot reach {0} ({1}); check the address and the connection, then try again.",
                address,
                getattr(error, "reason", error),
            )
        ) from error
    if response.headers.get_content_type() == "text/html":
        response.close()
        raise InputError(
            Message(
                "{0} sent a web page instead of the file; sign in to this network if it asks "
                "you to, then try again.",
                address,
            )
        )
    resumed = have and response.status == HTTPStatus.PARTIAL_CONTENT
    if resumed and not continues(response.headers, f"{have}-.*"):
        response.close()
        return _request(address, 0, {})
    return response


def _chunks(response: HTTPResponse, address: str) -> Iterator[bytes]:
    """The body, with the network's errors told apart from the disk's."""
    cut = InputError(Message("The connection to {0} was cut; download again to resume.", address))
    try:
        while chunk := response.read1(1 << 20):
            yield chunk
    except (OSError, HTTPException) as error:
        raise cut from error
    if response.length:  # bytes still owed: http.client ends a short body without an error
        raise cut


def _unpack(archive: Path, members: list[str], progress: bool) -> bool:
    """Whether it had `members`. Each is unpacked out of sight, then moved beside the archive."""
    staging = archive.with_name(f".{archive.name}.unpacking")
    shutil.rmtree(staging, ignore_errors=True)  # left by a run that was killed
    try:
        sound = _extract(archive, staging, progress)
        if not (sound and all((staging / member).exists() for member in members)):
            return False
        for member in members:
            (archive.parent / member).parent.mkdir(exist_ok=True)
            (staging / member).rename(archive.parent / member)
        return True
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _extract(archive: Path, folder: Path, progress: bool) -> bool:
    """Whether the archive was sound. No entry can land outside `folder`."""
    bar = partial(tqdm, desc=f"unpacking {archive.name}", leave=False, disable=not progress)
    try:
        if archive.suffix == ".zip":
            with zipfile.ZipFile(archive) as zipped:
                for name in bar(zipped.namelist()):
                    zipped.extract(name, folder)
            return True
        # Plain files only, one by one: Debian 12's Python 3.11.2 has no filter for extractall.
        with archive.open("rb") as raw, tarfile.open(fileobj=raw, mode="r:") as tar:
            for entry in bar(tar.getmembers()):
                target = (folder / entry.name).resolve()
                if not target.is_relative_to(folder.resolve()):
                    return False
                if entry.isfile() and (body := tar.extractfile(entry)):
                    target.parent.mkdir(parents=True, exist_ok=True)
                    target.write_bytes(body.read())
            # tarfile takes a broken header for the end; the true end is a block of zeros.
            raw.seek(tar.offset)
            return raw.read(tarfile.BLOCKSIZE) == bytes(tarfile.BLOCKSIZE)
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError):
        return False
