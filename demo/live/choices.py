"""The three things that a visitor chooses before training."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Choices:
    """FastAPI refuses a request that does not fit these types."""

    layers: Literal[1, 2, 3] = 2
    question: Literal["cnn", "lstm"] = "cnn"
    guided: bool = True

    @property
    def name(self) -> str:
        """For the downloaded file."""
        guidance = "guided" if self.guided else "answers-only"
        return f"scenes-{self.layers}-layer-{self.question}-{guidance}"
