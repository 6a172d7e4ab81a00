"""Follows the examples of docs/code-map.md as a reader would, in a copy of one package."""

import re
import shutil
from pathlib import Path

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(\w+)\n(?:#|//) (\w+/\S+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def _apply(kind, file, text):
    """A `diff` block changes a file. Any other block is a new one. A reader may have been first."""
    if kind != "diff":
        return file.write_text(text, "utf-8")
    lines, source = text.splitlines(keepends=True), file.read_text("utf-8")
    before, after = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
    if after in source:
        return None
    assert source.count(before) == 1, f"{file.name} has no one place for {before}"
    file.write_text(source.replace(before, after), "utf-8")


def extended_copy(package, folder):
    shutil.copytree(ROOT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__"))
    for kind, name, text in BLOCK.findall((ROOT / "docs/code-map.md").read_text("utf-8")):
        if name.startswith(f"{package}/"):
            _apply(kind, folder / name, text)
