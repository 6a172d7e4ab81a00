"""Every setting of a training run. A recipe is a TOML file that changes some of them."""

import difflib
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from san_core.backbones.backbone import BackboneSpec, backbone_spec
from san_core.data.readers import Split
from san_core.errors import InputError
from san_core.model.architecture import Architecture, Firmness, QuestionModel
from san_core.model.registry import LAYERS
from san_core.system.resources import shipped
from san_core.system.validation import (
    POSITIVE,
    Amount,
    Count,
    Share,
    between,
    require_valid,
    require_valid_fields,
)

DEEPEST = 100  # bases below a recipe, and parts of one of its keys
_DEEP_KEY = re.compile(rf"""^[\[ \t]*([\w"'-]+ *\. *){{{DEEPEST}}}""", re.MULTILINE)
PerPhoto = Annotated[int, between(0, 1000)]


@dataclass(frozen=True)
class Recipe:
    """The defaults suit a small CSV. docs/training.md explains each setting."""

    # Data
    split: Split = "official"
    validation: Share = 0.1
    max_answers: Count = 0  # all
    generate: bool = False
    generated_weight: Amount = 1.0
    caption_tagger: str = ""
    chain_questions: PerPhoto = 0
    chain_weight: Amount = 1.0
    everyday_questions: PerPhoto = 0
    wording_questions: PerPhoto = 0
    teacher_labels: str = ""
    teacher_questions: PerPhoto = 0
    backbone_questions: PerPhoto = 0
    answer_list: bool = False

    # Image
    backbone: str = "dinov2-small"
    image_size: Count = 0
    backbone_output: str = ""
    backbone_from: str = ""
    positions: bool = False
    blind_corners: bool = False

    # Question
    question: QuestionModel = "cnn"
    embedding: Count = 128
    embedding_scale: Amount = 0.5
    word_vectors: str = ""
    common_words: Count = 0
    tied_words: bool = False

    # Attention
    attention: str = "stacked"
    layers: Count = 2
    width: Count = 384
    hidden: Count = 128
    classifier: Count = 1024
    attention_scale: Amount = 1.0
    first_layer_rate: Amount = 0.1

    # Guidance
    guidance: Amount = 0.7
    move_weight: Amount = 1.0
    spread: Annotated[float, between(0, 1)] = 0.5
    short_guidance: Literal["answer", "none"] = "answer"
    firmness: Firmness = 1.0
    forcing: Share = 0.0
    chain_forcing: Share = 0.0

    # Against overfitting
    dropout: Share = 0.3
    feature_dropout: Share = 0.0
    region_dropout: Share = 0.0
    word_dropout: Share = 0.02
    question_dropout: Share = 0.0
    label_smoothing: Share = 0.0
    copies: Annotated[int, between(0, 100)] = 0
    collages: Annotated[int, between(0, 10**6)] = 0

    # Optimiser
    optimiser: Literal["adamw", "muon", "sgd"] = "adamw"
    schedule: Literal["one-cycle", "constant"] = "one-cycle"
    learning_rate: Annotated[float, POSITIVE] = 2e-3
    momentum: Share = 0.9
    weight_decay: Amount = 0.05
    clip: Amount = 5.0
    batch_size: Annotated[int, POSITIVE] = 128
    questions_per_photo: Annotated[int, POSITIVE] = 12
    epochs: Annotated[int, POSITIVE] = 12
    min_steps: Count = 300
    bfloat16: bool = False
    seed: Count = 0

    # After training
    last_layer_gain: Annotated[float, POSITIVE] = 1.0
    unsure_below: Share = 0.0  # from the validation questions
    unsure_among_few: Share = 0.0  # as for other answers

    start_from: str = ""  # a model to fine-tune

    def __post_init__(self) -> None:
        require_valid_fields(self)
        if self.tied_words or self.backbone_questions:
            self._require_words()
        if self.last_layer_gain != 1 and self.attention != "stacked":
            raise InputError("last_layer_gain needs the attention stacked: leave it out.")
        self.architecture(words=2, answers=1)  # checks the sizes before any slow work

    def _require_words(self) -> None:
        if not (channels := self.backbone_spec().word_channels):
            raise InputError(
                f"The backbone {self.backbone} knows no words: choose siglip2, or turn off "
                "tied_words and backbone_questions."
            )
        if self.tied_words and (
            (self.attention, self.word_vectors) != ("stacked", "")
            or min(self.embedding - 1, self.hidden) < channels
        ):
            raise InputError(
                "tied_words needs the attention stacked, no word_vectors, an "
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
    require_valid("base", base := settings.pop("base", ""), str)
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
