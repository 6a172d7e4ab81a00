"""Backbones that are not on this machine yet, fetched by threads that no request waits for."""

import time
from threading import Lock, Thread
from typing import Any

from san_core.checkpoint import Checkpoint
from san_core.errors import BackboneUnavailable
from san_core.inference.predictor import backbone_of, download_progress, needs_download
from san_core.system.messages import joined

RETRY_SECONDS = 5
UNDER_WAY = "This model's image backbone is still downloading: use scenes until it is here."
RETRYING = "It is being tried again."


class StillDownloading(BackboneUnavailable):
    """A refusal that will pass. The page asks again once `backbone` has arrived."""

    def __init__(self, sentence: str, backbone: str) -> None:
        super().__init__(sentence)
        self.backbone = backbone


class Download:
    """After a failure, it is tried again only while a page or a program still asks about it."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        self.checkpoint = checkpoint
        self._running = self._done = False
        self._failure, self._retry_at = "", 0.0
        self._starting = Lock()

    def pending(self) -> bool:
        """Whether the backbone is yet to arrive. It starts the next attempt, if one is due."""
        with self._starting:
            if self._running:
                return True
            if self._done or not needs_download(self.checkpoint):
                return False
            if time.monotonic() >= self._retry_at:
                self._running = True
                Thread(target=self._attempt, daemon=True).start()
            return True

    def _attempt(self) -> None:
        try:
            backbone_of(self.checkpoint)
            self._done = True
        except BackboneUnavailable as error:
            self._failure = joined(" ", error.message, RETRYING)
        finally:
            self._retry_at, self._running = time.monotonic() + RETRY_SECONDS, False

    def status(self) -> dict[str, Any]:
        if (share := download_progress(self.checkpoint)) is not None:
            self._failure = ""  # bytes are arriving again
        return {"backbone": self.checkpoint.backbone.name, "share": share, "failure": self._failure}


class Downloads:
    """One for each backbone that has been asked for, which all its models share."""

    def __init__(self) -> None:
        self._downloads: dict[str, Download] = {}

    def require(self, checkpoint: Checkpoint) -> None:
        """Refuses at once if its backbone is not here, and sees that it is on its way."""
        name = checkpoint.backbone.name
        if name in self._downloads or needs_download(checkpoint):
            download = self._downloads.setdefault(name, Download(checkpoint))
            if download.pending():
                raise StillDownloading(download.status()["failure"] or UNDER_WAY, name)

    def pending(self) -> list[dict[str, Any]]:
        return [each.status() for each in list(self._downloads.values()) if each.pending()]
