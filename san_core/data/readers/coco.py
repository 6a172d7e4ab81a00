"""COCO's photos, boxes and captions, with the VQA and COCO-QA questions about them.

The folder holds `train2014/` and `val2014/`, and any of `annotations/`, `vqa/`, `cocoqa/`,
`things.json` and `ids.txt`.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from san_core.data.dataset import DataSet, PhotoNotes
from san_core.data.example import Box, Example
from san_core.data.found_things import FILE_NAME, read_things
from san_core.data.mentions import steps_of
from san_core.data.readers.files import read_lines, reading
from san_core.errors import InputError
from san_core.words.text import normalise_answer

OFFICIAL = {"train2014": "train", "val2014": "test"}
COCOQA_TYPES = ("object", "number", "colour", "location")
UNUSED = ("segmentation", "area", "answer_id", "answer_confidence")


class Pair(NamedTuple):
    photo_id: int
    question: str
    answer: str
    source: str
    type: str
    answers: tuple[str, ...] = ()


def split_by_id(photo_id: int) -> str:
    return "test" if photo_id % 10 == 0 else "val" if photo_id % 20 == 1 else "train"


def _vqa_files(folder: Path) -> list[Path]:
    """v2's files sort first; v1's have the same names without the prefix."""
    pattern = "*OpenEnded_mscoco_*2014_questions.json"
    return sorted([*folder.glob(pattern), *folder.glob(f"vqa/{pattern}")], reverse=True)


def _cocoqa_folders(folder: Path) -> list[Path]:
    files = [*folder.glob("*/img_ids.txt"), *folder.glob("cocoqa/*/img_ids.txt")]
    return sorted(file.parent for file in files)


def is_coco(folder: Path) -> bool:
    return bool(_vqa_files(folder) or _cocoqa_folders(folder))


def _json(path: Path) -> Any:
    def slim(record: dict[str, Any]) -> Any:
        """The full files take gigabytes unless outlines and repeats are dropped on the way."""
        if "answer" in record:
            return sys.intern(record["answer"])
        return {key: value for key, value in record.items() if key not in UNUSED}

    return json.loads(path.read_bytes(), object_hook=slim)


def _vqa(file: Path) -> Iterator[Pair]:
    with reading(file, "VQA"):
        texts = {q["question_id"]: sys.intern(q["question"]) for q in _json(file)["questions"]}
    name = file.name.replace("OpenEnded_", "").replace("questions", "annotations")
    with reading(file.with_name(name), "VQA"):
        for record in _json(file.with_name(name))["annotations"]:
            yield Pair(
                int(record["image_id"]),
                texts[record["question_id"]],
                normalise_answer(record["multiple_choice_answer"]),
                "VQA",
                sys.intern(record["answer_type"]),
                tuple(map(normalise_answer, record["answers"])),
            )


def _cocoqa(folder: Path) -> Iterator[Pair]:
    with reading(folder, "COCO-QA"):
        names = ("img_ids", "questions", "answers", "types")
        columns = [read_lines(folder / f"{name}.txt") for name in names]
        for photo_id, question, answer, kind in zip(*columns, strict=True):
            answer = normalise_answer(answer)
            yield Pair(int(photo_id), question, answer, "COCO-QA", COCOQA_TYPES[int(kind)])


def _notes(folder: Path, splits: dict[int, str]) -> dict[int, PhotoNotes]:
    captions = defaultdict(list)
    for file in sorted(folder.glob("annotations/captions_*2014.json")):
        with reading(file, "COCO"):
            for record in _json(file)["annotations"]:
                captions[record["image_id"]].append(record["caption"].strip())
    objects: dict[int, dict[str, list[Box]]] = defaultdict(lambda: defaultdict(list))
    crowds = defaultdict(set)
    for file in sorted(folder.glob("annotations/instances_*2014.json")):
        with reading(file, "COCO"):
            content = _json(file)
            names = {record["id"]: record["name"] for record in content["categories"]}
            sizes = {r["id"]: (r["width"], r["height"]) for r in content["images"]}
            for record in content["annotations"]:
                photo_id, name = record["image_id"], names[record["category_id"]]
                (x, y, w, h), (width, height) = record["bbox"], sizes[photo_id]
                if record.get("iscrowd"):
                    crowds[photo_id].add(name)
                if w > 0 and h > 0:
                    box = (x / width, y / height, (x + w) / width, (y + h) / height)
                    objects[photo_id][name].append(box)
    return {
        photo_id: PhotoNotes(
            split,
            {name: tuple(boxes) for name, boxes in objects.get(photo_id, {}).items()},
            tuple(captions.get(photo_id, ())),
            frozenset(crowds.get(photo_id, ())),
        )
        for photo_id, split in splits.items()
        if photo_id in objects or photo_id in captions
    }


def _listed_ids(file: Path) -> set[int] | None:
    """None where no list limits the data."""
    if not file.is_file():
        return None
    with reading(file, "a list of ids in UTF-8"):
        lines = read_lines(file)
    if wrong := next((line for line in lines if not line.isdecimal()), None):
        raise InputError(f"{file} must hold one COCO id on each line, not {wrong[:40]!r}.")
    return set(map(int, lines))


def read_coco(folder: Path, by_id: bool = False) -> DataSet:
    """The split belongs to the photo, so all that is known of a photo falls on the same side."""
    photos, splits, listed = {}, {}, _listed_ids(folder / "ids.txt")
    for name, official in OFFICIAL.items():
        with reading(folder / name, "COCO"):
            for photo in sorted((folder / name).glob("COCO_*.jpg")):
                photo_id = int(photo.stem.rpartition("_")[2])
                photos[photo_id] = photo
                if listed is None or photo_id in listed:
                    splits[photo_id] = split_by_id(photo_id) if by_id else official
    notes = _notes(folder, splits)
    files = [*map(_vqa, _vqa_files(folder)), *map(_cocoqa, _cocoqa_folders(folder))]
    examples: list[Example] = []
    earlier: set[tuple[int, str, str]] = set()  # VQA v2 repeats most of v1
    for file in files:
        pairs = [p for p in file if (p.photo_id, p.source, p.question) not in earlier]
        earlier.update((p.photo_id, p.source, p.question) for p in pairs if p.source == "VQA")
        for photo_id, question, answer, source, kind, answers in pairs:
            if listed is not None and photo_id not in listed:
                continue
            if photo_id not in photos:
                raise InputError(
                    f"COCO photo {photo_id} is in neither train2014 nor val2014 of {folder}: "
                    "finish the download."
                )
            objects = notes[photo_id].objects if photo_id in notes else {}
            steps = steps_of(question, answer, objects)
            examples.append(
                Example(
                    photos[photo_id],
                    question,
                    answer,
                    splits[photo_id],
                    source,
                    kind,
                    steps,
                    answers,
                )
            )
    if (folder / FILE_NAME).is_file():
        things = read_things(folder / FILE_NAME)
        for photo_id, photo in photos.items():
            if photo_id in notes and photo.name in things:
                notes[photo_id] = replace(notes[photo_id], **things[photo.name]._asdict())
    name = " and ".join(dict.fromkeys(example.source for example in examples))
    return DataSet(name, examples, {photos[photo_id]: n for photo_id, n in notes.items()})
