"""The models that the page offers. A visitor names one; only this module knows its file."""

import secrets
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

from demo.downloads import Downloads
from demo.model_labels import model_labels
from san_core.checkpoint import Checkpoint, read_checkpoint, shipped_models
from san_core.drawing.description import map_titles, training_label
from san_core.errors import InputError
from san_core.inference.predictor import Model
from san_core.system.messages import Message

MAX_VISITORS_MODELS = 60


class Entry:
    """One model on offer. Its backbone is loaded when it is first asked."""

    def __init__(
        self, name: str, label: str, family: str, source: str | Checkpoint, downloads: Downloads
    ) -> None:
        """`source` is a shipped name, or a checkpoint that was read to be run."""
        self.name, self.label, self.family, self._source = name, label, family, source
        self._downloads = downloads
        self._model: Model | None = None
        self._loading = Lock()

    @cached_property
    def checkpoint(self) -> Checkpoint:
        # Not read to be run: after an edit to a formula, the page still opens.
        source = self._source
        return read_checkpoint(source, to_run=False) if isinstance(source, str) else source

    @property
    def labels(self) -> dict[str, str]:
        return model_labels(self.label, self.family, self.checkpoint)

    @property
    def world(self) -> str:
        return "scenes" if self.checkpoint.backbone.stored else "photos"

    @property
    def model(self) -> Model:
        return self.load()

    def load(self) -> Model:
        """It never waits for a download: see `Downloads.require`."""
        with self._loading:
            if not self._model:
                if isinstance(self._source, str):
                    self.checkpoint = self._source = read_checkpoint(self._source)
                self._downloads.require(self.checkpoint)
                self._model = Model(self.checkpoint, self.label)
            return self._model

    def describe(self) -> dict[str, Any]:
        sizes = self.checkpoint.architecture
        return {
            "name": self.name,
            "label": self.label,
            "family": self.family,
            "world": self.world,
            "backbone": self.checkpoint.backbone.name,
            "labels": self.labels,
            "guided": self.checkpoint.guided,
            "training": training_label(self.checkpoint.guided),
            "layers": sizes.looks,
            "parallel": sizes.attention == "parallel",
            "titles": map_titles(sizes.looks, sizes.attention == "parallel"),
            "encoder": sizes.question,
            "grid": sizes.grid,
        }


class Catalogue:
    def __init__(self, chosen: str | None = None) -> None:
        """The shipped models, and the one given with --model: a shipped name or a path."""
        self.downloads = Downloads()
        self.public = {
            name: Entry(name, name, name.split("-")[0], name, self.downloads)
            for name in shipped_models()
        }
        self.default = chosen or "photos"
        if chosen and chosen not in self.public:
            checkpoint, name = read_checkpoint(chosen), Path(chosen).stem
            self.default = f"my-{name}" if name in self.public else name
            self.public[self.default] = Entry(
                self.default, self.default, "file", checkpoint, self.downloads
            )
        self._private: dict[str, Entry] = {}
        self._changing = Lock()

    def add_private(self, checkpoint: Checkpoint) -> dict[str, Any]:
        """Offer a visitor's own model under a name that nobody else is told or can guess."""
        entry = Entry(
            f"yours-{secrets.token_urlsafe(16)}", "yours", "yours", checkpoint, self.downloads
        )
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
        raise InputError(
            Message("There is no such model: choose one of {0}.", ", ".join(self.public))
        )

    def model(self, name: str) -> Model:
        return self.entry(name).model
