"""Finds a font of the computer's own for a figure's language."""

import unicodedata
import warnings
from collections.abc import Sequence
from contextlib import suppress

from matplotlib import font_manager, rcParams

from san_core.errors import InputError
from san_core.language.catalogues import Language, load_language
from san_core.system.messages import Message


def _installed(names: Sequence[str]) -> list[str]:
    manager = font_manager.fontManager
    if not set(names) & set(manager.get_font_names()):
        # matplotlib lists the fonts once, and misses any that were installed since.
        for file in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
            with suppress(OSError, RuntimeError):
                manager.addfont(file)
    return [name for name in names if name in manager.get_font_names()]


def families_for(language: Language, words: str = "") -> list[str]:
    """The usual font, then one for the language's letters, or for Chinese among the `words`."""
    families, wanted = list(rcParams["font.family"]), language
    if not language.fonts and any(unicodedata.east_asian_width(letter) == "W" for letter in words):
        wanted = load_language("zh")
    if not wanted.fonts:
        return families
    if not (found := _installed(wanted.fonts)):
        lack = InputError(
            Message(
                "This computer has no font for a figure in {0}: install one, such as {1} on "
                "Debian or Ubuntu.",
                wanted.name,
                wanted.install,
            )
        )
        if wanted is language:
            raise lack
        warnings.warn(str(lack), stacklevel=2)  # the rest of the figure is still of use
    return families + found[:1]
