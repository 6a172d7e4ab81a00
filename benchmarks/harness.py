"""How a benchmark is started and timed."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from san_core.errors import InputError

Daquar = Annotated[Path, typer.Argument(help="DAQUAR's folder.")]


def seconds(work: Callable[..., object], *arguments: object) -> float:
    """CPU time, which other programs hardly disturb. On one thread it is what a user waits."""
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def run(main: Callable[..., None]) -> None:
    try:
        typer.run(main)
    except InputError as error:
        sys.exit(str(error))
