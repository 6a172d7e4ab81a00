"""Keeping the photos that a model trained on out of its score."""

from collections.abc import Sequence

from san_core.checkpoint import Checkpoint
from san_core.data.dataset import DataSet
from san_core.data.readers import cut_of
from san_core.errors import InputError
from san_core.photos.identity import copy_groups, photo_id, photo_ids

PARTS_WITH_SEEN = ("train", "all")  # whoever names one of these asks for the training photos too


def seen_by(model: Checkpoint, data: DataSet) -> frozenset[bytes]:
    """The ids of the photos that it trained on, and of their copies in this data.

    An id says nothing of a photo's looks, so a resized copy is known only beside its original.
    """
    if not (trained := _trained_on(model, data)):
        return trained
    groups = copy_groups(example.photo for example in data.examples)
    ids = ({photo_id(photo) for photo in group} for group in groups if len(group) > 1)
    return trained.union(*(group for group in ids if not trained.isdisjoint(group)))


def _trained_on(model: Checkpoint, data: DataSet) -> frozenset[bytes]:
    """Format 1 records only its data's name."""
    if model.trained_photos or model.trained_on != data.name:
        return model.trained_photos
    rows = data.with_validation(cut_of(model.recipe)[1]).part("train")
    return frozenset(photo_ids(row.photo for row in rows).values())


def without_seen(
    models: Sequence[tuple[str, Checkpoint]], data: DataSet, part: str, keep: bool
) -> tuple[DataSet, dict[str, int]]:
    """The data to score, and the counts to report. With `keep`, seen photos are only counted."""
    photos = {example.photo for example in data.to_score(part)}
    if not (trained := frozenset().union(*(seen_by(model, data) for _, model in models))):
        held = {example.photo for example in data.part(part) if example.split in ("val", "test")}
        both = held & {example.photo for example in data.part("train")}
        return data, {"photos_also_in_training": len(both)} if both else {}
    ids = photo_ids([*photos, *data.notes_of(part)])
    seen = {photo for photo in ids if ids[photo] in trained}
    count = len(seen & photos)
    if keep:
        return data, {"trained_photos_scored": count} if count else {}
    if photos <= seen:
        who = models[0][0] if len(models) == 1 else "One model or the other"
        raise InputError(
            f"{who} trained on every photo that would be scored ({count:,}): give other photos, "
            "or add --part all to score them all the same."
        )
    return data.without(seen), {"trained_photos_left_out": count} if count else {}
