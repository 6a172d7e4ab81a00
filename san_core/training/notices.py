"""What a user should know as a run starts."""

from collections.abc import Collection, Iterator

from san_core.data.dataset import DataSet
from san_core.data.found_things import FILE_NAME
from san_core.evaluation.printing import caveat_lines
from san_core.training.training_set import TrainingSet

SMALL_DATA = 2000  # questions


def notices(data: DataSet, taught: TrainingSet, answers: Collection[str]) -> Iterator[str]:
    recipe, known = taught.recipe, set(answers)
    if recipe.attention == "none":  # the baseline, which runs before an evaluation
        return
    yield from caveat_lines(data.caveats("all"))
    left_out = sum(example.answer not in known for example in taught.examples)
    if left_out and not recipe.answer_list:  # with the list, a synonym counts as its answer
        yield (
            f"Training rows left out, as their answers are past max_answers = "
            f"{recipe.max_answers:,}: {left_out:,}."
        )
    if recipe.generate and recipe.everyday_questions and not taught.found_things:
        yield (
            f"The data has no {FILE_NAME}, so no everyday things are taught: write it with "
            "`san label --things`."
        )
    if len(taught.examples) < SMALL_DATA and not (
        recipe.start_from or recipe.backbone_spec().stored
    ):
        yield "So few questions seldom teach much from nothing: try --from photos."
