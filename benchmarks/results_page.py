"""Rewrite the figures in the README and docs/ from the reports saved in checkpoints/.

A page asks for one of tables.TABLES by name, on lines of its own:

    <!-- scenes_headline -->
    <!-- end -->

Inside a sentence, it asks for one number by its model and the keys that lead to it:

    It gets <!-- daquar: wups, 0.9 --><!-- end -->%.
"""

import re
from pathlib import Path

from benchmarks.harness import run
from benchmarks.tables import ROOT, TABLES, number, saved
from san_core.errors import InputError

MARKED = re.compile(r"<!-- (\w+|[\w/-]+: [^>]+) -->(?:((?:(?!<!--).)*)<!-- end -->)?", re.DOTALL)


def refreshed(page: str) -> str:
    """The page with today's figures between each marker and its end."""

    def filled(match: re.Match[str]) -> str:
        marker = match[1]
        model, _, keys = marker.partition(": ")
        if not keys and marker not in TABLES:
            raise InputError(f"There is no table {marker!r}: choose one of {', '.join(TABLES)}.")
        if match[2] is None:
            raise InputError(f"Put <!-- end --> after <!-- {marker} -->.")
        if not keys:
            return f"<!-- {marker} -->\n\n{TABLES[marker]()}\n\n<!-- end -->"
        if not page[: match.start()].rpartition("\n")[2].strip(" -"):
            raise InputError(f"Put a word before <!-- {marker} -->, or its line is read as HTML.")
        return f"<!-- {marker} -->{number(saved(model, *keys.split(', ')))}<!-- end -->"

    return MARKED.sub(filled, page)


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def main() -> None:
    """Rewrite the figures in the README and docs/ from the reports saved in checkpoints/."""
    for page in pages():
        old = page.read_text("utf-8")
        if (new := refreshed(old)) != old:
            page.write_text(new, "utf-8")
            print(f"Rewrote {page.relative_to(ROOT)}")


if __name__ == "__main__":
    run(main)
