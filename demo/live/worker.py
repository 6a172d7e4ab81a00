"""One training run: `python -m demo.live.worker FOLDER CHOICES SCENES`.

It has a process to itself because torch's seed and thread count belong to the whole process. It
prints a frame of JSON for each hundredth of the run, and leaves its model in FOLDER. A line on its
standard input, at Stop or at the time cap, makes it save the model so far and end.
"""

import json
import os
import shutil
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from threading import Event, Thread

from PIL.Image import Image

from demo.class_scene import QUESTION, SCENE
from demo.live.choices import Choices
from demo.live.jobs import MODEL_FILE
from demo.live.world import asked_scenes
from san_core.backbones.features import Features
from san_core.backbones.scene_backbone import SceneBackbone
from san_core.checkpoint import Checkpoint, read_checkpoint, write_checkpoint
from san_core.data.dataset import DataSet
from san_core.data.example import Example
from san_core.evaluation.outcomes import features_for, predict
from san_core.inference.predictor import Model
from san_core.scenes import draw
from san_core.training.loop import Progress, train
from san_core.training.recipe import Recipe, load_recipe
from san_core.training.training_set import TrainingSet
from san_core.words.text import tokenize

FRAMES = 100
PARTING_SECONDS = 10  # for a dying server's pipes to close, so that its loss is no error


class Stopped(Exception):
    pass


def recipe_for(choices: Choices, seed: int = 0) -> Recipe:
    recipe = load_recipe("scenes-live" if choices.guided else "scenes-live-answers-only")
    chosen = {"layers": choices.layers, "question": choices.question}
    return recipe.changed(chosen | {"backbone_from": "scenes", "seed": seed})


def make_scenes(folder: Path, count: int, guided: bool = True, seed: int = 0) -> DataSet:
    """Drawn at the backbone's own size, which is many times quicker than `san scenes`."""
    examples = []
    for index, (split, scene, asked) in enumerate(asked_scenes(count, guided, seed)):
        draw(scene, SceneBackbone.SIZE).save(photo := folder / f"{index}.bmp")
        examples += [question.example(photo, split) for question in asked]
    return DataSet("generated scenes", examples)


@dataclass
class Reporter:
    """Watches a run, and prints how the model does on scenes that it is not trained on."""

    unseen: list[Example]
    out: Path
    stop: Event
    length: int  # of the whole run, in questions
    losses: list[float] = field(default_factory=list)
    frames: int = 0
    loss: float = 0.0  # the mean since the frame before
    features: Features | None = None
    watched: Image = field(default_factory=lambda: draw(SCENE))

    def __call__(self, progress: Progress) -> None:
        self.losses.append(progress.loss)
        if self.stop.is_set():
            write_checkpoint(progress.snapshot(), self.out)
            self.report(read_checkpoint(self.out), progress.fraction)
            raise Stopped
        # By progress, not by the clock, so that a run is the same on every machine.
        if self.frames <= progress.fraction * FRAMES < FRAMES:
            self.report(progress.snapshot(), progress.fraction)

    def report(self, model: Checkpoint, fraction: float) -> None:
        self.loss = fmean(self.losses or [self.loss])
        self.losses, self.frames = [], int(fraction * FRAMES) + 1
        self.features = self.features or features_for(model, self.unseen, progress=False)
        outcomes = predict(model, self.unseen, self.features)
        result = Model(model, "yours").ask(self.watched, QUESTION.text)
        frame = {
            "fraction": fraction,
            "length": self.length,
            "cpu": time.process_time(),
            "loss": self.loss,
            "accuracy": fmean(outcome.right for outcome in outcomes),
            "questions": len(outcomes),
            "answer": result.answer,
            "probability": result.top[0][1],
            "attention": result.attention.astype(float).round(4).tolist(),
        }
        print(json.dumps(frame), flush=True)


def run(folder: Path, choices: Choices, scenes: int, stop: Event, seed: int = 0) -> Path:
    data, out = make_scenes(folder, scenes, choices.guided, seed), folder / MODEL_FILE
    recipe = recipe_for(choices, seed)
    length = TrainingSet(data, recipe).epochs() * len(data.part("train"))
    reporter = Reporter([e for e in data.part("test") if e.hops == 2], out, stop, length)
    with suppress(Stopped):
        train(data, recipe, out, progress=False, watch=reporter)
        reporter.report(read_checkpoint(out), 1.0)
    return out


def main() -> None:
    folder, choices, scenes = sys.argv[1:]
    work, stop = Path(folder, "work"), Event()
    os.environ["SAN_CACHE"] = str(work)  # nobody will need these scenes' features again

    def listen() -> None:
        while os.read(0, 1):  # not sys.stdin, whose lock would abort the interpreter as it ends
            stop.set()
        shutil.rmtree(work, ignore_errors=True)  # the server has gone: clear up, and leave quietly
        os._exit(1)

    tokenize("warm")  # on Windows, loading spaCy's libraries may hang while a thread reads stdin
    listener = Thread(target=listen, daemon=True)
    listener.start()
    try:
        work.mkdir()
        model = run(work, Choices(**json.loads(choices)), int(scenes), stop)
        model.replace(Path(folder, MODEL_FILE))
    except Exception:
        listener.join(PARTING_SECONDS)  # if the cause is that the server is going, this ends it
        raise


if __name__ == "__main__":
    main()
