"""Layers against hops on fresh scenes, then by question type and wording, and where layers look."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

from benchmarks.harness import run
from benchmarks.scenes_sample import accuracy_by, examples_of, outcomes_of, percent, print_table
from san_core.checkpoint import read_checkpoint
from san_core.data.boxes import cell_centre, points_at
from san_core.evaluation.outcomes import Outcome
from san_core.scenes import random_scene
from san_core.words.text import tokenize

MODELS = (
    "scenes-one-layer",
    "scenes-parallel",
    "scenes-answers-only",
    "scenes",
    "scenes-three-layers",
    "scenes-lstm",
)
HOPS = (1, 2, 3)
FEWEST = 100  # questions with a word, for its accuracy to mean something


def weakest_word(outcomes: Sequence[Outcome], hops: int) -> str:
    """The word whose questions are answered worst, which shows a phrasing that was not learnt."""
    right = defaultdict(list)
    for outcome in outcomes:
        if outcome.example.hops == hops:
            for word in dict.fromkeys(tokenize(outcome.example.question)):
                right[word].append(outcome.right)
    common = [word for word in right if len(right[word]) >= FEWEST]
    word = min(common or right, key=lambda word: fmean(right[word]))
    return f'{percent(right[word])} ("{word}")'


def looks(found: Mapping[str, Sequence[Outcome]], hops: int) -> Iterator[list[str]]:
    """How often each layer's peak is on the object of each step, and how wide its map is."""
    for name, outcomes in found.items():
        some = [o for o in outcomes if o.example.hops == hops]
        for layer in range(len(some[0].peaks)):
            peaks = [(cell_centre(o.peaks[layer], o.grid), o) for o in some]
            shares = [
                percent(points_at(peak, o.example.steps[step], o.grid) for peak, o in peaks)
                for step in range(hops)
            ]
            yield [name, str(layer + 1), *shares, f"{median(o.widths[layer] for o in some):.1f}"]


def main(count: int = 1000, seed: int = 3, model: list[str] | None = None) -> None:
    """Score the shipped scene models, or each --model, on COUNT scenes that none has seen."""
    scenes = (random_scene(f"benchmark {seed}/{index}") for index in range(count))
    with TemporaryDirectory() as folder:
        examples = examples_of(scenes, Path(folder), "test")
        found = {
            Path(name).stem: outcomes_of(read_checkpoint(name), examples)
            for name in model or MODELS
        }
    types = list(dict.fromkeys(e.type for e in sorted(examples, key=lambda e: e.hops)))
    asked = Counter(example.hops for example in examples)
    by_hops = [f"{hops}-hop ({asked[hops]:,})" for hops in HOPS]
    print_table(["%", *by_hops], ([n, *accuracy_by(o, "hops", HOPS)] for n, o in found.items()))
    print_table(["%", *types], ([n, *accuracy_by(o, "type", types)] for n, o in found.items()))
    print_table(
        ["Weakest word", *by_hops],
        ([n, *(weakest_word(o, hops) for hops in HOPS)] for n, o in found.items()),
    )
    print_table(["Two hops", "Layer", "Named", "Answer", "Regions"], looks(found, 2))
    print_table(["Three hops", "Layer", "Named", "Middle", "Answer", "Regions"], looks(found, 3))


if __name__ == "__main__":
    run(main)
