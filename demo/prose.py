"""The tabs' prose: Markdown files in assets/lessons."""

import re
from functools import cache

from markdown_it import MarkdownIt

from san_core.errors import InputError
from san_core.resources import shipped


@cache
def sections(name: str) -> dict[str, str]:
    """The HTML under each `# heading` of NAME.md, by that heading."""
    files = {file.stem: file for file in (shipped("assets") / "lessons").glob("*.md")}
    if name not in files:
        raise InputError("There is no such lesson.")
    _, *parts = re.split(r"^# (.+)\n", files[name].read_text("utf-8"), flags=re.MULTILINE)
    markdown = MarkdownIt().enable("table")
    return dict(zip(parts[::2], map(markdown.render, parts[1::2]), strict=True))
