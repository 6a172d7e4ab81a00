"""The sizes and variants that fix a network's shape."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field
from torch import Tensor

from san_core.errors import HOW_TO_REGISTER, InputError
from san_core.model.registry import CONTROLS, LAYERS
from san_core.system.validation import Count, Share, between, require_valid_fields

MAX_GRID, MAX_ANSWERS = 32, 100_000
QuestionModel = Literal["cnn", "lstm", "bilstm"]
Firmness = Annotated[float, Field(gt=0, le=1, description="above 0 and at most 1")]


@dataclass(frozen=True)
class Architecture:
    channels: Annotated[int, between(1, 8192)]  # of the backbone's features
    grid: Annotated[int, between(1, MAX_GRID)]  # regions per side; the paper's m is its square
    words: Annotated[int, between(2, 2_000_000)]
    answers: Annotated[int, between(1, MAX_ANSWERS)]
    layers: Annotated[int, between(1, 64)] = 2
    attention: str = "stacked"  # the paper's, another registered layer, or one of the CONTROLS
    question: QuestionModel = "cnn"
    embedding: Annotated[int, between(1, 4096)] = 128
    width: Annotated[int, between(5, 4096)] = 384  # the paper's d
    hidden: Annotated[int, between(1, 4096)] = 128  # the paper's k
    classifier: Annotated[int, between(1, 8192)] = 1024  # hidden units after parallel glimpses
    positions: bool = False
    blind_corners: bool = False  # see `positions.corners`
    dropout: Share = 0.0
    feature_dropout: Share = 0.0
    firmness: Firmness = 1.0  # see `smoothed`
    word_channels: Count = 0  # of the width, in the space of words: each has a one-word filter

    def __post_init__(self) -> None:
        require_valid_fields(self)
        if self.word_channels > self.width - 5:
            raise InputError(f"width must be at least 5 more than {self.word_channels}.")
        if self.attention not in (known := (*LAYERS, *CONTROLS)):
            raise InputError(
                f"attention must be one of {', '.join(known)}, not {self.attention!r}, which is "
                f"not registered. {HOW_TO_REGISTER}"
            )

    @property
    def looks(self) -> int:
        """How many maps the network makes."""
        return {"none": 0, "uniform": 1}.get(self.attention, self.layers)

    @property
    def learned_layers(self) -> int:
        return 0 if self.attention in ("uniform", "none") else self.layers

    def smoothed(self, maps: Tensor, layer: int) -> Tensor:
        """The maps (..., regions) as `layer`, counted from 0, is taught or forced to make them.

        u is a sum, and a sum has no order. For the classifier to tell the last look from earlier
        ones, those keep only `firmness` of their attention and spread the rest evenly.
        """
        share = self.firmness if layer < self.looks - 1 else 1.0
        return share * maps + (1 - share) / maps.shape[-1]
