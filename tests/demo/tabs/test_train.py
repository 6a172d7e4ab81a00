"""The tab's requests, with a subprocess that hands over an untrained model when it is stopped."""

import sys
import time

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from demo.class_scene import PHOTO, QUESTION
from demo.live.jobs import MODEL_FILE, Limits
from demo.live.trainer import Trainer
from demo.server.routes import page_routes
from demo.site import Site
from demo.tabs import train

WORKER = f"""
import shutil, sys
print('{{"fraction": 0.1}}', '{{"fraction": 0.2}}', sep="\\n", flush=True)
sys.stdin.readline()
shutil.copy(sys.argv[1], sys.argv[2] + "/{MODEL_FILE}")
"""


@pytest.fixture
def client(monkeypatch, tiny_file):
    worker = (sys.executable, "-S", "-c", WORKER, str(tiny_file))
    monkeypatch.setattr(train, "trainer", Trainer(Limits(niceness=0), worker))
    return TestClient(Starlette(routes=page_routes(Site("scenes"))), "http://127.0.0.1/page/")


def follow(client, key, until):
    deadline = time.monotonic() + 60
    while not until(run := client.post("train/progress", json={"key": key}).json()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return run


def stopped(client, key):
    follow(client, key, lambda run: len(run["frames"]) == 2)
    client.post("train/stop", json={"key": key})
    return follow(client, key, lambda run: run["state"] == "stopped")


def ask(client, model):
    return client.post("answer", json={"photo": PHOTO, "question": QUESTION.text, "model": model})


def test_a_model_can_be_asked_and_downloaded_by_its_visitor_alone(client, tiny_file):
    mine = client.post("train/start", json={"layers": 3, "question": "lstm"}).json()
    theirs = client.post("train/start", json={}).json()
    assert (mine["state"], theirs["state"], theirs["ahead"]) == ("running", "waiting", 1)
    assert ask(client, "scenes").json()["answer"] == "star"  # while a run goes on

    run = stopped(client, mine["key"])
    assert run["file"] == "scenes-3-layer-lstm-guided.safetensors"
    assert ask(client, run["model"]["name"]).status_code == 200
    assert (
        client.post("train/download", json=mine | {"frames": 0}).content == tiny_file.read_bytes()
    )

    assert "no model" in client.post("train/download", json={"key": theirs["key"]}).text
    told = [stopped(client, theirs["key"]), client.get("start").text, ask(client, "other").text]
    assert run["model"]["name"] not in str(told) and mine["key"] not in str(told)


def test_a_repeated_start_is_one_run(client):
    key = "a-key-of-the-page-s-own"
    runs = [client.post("train/start", params={"key": key}, json={}).json() for _ in range(2)]
    assert [(run["key"], run["state"]) for run in runs] == [(key, "running")] * 2
    assert stopped(client, key)["ahead"] == 0
    assert client.post("train/start", params={"key": "guessable"}, json={}).status_code == 400


def test_the_page_is_sent_only_the_frames_that_it_lacks(client):
    key = client.post("train/start", json={}).json()["key"]
    stopped(client, key)
    news = client.post("train/progress", json={"key": key, "frames": 1}).json()
    assert news["frames"] == [{"fraction": 0.2}]


@pytest.mark.parametrize(
    "choices", [{"layers": 0}, {"layers": 64}, {"question": "x"}, {"guided": 7}]
)
def test_only_the_choices_on_the_page_are_accepted(client, choices):
    assert client.post("train/start", json=choices).status_code == 400


@pytest.mark.parametrize("route", ["progress", "stop", "download"])
def test_a_run_that_is_gone_is_said_to_be_so(client, route):
    reply = client.post(f"train/{route}", json={"key": "gone"})
    assert reply.status_code == 400 and "train again" in reply.json()["detail"]
