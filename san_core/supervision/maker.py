"""Fresh questions about a training photo, each time that it comes up."""

import random
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from san_core.data.dataset import PhotoNotes
from san_core.data.example import Example
from san_core.data.mentions import steps_of, with_found
from san_core.supervision.augmentation import Altered, altered_colours, altered_notes
from san_core.supervision.caption_phrases import Caption, read_captions
from san_core.supervision.habits import study
from san_core.supervision.kinds import KINDS, Kind
from san_core.supervision.questions import chain, from_boxes, from_pixels
from san_core.supervision.subject import QuestionAnswer, Subject, visible

GENERATED = "generated"  # the source of these examples
CHAINED = "chained"  # and of those among them that need two looks
WORDED = "worded"  # a choice, an absent thing or a denial
TEACHER = "teacher"
BACKBONE = "backbone"

Made = tuple[str, QuestionAnswer]  # with the name of its kind


class Mix(NamedTuple):
    """How many questions of each sort a photo gets, at most."""

    general: int
    chain: int = 0
    everyday: int = 0
    forcing: float = 0.0  # the share of chain questions in which layer 1 is forced
    wordings: int = 0
    teacher: int = 0
    backbone: int = 0


class QuestionMaker:
    def __init__(
        self, notes: Mapping[Path, PhotoNotes], real: Sequence[Example], tagger: str
    ) -> None:
        """`notes` and `real` are of training photos only. Captions need a spaCy `tagger`."""
        self.notes = {photo: note for photo, note in notes.items() if visible(note)}
        self.photos = list(self.notes)
        self.captions: dict[Path, list[Caption]] = defaultdict(list)
        if tagger and self.notes:
            read = read_captions((c for n in self.notes.values() for c in n.captions), tagger)
            for photo, note in self.notes.items():
                self.captions[photo] = list(islice(read, len(note.captions)))
        captions = (caption for some in self.captions.values() for caption in some)
        self.language = study(real if self.notes else [], captions)
        self.colours = {p: from_pixels.plain_colours(p, note) for p, note in self.notes.items()}
        self.with_kind = defaultdict(list)
        for photo, note in self.notes.items():
            for kind in {**note.objects, **note.found}:
                self.with_kind[kind].append(photo)
        self.photos_with = {kind: len(photos) for kind, photos in self.with_kind.items()}

    def __contains__(self, photo: Path) -> bool:
        return photo in self.notes

    def make(
        self, photo: Path, mix: Mix, rng: random.Random, altered: Altered = ()
    ) -> list[Example]:
        """Different questions, if the photo has a box to go by. `altered` says how it was made."""
        if not all(tile.source in self for tile in altered) or not (altered or photo in self):
            return []
        subject = self._altered(altered) if altered else self._subject(photo)
        if not subject.things:
            return []
        foils = [self._subject(other) for other in self._foils(subject, rng)]

        def tried(group: str, count: int, patience: int) -> Iterator[Made]:
            """`patience` is how many tries each question may take."""
            odds = [_odds(kind, mix) for kind in KINDS[group]]
            for kind in rng.choices(KINDS[group], odds, k=patience * count):
                photos = (subject, rng.choice(foils)) if kind.needs_foil else (subject,)
                if isinstance(made := kind.make(*photos, rng), chain.Link):
                    made = chain.asked(made, subject, rng, rng.random() < mix.forcing)
                if made:
                    yield kind.name, made

        def distinct(group: str, count: int, patience: int) -> list[Made]:
            return _distinct(tried(group, count, patience), count, lambda new: new.question)

        told = [
            (kind.name, new)
            for kind in KINDS["teacher_questions"]
            for new in kind.make(subject, mix.teacher, rng)
        ]
        general = distinct("questions_per_photo", mix.general - len(told), 6)
        chained = _distinct(tried("chain_questions", mix.chain, 2), mix.chain, lambda new: new[1:])
        common = distinct("everyday_questions", mix.everyday, 3)
        if mix.general and not (general or chained or common):
            general = [("from_boxes.naming", from_boxes.naming(subject, rng))]  # which never fails
        made = (
            (GENERATED, general),
            (CHAINED, chained),
            (GENERATED, common),
            (WORDED, distinct("wording_questions", mix.wordings, 3)),
            (TEACHER, told),
            (BACKBONE, distinct("backbone_questions", mix.backbone, 2)),
        )
        return [
            _example(photo, new, source, subject.notes) for source, some in made for new in some
        ]

    def _subject(self, photo: Path) -> Subject:
        known = self.notes[photo], self.captions[photo], self.language, self.colours[photo]
        return Subject(*known, self.photos_with)

    def _altered(self, altered: Altered) -> Subject:
        """A copy keeps its captions. A collage has none."""
        return replace(
            self._subject(altered[0].source),
            notes=altered_notes(altered, self.notes),
            colours=altered_colours(altered, self.colours),
            captions=self.captions[altered[0].source] if len(altered) == 1 else (),
        )

    def _foils(self, subject: Subject, rng: random.Random) -> list[Path]:
        """Photos to take false claims from: any, and, for harder ones, two with a like object."""
        kinds = rng.choices(list(subject.notes.objects), k=2)
        return [rng.choice(self.photos), *(rng.choice(self.with_kind[kind]) for kind in kinds)]


def _odds(kind: Kind, mix: Mix) -> float:
    lowered = kind.odds_beside_backbone
    return lowered if mix.backbone and lowered is not None else kind.odds


def _distinct(
    made: Iterable[Made], count: int, key: Callable[[QuestionAnswer], Hashable]
) -> list[Made]:
    kept = {}
    for kind, new in made:
        kept[key(new)] = kind, new
        if len(kept) == count:
            break
    return list(kept.values())


def _example(photo: Path, made: Made, source: str, notes: PhotoNotes) -> Example:
    kind, (question, answer, steps, forced, votes, category) = made
    if steps is None:
        steps = steps_of(question, answer, notes.objects)
    if not all(steps or [()]) and answer and source not in (WORDED, BACKBONE):
        steps = with_found(steps, question, answer, notes.found)
    return Example(
        photo, question, answer, "train", source, category, steps, votes, forced=forced, kind=kind
    )
