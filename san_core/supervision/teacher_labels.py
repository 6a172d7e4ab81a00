"""A teacher's answers about COCO's training photos, as scripts/teacher_labels.py wrote them."""

import csv
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from san_core.data.dataset import DataSet, TeacherLabel
from san_core.data.readers.files import read_lines, reading
from san_core.supervision.teacher_questions import TOPICS
from san_core.system.resources import shipped
from san_core.words.answer_list import listed, spellings
from san_core.words.text import normalise_answer

LEAST_PROBABLE = 0.12  # the teacher spreads its probability over many spellings of one answer


def _clean(topic: str, answer: str) -> str:
    """As the list has it; empty if it is not there. "Eating grass" is "eating"."""
    answer = normalise_answer(answer)
    found = spellings(answer) or (spellings(answer.partition(" ")[0]) if topic == "doing" else [])
    fits = found and (topic != "doing" or listed()[found[-1]].group in ("action", "sport"))
    return found[-1] if fits else ""


def labels_file(source: str) -> Path:
    """`source` is a CSV in `checkpoints/`, or any other by its path."""
    return file if (file := shipped("checkpoints") / source).is_file() else Path(source)


def with_teacher_labels(data: DataSet, source: str) -> DataSet:
    file, labels = labels_file(source), defaultdict(list)
    with reading(file, "a teacher's labels"):
        for row in csv.DictReader(read_lines(file)):
            answer = _clean(row["topic"], row["answer"])
            if answer and row["topic"] in TOPICS and float(row["probability"]) >= LEAST_PROBABLE:
                labels[row["photo"]].append(TeacherLabel(row["topic"], row["thing"], answer))
    told = {
        photo: replace(notes, teacher_labels=tuple(labels[photo_number(photo)]))
        for photo, notes in data.notes_of("train").items()
    }
    return replace(data, notes={**data.notes, **told})


def photo_number(photo: Path) -> str:
    return photo.stem.rpartition("_")[2].lstrip("0")
