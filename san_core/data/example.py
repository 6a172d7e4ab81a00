"""The one record that every reader yields, so that nothing downstream knows a data set by name."""

from dataclasses import dataclass
from pathlib import Path

Box = tuple[float, float, float, float]
"""x0, y0, x1, y1 as fractions of the upright photo's width and height."""

Steps = tuple[tuple[Box, ...], ...]
"""Where to look at each step. The last step is the answer's; an empty step has no known box."""

PARTS = ("train", "val", "test")


@dataclass(frozen=True, slots=True)
class Example:
    photo: Path
    question: str
    answer: str  # normalised; the most frequent one where several people answered
    split: str = ""  # one of PARTS, or empty where the data does not say
    source: str = ""
    type: str = ""
    steps: Steps = ()
    answers: tuple[str, ...] = ()  # every person's answer, where there are several
    hops: int = 0  # how many looks the question needs; 0 where that is unknown
    model_labelled: bool = False  # whether a detector found some of the boxes
    forced: bool = False  # layer 1 is put on the first step's boxes, whatever the question names
    kind: str = ""  # of a generated question: see `supervision.kinds`

    @property
    def two_objects(self) -> bool:
        """Whether the question names one boxed object and the answer is another."""
        steps = self.steps
        return len(steps) > 1 and bool(steps[0] and steps[-1]) and steps[0] != steps[-1]
