"""From a chain to English and back. Both ways read the same tables."""

import random
import re
import unicodedata
from typing import Any

from san_core.errors import InputError
from san_core.scenes.chain import ATTRIBUTES, Chain
from san_core.scenes.world import COLOURS, SHAPES
from san_core.system.messages import Message

_MAX_CHARACTERS = 300
_NOUNS = ("one", "object", "thing", "shape")
_FRAMES = {  # and how often each is used
    "what {asks} is {it}": 10,
    "which {asks} is {it}": 2,
    "what is the {asks} of {it}": 6,
    "{it} is what {asks}": 2,
    "what {asks} does {it} have": 1,
    "tell me the {asks} of {it}": 1,
}
_SIDEWAYS = ("{} of", "to the {} of", "on the {} of")
_PLACES = {
    "left of": tuple(place.format("left") for place in _SIDEWAYS),
    "right of": tuple(place.format("right") for place in _SIDEWAYS),
    "above": ("above", "above", "over", "on top of"),
    "below": ("below", "below", "under", "beneath", "underneath"),
}
_ADVERBS = ("directly", "just", "immediately")
# A move as it follows "what shape", and as it follows "the one".
_VERBS = {move: tuple(f"is {place}" for place in places) for move, places in _PLACES.items()} | {
    a: (f"has the same {a} as", f"is the same {a} as", f"shares its {a} with") for a in ATTRIBUTES
}
_CLAUSES = _PLACES | {a: (f"with the same {a} as", f"of the same {a} as") for a in ATTRIBUTES}
_PLACE = re.compile(rf"\b({'|'.join(place for some in _PLACES.values() for place in some)})\b")

_NAMES = "|".join((*COLOURS, *SHAPES))
# Plain wordings that the models were not trained on, as those that mean the same. In this order.
_REWRITES = {
    r"^(please |can you |could you |do you know )+": "",
    r"( please| here| in (the|this) (picture|image|scene))+$": "",
    r"^tell me (?=what|which)": "",
    r"^(name|give me|give|find|show me) the": "what is the",
    r"^(the )?(colour|shape) of": r"what is the \2 of",
    r"\b(item|figure)\b": "object",
    r"^(what|which) (one|thing|kind of shape|kind of object|type of shape)\b": r"\1 object",
    r"\b(is located|is placed|is sitting|lies|sits|stands)\b": "is",
    r"\b(at|on|to)( the)? (left|right)( hand)?( side)? (of|from)\b": r"\3 of",
    r"\b(left|right) (from|to)\b": r"\1 of",
    r"\b(an?|this)\b": "the",
    rf"\b(is|of|as|with|above|over|below|under|beneath|underneath) (?={_NAMES})": r"\1 the ",
    rf"\bthe ({'|'.join(COLOURS)})$": r"the \1 one",
    r"^what is the (?=(one|object|thing|shape) (that|which) )": "what shape is the ",
    rf"^(what|which)( object)? is (?=the ({'|'.join(COLOURS)}) )": "what shape is ",
}

_READINGS = [
    re.compile(f"^{frame.format(asks='(?P<asks>colour|shape)', it='(?P<it>the .+)')}$")
    for frame in _FRAMES
]
_OPENINGS = {  # each with the word that joins the rest of the question to "the one"
    re.compile(r"^(?:what|which)(?: (colour|shape|object))? (.+)$"): "that ",
    re.compile(r"^what is the (\w+) (.+)$"): "",
}
_ANY_NOUN = "|".join(_NOUNS)
_LINKS = {
    move: "|".join([*clauses, *(f"(?:that|which) {verb}" for verb in _VERBS[move])])
    for move, clauses in _CLAUSES.items()
}
_MOVED = {
    move: re.compile(f"^the (?:{_ANY_NOUN}) (?:{links}) (the .+)$")
    for move, links in _LINKS.items()
}
_NAMED = re.compile(f"^the (?:({'|'.join(COLOURS)}) )?(?:({'|'.join(SHAPES)})|{_ANY_NOUN})$")


