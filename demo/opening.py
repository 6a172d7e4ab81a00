"""What the page shows first. tests/demo/test_opening.py checks that it shows the two steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from demo import class_scene
from demo.catalogue import Catalogue
from demo.downloads import StillDownloading
from demo.photos.album import Album
from san_core.data.example import Example
from san_core.errors import InputError
from san_core.system.messages import joined

FIRST = {
    "photos": {"photo": "example:kingfisher", "question": "What is the bird sitting on?"},
    "scenes": {"photo": class_scene.PHOTO, "question": class_scene.QUESTION.text},
}
FORCING: dict[str, Any] = {  # behind "Try an experiment"
    "photo": "example:trio",
    "question": "What is left of the cup?",
    "box": (0.38, 0.15, 0.62, 0.85),
    "onto": "the dog",
}


@dataclass(frozen=True)
class Opening:
    model: str
    photo: str
    question: str
    notice: str = ""  # why the model is a second choice, if it is
    awaits: str = ""  # or the backbone that the first choice waits for


def opening(catalogue: Catalogue, album: Album, data: Sequence[Example]) -> Opening:
    """Load the default model. Without its backbone, the page still works on scenes."""
    try:
        entry = catalogue.entry(catalogue.default)
        entry.load()
    except StillDownloading as error:
        return Opening("scenes", **FIRST["scenes"], awaits=error.backbone)
    except InputError as error:
        notice = joined(" ", "Showing scenes, which need no download.", error.message)
        return Opening("scenes", **FIRST["scenes"], notice=notice)
    if data and entry.family == "file":  # such a model may know nothing of our examples
        return Opening(entry.name, album.ref_of(data[0]), data[0].question)
    return Opening(entry.name, **FIRST[entry.world])
