"""From the detector's proposals for one photo to the boxes that are worth keeping."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from torch import Tensor

from san_core.data.example import Box
from san_core.data.mentions import ANY_BY_NAME
from san_core.data.things import Objects, Thing, things_in

DOUBTFUL = 0.04  # from this score, nobody should claim that the thing is absent
SURE_IF_MENTIONED = 0.025
SURE = 0.1  # where no question, answer or caption speaks of the thing
NEARLY_BEST = 0.7  # of the best score that any noun has for the box; unmentioned things need it
LIKE_THE_FIRST = 0.5  # of its score, for a further box of the same noun
SAME_THING = 0.5  # share of the smaller box that lies in the other
SAME_BOX = {True: 0.8, False: 0.6}  # intersection over union, by whether the thing is mentioned
UNMENTIONED_PER_MENTION, LEAST_QUOTA = 5, 10  # photos
WHOLE_PHOTO = 0.9
MOST_BOXES = 6


class Finding(NamedTuple):
    thing: Thing
    score: float
    sure: bool
    mentioned: bool


def find(
    boxes: Tensor, scores: Tensor, names: Sequence[str], mentioned: Collection[str], drawn: Objects
) -> list[Finding]:
    """For each name, its sure boxes; failing those, one doubtful box or none.

    `scores` is (boxes, names). `drawn` is people's boxes: the detector may not rename those.
    """
    best_of_box, corners = scores.amax(dim=1).tolist(), boxes.tolist()
    known, found = things_in(drawn), []
    ranked = (part.T.tolist() for part in scores.topk(min(len(boxes), 2 * MOST_BOXES), dim=0))
    for name, top, places in zip(names, *ranked, strict=True):
        if not (said := name in mentioned) and top[0] < DOUBTFUL:
            continue
        meant = (name, *ANY_BY_NAME.get(name, ()))
        least = max(SURE_IF_MENTIONED if said else SURE, LIKE_THE_FIRST * top[0])
        kept: list[Finding] = []
        for score, at in zip(top, places, strict=True):
            if score < least:
                break
            thing = Thing(name, tuple(corners[at]))
            if (
                0 < thing.area < WHOLE_PHOTO
                and (said or score >= NEARLY_BEST * best_of_box[at])
                and all(t.kind in meant or thing.iou(t) < SAME_BOX[said] for t in known)
                and not any(_repeats(thing, other.thing) for other in kept)
            ):
                kept.append(Finding(thing, score, True, said))
        doubt = Finding(Thing(name, tuple(corners[places[0]])), top[0], False, said)
        found += kept[:MOST_BOXES] or [doubt]
    return found


def _repeats(one: Thing, other: Thing) -> bool:
    return one.shared(other) > SAME_THING * min(one.area, other.area)


def within_quota(findings: Mapping[Path, Sequence[Finding]]) -> dict[Path, list[Finding]]:
    """Doubt the weakest unmentioned findings of things that the data seldom mentions.

    The detector sees a rare thing, such as a camel, in many more photos than show one.
    """
    mentions: Counter[str] = Counter()
    unmentioned: dict[str, dict[Path, float]] = defaultdict(dict)
    for photo, found in findings.items():
        mentions.update({f.thing.kind for f in found if f.sure and f.mentioned})
        for f in found:
            if f.sure and not f.mentioned:
                unmentioned[f.thing.kind].setdefault(photo, f.score)  # its first box is its best
    over = set()
    for name, scores in unmentioned.items():
        quota = LEAST_QUOTA + UNMENTIONED_PER_MENTION * mentions[name]
        over |= {(name, photo) for photo in sorted(scores, key=scores.__getitem__)[:-quota]}
    return {
        photo: [f._replace(sure=False) if (f.thing.kind, photo) in over else f for f in found]
        for photo, found in findings.items()
    }


def boxes_by_name(findings: Sequence[Finding]) -> Objects:
    """The sure ones."""
    boxes: dict[str, tuple[Box, ...]] = {}
    for name, box in (finding.thing for finding in findings if finding.sure):
        boxes[name] = (*boxes.get(name, ()), box)
    return boxes
