"""A model as one safetensors file: weights, vocabulary, answers, recipe and backbone settings.

docs/formats.md describes the format. Files of every released version must keep opening.
"""

import json
import math
import os
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor
from torch.overrides import TorchFunctionMode

from san_core.backbones.backbone import BackboneSpec
from san_core.backbones.scene_backbone import SceneBackbone
from san_core.checkpoint.formulas import (
    backbone_fingerprint,
    fingerprint,
    is_built_in,
    require_unedited,
)
from san_core.checkpoint.integrity import checksum, has_stretch_of_zeros
from san_core.errors import InputError
from san_core.model.architecture import Architecture
from san_core.model.controls import build_network
from san_core.model.network import SAN
from san_core.photos.identity import ID_BYTES
from san_core.system.resources import shipped
from san_core.system.writing import write_atomically
from san_core.words.choices import choices
from san_core.words.text import Vocabulary

FORMAT = 2
SUFFIX = ".safetensors"
BACKBONE = "backbone."  # the prefix of a stored backbone's weights


@dataclass(frozen=True)
class Checkpoint:
    network: SAN
    vocabulary: Vocabulary
    answers: tuple[str, ...]
    backbone: BackboneSpec
    backbone_weights: Mapping[str, Tensor] = field(default_factory=dict)
    recipe: Mapping[str, Any] = field(default_factory=dict)
    guided: bool = False  # whether boxes taught it where to look
    unsure_below: float = 0.0  # a best answer less probable than this was usually wrong
    unsure_below_for: Mapping[str, float] = field(default_factory=dict)  # in its place, by answer
    trained_on: str = ""
    model_labelled: bool = False  # whether it learned from boxes that a detector found
    practised_forcing: bool = False  # whether training forced layer 1, as the experiment does
    trained_photos: frozenset[bytes] = frozenset()  # their `photo_id`s; format 1 records none
    picks_choices: bool = False  # whether "a cat or a dog?" is answered with one of the two

    @property
    def architecture(self) -> Architecture:
        return self.network.architecture

    @cached_property
    def answer_ids(self) -> dict[str, int]:
        return {answer: number for number, answer in enumerate(self.answers)}

    def offered(self, words: Sequence[str]) -> list[str]:
        """The answers that the model picks among for this question; none if it picks among all."""
        return choices(words, self.answer_ids) if self.picks_choices else []

    def is_unsure(self, question: str, answer: str, probability: float) -> bool:
        threshold = self.unsure_below_for.get(answer, self.unsure_below)
        return probability < threshold or self.vocabulary.misses_meaning_of(question)

    def probabilities(self, logits: Tensor, questions: Sequence[Sequence[str]]) -> Tensor:
        """The softmax of `logits` (questions, answers), over what each question offers."""
        logits = logits.clone()
        for row, words in zip(logits, questions, strict=True):
            if ids := [self.answer_ids[answer] for answer in self.offered(words)]:
                scores = row[ids]
                row.fill_(-torch.inf)[ids] = scores
        return logits.softmax(dim=-1)


def shipped_models() -> list[str]:
    return sorted(file.stem for file in shipped("checkpoints").glob(f"*{SUFFIX}"))


def find_checkpoint(model: str | os.PathLike[str]) -> Path:
    """The file of a shipped name, or else the path itself."""
    if model in shipped_models():
        return shipped("checkpoints") / f"{model}{SUFFIX}"
    if not os.path.isfile(model):  # noqa: PTH113 - unlike Path, it never raises on an odd name
        raise InputError(
            f"There is no model {model}: give a checkpoint's path or one of "
            f"{', '.join(shipped_models())}."
        )
    return Path(model)


def write_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    weights = checkpoint.network.state_dict() | {
        BACKBONE + name: weight for name, weight in checkpoint.backbone_weights.items()
    }
    description = {
        "architecture": asdict(checkpoint.network.architecture),
        "backbone": asdict(checkpoint.backbone),
        "vocabulary": checkpoint.vocabulary.words,
        "characters": checkpoint.vocabulary.characters,
        "formulas": fingerprint(checkpoint.architecture),
        "backbone_formulas": backbone_fingerprint(checkpoint.backbone),
        "answers": checkpoint.answers,
        "recipe": dict(checkpoint.recipe),
        "guided": checkpoint.guided,
        "unsure_below": checkpoint.unsure_below,
        "unsure_below_for": dict(checkpoint.unsure_below_for),
        "trained_on": checkpoint.trained_on,
        "model_labelled": checkpoint.model_labelled,
        "practised_forcing": checkpoint.practised_forcing,
        "picks_choices": checkpoint.picks_choices,
        "trained_photos": b64encode(b"".join(sorted(checkpoint.trained_photos))).decode(),
    }
    halves = {name: weight.detach().cpu().half().contiguous() for name, weight in weights.items()}
    if not all(weight.isfinite().all() for weight in halves.values()):  # it would never open
        raise InputError("The weights have grown too large to save: lower the learning_rate.")
    text = json.dumps(description, separators=(",", ":"))
    metadata = {"san_format": str(FORMAT), "san": text, "san_checksum": checksum(text, halves)}
    write_atomically(path, save(halves, metadata))


