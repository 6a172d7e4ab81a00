"""Which questions Ask suggests for a photo."""

from collections.abc import Iterator

from demo.photos.photo import Photo
from demo.photos.truth import Truth
from san_core.data.boxes import cell_centre
from san_core.inference.predictor import Model
from san_core.inference.result import Result

MOST = 7  # as many as fit on two lines
FOR_ANY_PHOTO = ("What is in the picture?", "Where is this?", "How many people are there?")
DIRECTIONS = {"left of": (-1, 0), "right of": (1, 0), "above": (0, -1), "below": (0, 1)}
LEAST_MOVE = 0.1  # of the photo, from the first look to the last


def suggested(photo: Photo, model: Model | None) -> list[Truth]:
    """The photo's own questions, those about something absent last. An upload has none."""
    if not photo.questions:
        further = _about_neighbours(photo, model) if model else ()
        return [Truth(text, None) for text in (*FOR_ANY_PHOTO, *further)]
    absent = [truth for truth in photo.questions if truth.absent][:2]
    present = [truth for truth in photo.questions if not truth.absent]
    if photo.scene:  # these are long, so one for each number of steps
        present = [*{len(truth.steps): truth for truth in reversed(present)}.values()]
        present.sort(key=lambda truth: len(truth.steps))
    return present[: MOST - len(absent)] + absent


def _about_neighbours(photo: Photo, model: Model) -> Iterator[str]:
    """For each side of the main thing where the model is sure that it sees another thing."""
    if not (model.checkpoint.practised_forcing and model.checkpoint.recipe.get("chain_questions")):
        return  # it was not taught to look from one thing to the next
    main = model.ask(photo.source, FOR_ANY_PHOTO[0]).answer
    for side, direction in DIRECTIONS.items():
        result = model.ask(photo.source, f"What is {side} the {main}?")
        if not result.unsure and result.answer != main and _moved(result, direction) > LEAST_MOVE:
            yield result.question


def _moved(result: Result, direction: tuple[int, int]) -> float:
    first, *_, last = (cell_centre(int(look.argmax()), len(look)) for look in result.attention)
    return sum((end - start) * way for start, end, way in zip(first, last, direction, strict=True))
