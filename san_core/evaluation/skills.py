"""Whether layer 2 needs layer 1, and whether the model knows everyday things."""

from collections.abc import Callable, Sequence
from functools import partial

from san_core.backbones.features import Features
from san_core.checkpoint import Checkpoint
from san_core.data.example import Example
from san_core.data.mentions import ANY_BY_NAME
from san_core.evaluation import probes
from san_core.evaluation.outcomes import Outcome, predict
from san_core.evaluation.rates import Rate, mean_rate, rate
from san_core.evaluation.report import Report
from san_core.evaluation.wordings import wording_questions, wording_rates
from san_core.inference.experiment import WHOLE_PHOTO, Experiment
from san_core.model.steering import NO_FIRST_LOOK

Score = Callable[[Outcome], bool | None]


def names_it(outcome: Outcome) -> bool:
    """Whether the answer names the right class, as "man" names a person."""
    given, wanted = ({a, *ANY_BY_NAME.get(a, ())} for a in (outcome.answer, outcome.example.answer))
    return not given.isdisjoint(wanted)


def _right(outcome: Outcome) -> bool:
    return outcome.right


_first_hit, _last_hit = partial(Outcome.hit, at=0), partial(Outcome.hit, at=-1)


def _rates(outcomes: Sequence[Outcome], **scores: Score) -> dict[str, Rate]:
    """Without those that the model has no map for."""
    values = {name: [score(outcome) for outcome in outcomes] for name, score in scores.items()}
    return {name: rate(map(bool, v)) for name, v in values.items() if v and None not in v}


def _change(own: Sequence[Outcome], uniform: Sequence[Outcome], score: Score) -> Rate:
    before, after = ([bool(score(outcome)) for outcome in run] for run in (own, uniform))
    change = mean_rate(map(int.__sub__, after, before), [o.example.photo for o in own])
    return rate(before) | {"uniform": rate(after), "change": change}


def without_first_look(
    model: Checkpoint, real: Sequence[Outcome], neighbours: Sequence[Outcome], features: Features
) -> dict[str, Rate]:
    """Each score again with layer 1 made uniform, and the paired change."""
    uniform = Experiment(force={1: (WHOLE_PHOTO,)}).steering(model.architecture)
    pairs = [outcome for outcome in real if outcome.example.two_objects]
    groups: list[tuple[Sequence[Outcome], dict[str, Score]]] = [
        (neighbours, {"neighbour_map": _last_hit, "neighbour_answer": names_it}),
        (pairs, {"two_object_map": _last_hit, "two_object_answer": _right}),
        (real, {"accuracy": _right}),
    ]
    changes: dict[str, Rate] = {}
    for own, scores in groups:
        steered = predict(model, [outcome.example for outcome in own], features, uniform)
        changes |= {name: _change(own, steered, score) for name, score in scores.items() if own}
    return changes


def _everyday(model: Checkpoint, notes: probes.Notes, features: Features) -> dict[str, Rate]:
    labelled = [
        thing
        for photo, note in notes.items()
        if note.label_map
        for thing in probes.labelled_things(photo, note.label_map, model.architecture.grid)
    ]
    outcomes = predict(model, [question for question, _ in labelled], features)
    hits = [on[outcome.peaks[0]] for outcome, (_, on) in zip(outcomes, labelled, strict=True)]
    found = predict(model, list(probes.found_things(notes)), features)
    return ({"labelled": rate(hits)} if hits else {}) | _rates(found, model_labelled=_first_hit)


def skills(
    model: Checkpoint, real: Sequence[Outcome], notes: probes.Notes, features: Features
) -> Report:
    """What the data's boxes allow of these measures. `notes` are of the photos that are scored."""

    def answered(examples: Sequence[Example]) -> list[Outcome]:
        return predict(model, examples, features)

    asked, every = probes.neighbour_questions(notes)
    if not any(note.objects for note in notes.values()):
        asked = every = probes.own_neighbour_questions([outcome.example for outcome in real])
    neighbours, looks = answered(asked), model.architecture.looks
    report = {
        "neighbours": _rates(neighbours, answer=names_it, map=_last_hit),
        "presence": _rates(answered(list(probes.presence_questions(notes))), all=_right),
        "wordings": wording_rates({k: answered(e) for k, e in wording_questions(notes).items()}),
        "everyday": _everyday(model, notes, features) if looks else {},
    }
    if looks > 1 and any(e.steps for e in (*asked, *(outcome.example for outcome in real))):
        forced = answered(probes.forced_questions(asked, every))
        unrefined = predict(model, asked, features, NO_FIRST_LOOK)
        report["neighbours"] |= _rates(neighbours, entity=_first_hit)
        report["neighbours"] |= _rates(unrefined, unrefined_map=_last_hit)
        report["follows"] = _rates(forced, map=_last_hit, answer=names_it)
        report["first_look"] = without_first_look(model, real, neighbours, features)
    return {name: rates for name, rates in report.items() if rates}
