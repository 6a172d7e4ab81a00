"""Questions about everyday things, from the model-labelled boxes of `san label --things`."""

import random

from san_core.data.things import Thing
from san_core.supervision.questions import relations
from san_core.supervision.questions.chain import Link, only_kind
from san_core.supervision.questions.from_boxes import CLEAR_LEAD, COLOUR, WHAT_IS_THIS
from san_core.supervision.subject import QuestionAnswer, Subject, fill
from san_core.words.everyday_names import GROUP_OF
from san_core.words.object_names import is_plural, plural

WORN_ON = {
    "headwear": "what is on the {thing}'s head|what (is/'s) the {thing} wearing on (his/her) head"
    "|what does the {thing} (have/wear) on (his/her/their) head",
    "facewear": "what is on the {thing}'s face|what is (over/covering) the {thing}'s eyes|"
    "what is the {thing} wearing (/on his face/on her face)",
    "footwear": "what is on the {thing}'s feet|what is the {thing} wearing on (his/her) feet",
    "clothing": "what (is/is/'s) the {thing} wearing|what does the {thing} (wear/have on)",
}
AROUND_THE_NECK = {"scarf", "necklace", "collar", "bow tie"}
WEARERS = {"person", "dog", "cat", "teddy bear"}
HELD = frozenset(
    """camera guitar violin pen pencil paper newspaper magazine tablet microphone balloon flower toy
    doll bag box basket bucket broom hammer paddle flag plate tray can towel leash""".split()
) | {"ski pole", "ice cream"}
BASES = frozenset(
    """plate tray saucer desk counter shelf dresser nightstand stool ottoman rug blanket pillow
    towel napkin pan placemat""".split()
) | {"cutting board", "coffee table"}
PERCHES = frozenset("branch log rock fence railing pole roof tree cable nest dock".split())
GROUND = frozenset(
    "road sidewalk path tracks runway grass field sand beach snow dirt floor carpet court".split()
)
KINDS = {"fruit": "fruit", "vegetable": "vegetable", "drink": "(drink/beverage)", "food": "food"}
KINDS |= {"animal": "animal", "furniture": "furniture", "appliance": "appliance"}


def _a_kind(photo: Subject, rng: random.Random) -> str:
    kinds = list(photo.notes.found)
    return rng.choices(kinds, [photo.rarity(kind) for kind in kinds])[0]


def naming(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    """Teaches where a name points. It has an answer only where the pixels give the colour."""
    if not photo.notes.found:
        return None
    kind = _a_kind(photo, rng)
    name, boxes = photo.call(kind, rng), photo.notes.found[kind]
    name = plural(name) if len(boxes) > 1 and rng.random() < 0.3 else name
    if rng.random() < 0.35 and photo.language.frames:
        frame = rng.choice(photo.language.frames)
        return QuestionAnswer(frame.replace("{}", name), "", (boxes, ()))
    colour = next((c for thing, c in photo.colours.items() if thing.kind == kind), "")
    be = "are" if is_plural(name) else "is"
    return QuestionAnswer(fill(COLOUR, rng, be=be, thing=name), colour, (boxes,))


def what_it_is(photo: Subject, rng: random.Random) -> QuestionAnswer | None:
    """The one thing that fills the photo, or the one of a group: "what fruit is this?"."""
    if not (things := photo.objects_found):
        return None
    if photo.notes.names:
        return None  # the backbone's own names are better
    if rng.random() < 0.5:
        thing, wordings = things[0], WHAT_IS_THIS
        rivals = [t for t in (*photo.things, *things) if t.kind != "dining table"]
        if thing.area < 0.08:
            return None
    else:
        thing = rng.choice(things)
        if not (group := KINDS.get(GROUP_OF[thing.kind])):
            return None
        wordings = f"(what/what kind of/which) {group} (is this/is shown/is that/can you see)"
        rivals = [t for t in things if GROUP_OF[t.kind] == GROUP_OF[thing.kind]]
        rivals += photo.members(GROUP_OF[thing.kind])
    if any(t.kind != thing.kind and CLEAR_LEAD * t.area > thing.area for t in rivals):
        return None
    return QuestionAnswer(fill(wordings, rng), thing.kind, (photo.notes.found[thing.kind],))


def _on_the_body(thing: Thing) -> str:
    if thing.kind in AROUND_THE_NECK:
        return "what is (around/on) the {thing}'s neck|what is the {thing} wearing"
    if thing.kind in HELD:
        return relations.HOLDING.format(who="the {thing}", whose="the {thing}'s")
    return WORN_ON.get(GROUP_OF[thing.kind], "")


def worn_or_held(photo: Subject, rng: random.Random) -> Link | None:
    wearers = [thing for thing in photo.things[:8] if thing.kind in WEARERS]
    pairs = [
        (max(owners, key=thing.iou), thing)
        for thing in photo.found
        if _on_the_body(thing)
        and (owners := [wearer for wearer in wearers if relations.inside(thing, wearer) > 0.7])
    ]
    if not pairs:
        return None
    [(wearer, thing)] = rng.choices(pairs, [photo.rarity(thing.kind) for _, thing in pairs])
    if thing.kind in HELD and any(relations.holds(wearer, t) for t in photo.things):
        return None  # people's boxes give the answer
    wordings = _on_the_body(thing)
    largest = next(t for w, t in pairs if w == wearer and _on_the_body(t) == wordings)
    return Link(wearer, wordings, largest.kind, [largest])


def _carries(base: Thing, top: Thing) -> bool:
    x, feet = top.centre[0], top.box[3]
    underfoot = base.box[0] < x < base.box[2] and base.box[1] - 0.03 < feet < base.box[3] + 0.03
    if base.kind in PERCHES:
        return top.kind in ("bird", "cat") and relations.inside(base, top) < 0.7 and underfoot
    if base.kind in GROUND:
        return top.kind in relations.GROUNDED and underfoot and base.box[3] > feet
    small = top.kind not in (*relations.SURFACES, "person") or top.kind == "laptop"
    return base.kind in BASES and small and underfoot and top.area < base.area


def resting(photo: Subject, rng: random.Random) -> Link | None:
    """What a thing lies or stands on, or what is on a plate or a desk."""
    bases = [t for t in photo.found if t.kind in BASES or t.kind in PERCHES or t.kind in GROUND]
    tops = [*photo.things[:6], *photo.objects_found[:3]]
    pairs = [(t, b) for b in bases for t in tops if t.kind != b.kind and _carries(b, t)]
    if not pairs:
        return None
    top, base = rng.choice(pairs)
    if base.kind not in GROUND and rng.random() < 0.4:
        on_it = [t for t, b in pairs if b == base]
        large = [t for t in on_it if 2 * t.area > max(other.area for other in on_it)]
        return only_kind(base, "what (is/is/'s) (on/on/sitting on/lying on) the {thing}", large)
    if any(relations.rests_on(top, t) or relations.rides(top, t) for t in photo.things):
        return None  # people's boxes give the answer
    nearest = min((b for t, b in pairs if t == top), key=lambda thing: thing.area)
    wordings = relations.on_what(top.kind)
    if base.kind not in BASES:
        wordings += "|what is the {thing} standing on"
    return Link(top, wordings, nearest.kind, [nearest])
