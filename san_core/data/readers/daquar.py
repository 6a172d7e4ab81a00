"""DAQUAR (Malinowski and Fritz, 2014): questions and answers on alternate lines."""

import re
from collections.abc import Iterator
from pathlib import Path

from san_core.data.dataset import DataSet, LabelMap, PhotoNotes
from san_core.data.example import Example
from san_core.data.readers.files import read_lines, reading, require_photos
from san_core.words.text import normalise_answer

ALL = {"train": "qa.894.raw.train.txt", "test": "qa.894.raw.test.txt"}
REDUCED = {"train": "qa.37.raw.train.txt", "test": "qa.37.raw.reduced.test.txt"}
# NYU's classes of furniture and fittings that COCO lacks, by their number in the 40-class labels.
FITTINGS = {3: "cabinet", 8: "door", 9: "window", 10: "bookshelf", 12: "counter", 13: "blinds"}
FITTINGS |= {14: "desk", 15: "shelves", 16: "curtain", 17: "dresser", 18: "pillow", 19: "mirror"}
FITTINGS |= {20: "floor mat", 27: "towel", 32: "night stand", 35: "lamp", 36: "bathtub"}


def is_daquar(folder: Path) -> bool:
    return any(folder.glob("qa.*.raw.*.txt"))


def without_photo_name(question: str) -> str:
    """Drop the closing "in the image3 ?", which nobody types. "Left of the image3" keeps a noun."""
    question = re.sub(r"\s*\b(?:in|on) (?:the |this )?image\d+", "", question)
    return re.sub(r"image\d+", "image", question).rstrip(" ?")


def _type(question: str) -> str:
    if question.startswith("how many"):
        return "number"
    return "colour" if re.match(r"what (is the )?colou?r", question) else "object"


def _read(file: Path, split: str, source: str) -> Iterator[Example]:
    with reading(file, "DAQUAR"):
        lines = read_lines(file)
        for text, answer in zip(lines[::2], lines[1::2], strict=True):
            name = re.findall(r"image\d+", text)[-1]
            if "," not in answer:  # as in the paper, answers of several words are left out
                photo = file.parent / "nyu_depth_images" / f"{name}.png"
                question = without_photo_name(text)
                yield Example(
                    photo, question, normalise_answer(answer), split, source, _type(question)
                )


def _label_maps(folder: Path, examples: list[Example]) -> dict[Path, PhotoNotes]:
    """NYU Depth's labelled pixels (Silberman et al., 2012), where `labels40/` holds them."""
    splits = {example.photo: example.split for example in examples}
    return {
        photo: PhotoNotes(split, {}, label_map=LabelMap(file, FITTINGS))
        for photo, split in splits.items()
        if (file := folder / "labels40" / photo.name).is_file()
    }


def read_daquar(folder: Path, reduced: bool = False) -> DataSet:
    files, name = (REDUCED, "DAQUAR-REDUCED") if reduced else (ALL, "DAQUAR-ALL")
    examples = [e for split, file in files.items() for e in _read(folder / file, split, name)]
    require_photos(example.photo for example in examples)
    return DataSet(name, examples, _label_maps(folder, examples))
