"""A model as one safetensors file: weights, vocabulary, answers, recipe and backbone settings.

docs/formats.md describes the format. Files of every released version must keep opening.
"""

import json
import math
import os
import warnings
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor
from torch.overrides import TorchFunctionMode

from san_core.data.text import Vocabulary
from san_core.errors import InputError
from san_core.model.architecture import Architecture
from san_core.model.backbones import BackboneSpec
from san_core.model.controls import build_network
from san_core.model.formulas import computes_the_same, fingerprint, is_built_in
from san_core.model.network import SAN
from san_core.model.scene_backbone import SceneBackbone
from san_core.resources import shipped
from san_core.writing import require_writable, write_atomically

FORMAT = 1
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
    trained_on: str = ""
    model_labelled: bool = False  # whether it learned from boxes that a detector found
    practised_forcing: bool = False  # whether training forced layer 1, as the experiment does

    @property
    def architecture(self) -> Architecture:
        return self.network.architecture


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


def require_replaceable(path: Path) -> None:
    """Before training: the result can be saved there, and over nothing but an older model."""
    require_writable(path)
    if path.suffix != SUFFIX and path.exists() and path.stat().st_size:
        try:
            read_checkpoint(path)
        except InputError:
            raise InputError(f"{path} is not a model and would be lost: name a new file.") from None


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
        "answers": checkpoint.answers,
        "recipe": dict(checkpoint.recipe),
        "guided": checkpoint.guided,
        "unsure_below": checkpoint.unsure_below,
        "trained_on": checkpoint.trained_on,
        "model_labelled": checkpoint.model_labelled,
        "practised_forcing": checkpoint.practised_forcing,
    }
    metadata = {"san_format": str(FORMAT), "san": json.dumps(description, separators=(",", ":"))}
    halves = {name: weight.detach().cpu().half().contiguous() for name, weight in weights.items()}
    if not all(weight.isfinite().all() for weight in halves.values()):  # it would never open
        raise InputError("The weights have grown too large to save: lower the learning_rate.")
    write_atomically(path, save(halves, metadata))


def read_checkpoint(model: str | os.PathLike[str]) -> Checkpoint:
    path = find_checkpoint(model)
    try:
        with safe_open(path, framework="pt") as file:
            return _read(file, path.name)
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


def _read(file: Any, file_name: str) -> Checkpoint:
    metadata = file.metadata() or {}
    if "san_format" not in metadata:
        raise InputError("it is not a checkpoint that `san train` wrote.")
    if (version := int(metadata["san_format"])) != FORMAT:
        raise InputError(
            f"it has format {version} and this version reads {FORMAT}, so update SAN Explorer."
        )
    described = json.loads(metadata["san"])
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
    held = {name: file.get_slice(name).get_shape() for name in file.keys()}  # noqa: SIM118
    if (
        held != {name: list(weight.shape) for name, weight in expected.items()}
        or (architecture.words, architecture.answers) != (len(vocabulary), len(answers))
        or (architecture.channels, architecture.grid) != (backbone.channels, backbone.grid)
        or not isinstance(backbone.size, int)
        or not all(isinstance(text, str) for text in (*vocabulary.words, *answers))
    ):
        raise InputError("the sizes that it claims are not those of its weights.")

    weights = {name: file.get_tensor(name).float() for name in held}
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
        dict(described["recipe"]),
        bool(described["guided"]),
        float(described["unsure_below"]),
        str(described["trained_on"]),
        bool(described.get("model_labelled")),
        bool(described.get("practised_forcing", _was_forced(described))),
    )
    if not computes_the_same(architecture, described.get("formulas")):
        warnings.warn(
            f"{file_name} was trained with other formulas than the code now has, so its answers "
            "will be wrong: undo the edit, and register your change under a name of its own.",
            stacklevel=3,
        )
    return checkpoint
