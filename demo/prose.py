"""The tabs' prose: Markdown files in assets/lessons."""

import re
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

from san_core.errors import InputError
from san_core.language.catalogues import folder_of
from san_core.system.resources import shipped


@cache
def sections(name: str, language: str = "en") -> dict[str, str]:
    """The HTML under each `# heading` of NAME.md, by that heading. English fills any gaps."""
    files = {file.stem: file for file in (shipped("assets") / "lessons").glob("*.md")}
    if name not in files:
        raise InputError("There is no such lesson.")
    translation = folder_of(language) / "lessons" / f"{name}.md"
    return _sections_of(files[name]) | (_sections_of(translation) if translation.exists() else {})


def _sections_of(file: Path) -> dict[str, str]:
    _, *parts = re.split(r"^# (.+)\n", file.read_text("utf-8-sig"), flags=re.MULTILINE)
    markdown = MarkdownIt().enable("table")
    return dict(zip(parts[::2], map(markdown.render, parts[1::2]), strict=True))
