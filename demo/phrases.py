"""For readers who do not write English: phrases to ask from, and the refusal that leads there."""

import unicodedata
from collections.abc import Iterable

from demo.photos.photo import Photo
from san_core.checkpoint import Checkpoint
from san_core.errors import InputError
from san_core.scenes import COLOURS, SHAPES
from san_core.words.everyday_names import EVERYDAY
from san_core.words.object_names import NAMES
from san_core.words.text import question_words, tokenize

SIDES = ("left of", "right of", "above", "below")
ON_PHOTOS = (
    "What colour is the {0}?",
    *(f"What is {side} the {{0}}?" for side in (*SIDES, "next to", "behind", "on", "in")),
    *(
        f"What is the {{0}} {doing}?"
        for doing in ("holding", "wearing", "riding", "sitting on", "standing on", "doing")
    ),
    "Where is the {0}?",
    "Is there a {0}?",
)
ON_SCENES = (
    *(f"What {asks} is {side} the {{0}}?" for asks in ("shape", "colour") for side in SIDES),
    "What colour is the {0}?",
    "What shape has the same colour as the {0}?",
    "What shape has the same colour as the one left of the {0}?",
)
THINGS = (*NAMES, *EVERYDAY, "man", "woman", "boy", "girl", "child")
SCENE_THINGS = (*SHAPES, *(f"{colour} {shape}" for colour in COLOURS for shape in SHAPES))


def phrases_json(photo: Photo, checkpoint: Checkpoint) -> dict[str, list[str]]:
    """The frames, the things that the model has words for, and those that suit the photo."""
    frames, things = (ON_SCENES, SCENE_THINGS) if photo.scene else (ON_PHOTOS, THINGS)
    known = [
        name
        for name in dict.fromkeys(things)
        if all(word in checkpoint.vocabulary for word in tokenize(name))
    ]
    told = " ".join(
        f"{truth.question} {truth.answer if truth.type != 'colour' else ''}"
        for truth in photo.questions
        if not truth.absent
    )
    words = f" {' '.join(tokenize(told))} "
    here = [name for name in known if f" {name} " in words]
    if photo.scene:
        here = list(
            dict.fromkeys(name for one in photo.scene.objects for name in (one.name, one.shape))
        )
    return {"frames": list(frames), "things": known, "here": here}


def _other_script(words: Iterable[str]) -> bool:
    return any(
        letter.isalpha() and "LATIN" not in unicodedata.name(letter, "")
        for word in words
        for letter in word
    )


def reads_other_scripts(checkpoint: Checkpoint) -> bool:
    return checkpoint.vocabulary.characters or _other_script(checkpoint.vocabulary.words[:200])


def require_english(question: str, checkpoint: Checkpoint) -> None:
    """A model would read such words as "unknown", and answer with confidence from the rest."""
    unknown = (word for word in question_words(question) if word not in checkpoint.vocabulary)
    if _other_script(unknown) and not reads_other_scripts(checkpoint):
        raise InputError("The model was not asked this question: it reads English only.")
