"""A data set as the readers return it, and its cut into training, validation and test."""

import hashlib
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from san_core.data.example import PARTS, Example
from san_core.data.things import Objects
from san_core.errors import InputError
from san_core.photos.identity import copy_groups, photo_id


class LabelMap(NamedTuple):
    """A picture in which people gave each pixel the number of its class."""

    file: Path
    classes: Mapping[int, str]  # of the everyday things among them


class TeacherLabel(NamedTuple):
    topic: str  # one of `teacher_questions.TOPICS`
    kind: str  # of the thing that was asked about; empty for the whole photo
    answer: str


@dataclass(frozen=True, slots=True)
class PhotoNotes:
    """What is known of a photo besides its questions. Training can make questions from it."""

    split: str
    objects: Objects  # people's boxes. A class that is not here is not in the photo
    captions: tuple[str, ...] = ()
    crowds: frozenset[str] = frozenset()  # classes with too many to box one by one
    found: Objects = field(default_factory=dict)  # model-labelled boxes of everyday things
    doubtful: frozenset[str] = frozenset()  # things with no box that may be there all the same
    label_map: LabelMap | None = None
    teacher_labels: tuple[TeacherLabel, ...] = ()
    # The backbone's names for the photo, by category. A likelier name is there more often.
    names: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class DataSet:
    name: str
    examples: list[Example]
    notes: Mapping[Path, PhotoNotes] = field(default_factory=dict)

    def part(self, name: str) -> list[Example]:
        """The examples of "train", "val", "test" or "all". Unmarked ones count as training.

        Rows with no answer belong to no part.
        """
        if name not in (*PARTS, "all"):
            raise InputError(f"The part must be train, val, test or all, not {name!r}.")
        return [e for e in self.examples if e.answer and name in ("all", e.split or "train")]

    def to_score(self, part: str) -> list[Example]:
        if not (examples := self.part(part)):
            raise InputError(f"{self.name} has no {part} rows with answers: choose another --part.")
        return examples

    def caveats(self, part: str) -> dict[str, int]:
        """Counts that a score of this part must come with, where they are not 0."""
        unscored = sum(not example.answer for example in self.examples)
        return {"unscored": unscored} if unscored else {}

    def without(self, photos: Collection[Path]) -> "DataSet":
        return replace(
            self,
            examples=[example for example in self.examples if example.photo not in photos],
            notes={photo: notes for photo, notes in self.notes.items() if photo not in photos},
        )

    def notes_of(self, part: str) -> dict[Path, PhotoNotes]:
        return {photo: notes for photo, notes in self.notes.items() if part in ("all", notes.split)}

    def default_part(self) -> str:
        """What to score: the test part, failing that validation, failing that everything."""
        marked = {example.split for example in self.examples if example.answer}
        return next((part for part in ("test", "val") if part in marked), "all")

    def with_validation(self, share: float) -> "DataSet":
        """Hold out whole training photos, with their copies, unless the data has a validation part.

        The choice goes by file name, so it is the same for every seed and every model. Where
        different photos share a name, it goes by their content too.
        """
        if not share or any(example.split == "val" for example in self.examples):
            return self
        groups = copy_groups(example.photo for example in self.part("train"))
        uses = Counter(name for group in groups for name in {photo.name for photo in group})

        def rank(photo: Path) -> bytes:
            content = photo_id(photo) if uses[photo.name] > 1 else b""
            return hashlib.sha256(photo.name.encode() + content).digest()

        groups.sort(key=lambda group: min(map(rank, group)))
        count = min(round(share * len(groups)), len(groups) - 1)
        held = {photo for group in groups[:count] for photo in group}
        return DataSet(
            self.name,
            [
                replace(e, split="val") if e.photo in held and e.split != "test" else e
                for e in self.examples
            ],
            {p: replace(n, split="val") if p in held else n for p, n in self.notes.items()},
        )
