"""What fine-tuning `photos` gains on new data, and forgets of COCO-QA.

python -m benchmarks.fine_tuning data/coco data/daquar
"""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from PIL import Image
from typer import Option

from benchmarks.harness import run
from san_core.checkpoint import Checkpoint, read_checkpoint
from san_core.data.batching import by_photo
from san_core.data.dataset import DataSet
from san_core.data.example import Example
from san_core.data.readers import read_data
from san_core.data.things import Thing
from san_core.evaluation.outcomes import features_for, predict
from san_core.evaluation.printing import in_words
from san_core.evaluation.rates import rate
from san_core.training.fine_tuning import recipe_of_run
from san_core.training.loop import train
from san_core.training.recipe import assignment

MADE_UP = {"bus": "blicket", "cat": "dax", "pizza": "wug", "airplane": "toma"}


def some_rows(examples: Sequence[Example], count: int, seed: int) -> list[Example]:
    """Whole photos' questions, as a user's CSV would have them: with no boxes and no split."""
    photos = list(by_photo(examples).values())
    random.Random(seed).shuffle(photos)
    return [replace(e, split="", steps=()) for questions in photos for e in questions][:count]


def named_crops(coco: DataSet, folder: Path, seed: int) -> tuple[list[Example], list[Example]]:
    """Each thing's eight largest boxes in validation photos: six to teach, and two to ask about."""
    taught, further = [], []
    for kind, name in MADE_UP.items():
        largest = {
            photo: max((Thing(kind, box) for box in notes.objects[kind]), key=lambda t: t.area)
            for photo, notes in coco.notes_of("val").items()
            if notes.objects.get(kind)
        }
        crops = []
        for photo, thing in sorted(largest.items(), key=lambda pair: -pair[1].area)[:8]:
            with Image.open(photo) as image:
                x0, y0, x1, y1 = thing.box
                box = x0 * image.width, y0 * image.height, x1 * image.width, y1 * image.height
                image.crop(box).save(file := folder / f"{name}-{photo.name}")
            crops.append(Example(file, "What is this?", name))
        random.Random(seed).shuffle(crops)
        taught += crops[:6]
        further += crops[6:]
    return taught, further


def main(
    coco: Path,
    daquar: Path,
    part: Annotated[str, Option(help="val to try settings on, test to report.")] = "test",
    seed: int = 0,
    changes: Annotated[list[str] | None, Option("--set", help="For the fine-tuning.")] = None,
) -> None:
    """Print each run's accuracy on COCO-QA and on DAQUAR, and how many things it names."""
    objects, rooms = read_data(coco, "by-id"), read_data(daquar).with_validation(0.2)
    cocoqa = {
        name: [e for e in objects.part(name) if e.source == "COCO-QA"] for name in ("val", "test")
    }
    like_its_own = some_rows(cocoqa["val"], 60, seed)  # photos that `photos` never trained on
    used = {example.photo for example in like_its_own}
    scored = [[e for e in cocoqa[part] if e.photo not in used], rooms.part(part)]

    start = read_checkpoint("photos")
    tuned = dict(map(assignment, changes or ())) | {"start_from": "photos"}
    anew = {"backbone": start.backbone.name, "backbone_output": start.backbone.output}
    few, more = (some_rows(rooms.part("train"), count, seed) for count in (60, 400))

    with TemporaryDirectory() as folder:
        things, further = named_crops(objects, Path(folder), seed)
        features = features_for(start, [*scored[0], *scored[1], *further], False)

        def report(name: str, model: Checkpoint) -> None:
            answered = (predict(model, rows, features) for rows in scored)
            scores = (in_words(rate(outcome.right for outcome in some)) for some in answered)
            named = sum(outcome.right for outcome in predict(model, further, features))
            print(f"| {name} | {' | '.join(scores)} | {named} |", flush=True)

        sizes = f"COCO-QA ({len(scored[0]):,}), % | DAQUAR ({len(scored[1]):,}), %"
        print(f"| | {sizes} | Made-up names, of {len(further)} |\n|---|---|---|---|")
        report("`photos`, untouched", start)
        for name, rows, settings in [
            ("Fine-tuned on 24 photos with made-up names", things, tuned),
            ("Fine-tuned on 60 rows of COCO-QA", like_its_own, tuned),
            ("Fine-tuned on 60 rows of DAQUAR", few, tuned),
            ("Fine-tuned on 400 rows of DAQUAR", more, tuned),
            ("From nothing, on those 400", more, anew),
        ]:
            out = Path(folder) / f"{name}.safetensors"
            train(DataSet(name, rows), recipe_of_run(None, settings), out, progress=False)
            report(name, read_checkpoint(out))


if __name__ == "__main__":
    run(main)
