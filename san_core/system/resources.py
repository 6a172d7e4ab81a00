"""Where the shipped files and the caches are."""

import os
from pathlib import Path

from platformdirs import user_cache_path

PACKAGE = Path(__file__).parents[1]


def shipped(folder: str) -> Path:
    """`assets` or `checkpoints`: inside the package in a wheel, beside it in a checkout."""
    installed = PACKAGE / folder
    return installed if installed.is_dir() else PACKAGE.parent / folder


def cache_folder() -> Path:
    """Holds only what can be computed or fetched again. `SAN_CACHE` moves it."""
    return Path(os.environ.get("SAN_CACHE") or user_cache_path("san-explorer"))
