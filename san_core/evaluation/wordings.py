"""Whether a model copes with a choice, a thing that is absent, and a denial."""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence

from san_core.data.example import Example
from san_core.data.things import things_in
from san_core.evaluation.outcomes import Outcome
from san_core.evaluation.probes import Notes
from san_core.evaluation.rates import Rate, rate
from san_core.words.answer_list import NOT_THERE
from san_core.words.object_names import NAMES, answer_for, with_article

LARGE = 0.1  # of the photo


def wording_questions(notes: Notes) -> dict[str, list[Example]]:
    """For each photo, about one large thing that it shows and one class that it lacks, by lot."""
    questions = defaultdict(list)
    for photo, note in notes.items():
        rng = random.Random(photo.name)
        large = sorted({thing.kind for thing in things_in(note.objects, LARGE)} & NAMES.keys())
        if not (large and (lacking := [kind for kind in NAMES if kind not in note.objects])):
            continue
        there, absent = answer_for(rng.choice(large)), answer_for(rng.choice(lacking))
        first, second = map(with_article, rng.sample([there, absent], 2))
        for kind, question, answer in (
            ("choice", f"Is this {first} or {second}?", there),
            ("absent", f"What color is the {absent}?", NOT_THERE),
            ("present", f"What color is the {there}?", ""),
            ("denial", f"Is there no {there}?", "no"),
            ("denial", f"Is there no {absent}?", "yes"),
        ):
            questions[kind].append(Example(photo, question, answer))
    return questions


def wording_rates(outcomes: Mapping[str, Sequence[Outcome]]) -> dict[str, Rate]:
    if not outcomes:
        return {}
    rates = {
        "choice": rate(o.right for o in outcomes["choice"]),
        "present_answered": rate(o.answer != NOT_THERE for o in outcomes["present"]),
    }
    for kind in ("absent", "denial"):
        rates[f"{kind}_right_or_unsure"] = rate(o.right or o.unsure for o in outcomes[kind])
        rates[f"{kind}_right_and_sure"] = rate(o.right and not o.unsure for o in outcomes[kind])
    return rates
