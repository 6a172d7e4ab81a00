"""One photo on the page, with the questions whose answers are known."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from demo.photos.truth import Truth
from san_core import scenes
from san_core.errors import InputError
from san_core.scenes.wording import parse
from san_core.words.text import tokenize


@dataclass(frozen=True)
class Photo:
    ref: str  # how a visitor names it: see album.py
    source: Path | Image.Image  # for `Model.ask`
    alt: str
    credit: str = ""
    questions: Sequence[Truth] = ()
    scene: scenes.Scene | None = None

    def truth(self, question: str) -> Truth | None:
        """What is known of this question. On a scene, any question in its grammar is solved."""
        words = tokenize(question)
        for known in self.questions:
            if tokenize(known.question) == words:
                return known
        try:
            return Truth.of_scene(scenes.solve(self.scene, question)) if self.scene else None
        except InputError:
            return None

    def plainly(self, question: str) -> str:
        """A scene's question in the one wording that the catalogues know; any other as it is."""
        try:
            return parse(question).plainly if self.scene else question
        except InputError:
            return question

    def why_unmarked(self, question: str) -> str:
        """On a scene, where an answer is expected to get a mark, why this one gets none."""
        try:
            if self.scene and not self.truth(question):
                scenes.solve(self.scene, question)
        except InputError as error:
            return error.message
        return ""
