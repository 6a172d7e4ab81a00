"""A question about a new photo, and a further one, beside BLIP-VQA base (a 1.5 GB download)."""

from collections.abc import Callable
from pathlib import Path
from statistics import median

import torch
from PIL import Image
from transformers import BlipForQuestionAnswering, BlipProcessor

import san_core
from benchmarks.harness import run, seconds
from san_core.system.resources import shipped

BLIP = "Salesforce/blip-vqa-base"
QUESTIONS = ("What is in the picture?", "What color is it?")

Asker = Callable[[Path, str], str]


def blip() -> Asker:
    """Used as its model card shows, which encodes the photo again for each question."""
    processor = BlipProcessor.from_pretrained(BLIP)
    network = BlipForQuestionAnswering.from_pretrained(BLIP).eval()

    def ask(photo: Path, question: str) -> str:
        inputs = processor(Image.open(photo).convert("RGB"), question, return_tensors="pt")
        words = network.generate(**inputs, max_new_tokens=10)
        return processor.decode(words[0], skip_special_tokens=True)

    return ask


def main(model: str = "photos", photos: int = 20) -> None:
    """Time both models on one thread, from a JPEG's path to the answer, and print the medians."""
    torch.set_num_threads(1)
    san = san_core.load(model)
    askers: list[Asker] = [lambda photo, question: san.ask(photo, question).answer, blip()]
    first, *others = sorted((shipped("assets") / "examples").glob("*.jpg"))[: photos + 1]
    warm = [ask(first, QUESTIONS[0]) for ask in askers]
    print(f"{first.name}, {QUESTIONS[0]} {san.name}: {warm[0]}; BLIP: {warm[1]}")
    times = [[[seconds(ask, p, q) for q in QUESTIONS] for ask in askers] for p in others]
    for at, name in enumerate(("A new photo", "A further question")):
        ours, theirs = (median(1000 * photo[who][at] for photo in times) for who in (0, 1))
        print(f"{name}: {ours:,.1f} ms, BLIP {theirs:,.0f} ms, {theirs / ours:,.1f} times faster")


if __name__ == "__main__":
    run(main)
