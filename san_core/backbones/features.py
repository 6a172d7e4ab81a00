"""The feature cache: each photo goes through the backbone once.

Each backbone has a folder with three append-only files: `features`, rows of half-precision numbers,
`checksums` of those rows, and `keys`, the hash of the photo behind each. A key is written only
after its row is on disk, so a killed run loses one chunk at most. A changed photo has a new key, a
changed backbone a new folder. A damaged row counts as missing, and its photo gets a new one.
Several processes may fill one cache at once. Nothing is written unless a photo is missing, so a
complete cache may be read-only.
"""

import hashlib
import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
import torch
from filelock import FileLock
from torch import Tensor
from tqdm.auto import tqdm

from san_core.backbones.backbone import Backbone
from san_core.errors import InputError, if_out_of_memory
from san_core.photos.loading import content_key, read_photo
from san_core.photos.prefetching import decoded_ahead
from san_core.system.device import best_device
from san_core.system.resources import cache_folder
from san_core.system.writing import writing_to

KEY_BYTES, CHECKSUM_BYTES = 32, 4
CHUNK = 64
CPU = torch.device("cpu")
T = TypeVar("T")


class Extractor(Protocol):
    """A frozen network whose output for each photo is worth keeping: a backbone, say."""

    output_shape: tuple[int, int]

    @property
    def fingerprint(self) -> str: ...

    def on(self, device: torch.device) -> "Extractor": ...

    def __call__(self, photos: Sequence[Any], /) -> Tensor: ...


def _checksum(key: bytes, row: bytes) -> bytes:
    return zlib.crc32(row, zlib.crc32(key)).to_bytes(CHECKSUM_BYTES)


def _pieces(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[at : at + size] for at in range(0, len(items), size)]


