from dataclasses import asdict, replace

import pytest

import san_core
from demo.photos.album import Album
from demo.site import Site
from demo.suggestions import FOR_ANY_PHOTO, MOST, suggested
from demo.tabs import ask
from san_core.data.boxes import points_at
from san_core.drawing.outline import outline_of
from san_core.training.fine_tuning import recipe_of_run


def as_upload(example):
    return replace(Album(None).photo(f"example:{example}"), questions=())


@pytest.mark.parametrize(
    ("example", "names", "box"),
    [
        ("kingfisher", ("bird", "kingfisher"), (0.25, 0.05, 0.65, 0.85)),
        ("kitten", ("cat", "kitten"), (0.15, 0.1, 0.97, 0.65)),
        ("football", ("ball",), (0.55, 0.25, 1, 0.91)),
    ],
)
def test_an_upload_opens_on_two_steps_from_a_thing_in_it(example, names, box):
    photo, model = as_upload(example), san_core.load("photos")
    first, *more = (truth.question for truth in suggested(photo, model))
    assert any(name in first for name in names) and "colour" not in first
    assert points_at(outline_of(model.ask(photo.source, first).attention[0]).centre, [box], 14)
    assert len(FOR_ANY_PHOTO) < len(set(more)) == len(more) < MOST


@pytest.mark.parametrize("model", ["scenes", "daquar", None])
def test_a_model_that_learned_no_chains_gets_the_questions_for_any_photo(model):
    found = suggested(as_upload("trio"), model and san_core.load(model))
    assert [truth.question for truth in found] == list(FOR_ANY_PHOTO)


def test_a_fine_tuned_model_gets_them_too():
    start = san_core.load("photos")
    tuned = replace(start.checkpoint, recipe=asdict(recipe_of_run(None, {"start_from": "photos"})))
    photo = as_upload("kingfisher")
    assert suggested(photo, san_core.Model(tuned, "mine")) == suggested(photo, start)


def test_twins_are_offered_the_same_questions(monkeypatch):
    site, photo = Site(), as_upload("kingfisher")
    monkeypatch.setattr(site.album, "photo", lambda _: photo)
    taught, twin = (ask.suggestions(site, "", name) for name in ("photos", "photos-answers-only"))
    assert taught == twin and len(twin) > len(FOR_ANY_PHOTO)
