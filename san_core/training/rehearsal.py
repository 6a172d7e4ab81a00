"""Against forgetting: a fine-tuned model is held to its start's answers on other pictures.

The start's training data is not at hand, so those are the example photos, or generated scenes.
"""

import json
import random
from collections import Counter
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass

import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional as F

from san_core import scenes
from san_core.backbones.features import Features
from san_core.checkpoint import Checkpoint
from san_core.inference.predictor import backbone_of
from san_core.model.network import SAN
from san_core.photos.loading import read_photo
from san_core.system.resources import shipped
from san_core.training.batches import CollatedBatch
from san_core.training.objective import Objective
from san_core.words.text import tokenize

SCENES = 48
QUESTIONS = 64  # about each picture. One in four is another picture's, and so about what is absent
OF_ANY_PHOTO = (
    "What is this?",
    "What is in the picture?",
    "What is on the ground?",
    "What colour is it?",
    "How many are there?",
    "Where is this?",
)
SWAPPED = 0.3  # share of their words, so that the whole vocabulary comes up
UNLIKELY = 0.005  # where a renamed answer is likelier, rehearsal would forbid its new name
STEP_PICTURES, STEP_QUESTIONS = 6, 12
WEIGHT = 8  # beside 1 for the user's rows


def last_layer(network: SAN) -> nn.Linear:
    return [part for part in network.w_u.modules() if isinstance(part, nn.Linear)][-1]


@torch.no_grad()
def final_queries(network: SAN, features: Tensor, tokens: Tensor) -> Tensor:
    """What the last layer reads, u^K in the paper's network: (photos, questions, width)."""
    read: list[Tensor] = []
    with last_layer(network).register_forward_pre_hook(lambda _, given: read.extend(given)):
        network.eval()(network.see(features), tokens)
    return read[0]


def _pictures_and_questions(model: Checkpoint) -> tuple[Iterable[Image.Image], list[list[str]]]:
    """Each picture with questions that suit it."""
    if model.backbone.stored:  # only the scenes' backbone is
        rng = random.Random(0)
        drawn = [scenes.random_scene(f"rehearsal {number}") for number in range(SCENES)]
        asked = [[each.text for each in scenes.questions(scene, rng)] for scene in drawn]
        return map(scenes.draw, drawn), asked
    folder = shipped("assets") / "examples"
    examples = json.loads((folder / "examples.json").read_bytes())
    asked = [[*(each["question"] for each in one["questions"]), *OF_ANY_PHOTO] for one in examples]
    return (read_photo(folder / example["file"]) for example in examples), asked


def _features(model: Checkpoint, pictures: Iterable[Image.Image]) -> Tensor:
    """Not through the cache, which may be read-only."""
    backbone, regions = backbone_of(model), model.architecture.grid**2
    return torch.cat([backbone([picture])[:, :regions] for picture in pictures]).float()


def _renamed(said: list[int], taught: list[int]) -> list[int]:
    """The start's answers for which the user's rows, again and again, have another name."""
    counts, pairs, used = Counter(said), Counter(zip(said, taught, strict=True)), set(taught)
    return [old for (old, _), n in pairs.items() if n > max(1, counts[old] / 2) and old not in used]


@dataclass(frozen=True)
class Rehearsal:
    features: Tensor  # (pictures, regions, channels)
    tokens: Tensor  # (pictures, questions, words)
    queries: Tensor  # the start's: (pictures, questions, width)
    classifier: nn.Linear  # the start's last layer, which makes its answers of those
    held: Tensor  # (pictures, questions): false where the user's rows may contradict the start

    @classmethod
    def of(cls, model: Checkpoint, taught: Tensor, answers: Tensor) -> "Rehearsal":
        """`model` is the grown start. The user's rows have the final queries `taught`."""
        pictures, asked = _pictures_and_questions(model)
        features, vocabulary = _features(model, pictures).to(taught.device), model.vocabulary
        anyones = [text for own in asked for text in own]
        pools = ((own if at % 4 else anyones) for own in asked for at in range(QUESTIONS))
        drawn = [tokenize(pool[torch.randint(len(pool), ())]) for pool in pools]
        tokens = torch.from_numpy(vocabulary.encode(drawn)).unflatten(0, (-1, QUESTIONS))
        # The vocabulary has its commonest words first, so this draws them by Zipf's law.
        others = ((len(vocabulary) - 1) ** torch.rand(tokens.shape)).long()
        swapped = (torch.rand(tokens.shape) < SWAPPED) & (tokens != 0)
        swapped[..., 0] = False  # it says what kind of question this is
        tokens = torch.where(swapped, others, tokens).to(taught.device)

        pairs = zip(features.split(1), tokens.split(1), strict=True)
        queries = torch.cat([final_queries(model.network, *pair) for pair in pairs])
        classifier = deepcopy(last_layer(model.network)).requires_grad_(False)
        said = torch.cat([classifier(some).argmax(dim=1) for some in taught.split(QUESTIONS)])
        renamed = _renamed(said.tolist(), answers.tolist())
        shares = [classifier(some).softmax(dim=1)[:, renamed].sum(dim=1) for some in queries]
        held = torch.stack(shares) < UNLIKELY
        return cls(features, tokens, queries, classifier, held)

    def divergence(self, network: SAN) -> Tensor:
        """Of the network's answers from the start's, as the mean of a few questions."""
        pictures = torch.randperm(len(self.features))[:STEP_PICTURES]
        some = pictures[:, None], torch.randint(QUESTIONS, (len(pictures), STEP_QUESTIONS))
        now = network(network.see(self.features[pictures]), self.tokens[some]).logits
        then = self.classifier(self.queries[some]).softmax(dim=-1)
        each = F.kl_div(now.log_softmax(dim=-1), then, reduction="none").sum(dim=-1)
        return (each * self.held[some]).mean()


class RehearsingObjective(Objective):
    def __init__(
        self, network: SAN, features: Features, spread: float, rehearsal: Rehearsal
    ) -> None:
        super().__init__(network, features, spread)
        self.rehearsal = rehearsal

    def forward(self, batch: CollatedBatch) -> Tensor:
        questions = len(batch.targets)
        return super().forward(batch) + WEIGHT * questions * self.rehearsal.divergence(self.network)