class FeatureCache:
    def __init__(self, backbone: Extractor) -> None:
        self.folder = cache_folder() / "features" / backbone.fingerprint
        self.shape = backbone.output_shape
        self.row_bytes = 2 * self.shape[0] * self.shape[1]
        self.keys_file, self.features_file = self.folder / "keys", self.folder / "features"
        self.checksums_file = self.folder / "checksums"

    @contextmanager
    def _refusing(self, what: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"The feature cache {self.folder} {what} ({error.strerror or error}): set "
                "SAN_CACHE to a folder that you can write to."
            ) from error

    def prepare_for(self, photos: int) -> None:
        """Before the slow work, and before `append`: the files exist and can be written."""
        with self._refusing(f"lacks {photos:,} of the photos and cannot be written"):
            self.folder.mkdir(parents=True, exist_ok=True)
            for file in (self.features_file, self.checksums_file, self.keys_file):
                file.open("ab").close()

    def _count(self) -> int:
        keys = self.keys_file.stat().st_size // KEY_BYTES
        return min(keys, self.features_file.stat().st_size // self.row_bytes)

    def rows(self) -> dict[bytes, int]:
        """Each key's latest row."""
        with self._refusing("cannot be read"):
            if not (self.keys_file.exists() and self.features_file.exists()):
                return {}
            count, keys = self._count(), self.keys_file.read_bytes()
        return {keys[row * KEY_BYTES : (row + 1) * KEY_BYTES]: row for row in range(count)}

    def intact(self, keys: Iterable[bytes]) -> set[bytes]:
        """Those whose rows are as they were written. No other row is read."""
        rows, found = self.rows(), set[bytes]()
        with self._refusing("cannot be read"):
            if not (rows and self.checksums_file.exists()):
                return found
            with self.features_file.open("rb") as features, self.checksums_file.open("rb") as sums:
                for row, key in sorted((rows[key], key) for key in keys if key in rows):
                    features.seek(row * self.row_bytes)
                    sums.seek(row * CHECKSUM_BYTES)
                    if _checksum(key, features.read(self.row_bytes)) == sums.read(CHECKSUM_BYTES):
                        found.add(key)
        return found

    def append(self, keys: Sequence[bytes], features: np.ndarray) -> None:
        with writing_to(self.folder), FileLock(self.folder / "lock"):
            count = self._count()
            os.truncate(self.keys_file, count * KEY_BYTES)
            os.truncate(self.checksums_file, count * CHECKSUM_BYTES)
            os.truncate(self.features_file, count * self.row_bytes)
            with self.features_file.open("ab") as file:
                file.write(features.tobytes())
                file.flush()
                os.fsync(file.fileno())
            with self.checksums_file.open("ab") as file:
                file.write(b"".join(map(_checksum, keys, (row.tobytes() for row in features))))
            with self.keys_file.open("ab") as file:
                file.write(b"".join(keys))

    def mapped(self) -> np.ndarray:
        with self._refusing("cannot be read"):
            file = self.features_file.open("rb")
        with file:
            return np.memmap(file, np.float16, "r", shape=(self._count(), *self.shape))


class Features:
    """The features of some photos, read from disk as they are needed."""

    def __init__(
        self,
        table: np.ndarray,
        rows: dict[Any, int],
        fingerprint: bytes = b"",
        summaries: np.ndarray | None = None,
    ) -> None:
        self.summaries = summaries  # (rows, 1, channels), from a backbone that knows words
        self.table, self.rows = table, rows
        self.fingerprint = fingerprint  # of the backbone and every photo's content

    @classmethod
    def blank(cls, photos: Iterable[Path], channels: int) -> "Features":
        """For a network that never looks."""
        return cls(np.zeros((1, 1, channels), np.float16), dict.fromkeys(photos, 0))

    def summary(self, photo: Path) -> Tensor:
        assert self.summaries is not None
        return torch.tensor(self.summaries[self.rows[photo], 0]).float()

    def of(
        self, photos: Sequence[Any], cells: Tensor | None = None, device: torch.device = CPU
    ) -> Tensor:
        """(photos, regions, channels); `cells` (photos, some) picks regions of each."""
        rows = np.array([self.rows[photo] for photo in photos])
        picked = self.table[rows] if cells is None else self.table[rows[:, None], np.asarray(cells)]
        return torch.from_numpy(np.asarray(picked)).to(device).float()


@if_out_of_memory("close other programs and resume, or use smaller photos or a lower image_size")
def extract_features(
    backbone: Extractor,
    photos: Iterable[T],
    progress: bool = True,
    shard: slice = slice(None),
    barrier: Callable[[], None] = lambda: None,
    title: str = "Features",
    key_of: Callable[[Any], bytes] = content_key,
    picture_of: Callable[[Any], Any] = read_photo,
) -> Features:
    """Compute what the cache lacks. Several processes take a `shard` each, and meet after.

    `key_of` and `picture_of` are for input that is not a photo's file, such as a phrase.
    """
    cache = FeatureCache(backbone)
    keys = {photo: key_of(photo) for photo in dict.fromkeys(photos)}
    mine = list({key: photo for photo, key in keys.items()}.items())[shard]
    intact = cache.intact(key for key, _ in mine)
    missing = [photo for key, photo in mine if key not in intact]
    if missing:
        cache.prepare_for(len(missing))
        device = best_device()
        worker, batch = backbone.on(device), 4 if device.type == "cpu" else CHUNK
        chunks = _pieces(missing, CHUNK)
        batches = (some for chunk in chunks for some in _pieces(chunk, batch))
        with (
            closing(decoded_ahead(batches, picture_of)) as pictures,
            tqdm(desc=title, total=len(missing), disable=not progress) as bar,
        ):
            for chunk in chunks:
                computed = [worker(some) for some in islice(pictures, -(-len(chunk) // batch))]
                cache.append([keys[photo] for photo in chunk], torch.cat(computed).numpy())
                bar.update(len(chunk))
    barrier()
    known = cache.rows()
    rows = {photo: known[key] for photo, key in keys.items()}
    fingerprint = hashlib.sha256(cache.folder.name.encode() + b"".join(keys.values())).digest()
    regions = backbone.spec.grid**2 if isinstance(backbone, Backbone) else backbone.output_shape[0]
    table, summaries = np.split(cache.mapped(), [regions], axis=1)
    return Features(table, rows, fingerprint, summaries)
