from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError

from demo.launch import launch
from demo.site import Site
from san_core import scenes

VISITORS = 30


@pytest.fixture(scope="module")
def client(tiny_file):
    app = launch(Site(str(tiny_file)), prevent_thread_lock=True, quiet=True)
    quiet = {"verbose": False, "analytics_enabled": False}
    yield Client(app.local_url, max_workers=VISITORS, httpx_kwargs={"timeout": 300}, **quiet)
    app.close(verbose=False)


def test_ask_is_the_only_public_endpoint(client):
    endpoints = client.view_api(return_format="dict")["named_endpoints"]
    assert list(endpoints) == ["/ask"]
    names = [parameter["parameter_name"] for parameter in endpoints["/ask"]["parameters"]]
    assert names == ["image", "question", "model"]


def test_thirty_visitors_at_once_each_get_their_own_result(client, tiny_model, tmp_path):
    cases, together = [], Barrier(VISITORS)
    for visitor in range(VISITORS):
        path = tmp_path / str(visitor) / "photo.png"  # one name for thirty photos
        path.parent.mkdir()
        scenes.draw(scenes.random_scene(visitor), 96).save(path)
        cases.append((path, f"what {('color', 'shape')[visitor % 2]} is the word{visitor}"))

    def ask(case):
        together.wait()
        return client.predict(handle_file(case[0]), case[1], "tiny", api_name="/ask")

    with ThreadPoolExecutor(VISITORS) as pool:
        replies = list(pool.map(ask, cases))
    for visitor, (case, reply) in enumerate(zip(cases, replies, strict=True)):
        alone = tiny_model.ask(*case)
        assert (reply["answer"], reply["unknown_words"]) == (alone.answer, [f"word{visitor}"])
        np.testing.assert_allclose(reply["attention"], alone.attention, atol=1e-6)
    assert len({str(reply["attention"]) for reply in replies}) == VISITORS


def test_unusable_input_gets_one_sentence(client, scene_photo, tiny_file, tmp_path):
    (tmp_path / "cut.png").write_bytes(scene_photo.read_bytes()[:300])
    photo = handle_file(scene_photo)
    for arguments, sentence in [
        ((None, "what is the color", "tiny"), "Give a photo"),
        ((photo, "", "tiny"), "The question is empty"),
        ((photo, None, "tiny"), "The question is empty"),
        ((handle_file(tmp_path / "cut.png"), "what color", "tiny"), "cut.png is damaged"),
        ((photo, "what color", str(tiny_file)), "There is no such model"),
    ]:
        with pytest.raises(AppError, match=sentence):
            client.predict(*arguments, api_name="/ask")
