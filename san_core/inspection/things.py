"""What a model finds in a photo, by its own vectors."""

from typing import Any, NamedTuple

import numpy as np
import torch

from san_core.checkpoint import Checkpoint
from san_core.inference.predictor import Model
from san_core.photos.loading import PhotoSource
from san_core.words.answer_list import ANYTHING, in_category, listed
from san_core.words.everyday_names import EVERYDAY
from san_core.words.object_names import NAMES
from san_core.words.text import tokenize

COMMON = frozenset((*NAMES, *EVERYDAY))  # a rarer name counts only as the photo's subject
SUBJECT = 0.1  # the least probability of such a name for "What is this?"
MINOR = 0.35  # of the greatest weight; a lighter name is often a look-alike
PRESENT = 0.55  # the least probability of "yes" for "Is there a ...?"


class Found(NamedTuple):
    name: str
    weight: float  # its share of the regions, plus its probability for "What is this?"
    regions: np.ndarray  # (rows, columns): those whose vector alone the classifier names so


def _things(checkpoint: Checkpoint) -> list[str]:
    names = (name for name in in_category(ANYTHING) if listed()[name].group != "place")
    return [name for name in names if name in checkpoint.answer_ids]


def _can_ask_about(checkpoint: Checkpoint, name: str) -> bool:
    return all(word in checkpoint.vocabulary for word in tokenize(name))


def things_json(checkpoint: Checkpoint) -> dict[str, Any]:
    """The lists by which demo/static/browser/suggestions.js finds things as this file does."""
    names = _things(checkpoint)
    unaskable = [name for name in names if not _can_ask_about(checkpoint, name)]
    lists = {"names": names, "common": sorted(COMMON), "unaskable": unaskable}
    return lists | {"minor": MINOR, "present": PRESENT, "leastSubject": SUBJECT}


@torch.no_grad()
def things_in(model: Model, photo: PhotoSource) -> list[Found]:
    """The heaviest first. The model must have "yes" among its answers."""
    ids = model.checkpoint.answer_ids
    whole = model.ask(photo, "What is this?")
    likely = {name: float(whole.probabilities[ids[name]]) for name in _things(model.checkpoint)}
    subject = max(likely, key=likely.__getitem__, default="")
    names = [n for n in likely if n in COMMON or (n == subject and likely[n] >= SUBJECT)]
    if not names:
        return []
    logits = model.network.w_u(whole.regions.v[0])[:, [ids[name] for name in names]]
    votes = logits.argmax(dim=-1).numpy().reshape(whole.attention[0].shape)
    found = [Found(n, likely[n] + (votes == at).mean(), votes == at) for at, n in enumerate(names)]
    found.sort(key=lambda thing: -thing.weight)

    def is_there(name: str) -> bool:
        if not _can_ask_about(model.checkpoint, name):
            return False
        yes = model.ask(photo, f"Is there a {name}?").probabilities[ids["yes"]]
        return name == subject or yes >= PRESENT

    return [one for one in found if one.weight >= MINOR * found[0].weight and is_there(one.name)]
