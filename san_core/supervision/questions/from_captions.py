"""Questions that take one fact out of a caption and ask for it."""

import random
from collections.abc import Callable, Sequence

from san_core.data.mentions import CLASSES_BY_NAME
from san_core.supervision.caption_phrases import COLOURS, Caption, Phrase
from san_core.supervision.questions.from_boxes import COLOUR, COUNTING
from san_core.supervision.subject import QuestionAnswer, Subject, fill
from san_core.words.text import normalise_answer

PLACES = ("in", "on", "at", "inside")
CLOTHES = frozenset("shirt jacket hat suit dress helmet tie coat shorts uniform cap".split())
MATERIALS = {"wooden": "wood"} | {m: m for m in "wood metal brick stone glass leather".split()}
MOST_PHRASES = 2  # of context, after the part that is asked for


def _pick(
    photo: Subject, rng: random.Random, fits: Callable[[int, Phrase], object]
) -> tuple[Caption, int] | None:
    found = [(c, at) for c in photo.captions for at, phrase in enumerate(c) if fits(at, phrase)]
    return rng.choice(found) if found else None


def _is_person(phrase: Phrase) -> bool:
    return CLASSES_BY_NAME.get(phrase.head) == ["person"]


def _the(phrase: Phrase, rng: random.Random) -> str:
    return f"{rng.choice(['the', 'the', 'a'])} {phrase.text if rng.random() < 0.6 else phrase.name}"


def _context(phrases: Sequence[Phrase], rng: random.Random, least: int = 0) -> str:
    some = phrases[: rng.randint(least, MOST_PHRASES)]
    return " ".join(f"{' '.join(phrase.link)} {_the(phrase, rng)}" for phrase in some)


def _wanted(photo: Subject, rng: random.Random) -> Callable[[Phrase], bool]:
    """People ask for some nouns far more than captions' share of them, and for others less."""
    bar = rng.random()
    return lambda phrase: photo.language.interest.get(phrase.head, 0) > bar


def _answer(photo: Subject, phrase: Phrase) -> str:
    name = phrase.name if phrase.name in ("hot dog", "hot dogs") else phrase.head
    return photo.language.usual.get(name, name)


def subject(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    """ "A dog lying on a sofa": what is lying on the sofa?"""
    wanted = _wanted(photo, rng)
    captions = [c for c in photo.captions if len(c) > 1 and wanted(c[0]) and c[1].link]
    if not captions:
        return None
    first, *rest = rng.choice(captions)
    if rest[0].link[0] in ("and", "of"):
        return None
    be = "" if rest[0].form == "v" or (rest[0].form == "e" and rng.random() < 0.5) else first.be
    asker = "who" if _is_person(first) else "what"
    return QuestionAnswer(f"{asker} {be} {_context(rest, rng, least=1)}", _answer(photo, first))


def complement(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    """ "A man holding a kite": what is the man holding?"""
    wanted = _wanted(photo, rng)
    if not (found := _pick(photo, rng, lambda at, p: at and p.link and wanted(p))):
        return None
    caption, at = found
    first, asked = caption[0], caption[at]
    slots = {
        "who": f"the {first.text if rng.random() < 0.4 else first.name}",
        "be": first.be,
        "do": "do" if first.plural else "does",
        "before": " ".join(f"{' '.join(p.link)} {_the(p, rng)}" for p in caption[1:at]),
        "link": " ".join(asked.link),
        "plain": " ".join((asked.verb, *asked.link[1:])),
        "after": _context(caption[at + 1 :], rng),
    }
    templates = "{who} {before} {link} what {after}"
    if asked.form == "g" or (at == 1 and asked.link[0] in (*PLACES, "next", "near", "under")):
        templates += "|what {be} {who} {before} {link} {after}" * 2 + "|what {be} {who} {link}"
    if asked.form in "gv":
        templates += "|what {do} {who} {before} {plain} {after}" * (1 + 2 * (asked.form == "v"))
    elif asked.link[0] in ("and", "of") or at > 2:
        return None
    return QuestionAnswer(fill(templates, rng, **slots), _answer(photo, asked))


def colour(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    if not (found := _pick(photo, rng, lambda _, p: not COLOURS.isdisjoint(p.adjectives))):
        return None
    caption, at = found
    phrase = caption[at]
    colours = [normalise_answer(word) for word in phrase.adjectives if word in COLOURS]
    if _is_person(phrase) or len(colours) > 2:
        return None
    templates, thing = COLOUR, phrase.name if rng.random() < 0.3 else phrase.head
    if at and _is_person(caption[0]) and phrase.head in CLOTHES:
        templates += "|what (color/colour) {be} the {who}'s {thing}" * 2
        templates += "|what (color/colour) {thing} is the {who} wearing"
    question = fill(templates, rng, be=phrase.be, thing=thing, who=caption[0].head)
    # Both colours are right, but the first alone is the commoner answer.
    return QuestionAnswer(question, " and ".join(colours[: 1 + (rng.random() < 0.3)]))


def number(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    if not (found := _pick(photo, rng, lambda _, phrase: phrase.number)):
        return None
    caption, at = found
    phrase, rest = caption[at], caption[at + 1 :]
    question = fill(COUNTING, rng, things=phrase.name)
    if rest and rest[0].form != "-" and rng.random() < 0.7:
        be = "" if rest[0].form == "v" else rng.choice(["is", "are", "are"])
        question = f"how many {phrase.text} {be} {_context(rest, rng, least=1)}"
    return QuestionAnswer(question, str(phrase.number))


def place(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    found = _pick(photo, rng, lambda at, p: at and p.link and p.link[-1] in PLACES)
    if not found:
        return None
    caption, at = found
    first, where = caption[0], caption[at]
    if where.head in (*CLOTHES, "top", "front", "middle", "side", "background", "day"):
        return None
    doing = " ".join(where.link[:-1]) if where.form in "ge" and rng.random() < 0.6 else ""
    before = _context(caption[1:at], rng)
    name = where.name if where.name in photo.language.interest else where.head
    return QuestionAnswer(
        " ".join(filter(None, ("where", first.be, "the", first.name, before, doing))), name
    )


def action(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    captions = [c for c in photo.captions if len(c) > 1 and c[1].form == "g"]
    if not captions:
        return None
    first, second, *_ = rng.choice(captions)
    if first.head not in CLASSES_BY_NAME or second.link[0] in ("holding", "wearing", "riding"):
        return None
    doing = f"playing {second.nouns[0]}" if second.link == ("playing",) else second.link[0]
    return QuestionAnswer(f"what {first.be} the {first.head} doing", doing)


def sort(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    """ "A chocolate cake": what kind of cake is this? "A wooden bench": what is it made of?"""
    found = _pick(photo, rng, lambda _, p: len(p.nouns) == 2 or MATERIALS.keys() & p.adjectives)
    if not found:
        return None
    phrase = found[0][found[1]]
    templates = "what (kind/type) of {thing} (is this/is shown/is that/is it)"
    answer = phrase.nouns[0]
    if made_of := [
        MATERIALS[w] for w in (*phrase.adjectives, *phrase.nouns[:-1]) if w in MATERIALS
    ]:
        templates = "what {be} the {thing} made (of/of/from)|what material {be} the {thing}"
        answer = made_of[0]
    elif phrase.name in CLASSES_BY_NAME or answer not in photo.language.interest:
        return None
    return QuestionAnswer(fill(templates, rng, be=phrase.be, thing=phrase.head), answer)
