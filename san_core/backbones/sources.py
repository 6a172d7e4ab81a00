"""Where a backbone's weights come from: the model hub, or the folder that SAN_BACKBONES names."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from huggingface_hub import hf_hub_download
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from san_core.backbones import hub
from san_core.errors import BackboneUnavailable
from san_core.system.messages import Message

T = TypeVar("T")
Weights = Mapping[str, Tensor]


@dataclass(frozen=True)
class Source:
    revision: str
    download: Callable[[], Weights] | None = None  # it goes to the network only once
    cached: Callable[[], bool] = lambda: True  # whether `download` needs no network
    progress: Callable[[], float | None] = lambda: None  # the share of a running download


IN_CHECKPOINT = Source("stored")
OWN = Source("own")  # a user's module, which loads its weights itself


def hub_file(repository: str, revision: str) -> Source:
    """With a commit as the revision, a cached file is used without touching the network."""
    return Source(
        revision,
        lambda: load_file(hf_hub_download(repository, hub.FILE, revision=revision)),
        lambda: bool(hub.cached_whole(repository, revision)),
    )


def hub_part(part: hub.Part) -> Source:
    return Source(
        part.revision,
        lambda: load_file(hub.fetch(part)),
        lambda: hub.file_of(part).is_file(),
        lambda: hub.fetching.get(part),
    )


def from_published(name: str, weights: Callable[[], Weights], load: Callable[[Weights], T]) -> T:
    """Made from the downloaded `weights`, or from those of that name in SAN_BACKBONES."""
    folder = os.environ.get("SAN_BACKBONES")
    file = Path(folder or "", name, hub.FILE)
    try:
        return load(load_file(file) if folder else weights())
    except Exception as error:  # each download client has error classes of its own
        if folder:
            cause = "missing" if isinstance(error, FileNotFoundError) else "not that backbone"
            cause = "damaged" if isinstance(error, SafetensorError) else cause
            raise BackboneUnavailable(
                Message(
                    "{0} is {1}: put the weights of {2} there, or unset SAN_BACKBONES to download "
                    "them.",
                    file,
                    Message(cause),
                    name,
                )
            ) from error
        raise BackboneUnavailable(
            Message(
                "The backbone {0} could not be downloaded: connect to the internet once, or set"
                " SAN_BACKBONES to a folder that holds {1}/model.safetensors.",
                name,
                name,
            )
        ) from error
