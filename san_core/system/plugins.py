"""The option --plugin: a file of the user's own that registers an attention or a backbone."""

import runpy
from pathlib import Path
from typing import Annotated

from typer import Option

Plugin = Annotated[
    list[Path] | None,
    Option(exists=True, dir_okay=False, help="Run this Python file first, to register classes."),
]


def run_plugins(files: list[Path] | None) -> None:
    for file in files or ():
        runpy.run_path(str(file), run_name=file.stem)
