import json

import numpy as np
import pytest

import san_core
from demo.class_scene import PHOTO, QUESTION, SCENE
from demo.site import Site
from demo.tabs import why
from san_core import scenes
from san_core.system.resources import shipped


@pytest.fixture(scope="module")
def site():
    return Site()


def compare(site, question=QUESTION.text, photo=PHOTO, **more):
    request = why.CompareRequest(photo=photo, question=question, **more)
    return json.loads(why.compare(site, request).body)


def test_each_attempt_is_that_model_s_own_answer_and_maps(site):
    reply = compare(site)
    assert reply["answer"] == "star" and not reply["note"]
    assert [step["name"] for step in reply["steps"]] == ["red circle", "blue star"]
    assert [len(attempt["attention"]) for attempt in reply["attempts"]] == [1, 2, 2, 3, 2]
    assert [attempt["guided"] for attempt in reply["attempts"]] == [True] * 4 + [False]
    assert reply["attempts"][1]["titles"] == [{"id": "Glimpse {0}", "values": [n]} for n in "12"]
    for attempt in reply["attempts"]:
        alone = san_core.load(attempt["model"]).ask(scenes.draw(SCENE), QUESTION.text)
        assert (attempt["answer"], attempt["right"]) == (alone.answer, alone.answer == "star")
        np.testing.assert_allclose(attempt["attention"], alone.attention, atol=1e-5)


@pytest.mark.parametrize(
    ("question", "labels", "names"),
    [
        ("What colour is the star?", ["1", "11", "11", "111"], ["blue star"]),
        (QUESTION.text, ["2", "12", "12", "122"], ["red circle", "blue star"]),
        (
            "What colour is right of the one left of the red circle?",  # back where it began
            ["3", "13", "13", "123"],
            ["red circle", "blue star", "red circle"],
        ),
    ],
)
def test_each_map_is_marked_with_the_step_that_it_has_to_find(site, question, labels, names):
    boxes = {found.name: list(found.box) for found in SCENE.objects}
    for attempt, steps in zip(compare(site, question)["attempts"][:4], labels, strict=True):
        assert attempt["marks"] == [[{"box": boxes[names[int(n) - 1]], "label": n}] for n in steps]


@pytest.mark.parametrize(
    ("question", "photo", "note"),
    [
        ("What colour is the diamond?", PHOTO, "no diamond"),
        ("What shape is the blue one?", PHOTO, "more than one blue"),
        ("Is the star blue?", PHOTO, "true answer is known only"),
        ("What colour is the star?", 'objects:{"objects": []}', "no star"),
    ],
)
def test_without_one_true_answer_nobody_is_marked(site, question, photo, note):
    reply = compare(site, question, photo)
    said = reply["note"]
    if not isinstance(said, str):
        said = said["id"].format(*(value["thing"] for value in said["values"]))
    assert note in said and (reply["answer"], reply["steps"]) == (None, [])
    assert [attempt["right"] for attempt in reply["attempts"]] == [None] * 5
    assert not any(marks for attempt in reply["attempts"] for marks in attempt["marks"])


def test_a_kind_of_question_that_no_model_was_taught_is_said_to_be_so(site):
    reply = compare(site, "What is left of the one with the same colour as the star?")
    assert reply["answer"] == "square" and "No model here was trained" in reply["note"]


@pytest.mark.parametrize(
    ("question", "photo", "cause"),
    [
        (" ", PHOTO, "empty"),
        ("star " * 300, PHOTO, "too long"),
        ("红色的圆左边是什么", PHOTO, "English"),
        (QUESTION.text, "example:coffee", "only generated scenes"),
        (QUESTION.text, "objects:{", "not valid JSON"),
    ],
)
def test_what_cannot_be_asked_is_refused_with_its_cause(site, question, photo, cause):
    with pytest.raises(san_core.InputError, match=cause):
        compare(site, question, photo)


def test_a_visitor_s_model_joins_in_for_that_visitor_alone(site, random_checkpoint):
    own = site.catalogue.add_private(random_checkpoint())["name"]
    assert compare(site, own=own)["attempts"][-1]["title"] == "Your model"
    assert own not in json.dumps(compare(site))
    lost = compare(site, own="yours-gone")
    assert len(lost["attempts"]) == 5 and "train it again" in lost["note"]


@pytest.mark.parametrize("photo", [PHOTO, ""])
@pytest.mark.parametrize("hops", [1, 2, 3])
def test_a_picked_question_has_the_steps_asked_for(site, hops, photo):
    picked = why.pick(site, why.QuestionRequest(hops=hops, photo=photo, question=QUESTION.text))
    scene = scenes.Scene.from_dict(picked["scene"])
    assert scenes.solve(scene, picked["question"]).hops == hops
    assert (scene == SCENE) == bool(photo)


def test_a_scene_with_no_such_question_says_so(site):
    alone = f"objects:{json.dumps(scenes.Scene(SCENE.objects[:1]).to_dict())}"
    with pytest.raises(san_core.InputError, match="no 2-step question"):
        why.pick(site, why.QuestionRequest(hops=2, photo=alone))


def test_the_table_is_what_evaluate_wrote_about_the_same_questions(site):
    rows = why.opening(site)["table"]
    titles = ["One layer", "Two glimpses at once", "Two layers", "Three layers", "Two layers"]
    assert [row["title"] for row in rows] == titles
    assert [attempt["title"] for attempt in compare(site)["attempts"]] == titles
    for name, row in zip(why.COMPARED, rows, strict=True):
        written = json.loads((shipped("checkpoints") / f"{name}.json").read_bytes())
        assert row["hops"] == written["by_hops"] and list(row["hops"]) == ["1", "2", "3"]
    assert len({tuple(rate["questions"] for rate in row["hops"].values()) for row in rows}) == 1


def test_the_caveats_agree_with_the_table():
    def right(model, hops):
        return why.reports()[model]["by_hops"][str(hops)]["percent"]

    for hops in (1, 2):  # a third layer needs a third step
        assert right("scenes-three-layers", hops) < right("scenes", hops) + 2
    assert right("scenes-three-layers", 3) > right("scenes", 3) + 25
    for model in ("scenes-one-layer", "scenes-parallel"):
        assert right(model, 1) > 95 and right(model, 2) < right("scenes", 2) - 20
    untaught = why.reports()["scenes-answers-only"]["pointing_by_hops"]["2"]
    assert untaught["both"]["percent"] > 90 and right("scenes-answers-only", 2) > 90


def test_the_compared_models_share_their_backbone_and_width(site):
    first, *others = (site.catalogue.entry(name).checkpoint for name in why.COMPARED)
    for other in others:
        assert other.network.architecture.width == first.network.architecture.width
        assert all(w.equal(other.backbone_weights[n]) for n, w in first.backbone_weights.items())


def test_the_tab_opens_on_a_case_that_one_look_can_only_guess_at(site):
    """If new models fail this, move an object in demo/class_scene.py and in the exercises."""
    solved = {a["model"] for a in compare(site)["attempts"] if a["right"] and a["top"][0][1] > 0.5}
    assert solved == {"scenes", "scenes-three-layers", "scenes-answers-only"}
