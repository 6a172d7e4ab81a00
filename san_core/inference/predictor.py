"""Asking a trained model about a photo."""

import os
import warnings
from collections.abc import Hashable, Mapping, Sequence
from operator import attrgetter
from threading import Condition

import numpy as np
import torch
from cachetools import LRUCache, cached, cachedmethod
from PIL import Image
from torch import Tensor

from san_core.backbones.backbone import Backbone, BackboneSpec
from san_core.checkpoint import Checkpoint, find_checkpoint, read_checkpoint
from san_core.errors import InputError
from san_core.inference.experiment import Boxes, Experiment
from san_core.inference.result import Ranking, Result
from san_core.model.network import Regions, Trace
from san_core.model.steering import Steering
from san_core.photos.loading import PhotoSource, content_key, read_photo
from san_core.system.device import in_full_precision
from san_core.words.text import question_words

TOP = 5
MOSTLY_UNKNOWN = "The model can read too little of this question for its answer to mean much."


# These three are shared by all models, so that twins look at a photo once between them. With a
# condition, a value that many threads ask for at once is computed by the first alone.
@cached(LRUCache(4), condition=Condition())
def _backbone(spec: BackboneSpec, *_: Hashable) -> Backbone:
    return Backbone(spec)


@cached(LRUCache(40), key=lambda key, _: key, condition=Condition())  # up to 5 MB each
def _photo(key: Hashable, image: PhotoSource) -> Image.Image:
    return read_photo(image)


@cached(LRUCache(128), key=lambda backbone, key, _: (backbone.token, key), condition=Condition())
def _features(backbone: Backbone, key: Hashable, photo: Image.Image) -> Tensor:
    return backbone.regions([photo])  # about 0.3 MB


def features_of(backbone: Backbone, image: PhotoSource) -> Tensor:
    """(1, regions, channels), from the memory that `Model.ask` uses."""
    key = content_key(image)
    return _features(backbone, key, _photo(key, image))


def backbone_of(checkpoint: Checkpoint) -> Backbone:
    spec = checkpoint.backbone
    if spec.stored:
        return Backbone(spec, checkpoint.backbone_weights)
    return _backbone(spec, spec.family, os.environ.get("SAN_BACKBONES"))


def needs_download(checkpoint: Checkpoint) -> bool:
    """Whether `backbone_of` would go to the network."""
    return not (os.environ.get("SAN_BACKBONES") or checkpoint.backbone.family.source.cached())


def download_progress(checkpoint: Checkpoint) -> float | None:
    """The share of its backbone that has arrived, while a download runs that can tell."""
    return checkpoint.backbone.family.source.progress()


