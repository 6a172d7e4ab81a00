"""The sizes and variants that fix a network's shape."""

from dataclasses import dataclass

from torch import Tensor

from san_core.errors import HOW_TO_REGISTER, InputError
from san_core.model.registry import CONTROLS, LAYERS

QUESTION_MODELS = ("cnn", "lstm", "bilstm")
LIMITS = {
    "channels": (1, 8192),
    "grid": (1, 32),
    "words": (2, 2_000_000),
    "answers": (1, 100_000),
    "layers": (1, 64),
    "embedding": (1, 4096),
    "width": (5, 4096),
    "hidden": (1, 4096),
    "classifier": (1, 8192),
}


@dataclass(frozen=True)
class Architecture:
    channels: int  # of the backbone's features
    grid: int  # regions per side; the paper's m is its square
    words: int
    answers: int
    layers: int = 2
    attention: str = "stacked"  # the paper's, another registered layer, or one of the CONTROLS
    question: str = "cnn"
    embedding: int = 128
    width: int = 384  # the paper's d
    hidden: int = 128  # the paper's k
    classifier: int = 1024  # hidden units after parallel glimpses
    positions: bool = False
    blind_corners: bool = False  # see `positions.corners`
    dropout: float = 0.0
    feature_dropout: float = 0.0
    firmness: float = 1.0  # see `smoothed`
    word_channels: int = 0  # of the width, in the space of words: each has a one-word filter

    def __post_init__(self) -> None:
        for name, (low, high) in LIMITS.items():
            value = getattr(self, name)
            if not isinstance(value, int) or not low <= value <= high:
                raise InputError(f"{name} must be from {low} to {high:,}, not {value!r}.")
        for name in ("dropout", "feature_dropout"):
            if not isinstance(value := getattr(self, name), int | float) or not 0 <= value < 1:
                raise InputError(f"{name} must be from 0 to below 1, not {value!r}.")
        if not isinstance(self.firmness, int | float) or not 0 < self.firmness <= 1:
            raise InputError(f"firmness must be above 0 and at most 1, not {self.firmness!r}.")
        if not isinstance(self.word_channels, int) or not 0 <= self.word_channels <= self.width - 5:
            raise InputError(f"width must be at least 5 more than {self.word_channels!r}.")
        if self.question not in QUESTION_MODELS:
            choices = ", ".join(QUESTION_MODELS)
            raise InputError(f"question must be one of {choices}, not {self.question!r}.")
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
