"""A new model's words and answers."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from san_core.data.example import Example
from san_core.errors import InputError
from san_core.model.architecture import MAX_ANSWERS
from san_core.training.recipe import Recipe
from san_core.training.training_set import Survey
from san_core.words.answer_list import all_answers, listed, spellings
from san_core.words.text import tokenize

PLURALS = 110  # the commonest are answers of their own: "cows" beside "cow"


class Lexicon(NamedTuple):
    words: list[str]  # most frequent first
    answers: list[str]
    taught: int  # the first so many answers are those of some training question


def answer_id(ids: Mapping[str, int], answer: str, by_list: bool) -> int | None:
    """`by_list` makes a synonym or a rare plural count as its listed answer."""
    if answer in ids or not by_list:
        return ids.get(answer)
    return next((ids[spelling] for spelling in spellings(answer) if spelling in ids), None)


def require_answers_within_limit(
    examples: Iterable[Example], recipe: Recipe, known: Iterable[str]
) -> None:
    """Before any slow work. `known` are the answers of the model that is fine-tuned."""
    if recipe.answer_list:
        return
    kept = Counter(example.answer for example in examples).most_common(recipe.max_answers or None)
    if (count := len({*known, *dict(kept)})) > MAX_ANSWERS:
        raise InputError(
            f"The model would have {count:,} answers, and the limit is {MAX_ANSWERS:,}: merge "
            "some, or keep the most frequent with --set max_answers=N."
        )


def lexicon(survey: Survey, recipe: Recipe) -> Lexicon:
    words = [word for word, _ in survey.words.most_common()]
    if not recipe.answer_list:
        answers = [answer for answer, _ in survey.answers.most_common(recipe.max_answers or None)]
        return Lexicon(words, answers, len(answers))
    spelt = [(found, n) for answer, n in survey.answers.items() if (found := spellings(answer))]
    plurals: Counter[str] = Counter()
    for found, count in spelt:
        plurals[found[0]] += count * (found[0] not in all_answers())
    kept = {answer for answer, _ in plurals.most_common(PLURALS)}
    counts: Counter[str] = Counter()
    for found, count in spelt:
        counts[found[0] if found[0] in kept else found[-1]] += count
    taught = [answer for answer, _ in counts.most_common()]
    words += [word for name in listed() for word in tokenize(name)]
    return Lexicon(
        list(dict.fromkeys(words)), list(dict.fromkeys([*taught, *all_answers()])), len(taught)
    )
