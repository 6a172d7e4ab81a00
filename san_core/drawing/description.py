"""A result as plain data: all that the figure and the viewer know of one, beside its photo."""

from collections.abc import Mapping, Sequence
from typing import Any, NotRequired, TypedDict

from san_core.system.messages import Message

Boxes = Sequence[Sequence[float]]


class Changes(TypedDict):
    """An experiment's boxes. Layers count from 1."""

    cover: Boxes
    block: dict[int, Boxes]
    force: dict[int, Boxes]


class Description(TypedDict):
    question: str
    answer: str
    top: list[tuple[str, float]]
    unsure: bool
    unknown_words: list[str]
    mostly_unknown: bool  # as for a question in another language
    choices: list[str]  # the answers that the question offered, if the model picked among them
    model: str
    guided: bool
    training: str  # `guided` in words
    attention: list[list[list[float]]]  # (layers, rows, columns)
    titles: list[str]  # one for each map
    parallel: bool  # the maps were taken at once, so none moved from another
    experiment: Changes
    steered: str  # `experiment` in words, or empty
    # Only where someone knows more than the model, as the page does:
    right: NotRequired[bool | None]
    truth: NotRequired[Mapping[str, Any] | None]  # its `answer` is the known one
    unforced: NotRequired[str]  # the answer without the experiment's forcing


def map_titles(count: int, parallel: bool) -> list[str]:
    numbers = range(1, count + 1)
    return [Message("Glimpse {0}", n) if parallel else Message("Layer {0}", n) for n in numbers]


def overview_title(count: int) -> str:
    """Of the picture that has every layer's outline."""
    return "Both looks" if count == 2 else "All looks"


def training_label(guided: bool) -> str:
    """The words that go wherever a model's maps or scores do."""
    return "taught where to look" if guided else "answers only"
