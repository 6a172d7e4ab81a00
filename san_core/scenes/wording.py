"""From a chain to English and back. Both ways read the same tables."""

import random
import re
import unicodedata

from san_core.errors import InputError
from san_core.scenes.chain import ATTRIBUTES, Chain
from san_core.scenes.world import COLOURS, SHAPES

_MAX_CHARACTERS = 300
_NOUNS = ("one", "object", "thing", "shape")
_FRAMES = (
    "what {asks} is {it}",
    "which {asks} is {it}",
    "what is the {asks} of {it}",
    "{it} is what {asks}",
)
_PLACES = {
    "left of": ("left of", "to the left of", "on the left of", "directly left of"),
    "right of": ("right of", "to the right of", "on the right of", "directly right of"),
    "above": ("above", "directly above", "just above", "over"),
    "below": ("below", "directly below", "under", "beneath"),
}
# A move as it follows "the one", and as it follows "what shape".
_CLAUSES = _PLACES | {a: (f"with the same {a} as", f"that has the same {a} as") for a in ATTRIBUTES}
_VERBS = {move: tuple(f"is {place}" for place in places) for move, places in _PLACES.items()} | {
    a: (f"has the same {a} as", f"is the same {a} as", f"shares its {a} with") for a in ATTRIBUTES
}


def phrase(chain: Chain, rng: random.Random) -> str:
    """One of the many ways to ask the chain's question."""

    # Nobody asks "what shape is the shape with the same shape".
    shape_is_free = "shape" not in (chain.asks, *chain.moves)

    def describe(moves: tuple[str, ...]) -> str:
        noun = rng.choices(_NOUNS, weights=(4, 3, 1, 2 * shape_is_free))[0]
        if moves:
            return f"the {noun} {rng.choice(_CLAUSES[moves[-1]])} {describe(moves[:-1])}"
        return " ".join(filter(None, ("the", chain.colour, chain.shape or noun)))

    last = chain.moves[-1] if chain.moves else ""
    # "What colour has the same shape as..." is not English, so that question takes a frame.
    if last and last != "shape" and rng.random() < 0.6:
        openings = [f"what {chain.asks}", f"what {chain.asks}", f"which {chain.asks}"]
        opening = rng.choice([*openings, "what"] if chain.asks == "shape" else openings)
        text = f"{opening} {rng.choice(_VERBS[last])} {describe(chain.moves[:-1])}"
    else:
        frame = rng.choices(_FRAMES, weights=(5, 1, 3, 1))[0]
        text = frame.format(asks=chain.asks, it=describe(chain.moves))
    if rng.random() < 0.3:
        text = text.replace("colour", "color")
    return f"{text.capitalize()}?"


def parse(text: str) -> Chain:
    """The chain that a typed question means, or an InputError if it is in no known phrasing."""
    if len(text) > _MAX_CHARACTERS:
        raise InputError(f"The question is too long; keep it to {_MAX_CHARACTERS} characters.")
    words = " ".join(re.findall(r"\w+", unicodedata.normalize("NFKC", text).lower()))
    words = re.sub(r"^what ?s\b", "what is", words.replace("color", "colour"))
    for asks, description in _readings(words):
        if chain := _described(description, asks):
            return chain
    raise InputError(
        "The true answer is known only for the scenes' own kinds of question; "
        'try one like "What shape is left of the red circle?"'
    )


def _readings(words: str) -> list[tuple[str, str]]:
    """Every way to read the words as what is asked, and a description of the object."""
    readings = []
    for frame in _FRAMES:
        pattern = frame.format(asks="(?P<asks>colour|shape)", it="(?P<it>the .+)")
        if found := re.fullmatch(pattern, words):
            readings.append((found["asks"], found["it"]))
    for move, verbs in _VERBS.items():
        pattern = f"(?:what|which)(?: (colour|shape))? (?:{'|'.join(verbs)}) (the .+)"
        if found := re.fullmatch(pattern, words):
            readings.append((found[1] or "shape", f"the one {_CLAUSES[move][0]} {found[2]}"))
    return readings


def _described(description: str, asks: str) -> Chain | None:
    nouns = "|".join(_NOUNS)
    for move, clauses in _CLAUSES.items():
        pattern = f"the (?:{nouns}) (?:that is )?(?:{'|'.join(clauses)}) (the .+)"
        if (found := re.fullmatch(pattern, description)) and (rest := _described(found[1], asks)):
            return Chain(rest.colour, rest.shape, (*rest.moves, move), asks)
    name = f"the (?:({'|'.join(COLOURS)}) )?(?:({'|'.join(SHAPES)})|{nouns})"
    found = re.fullmatch(name, description)
    return found and Chain(found[1] or "", found[2] or "", (), asks)
