"""Every setting of a training run. A recipe is a TOML file that changes some of them."""

import difflib
import os
import re
import reprlib
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from san_core.backbones.backbone import BackboneSpec, backbone_spec
from san_core.data.readers import SPLITS
from san_core.errors import InputError
from san_core.model.architecture import Architecture
from san_core.model.registry import LAYERS
from san_core.system.resources import shipped

CHOICES = {
    "split": SPLITS,
    "short_guidance": ("answer", "none"),
    "optimiser": ("adamw", "muon", "sgd"),
    "schedule": ("one-cycle", "constant"),
}
LARGEST = 10**18
DEEPEST = 100  # bases below a recipe, and parts of one of its keys
_DEEP_KEY = re.compile(rf"""^[\[ \t]*([\w"'-]+ *\. *){{{DEEPEST}}}""", re.MULTILINE)
MOST = {"spread": 1, "copies": 100, "collages": 10**6}
MOST |= {
    f"{kind}_questions": 1000 for kind in ("chain", "everyday", "wording", "teacher", "backbone")
}
BELOW_ONE = ("forcing", "chain_forcing", "validation", "momentum", "label_smoothing")
POSITIVE = ("epochs", "batch_size", "questions_per_photo", "learning_rate")


@dataclass(frozen=True)
class Recipe:
    """The defaults suit a small CSV. docs/training.md explains each setting."""

    # Data
    split: str = "official"
    validation: float = 0.1
    max_answers: int = 0  # all
    generate: bool = False
    generated_weight: float = 1.0
    caption_tagger: str = ""
    chain_questions: int = 0
    chain_weight: float = 1.0
    everyday_questions: int = 0
    wording_questions: int = 0
    teacher_labels: str = ""
    teacher_questions: int = 0
    backbone_questions: int = 0
    answer_list: bool = False

    # Image
    backbone: str = "dinov2-small"
    image_size: int = 0
    backbone_output: str = ""
    backbone_from: str = ""
    positions: bool = False
    blind_corners: bool = False

    # Question
    question: str = "cnn"
    embedding: int = 128
    embedding_scale: float = 0.5
    word_vectors: str = ""
    common_words: int = 0
    tied_words: bool = False

    # Attention
    attention: str = "stacked"
    layers: int = 2
    width: int = 384
    hidden: int = 128
    classifier: int = 1024
    attention_scale: float = 1.0
    first_layer_rate: float = 0.1

    # Guidance
    guidance: float = 0.7
    move_weight: float = 1.0
    spread: float = 0.5
    short_guidance: str = "answer"
    firmness: float = 1.0
    forcing: float = 0.0
    chain_forcing: float = 0.0

    # Against overfitting
    dropout: float = 0.3
    feature_dropout: float = 0.0
    region_dropout: float = 0.0
    word_dropout: float = 0.02
    question_dropout: float = 0.0
    label_smoothing: float = 0.0
    copies: int = 0
    collages: int = 0

    # Optimiser
    optimiser: str = "adamw"
    schedule: str = "one-cycle"
    learning_rate: float = 2e-3
    momentum: float = 0.9
    weight_decay: float = 0.05
    clip: float = 5.0
    batch_size: int = 128
    questions_per_photo: int = 12
    epochs: int = 12
    min_steps: int = 300
    bfloat16: bool = False
    seed: int = 0

    start_from: str = ""  # a model to fine-tune

    def __post_init__(self) -> None:
        for setting in fields(self):
            _check(setting.name, getattr(self, setting.name), type(setting.default))
        if self.tied_words or self.backbone_questions:
            self._require_words()
        self.architecture(words=2, answers=1)  # checks the sizes before any slow work

    def _require_words(self) -> None:
        if not (channels := self.backbone_spec().word_channels):
            raise InputError(
                f"The backbone {self.backbone} knows no words: choose siglip2, or turn off "
                "tied_words and backbone_questions."
            )
        if self.tied_words and (
            (self.question, self.attention, self.word_vectors) != ("cnn", "stacked", "")
            or min(self.embedding - 1, self.hidden) < channels
        ):
            raise InputError(
                "tied_words needs the question cnn, the attention stacked, no word_vectors, an "
                f"embedding over {channels} and a hidden of at least {channels}: change those, or "
                "turn it off."
            )

    @property
    def picks_choices(self) -> bool:
        return bool(self.generate and self.wording_questions)

    @property
    def can_force(self) -> bool:
        """Forcing needs boxes, and a later layer that can follow."""
        return bool(self.guidance) and self.attention in LAYERS and self.layers > 1

    def backbone_spec(self) -> BackboneSpec:
        return backbone_spec(self.backbone, self.image_size, self.backbone_output)

    def architecture(self, words: int, answers: int) -> Architecture:
        spec = self.backbone_spec()
        shared = {f.name: getattr(self, f.name) for f in fields(Architecture) if f.name in SETTINGS}
        shared["word_channels"] = spec.word_channels * self.tied_words
        return Architecture(spec.channels, spec.grid, words, answers, **shared)

    def changed(self, settings: Mapping[str, Any]) -> "Recipe":
        for name in settings:
            if name not in SETTINGS:
                near = difflib.get_close_matches(name, SETTINGS, n=1)
                hint = f"did you mean {near[0]}?" if near else f"choose from {', '.join(SETTINGS)}."
                raise InputError(f"A recipe has no setting {name!r}: {hint}")
        return replace(self, **settings)