def read_checkpoint(model: str | os.PathLike[str], to_run: bool = True) -> Checkpoint:
    """Unless `to_run`, the code may have been edited since: only what the file says is wanted."""
    path = find_checkpoint(model)
    try:
        with safe_open(path, framework="pt") as file:
            return _read(file, path.name, to_run)
    except InputError as error:
        raise InputError(f"{path.name} cannot be used: {error}") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    except Exception as error:  # the description may hold anything that JSON can
        raise InputError(
            f"{path.name} is damaged, cut short or not a checkpoint: copy it again."
        ) from error


def _was_forced(described: Mapping[str, Any]) -> bool:
    """For a file that does not say. Forcing needs boxes, and a later layer that can follow."""
    can_force = described["guided"] and described["architecture"]["layers"] > 1
    return bool(can_force and described["recipe"].get("forcing"))


class _WithoutRandomWeights(TorchFunctionMode):
    """On the meta device, `normal_` has nothing to fill, yet imports torch's whole compiler."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return kwargs["tensor"] if func is torch.nn.init.normal_ else func(*args, **kwargs or {})


def _verified(file: Any) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """The description and the tensors, which are no larger than the file."""
    metadata = file.metadata() or {}
    if "san_format" not in metadata:
        raise InputError("it is not a checkpoint that `san train` wrote.")
    if (version := int(metadata["san_format"])) > FORMAT:
        raise InputError(
            f"it has format {version} and this version reads up to {FORMAT}, so update "
            "SAN Explorer."
        )
    tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    described = json.loads(metadata["san"])
    if version != 1 or "san_checksum" in metadata:
        intact = metadata.get("san_checksum") == checksum(metadata["san"], tensors)
    else:  # a class of the user's may start its layers at zero
        own: tuple[str, ...] = (
            () if is_built_in(Architecture(**described["architecture"])) else ("layers.",)
        )
        own += ("feature_mean",) * (described["backbone"]["revision"] == "own")  # or its channels
        built_in = (pair for pair in tensors.items() if not pair[0].startswith(own))
        intact = not any(has_stretch_of_zeros(*pair) for pair in built_in)
    if not intact:
        raise InputError("it is damaged, so copy it again or train it again.")
    return described, tensors


def _shapes(weights: Mapping[str, Tensor]) -> dict[str, torch.Size]:
    return {name: weight.shape for name, weight in weights.items()}


def _photo_ids(text: str) -> frozenset[bytes]:
    joined = b64decode(text)
    return frozenset(joined[at : at + ID_BYTES] for at in range(0, len(joined), ID_BYTES))


def _read(file: Any, file_name: str, to_run: bool) -> Checkpoint:
    described, tensors = _verified(file)
    architecture = Architecture(**described["architecture"])
    normalisation = {name: tuple(described["backbone"][name]) for name in ("mean", "std")}
    if not all(math.isfinite(number) for triple in normalisation.values() for number in triple):
        raise InputError("its normalisation is not numbers.")
    backbone = BackboneSpec(**described["backbone"] | normalisation)
    vocabulary = Vocabulary(described["vocabulary"], bool(described.get("characters")))
    answers = tuple(described["answers"])

    # The sizes that the file claims must be those that it holds, before any of them is allocated.
    with torch.device("meta"), _WithoutRandomWeights():
        network = build_network(architecture)
        stored = SceneBackbone().state_dict() if backbone.stored else {}
    expected = network.state_dict() | {BACKBONE + name: weight for name, weight in stored.items()}
    if (
        _shapes(tensors) != _shapes(expected)
        or (architecture.words, architecture.answers) != (len(vocabulary), len(answers))
        or (architecture.channels, architecture.grid) != (backbone.channels, backbone.grid)
        or not isinstance(backbone.size, int)
        or not all(isinstance(text, str) for text in (*vocabulary.words, *answers))
    ):
        raise InputError("the sizes that it claims are not those of its weights.")

    weights = {name: tensor.to(torch.float32, copy=True) for name, tensor in tensors.items()}
    if not all(weight.isfinite().all() for weight in weights.values()):
        raise InputError("some of its weights are not numbers.")
    backbone_weights = {name: weights.pop(BACKBONE + name) for name in stored}
    if not is_built_in(architecture):  # it may keep tensors of its own beside its weights
        network = build_network(architecture)
    network.load_state_dict(weights, assign=True)
    checkpoint = Checkpoint(
        network.eval().requires_grad_(False),
        vocabulary,
        answers,
        backbone,
        backbone_weights,
        recipe=dict(described["recipe"]),
        guided=bool(described["guided"]),
        unsure_below=float(described["unsure_below"]),
        unsure_below_for={a: float(p) for a, p in described.get("unsure_below_for", {}).items()},
        trained_on=str(described["trained_on"]),
        model_labelled=bool(described.get("model_labelled")),
        practised_forcing=bool(described.get("practised_forcing", _was_forced(described))),
        picks_choices=bool(described.get("picks_choices")),
        trained_photos=_photo_ids(described.get("trained_photos", "")),
    )
    if to_run:
        require_unedited(file_name, architecture, backbone, described)
    return checkpoint
