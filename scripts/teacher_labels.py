"""Ask BLIP-VQA about COCO's training photos, and keep its answers as model labels.

The same command resumes. Only training reads the result; asking never loads the teacher.
"""

import csv
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import torch
import typer
from tqdm import tqdm
from transformers import BlipForQuestionAnswering, BlipProcessor

from benchmarks.harness import run
from san_core.data.dataset import PhotoNotes
from san_core.data.readers import read_data
from san_core.data.things import things_in
from san_core.photos.loading import read_photo
from san_core.supervision.subject import first_wording
from san_core.supervision.teacher_labels import photo_number
from san_core.supervision.teacher_questions import TOPICS
from san_core.words.object_names import NAMES

TEACHER = "Salesforce/blip-vqa-base"
REVISION = "787b3d35d57e49572baabd22884b3d5a05acf072"
SIZE = {"height": 224, "width": 224}  # a third of the work of its usual 384
PHOTOS_PER_BATCH, QUESTIONS_PER_PHOTO, MOST_KINDS = 8, 8, 3
SMALLEST = 0.03  # of the photo
LONGEST_ANSWER = 4  # tokens, with the closing one
COLUMNS = ("photo", "topic", "thing", "answer", "probability")

Question = tuple[str, str]  # a topic, and the kind of thing that it is about


def questions_about(photo: Path, notes: PhotoNotes) -> list[Question]:
    """Drawn by lot, about the photo's largest things."""
    kinds = list(dict.fromkeys(thing.kind for thing in things_in(notes.objects, SMALLEST)))
    possible = [
        (name, kind)
        for name, topic in TOPICS.items()
        for kind in ([k for k in kinds[:MOST_KINDS] if k in topic.kinds] if topic.kinds else [""])
    ]
    rng = random.Random(photo.name)
    possible.sort(key=lambda question: rng.expovariate(TOPICS[question[0]].odds))
    return possible[:QUESTIONS_PER_PHOTO] if kinds else []


def worded(topic: str, kind: str) -> str:
    thing = f"the {NAMES[kind][0]}" if kind else ""
    return first_wording(TOPICS[topic].wordings, thing=thing, whose=f"{thing}'s") + "?"


class Teacher:
    def __init__(self) -> None:
        self.processor = BlipProcessor.from_pretrained(TEACHER, revision=REVISION)
        self.network = BlipForQuestionAnswering.from_pretrained(TEACHER, revision=REVISION).eval()

    @torch.no_grad()
    def __call__(
        self, photos: Sequence[Path], questions: Sequence[Sequence[str]]
    ) -> list[tuple[str, float]]:
        """An answer and its probability for each question. A photo is encoded once for them all."""
        network, tokenizer = self.network, self.processor.tokenizer
        pixels = self.processor.image_processor(
            [read_photo(photo) for photo in photos], size=SIZE, return_tensors="pt"
        )
        seen = network.vision_model(**pixels, interpolate_pos_encoding=True)[0]
        text = tokenizer([q for some in questions for q in some], padding=True, return_tensors="pt")
        counts = [len(some) for some in questions]
        parts = (text.input_ids.split(counts), text.attention_mask.split(counts), seen.split(1))
        states = [
            network.text_encoder(tokens, real, encoder_hidden_states=regions)[0]
            for tokens, real, regions in zip(*parts, strict=True)
        ]
        config = network.config.text_config
        made = network.text_decoder.generate(
            input_ids=torch.full((sum(counts), 1), network.decoder_start_token_id),
            encoder_hidden_states=torch.cat(states),
            encoder_attention_mask=text.attention_mask,
            eos_token_id=config.sep_token_id,
            pad_token_id=config.pad_token_id,
            max_new_tokens=LONGEST_ANSWER,
            output_scores=True,
            return_dict_in_generate=True,
        )
        tokens = made.sequences[:, 1:]
        chosen = torch.stack(made.scores, dim=1).softmax(dim=-1).amax(dim=-1)
        odds = chosen.masked_fill(tokens == config.pad_token_id, 1).prod(dim=1)
        odds *= (tokens == config.sep_token_id).any(dim=1)  # an answer that was cut off is none
        answers = tokenizer.batch_decode(tokens, skip_special_tokens=True)
        return list(zip(answers, odds.tolist(), strict=True))


def main(
    data: Annotated[Path, typer.Argument(help="COCO's folder.")],
    out: Annotated[Path, typer.Argument(help="The CSV to write, or to go on with.")],
    photos: Annotated[int, typer.Option(help="How many to label in all.")] = 12_000,
) -> None:
    """Photos without captions come first, since captions answer much the same questions."""
    notes = read_data(data, "by-id").notes_of("train")
    order = sorted(notes, key=lambda p: (bool(notes[p].captions), random.Random(p.name).random()))
    asked = {photo: some for photo in order if (some := questions_about(photo, notes[photo]))}
    if not out.exists():
        out.write_text(",".join(COLUMNS) + "\n")
    done = {row["photo"] for row in csv.DictReader(out.read_text().splitlines())}
    numbers = {photo: photo_number(photo) for photo in asked}
    left, teacher = [p for p in list(asked)[:photos] if numbers[p] not in done], Teacher()
    for start in tqdm(range(0, len(left), PHOTOS_PER_BATCH), unit="batch"):
        batch = left[start : start + PHOTOS_PER_BATCH]
        answers = teacher(batch, [[worded(*question) for question in asked[p]] for p in batch])
        keys = [(numbers[photo], *question) for photo in batch for question in asked[photo]]
        with out.open("a", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(
                (*key, answer, f"{odds:.2f}")
                for key, (answer, odds) in zip(keys, answers, strict=True)
            )


if __name__ == "__main__":
    run(main)