def phrase(chain: Chain, rng: random.Random) -> str:
    """One of the many ways to ask the chain's question."""

    # Nobody asks "what shape is the shape with the same shape".
    shape_is_free = "shape" not in (chain.asks, *chain.moves)

    def describe(moves: tuple[str, ...]) -> str:
        noun = rng.choices(_NOUNS, weights=(4, 3, 1, 2 * shape_is_free))[0]
        if not moves:
            return " ".join(filter(None, ("the", chain.colour, chain.shape or noun)))
        if rng.random() < 0.25:
            return f"the {noun} that {rng.choice(_VERBS[moves[-1]])} {describe(moves[:-1])}"
        return f"the {noun} {rng.choice(_CLAUSES[moves[-1]])} {describe(moves[:-1])}"

    last = chain.moves[-1] if chain.moves else ""
    openings = [f"what {chain.asks}"] * 4 + [f"which {chain.asks}"] * 2
    if chain.asks == "shape":
        openings += ["what", "what", "which object", "what object"]
    # "What colour has the same shape as..." is not English, so that question takes a frame.
    if last in ("", "shape") or rng.random() < 0.4:
        frame = rng.choices(list(_FRAMES), weights=list(_FRAMES.values()))[0]
        text = frame.format(asks=chain.asks, it=describe(chain.moves))
    elif rng.random() < 0.15:
        text = f"what is the {chain.asks} {rng.choice(_CLAUSES[last])} {describe(chain.moves[:-1])}"
    else:
        text = f"{rng.choice(openings)} {rng.choice(_VERBS[last])} {describe(chain.moves[:-1])}"
    if rng.random() < 0.2:
        text = _PLACE.sub(rf"{rng.choice(_ADVERBS)} \1", text)
    if rng.random() < 0.15:
        text = text.replace("what is", "what's")
    if rng.random() < 0.3:
        text = text.replace("colour", "color")
    return f"{text.capitalize()}?"


def parse(text: str) -> Chain:
    """The chain that a typed question means, or an InputError if it is in no known phrasing."""
    if len(text) > _MAX_CHARACTERS:
        raise InputError(
            Message("The question is too long; keep it to {0} characters.", _MAX_CHARACTERS)
        )
    words = " ".join(re.findall(r"\w+", unicodedata.normalize("NFKC", text).lower()))
    words = re.sub(r"^what ?s\b", "what is", words.replace("color", "colour"))
    words = " ".join(word for word in words.split() if word not in _ADVERBS)
    plainer = words
    for pattern, replacement in _REWRITES.items():
        plainer = re.sub(pattern, replacement, plainer)
    for asks, description in (*_readings(words), *_readings(plainer)):
        if chain := _described(description, asks):
            return chain
    raise InputError(
        "The true answer is known only for the scenes' own kinds of question; "
        'try one like "What shape is left of the red circle?"'
    )


def _readings(words: str) -> list[tuple[str, str]]:
    """Every way to read the words as what is asked, and a description of the object."""
    framed = filter(None, (pattern.match(words) for pattern in _READINGS))
    readings = [(found["asks"], found["it"]) for found in framed]
    for opening, link in _OPENINGS.items():
        if (found := opening.match(words)) and found[1] in (None, "colour", *_NOUNS):
            asks = "colour" if found[1] == "colour" else "shape"
            readings.append((asks, f"the one {link}{found[2]}"))
    return readings


def _described(description: str, asks: str) -> Chain | None:
    for move, pattern in _MOVED.items():
        if (found := pattern.match(description)) and (rest := _described(found[1], asks)):
            return Chain(rest.colour, rest.shape, (*rest.moves, move), asks)
    found = _NAMED.match(description)
    return found and Chain(found[1] or "", found[2] or "", (), asks)


def wording_json() -> dict[str, Any]:
    """The tables by which demo/static/browser/scene-questions.js parses as this file does."""
    return {
        "maxCharacters": _MAX_CHARACTERS,
        "adverbs": _ADVERBS,
        "nouns": _NOUNS,
        "rewrites": [(re.compile(old), new.replace("\\", "$")) for old, new in _REWRITES.items()],
        "readings": _READINGS,
        "openings": [*_OPENINGS.items()],
        "moved": _MOVED,
        "named": _NAMED,
    }
