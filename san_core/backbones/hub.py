"""Fetches the tensors that are needed from a large file on the model hub, and no others."""

import hashlib
import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from huggingface_hub import constants, get_session, hf_hub_url, try_to_load_from_cache
from safetensors import SafetensorError, safe_open
from tqdm.auto import tqdm

FILE = "model.safetensors"
PATIENCE_SECONDS = 30


class Part(NamedTuple):
    """The tensors of a repository's file whose names start alike. They lie side by side in it."""

    repository: str
    revision: str
    prefix: str
    sha256: str  # of their bytes


fetching: dict[Part, float] = {}  # the share that has arrived, while a download runs


def cached_whole(repository: str, revision: str) -> Path | None:
    """The repository's whole file, if the hub's own client has it on this machine."""
    found = try_to_load_from_cache(repository, FILE, None, revision)
    return Path(found) if isinstance(found, str) else None


def file_of(part: Part) -> Path:
    """Where the part is, or will be once it has been fetched."""
    name = f"{part.repository.replace('/', '--')}-{part.prefix}{part.sha256[:8]}.safetensors"
    own = Path(constants.HF_ASSETS_CACHE, "san-explorer", name)
    return cached_whole(part.repository, part.revision) or own


def fetch(part: Part) -> Path:
    """A safetensors file that holds the part. A cut download resumes; a damaged one is redone."""
    if whole := cached_whole(part.repository, part.revision):
        return whole
    if not _is_intact(file := file_of(part), part):
        file.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(file.with_suffix(".lock")):
            try:
                if not _is_intact(file, part):
                    _download(part, file)
            finally:
                fetching.pop(part, None)
    return file


def _is_intact(file: Path, part: Part) -> bool:
    try:
        with safe_open(file, framework="pt"), file.open("rb") as content:
            content.seek(8 + int.from_bytes(content.read(8), "little"))
            return hashlib.file_digest(content, "sha256").hexdigest() == part.sha256
    except (OSError, SafetensorError):
        return False


def _bytes(part: Part, start: int, end: int) -> Iterator[bytes]:
    address = hf_hub_url(part.repository, FILE, revision=part.revision)
    headers = {"Range": f"bytes={start}-{end - 1}", "Accept-Encoding": "identity"}
    with get_session().stream(
        "GET", address, headers=headers, follow_redirects=True, timeout=PATIENCE_SECONDS
    ) as response:
        if not response.headers.get("Content-Range", "").startswith(f"bytes {start}-{end - 1}/"):
            raise OSError(f"{address} did not send the bytes asked for ({response.status_code})")
        yield from response.iter_bytes()


def _layout(part: Part) -> tuple[bytes, int, int]:
    """A header for the part's own file, and where its bytes start and end in the hub's."""
    [length] = struct.unpack("<Q", b"".join(_bytes(part, 0, 8)))
    listed = json.loads(b"".join(_bytes(part, 8, 8 + length)))
    wanted = {name: tensor for name, tensor in listed.items() if name.startswith(part.prefix)}
    offsets = [offset for tensor in wanted.values() for offset in tensor["data_offsets"]]
    start, end = min(offsets), max(offsets)
    for tensor in wanted.values():
        tensor["data_offsets"] = [offset - start for offset in tensor["data_offsets"]]
    header = json.dumps(wanted).encode()
    header += b" " * (-len(header) % 64)
    return struct.pack("<Q", len(header)) + header, 8 + length + start, 8 + length + end


def _download(part: Part, file: Path) -> None:
    header, start, end = _layout(part)
    partial = file.with_suffix(".partial")
    partial.touch()
    with partial.open("r+b") as out:
        out.write(header)
        have, total = out.seek(0, 2) - len(header), end - start
        title = f"Downloading {part.repository}"
        with tqdm(desc=title, initial=have, total=total, unit="B", unit_scale=True) as bar:
            for chunk in _bytes(part, start + have, end) if have < total else ():
                bar.update(out.write(chunk))
                fetching[part] = (out.tell() - len(header)) / total
    if not _is_intact(partial, part):
        partial.unlink()
        raise OSError(f"the download of {part.repository} was damaged")
    partial.replace(file)
