"""The three things that a visitor chooses before training."""

from dataclasses import dataclass

from san_core.errors import InputError


@dataclass(frozen=True)
class Choices:
    layers: int = 2
    question: str = "cnn"
    guided: bool = True

    def __post_init__(self) -> None:
        if type(self.layers) is not int or not 1 <= self.layers <= 3:
            raise InputError("Choose one, two or three layers.")
        if self.question not in ("cnn", "lstm"):
            raise InputError("Choose the CNN or the LSTM to read the question.")
        if type(self.guided) is not bool:
            raise InputError("Choose between taught where to look and answers only.")

    @property
    def name(self) -> str:
        """For the downloaded file."""
        guidance = "guided" if self.guided else "answers-only"
        return f"scenes-{self.layers}-layer-{self.question}-{guidance}"
