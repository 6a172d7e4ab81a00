"""The models that the page offers. A visitor names one; only this module knows its file."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from threading import Lock
from typing import Any

from san_core.checkpoint import Checkpoint, read_checkpoint, shipped_models
from san_core.errors import InputError
from san_core.predictor import Model

MAX_VISITORS_MODELS = 60


class Entry:
    """One model on offer. Its backbone is loaded when it is first asked."""

    def __init__(self, name: str, label: str, family: str, read: Callable[[], Checkpoint]) -> None:
        self.name, self.label, self.family, self._read = name, label, family, read
        self._model: Model | None = None
        self._loading = Lock()

    @cached_property
    def checkpoint(self) -> Checkpoint:
        return self._read()

    @property
    def model(self) -> Model:
        with self._loading:
            self._model = self._model or Model(self.checkpoint, self.label)
            return self._model

    def describe(self) -> dict[str, Any]:
        shape = self.checkpoint.network.shape
        return {
            "name": self.name,
            "label": self.label,
            "family": self.family,
            "world": "scenes" if self.checkpoint.backbone.stored else "photos",
            "guided": self.checkpoint.guided,
            "layers": shape.looks,
            "parallel": shape.attention == "parallel",
            "encoder": shape.question,
            "grid": shape.grid,
        }


@dataclass(frozen=True)
class Opening:
    """The model that the page opens with and, if it is a second choice, why."""

    model: str
    notice: str = ""


class Catalogue:
    def __init__(self, chosen: str | None = None) -> None:
        """The shipped models, and the one given with --model: a shipped name or a path."""
        self.public = {
            name: Entry(name, name, name.split("-")[0], partial(read_checkpoint, name))
            for name in shipped_models()
        }
        self.default = chosen or "photos"
        if chosen and chosen not in self.public:
            checkpoint, name = read_checkpoint(chosen), Path(chosen).stem
            self.default = f"my-{name}" if name in self.public else name
            self.public[self.default] = Entry(
                self.default, self.default, "file", lambda: checkpoint
            )
        self._private: dict[str, Entry] = {}
        self._changing = Lock()

    def add_private(self, checkpoint: Checkpoint) -> dict[str, Any]:
        """Offer a visitor's own model under a name that nobody else is told or can guess."""
        entry = Entry(f"yours-{secrets.token_urlsafe(16)}", "yours", "yours", lambda: checkpoint)
        with self._changing:
            self._private[entry.name] = entry
            if len(self._private) > MAX_VISITORS_MODELS:
                del self._private[next(iter(self._private))]
        return entry.describe()

    def entry(self, name: str) -> Entry:
        if found := self.public.get(name) or self._private.get(name):
            return found
        if name.startswith("yours-"):
            raise InputError("The server no longer holds your model: train it again.")
        raise InputError(f"There is no such model: choose one of {', '.join(self.public)}.")

    def model(self, name: str) -> Model:
        return self.entry(name).model

    def opening(self) -> Opening:
        """Load the default model. Without its backbone, the page still works on scenes."""
        try:
            self.model(self.default)
        except InputError as error:
            return Opening("scenes", f"Showing scenes, which need no download. {error}")
        return Opening(self.default)
