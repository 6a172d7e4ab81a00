"""What a model said about one question, and all that it computed on the way."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from san_core.drawing.description import Description, map_titles, training_label
from san_core.errors import InputError
from san_core.inference.experiment import Experiment
from san_core.model.network import Regions, Trace
from san_core.photos.loading import is_picture, read_photo
from san_core.system.writing import PICTURES, Output, contains, require_replaceable, was_written

if TYPE_CHECKING:
    from san_core.drawing.figure import AttentionFigure

Ranking = list[tuple[str, float]]


@dataclass(frozen=True, eq=False)
class Result:
    question: str
    top: Ranking  # (answer, probability), best first
    unknown_words: list[str]
    unsure: bool  # such improbable answers were often wrong, or a word that matters is unknown
    model: str
    guided: bool  # the model was taught where to look; say so wherever its maps appear
    parallel: bool  # the maps are glimpses taken at once, not layers in turn
    experiment: Experiment
    attention: np.ndarray = field(repr=False)  # (layers, rows, columns); each layer sums to 1
    probabilities: np.ndarray = field(repr=False)  # of each of the model's answers
    words: list[str] = field(repr=False)
    photo: Image.Image = field(repr=False)  # upright, with any cover
    regions: Regions = field(repr=False)
    trace: Trace = field(repr=False)
    mostly_unknown: bool = False  # the model lacks too many of the words, as of another language
    choices: list[str] = field(default_factory=list)  # if it picked among the question's own

    @property
    def answer(self) -> str:
        return self.top[0][0]

    @property
    def titles(self) -> list[str]:
        """What to call each map."""
        return map_titles(len(self.attention), self.parallel)

    def to_dict(self) -> dict[str, Any]:
        """The JSON of `san ask` and of `/ask`."""
        return {
            "answer": self.answer,
            "top": [list(entry) for entry in self.top],
            "attention": self.attention.tolist(),
            "unknown_words": self.unknown_words,
            "unsure": self.unsure,
            "guided": self.guided,
            **({"choices": self.choices} if self.choices else {}),
        }

    def describe(self) -> Description:
        """What the figure and the viewer are told of this result."""
        changes = self.experiment
        return Description(
            question=self.question,
            answer=self.answer,
            top=self.top,
            unsure=self.unsure,
            unknown_words=self.unknown_words,
            mostly_unknown=self.mostly_unknown,
            choices=self.choices,
            model=self.model,
            guided=self.guided,
            training=training_label(self.guided),
            attention=self.attention.tolist(),
            titles=self.titles,
            parallel=self.parallel,
            experiment={
                "cover": changes.cover,
                "block": {**changes.block},
                "force": {**changes.force},
            },
            steered=changes.in_words(),
        )

    # The drawing is imported late, because matplotlib is slow to import.

    def figure(
        self, style: str = "spotlight", layout: str = "figure", language: str = "en"
    ) -> "AttentionFigure":
        """The photo, then each layer.

        `style` is "outline", "spotlight", "heat" or "cells". The layout "slide" is 16:9.
        `language` is that of the labels, such as "zh".
        """
        from san_core.drawing.figure import draw_figure

        return draw_figure(self.photo, self.describe(), style, layout, language)

    def steps(self, style: str = "spotlight", language: str = "en") -> list["AttentionFigure"]:
        """The slides of the layout "steps": the photo and question, each layer, the answer."""
        from san_core.drawing.figure import draw_steps

        return draw_steps(self.photo, self.describe(), style, language)

    def to_bytes(
        self, ending: str, style: str = "spotlight", layout: str = "figure", language: str = "en"
    ) -> bytes:
        """The figure as "png", "svg" or "pdf", or the viewer as "html", which fits any window."""
        from san_core.viewer.files import result_file

        return result_file(self.photo, self.describe(), ending, style, layout, language)

    def save(
        self,
        path: str | os.PathLike[str],
        style: str = "spotlight",
        layout: str = "figure",
        language: str = "en",
        *,
        force: bool = False,
    ) -> None:
        """Write the figure as PNG, SVG or PDF, or the viewer as HTML, by the path's ending.

        The layout "steps" needs PDF. Like `savefig`, it replaces what is there, but a photo only
        with `force`.
        """
        path = Path(path)
        content = self.to_bytes(path.suffix, style, layout, language)
        require_replaceable(path, self._is_no_photo, force=force, holds=PICTURES)
        Output(path, PICTURES, force=True).write(content)

    def _is_no_photo(self, path: Path) -> bool:
        from san_core.drawing.figure import MARK

        try:
            picture = read_photo(path)
        except InputError:  # an HDR or a huge photo is refused, and is a photo all the same
            return not is_picture(path) or contains(path, MARK)
        if self.experiment.covered(picture).tobytes() == self.photo.tobytes():  # a chart, say
            return False
        return contains(path, MARK) or was_written(PICTURES, path)

    def _repr_html_(self) -> str:
        from san_core.viewer.document import cell_html

        return cell_html(self.photo, self.describe(), "spotlight")

    def _repr_png_(self) -> bytes:
        return self.figure()._repr_png_()


def side_by_side(
    first: Result, second: Result, style: str = "outline", language: str = "en"
) -> "AttentionFigure":
    """Two results on one slide, such as an answer and a failure, or one layer and two."""
    from san_core.drawing.figure import draw_pair

    left, right = ((result.photo, result.describe()) for result in (first, second))
    return draw_pair(left, right, style, language)
