import pytest

from demo.case import Case
from demo.opening import FIRST, FORCING
from demo.site import Site
from demo.tabs import ask
from san_core import BackboneUnavailable
from san_core.data.boxes import cell_centre, points_at


def shows_two_steps(site, model, photo, question):
    """Right and sure, with layer 1 on the thing named and layer 2 on the answer, elsewhere."""
    case = Case(photo=photo, question=question, model=model)
    result = site.ask(case)
    view, grid = site.view(case, result), result.attention.shape[-1]
    steps = view["truth"]["steps"]
    if not view["right"] or result.unsure or len(steps) != 2 or not all(steps):
        return False
    first, second = (cell_centre(int(p.argmax()), grid) for p in result.attention)
    on_both = points_at(first, steps[0], grid) and points_at(second, steps[1], grid)
    return on_both and not points_at(first, steps[1], grid)


def test_every_thumbnail_opens_on_a_success_and_the_failures_are_still_offered():
    site, missed = Site(), 0
    for world, listed in ask.gallery(site).items():
        for one in (one for one in listed if one["question"]):
            marks = ask.suggestions(site, one["ref"], world)
            case = Case(photo=one["ref"], question=one["question"], model=world)
            assert site.view(case, site.ask(case))["right"], f"Put another question first: {marks}"
            missed += sum(mark["right"] is False for mark in marks)
    assert missed > 10


@pytest.mark.parametrize("world", FIRST)
def test_the_first_example_shows_the_two_steps(world):
    site = Site()
    assert shows_two_steps(site, world, **FIRST[world]), "For FIRST, these would do: " + str(
        [
            (photo.ref, truth.question)
            for photo in site.album.examples()
            for truth in photo.questions
            if shows_two_steps(site, world, photo.ref, truth.question)
        ]
    )


def test_a_chosen_model_opens_in_its_own_world_or_on_its_own_data(tiny_file, scene_table):
    opening = Site(str(tiny_file)).opening()
    assert (opening.model, opening.photo, opening.notice) == ("tiny", FIRST["scenes"]["photo"], "")
    site = Site(str(tiny_file), scene_table)
    opening, example = site.opening(), site.data.part("test")[0]
    assert site.album.photo(opening.photo).source == example.photo
    assert opening.question == example.question


def test_without_the_backbone_it_opens_on_scenes_until_the_weights_are_there(tmp_path, monkeypatch):
    monkeypatch.setenv("SAN_BACKBONES", str(tmp_path))
    site = Site()
    opening = site.opening()
    assert (opening.model, opening.question) == ("scenes", FIRST["scenes"]["question"])
    assert "model.safetensors is missing" in opening.notice
    with pytest.raises(BackboneUnavailable, match="is missing"):
        site.catalogue.model("photos")

    monkeypatch.delenv("SAN_BACKBONES")
    assert site.catalogue.model("photos").layers == 2
    assert (site.opening().model, site.opening().notice) == ("photos", "")


@pytest.mark.parametrize(
    ("photo", "question", "box", "answer", "neighbour"),
    [
        ("trio", FORCING["question"], FORCING["box"], "bird", (0.04, 0.1, 0.25, 0.9)),
        (
            "astronaut",
            "What is left of the woman?",
            (0.7, 0, 0.9, 0.55),
            "person",
            (0.2, 0, 0.6, 1),
        ),
    ],
)
def test_forcing_on_a_photo_does_what_the_docs_say(photo, question, box, answer, neighbour):
    site, case = Site(), {"photo": f"example:{photo}", "question": question, "model": "photos"}
    own, forced = (site.ask(Case(**case, experiment=e)) for e in ({}, {"force": {1: [box]}}))
    assert site.view(Case(**case), own)["right"] and forced.answer == answer != own.answer
    peaks = [cell_centre(int(result.attention[1].argmax()), 14) for result in (own, forced)]
    assert [points_at(peak, [neighbour], 14) for peak in peaks] == [False, True]
