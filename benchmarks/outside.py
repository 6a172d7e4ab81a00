"""Photos from outside COCO, asked about as a visitor would: ours beside BLIP-VQA base.

The 300 questions and their accepted answers are model-labelled, and are for validation only.
"""

import csv
import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.harness import run
from benchmarks.tables import outside_table
from san_core.checkpoint import read_checkpoint
from san_core.data.example import Example
from san_core.errors import InputError
from san_core.evaluation.outcomes import features_for, predict
from san_core.evaluation.rates import Rate, rate
from san_core.system.resources import shipped
from san_core.system.writing import require_writable, write_atomically
from san_core.words.object_names import plural
from san_core.words.text import normalise_answer

QUESTIONS = Path(__file__).with_name("outside_questions.csv")
CLASS = "class"  # the kind of "What is this?", which is asked of every photo
BLIP = "BLIP-VQA"

Reply = tuple[str, bool | None]  # an answer, and whether it is shown as sure
Answerer = Callable[[Sequence[Example]], list[Reply]]


def questions(folder: Path) -> list[Example]:
    """Each has its kind as `type`, and all that is accepted as `answers`."""
    photos = {photo.name.partition("_")[0]: photo for photo in sorted(folder.glob("n*_*.jpg"))}
    rows = list(csv.DictReader(QUESTIONS.read_text("utf-8").splitlines()))
    if missing := {row["photo"] for row in rows} - photos.keys():
        raise InputError(f"{folder} has no photo {min(missing)}_*.jpg: see docs/model-card.md.")
    asked = [(photos[r["photo"]], r["question"], r["kind"], r["answers"].split("|")) for r in rows]
    for photo in photos.values():
        words = re.split("[_ -]", photo.stem.lower())[1:]
        asked.append((photo, "What is this?", CLASS, [" ".join(words), *words]))
    return [
        Example(
            photo, question, accepted[0], type=kind, answers=(*map(normalise_answer, accepted),)
        )
        for photo, question, kind, accepted in asked
    ]


def is_accepted(answer: str, example: Example) -> bool:
    """In the singular or the plural."""
    return plural(normalise_answer(answer)) in map(plural, example.answers)


def scores(examples: Sequence[Example], replies: Sequence[Reply]) -> dict[str, Rate]:
    marks = defaultdict(list)
    for example, (answer, sure) in zip(examples, replies, strict=True):
        right = is_accepted(answer, example)
        marks[example.type].append(right)
        if example.type != CLASS:
            marks["all"].append(right)
            if sure is not None:
                marks["shown_as_sure"].append(sure)
            if sure:
                marks["right_when_sure"].append(right)
    return {name: rate(values) for name, values in marks.items()}


def ours(name: str) -> Answerer:
    model = read_checkpoint(name)

    def answer(examples: Sequence[Example]) -> list[Reply]:
        outcomes = predict(model, examples, features_for(model, examples))
        return [(outcome.answer, not outcome.unsure) for outcome in outcomes]

    return answer


def blip(examples: Sequence[Example]) -> list[Reply]:
    from tqdm import tqdm

    from benchmarks import asking

    ask = asking.blip()
    return [(ask(example.photo, example.question), None) for example in tqdm(examples, BLIP)]


def main(
    data: Annotated[Path, typer.Argument(help="The folder of photos.")],
    model: Annotated[list[str] | None, typer.Option(help=f"A model of ours, or {BLIP}.")] = None,
    out: Path = shipped("checkpoints") / "tables" / "outside.json",  # noqa: B008
) -> None:
    """Score `photos`, its twin and BLIP-VQA, or those named, and update their columns in `out`."""
    require_writable(out)
    examples = questions(data)
    table = json.loads(out.read_bytes()) if out.is_file() else {}
    for name in model or ("photos", "photos-answers-only", BLIP):
        answer = blip if name == BLIP else ours(name)
        asked = [e for e in examples if name != BLIP or e.type != CLASS]  # those would take it long
        table[Path(name).stem] = scores(asked, answer(asked))
        write_atomically(out, json.dumps(table, indent=1).encode())
    print(outside_table(table))


if __name__ == "__main__":
    run(main)