class Model:
    """A network with its backbone. Any number of threads may use one at once."""

    def __init__(self, checkpoint: Checkpoint, name: str) -> None:
        self.checkpoint, self.name = checkpoint, name
        self.network, self.answers = checkpoint.network, checkpoint.answers
        self.architecture = checkpoint.architecture  # the sizes and the variant
        self.backbone = backbone_of(checkpoint).on(torch.device("cpu"))
        self._recent: LRUCache[Hashable, Regions] = LRUCache(40)
        self._seeing = Condition()

    def __repr__(self) -> str:
        return f"<SAN model {self.name!r}>"

    @property
    def guided(self) -> bool:
        return self.checkpoint.guided

    @property
    def layers(self) -> int:
        return self.architecture.looks

    def ask(
        self,
        image: PhotoSource,
        question: str,
        *,
        cover: Boxes = (),
        block: Mapping[int, Boxes] | None = None,
        force: Mapping[int, Boxes] | None = None,
    ) -> Result:
        """Answer a question about a path, a PIL image or a uint8 RGB array.

        `cover` paints boxes grey before the backbone sees the photo. `block` keeps a layer's
        attention out of boxes, and `force` moves it onto them: `{1: [box]}`.
        """
        words = self.checkpoint.vocabulary.read(question_words(question))
        unknown = [word for word in words if word not in self.checkpoint.vocabulary]
        if len(unknown) == len(words):
            raise InputError(
                "The model knows none of these words: it reads English, so ask in plain English."
            )
        if mostly_unknown := self.checkpoint.vocabulary.mostly_lacks(question):
            warnings.warn(MOSTLY_UNKNOWN, stacklevel=2)
        experiment, architecture = Experiment.checked(cover, block, force), self.architecture
        steering = experiment.steering(architecture)
        photo, regions = self._see(image, experiment)
        trace = self._run(regions, [words], steering)
        [probabilities] = self.checkpoint.probabilities(trace.logits[0], [words])
        maps = torch.cat([torch.empty(0), *(look.p[0, 0] for look in trace.looks)])
        top = self._ranking(probabilities, choices := self.checkpoint.offered(words))
        return Result(
            question=question,
            top=top,
            unknown_words=list(dict.fromkeys(unknown)),
            unsure=self.checkpoint.is_unsure(question, *top[0]),
            model=self.name,
            guided=self.guided,
            parallel=architecture.attention == "parallel",
            experiment=experiment,
            attention=maps.view(architecture.looks, architecture.grid, architecture.grid).numpy(),
            probabilities=probabilities.numpy(),
            words=words,
            photo=photo.copy(),
            regions=regions,
            trace=trace,
            mostly_unknown=mostly_unknown,
            choices=choices,
        )

    @in_full_precision()
    def probe(self, result: Result) -> list[Ranking]:
        """The final classifier's answers from the question alone, then after each layer."""
        v_q, looks = result.trace.queries[0], result.trace.looks
        logits = [self.network.answer(v_q, looks[:count]) for count in range(len(looks) + 1)]
        rows = self.checkpoint.probabilities(torch.cat(logits)[:, 0], [result.words] * len(logits))
        return [self._ranking(row, result.choices) for row in rows]

    def word_effects(self, result: Result) -> list[tuple[str, float]]:
        """For each word, how much probability the answer loses when that word is left out."""
        words, best = result.words, int(result.probabilities.argmax())
        shorter = [words[:at] + words[at + 1 :] for at in range(len(words))]
        trace = self._run(result.regions, shorter, result.experiment.steering(self.architecture))
        without = self.checkpoint.probabilities(trace.logits[0], [words] * len(words))[
            :, best
        ].tolist()
        return [(word, result.top[0][1] - left) for word, left in zip(words, without, strict=True)]

    def numbers(self, result: Result) -> dict[str, np.ndarray]:
        """A run and the weights behind it, by the paper's names. docs/api.md lists them."""
        network, trace = self.network, result.trace
        if self.architecture.attention != "stacked":
            raise InputError(
                "Only a model with the attention `stacked` has the paper's weights: load another."
            )
        layers = [dict(layer.named_parameters()) for layer in network.layers]
        names = {"W_IA": "w_ia.weight", "W_QA": "w_qa.weight", "b_A": "w_qa.bias"}
        tensors = {
            "v": result.regions.v[0],
            "u": torch.cat(trace.queries)[:, 0],
            "p": torch.cat([look.p[0] for look in trace.looks]),
            **{name: torch.stack([one[key] for one in layers]) for name, key in names.items()},
            "W_P": torch.cat([one["w_p.weight"] for one in layers]),
            "W_u": network.get_parameter("w_u.weight"),
            "b_u": network.get_parameter("w_u.bias"),
        }
        copies = {name: tensor.detach().numpy().copy() for name, tensor in tensors.items()}
        return copies | {"answers": np.array(self.answers)}

    @in_full_precision()
    def _see(self, image: PhotoSource, experiment: Experiment) -> tuple[Image.Image, Regions]:
        key: Hashable = content_key(image)
        photo = _photo(key, image)
        if experiment.cover:
            key, photo = (key, experiment.cover), experiment.covered(photo)
        return photo, self._regions(key, photo)

    @cachedmethod(
        attrgetter("_recent"), key=lambda _self, key, _photo: key, condition=attrgetter("_seeing")
    )
    def _regions(self, key: Hashable, photo: Image.Image) -> Regions:
        return self.network.see(_features(self.backbone, key, photo).float())

    @in_full_precision()
    def _run(
        self, regions: Regions, questions: Sequence[Sequence[str]], steering: Steering
    ) -> Trace:
        tokens = torch.from_numpy(self.checkpoint.vocabulary.encode(questions))
        return self.network(regions, tokens[None], steering)

    def _ranking(self, probabilities: Tensor, choices: Sequence[str]) -> Ranking:
        values, places = probabilities.topk(min(TOP, len(choices or self.answers)))
        return [
            (self.answers[at], p) for at, p in zip(places.tolist(), values.tolist(), strict=True)
        ]


def load(model: str | os.PathLike[str] = "photos") -> Model:
    """A shipped model by name, or a checkpoint by path."""
    path = find_checkpoint(model)
    return Model(read_checkpoint(path), path.stem)
