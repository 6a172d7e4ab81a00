"""The example photos that assets/ lists: `example:NAME` and `coco:NAME`."""

import json
from pathlib import Path
from typing import Any

from demo.photos.photo import Photo
from demo.photos.truth import Truth
from san_core.data.download import examples_folder
from san_core.data.example import Steps
from san_core.system.messages import Message
from san_core.system.resources import shipped


def read_examples() -> dict[str, Photo]:
    """By reference: the shipped photos, then COCO's, whether or not those have been fetched."""
    assets = shipped("assets")
    own = _read_listing("example", assets / "examples/examples.json", assets / "examples")
    return own | _read_listing("coco", assets / "coco_examples.json", examples_folder())


def is_on_disk(photo: Photo) -> bool:
    return isinstance(photo.source, Path) and photo.source.is_file()


def _read_listing(kind: str, listing: Path, folder: Path) -> dict[str, Photo]:
    def photo(entry: dict[str, Any]) -> Photo:
        known = [
            Truth(q["question"], q["answer"], _steps(q["steps"]), q["absent"], q["type"])
            for q in entry["questions"]
        ]
        ref = f"{kind}:{entry['name']}"
        credit = Message("MS-COCO photo {0}", entry["id"]) if kind == "coco" else entry["credit"]
        return Photo(ref, folder / entry["file"], entry["alt"], credit, known)

    return {found.ref: found for found in map(photo, json.loads(listing.read_bytes()))}


def _steps(steps: list[list[list[float]]]) -> Steps:
    return tuple(tuple((x0, y0, x1, y1) for x0, y0, x1, y1 in step) for step in steps)