SETTINGS: dict[str, type] = {setting.name: type(setting.default) for setting in fields(Recipe)}


def _check(name: str, value: Any, kind: type) -> None:
    if type(value) is not kind and (type(value), kind) != (int, float):
        wanted = {str: "text", bool: "true or false", int: "a whole number", float: "a number"}
        raise InputError(f"{name} must be {wanted[kind]}, not {reprlib.repr(value)}.")
    if name in CHOICES and value not in CHOICES[name]:
        raise InputError(f"{name} must be one of {', '.join(CHOICES[name])}, not {value!r}.")
    if kind in (int, float):
        if (name in BELOW_ONE or name.endswith("dropout")) and not 0 <= value < 1:
            raise InputError(f"{name} must be from 0 to below 1, not {value!r}.")
        most = MOST.get(name, LARGEST)
        if not 0 <= value <= most:
            raise InputError(f"{name} must be from 0 to {most:,}, not {value!r}.")
        if name in POSITIVE and not value:
            raise InputError(f"{name} must be more than 0.")


def shipped_recipes() -> list[str]:
    return sorted(file.stem for file in shipped("checkpoints").glob("*.toml"))


def _parsed(path: Path) -> dict[str, Any]:
    text = path.read_text("utf-8-sig")
    if _DEEP_KEY.search(text):  # tomllib's memory grows with the square of a key's parts
        raise RecursionError
    return tomllib.loads(text)


def _settings(source: str, folder: Path, seen: tuple[Path, ...] = ()) -> dict[str, Any]:
    """A recipe's settings, over those of the recipe that it names as its `base`."""
    named = source in shipped_recipes()
    path = shipped("checkpoints") / f"{source}.toml" if named else folder / source
    try:
        settings = _parsed(path)
    except OSError as error:
        raise InputError(
            f"There is no recipe {source}: give a TOML file or one of "
            f"{', '.join(shipped_recipes())}."
        ) from error
    except ValueError as error:
        raise InputError(f"{path.name} is not valid TOML in UTF-8: {error}.") from error
    except RecursionError:
        raise InputError(
            f"{path.name} is nested too deeply: write one KEY = VALUE on each line."
        ) from None
    if path.resolve() in seen:
        raise InputError(f"{path.name} is its own base: remove `base` from it.")
    if len(seen) > DEEPEST:
        raise InputError(f"{seen[0].name} has over {DEEPEST} bases: merge them into one recipe.")
    _check("base", base := settings.pop("base", ""), str)
    return (_settings(base, path.parent, (*seen, path.resolve())) if base else {}) | settings


def assignment(text: str) -> tuple[str, Any]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise InputError(f"Write a setting as KEY=VALUE, such as layers=3, not {text!r}.")
    name = name.replace("-", "_")
    kind = SETTINGS.get(name, str)
    try:
        return name, {"true": True, "false": False}[value.lower()] if kind is bool else kind(value)
    except (KeyError, ValueError):
        return name, value  # refused, with what it should have been, by the recipe's own check


def recipe_settings(source: str | os.PathLike[str] | None) -> dict[str, Any]:
    """Those that a shipped recipe or a TOML file sets."""
    return _settings(os.fspath(source), Path()) if source else {}


def load_recipe(
    source: str | os.PathLike[str] | None = None, assignments: Iterable[str] = ()
) -> Recipe:
    """A shipped recipe, a TOML file or the defaults, with KEY=VALUE changes on top."""
    return Recipe().changed(recipe_settings(source) | dict(map(assignment, assignments)))
