import io
import json
import shutil

import numpy as np
import pytest
from PIL import Image
from starlette.applications import Starlette
from starlette.testclient import TestClient

from demo.catalogue import Catalogue
from demo.server.routes import page_routes
from demo.site import Site
from san_core import InputError, scenes

CASE = {"photo": "scene:3", "question": "What color is the circle?", "model": "tiny"}


@pytest.fixture(scope="module")
def client(tiny_file):
    return TestClient(Starlette(routes=page_routes(Site(str(tiny_file)))), "http://testserver/page")


def test_a_reply_is_the_model_s_own_with_the_experiment_applied(client, tiny_model):
    box = [[0.0, 0.0, 0.5, 0.25]]
    reply = client.post("answer", json=CASE | {"experiment": {"force": {"1": box}}}).json()
    alone = tiny_model.ask(scenes.draw(scenes.random_scene(3)), CASE["question"], force={1: box})
    assert (reply["answer"], reply["steered"]) == (
        alone.answer,
        {"id": "layer {0} forced", "values": ["1"]},
    )
    assert reply["attention"][0][0] == [0.5, 0.5, 0, 0]
    np.testing.assert_allclose(reply["attention"], alone.attention, atol=1e-6)


def test_the_truth_is_found_however_the_question_is_typed(client):
    def truth(photo, question):
        return client.post("answer", json=CASE | {"photo": photo, "question": question}).json()

    assert truth("example:coffee", "  what is IN the cup")["truth"]["answer"] == "coffee"
    assert truth("example:coffee", "what is in the cup")["right"] is False
    assert truth("example:coffee", "what is the cup")["right"] is None
    star = json.dumps({"objects": [{"shape": "star", "colour": "pink", "row": 0, "col": 0}]})
    assert truth(f"objects:{star}", "what color is the star")["truth"]["answer"] == "pink"


@pytest.mark.parametrize(
    ("changes", "sentence"),
    [
        ({"question": "   "}, "The question is empty"),
        ({"question": "circle " * 300}, "the limit is 60 words"),
        ({"question": "这是什么"}, "it reads English"),
        ({"photo": "example:nothing"}, "no such photo"),
        ({"photo": "upload:gone"}, "upload it again"),
        ({"photo": "objects:{"}, "not valid JSON"),
        ({"model": "other"}, "no such model"),
        ({"model": "yours-gone"}, "train it again"),
        ({"experiment": {"block": {"1": [[0, 0, 1, 1]]}}}, "has to look somewhere"),
        ({"experiment": {"force": {"3": [[0, 0, 1, 1]]}}}, "no layer 3"),
        ({"experiment": {"cover": 5}}, "malformed"),
    ],
)
def test_unusable_input_gets_one_sentence(client, changes, sentence):
    reply = client.post("answer", json=CASE | changes)
    assert reply.status_code == 400 and sentence in reply.json()["detail"]


def test_a_sideways_upload_is_shown_and_answered_upright(client):
    def uploaded(photo, **options):
        file = io.BytesIO()
        photo.save(file, "png", **options)
        ref = client.post("upload?name=a.png", content=file.getvalue()).json()["ref"]
        shown = Image.open(io.BytesIO(client.get("photo", params={"ref": ref}).content))
        return shown.size, client.post("answer", json=CASE | {"photo": ref}).json()

    upright, exif = scenes.draw(scenes.random_scene(1)).resize((300, 200)), Image.Exif()
    exif[0x0112] = 6
    assert uploaded(upright.transpose(Image.Transpose.ROTATE_90), exif=exif) == uploaded(upright)


def test_a_broken_upload_is_named(client):
    reply = client.post("upload?name=My report.jpg", content=b"%PDF-1.7")
    assert reply.json()["detail"].startswith("My report.jpg is not a photo")


def test_a_visitor_s_model_is_listed_to_nobody(random_checkpoint):
    catalogue = Catalogue()
    name = catalogue.add_private(random_checkpoint(layers=3))["name"]
    assert catalogue.model(name).layers == 3 and name not in catalogue.public
    with pytest.raises(InputError) as refusal:
        catalogue.model("yours")
    assert name not in str(refusal.value)


def test_a_file_named_like_a_shipped_model_does_not_replace_it(tiny_file, tmp_path):
    catalogue = Catalogue(str(shutil.copy(tiny_file, tmp_path / "scenes.safetensors")))
    assert catalogue.default == "my-scenes"
    assert (catalogue.model("scenes").guided, catalogue.model("my-scenes").guided) == (True, False)
