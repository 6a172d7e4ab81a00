"""`things.json`: the everyday things that `san label --things` found in each photo."""

import json
from collections.abc import Mapping
from pathlib import Path
from sys import intern
from typing import NamedTuple

from san_core.data.things import Objects, Thing
from san_core.errors import InputError
from san_core.words.everyday_names import EVERYDAY

FILE_NAME = "things.json"  # under this name, in COCO's folder, training finds it
MARK = "model-labelled"


class FoundThings(NamedTuple):
    found: Objects
    doubtful: frozenset[str]  # these have no box, but may be there


def things_file(photos: Mapping[Path, FoundThings], detector: str) -> bytes:
    content = {
        "origin": f"{MARK} by {detector}",
        "photos": {
            photo.as_posix(): {
                "found": {
                    name: [[round(edge, 3) for edge in box] for box in boxes]
                    for name, boxes in things.found.items()
                },
                "doubtful": sorted(things.doubtful),
            }
            for photo, things in photos.items()
        },
    }
    return json.dumps(content, separators=(",", ":")).encode()


def read_things(path: Path) -> dict[str, FoundThings]:
    """By the photo's file name, so that the data's folder may move."""
    try:
        return {
            Path(photo).name: FoundThings(
                {
                    intern(name): kept
                    for name, boxes in things["found"].items()
                    if name in EVERYDAY
                    and (kept := tuple(tuple(b) for b in boxes if Thing(name, b).area > 0))
                },
                frozenset(map(intern, things["doubtful"])),
            )
            for photo, things in json.loads(path.read_bytes())["photos"].items()
        }
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"{path} is damaged: remove it, or write it again with `san label --things --force`."
        ) from error
