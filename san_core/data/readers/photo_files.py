"""From what a table says of a photo to its file."""

import hashlib
import os
import re
import unicodedata
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path, PureWindowsPath

from san_core.data.readers.columns import HOLDS_A_PHOTO, PHOTO_ENDINGS
from san_core.data.readers.folders import TABLE_FOLDERS, split_named
from san_core.errors import InputError
from san_core.system.resources import cache_folder
from san_core.system.writing import write_atomically

LONGEST_NAME = 1000  # characters
USUAL_FOLDERS = ("", "images", "image", "photos", "imgs", "img")
LIKELY_FOLDER = re.compile(r"(?i)image|img|photo|picture|^(train|val|test)\d{4}$")


class CacheUnwritable(InputError):
    """No fault of the row that was being read."""


def _folded(name: str) -> str:
    """macOS stores ñ as n and a tilde, and neither it nor Windows tells A.JPG from a.jpg."""
    return unicodedata.normalize("NFC", name).casefold()


def _listing(folder: Path) -> dict[str, list[Path]]:
    """Its entries by folded name; photos also without their ending."""
    found = defaultdict(list)
    with suppress(OSError):
        for entry in sorted(folder.iterdir()):
            found[_folded(entry.name)].append(entry)
            if PHOTO_ENDINGS.fullmatch(entry.suffix):
                found[_folded(entry.stem)].append(entry)
    return found


class PhotoFinder:
    """For one table. It lists each folder once at most."""

    def __init__(self, table: Path) -> None:
        self.folder, self.folder_name = table.parent, table.parent.resolve().name.lower()
        self.split = split_named(table.stem) or split_named(self.folder_name)
        self.usual_folders = [self.folder / name for name in USUAL_FOLDERS]
        self.listing = cache(_listing)
        self.likely_folders = cache(self._likely_folders)

    def _likely_folders(self) -> list[Path]:
        """Where published sets keep their photos. Another split's may have the same names."""
        usual = (name for folder in self.usual_folders for name in self.listing(folder))
        if any(PHOTO_ENDINGS.fullmatch(Path(name).suffix) for name in usual):
            return []  # a photo that is missing among those is missing, whatever lies elsewhere
        inner = self.folder_name in TABLE_FOLDERS or bool(split_named(self.folder_name))
        above = [self.folder / ".."] * inner
        places = [self.folder, *above, *(base / "images" for base in (self.folder, *above))]
        folders = [folder for place in places for folder in sorted(place.glob("*/"))]
        return above + [
            folder
            for folder in folders
            if (
                self.split in ("", split)
                if (split := split_named(folder.name))
                else LIKELY_FOLDER.search(folder.name)
            )
        ]

    def _below(self, folders: list[Path], name: Path) -> list[Path]:
        found = folders
        for part in name.parts:
            if part in ("..", name.anchor):
                found = [folder / part for folder in found]
            else:
                listed = [
                    e for folder in found for e in self.listing(folder).get(_folded(part), ())
                ]
                found = [entry for entry in listed if part in (entry.name, entry.stem)] or listed
        files = {file.resolve(): file for file in reversed(found) if file.is_file()}
        return sorted(files.values())

    def find(self, name: str) -> Path:
        if len(name) > LONGEST_NAME or name.startswith(("data:", "{'bytes'", "/9j/", "iVBORw0")):
            raise InputError(f"it holds a photo itself, such as in base64: {HOLDS_A_PHOTO}")
        path = Path(name.replace("\\", "/"))
        if (self.folder / path).is_file():
            return self.folder / path
        if path.anchor or ".." in path.parts:
            photos = self._below([self.folder], path)
        else:
            photos = self._below(self.usual_folders, path)
            photos = photos or self._below(self.likely_folders(), path)
        if not photos:
            raise InputError(f"there is no photo {name} (paths start at the table's folder)")
        if len(photos) > 1:
            meant = (Path(os.path.relpath(photo, self.folder)).as_posix() for photo in photos[:3])
            raise InputError(f"{name} could be {' or '.join(meant)}: give the whole path")
        return photos[0]


def unpacked(content: bytes, name: str) -> Path:
    """A photo that a table holds, as a file in the cache. A damaged one is written again."""
    name = re.sub(r"[^\w.() -]", "_", PureWindowsPath(name).name[-60:]).strip(". ") or "photo"
    photo = cache_folder() / "photos" / hashlib.sha256(content).hexdigest()[:32] / name
    with suppress(OSError):
        if photo.read_bytes() == content:
            return photo
    try:
        write_atomically(photo, content)
    except InputError as error:
        raise CacheUnwritable(
            f"The table's photos cannot be unpacked into {cache_folder()}: free some space, or "
            "set SAN_CACHE to a folder that you can write to."
        ) from error
    return photo
