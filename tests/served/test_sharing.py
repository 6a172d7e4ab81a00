"""What a stranger can and cannot do to a running page, tried over HTTP on a page of our own."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Event, Semaphore, Thread
from urllib.parse import quote

import pytest
from fastapi.routing import iter_route_contexts
from gradio_client import Client, handle_file
from PIL import Image
from starlette.routing import Mount

from demo import launch as launching
from demo import layout
from demo.server import api, routes, uploads
from demo.server.sign_in import class_password
from san_core.inference.predictor import Model
from tests.served.calls import (
    FORM,
    FORM_START,
    QUESTION,
    QUEUE,
    answer_to,
    eventually,
    join,
    stored,
    to_api,
    to_page,
)

SWEEP_SECONDS = 2


# The root path, and what the proxy leaves of it.
PROXIES = [
    ("", ""),
    ("/san", ""),
    ("/san", "san/"),
    ("http://127.0.0.1/san", ""),
    ("http://127.0.0.1/san/", "san/"),
]


def test_the_server_s_files_are_out_of_reach(visitor, scene_photo, tiny_file):
    mine = to_api(visitor, scene_photo)
    assert answer_to(visitor, join(visitor, mine))["answer"]

    climb = "/".join([".."] * 20)
    for path in (scene_photo, f"{Path(mine).parent}/{climb}{scene_photo}"):
        assert not answer_to(visitor, join(visitor, path))
        assert not answer_to(visitor, join(visitor, path, meta={}))
    assert not answer_to(visitor, join(visitor, mine, model=str(tiny_file)))
    for path in (scene_photo, "app.py", "assets/examples/dog.jpg"):
        assert visitor.get(f"gradio_api/file={path}").status_code == 403
    for kind in ("", "upload:", "example:", "coco:", "data:"):
        for path in (scene_photo, f"{climb}{scene_photo.with_suffix('')}"):
            assert visitor.get("page/photo", params={"ref": f"{kind}{path}"}).status_code == 400
    assert visitor.get("page/static/viewer/dom.js").status_code == 200
    assert visitor.get(f"page/static/{quote('../request_limits.py', safe='')}").status_code == 404
    assert visitor.get("page/prose", params={"name": "../../README"}).status_code == 400
    case = {"photo": "scene:1", "question": QUESTION, "model": str(tiny_file)}
    assert visitor.post("page/answer", json=case).status_code == 400


def test_one_visitor_s_photo_is_out_of_another_s_reach(visitor, site, scene_photo):
    ref, api_path = to_page(visitor, scene_photo), to_api(visitor, scene_photo)
    key = ref.removeprefix("upload:")
    assert visitor.get("page/photo", params={"ref": ref}).status_code == 200
    assert len(key) >= 22 and to_page(visitor, scene_photo) != ref  # 128 random bits
    assert visitor.get("page/photo", params={"ref": ref[:-1]}).status_code == 400

    kept = site.album.uploads.path(key)
    for path in (kept, kept.parent, api_path, Path(api_path).parents[1]):
        for route in ("file=", "file/"):
            assert visitor.get(f"gradio_api/{route}{path}").status_code == 403
    assert not answer_to(visitor, join(visitor, kept))
    for listing in ("page/start", "page/failures/opening", "config"):
        told = visitor.get(listing).raise_for_status().text
        assert key not in told and Path(api_path).parent.name not in told


def test_the_server_fetches_no_address_for_a_visitor(visitor):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/photo.png"
        refusal, relayed = join(visitor, address), visitor.get(f"gradio_api/file={address}")
        server.shutdown()
    assert (refusal.status_code, relayed.status_code, asked) == (400, 403, [])
    assert "upload the photo itself" in refusal.json()["detail"]
    assert relayed.json() == {"detail": "This page does not offer that."}


def test_a_request_over_the_limit_is_refused_and_leaves_nothing(visitor):
    before = stored()
    most = uploads.MAX_UPLOAD_BYTES
    halves = [("files", (f"{n}.png", bytes(most // 2 + 50_000))) for n in range(2)]
    in_chunks = (bytes(most // 10) for _ in range(11))  # with no Content-Length
    form_in_chunks = iter([FORM_START, *[bytes(most // 10)] * 11])
    refused = [
        visitor.post("page/upload?name=big.png", content=bytes(most + 1)),
        visitor.post("page/upload?name=big.png", content=in_chunks),
        visitor.post("gradio_api/upload", files={"files": ("big.png", bytes(most + 1))}),
        visitor.post("gradio_api/upload", files=halves),
        visitor.post("gradio_api/upload", content=form_in_chunks, headers=FORM),
        visitor.post("gradio_api/call/ask", json={"data": [None, "a" * (most + 50_000), ""]}),
    ]
    assert [reply.status_code for reply in refused] == [413] * 6
    assert stored() <= before


@pytest.fixture
def held(monkeypatch):
    """Every question stops at the model until `release` is set, and is counted in `arrived`."""
    arrived, release, ask = Semaphore(0), Event(), Model.ask

    def slowly(*arguments, **experiment):
        arrived.release()
        assert release.wait(90)
        return ask(*arguments, **experiment)

    monkeypatch.setattr(Model, "ask", slowly)
    yield arrived, release
    release.set()


def test_the_api_s_queue_is_bounded_and_cannot_be_skipped(visitor, scene_photo, held):
    (arrived, release), photo, admitted = held, to_api(visitor, scene_photo), []
    for _ in range(api.AT_ONCE):
        admitted.append(join(visitor, photo))
        assert arrived.acquire(timeout=90)
    admitted += [join(visitor, photo) for _ in range(QUEUE)]
    assert join(visitor, photo).status_code == 503
    assert visitor.post("gradio_api/run/ask", json={"data": [None, "", ""]}).status_code == 404
    release.set()
    assert all(answer_to(visitor, joined) for joined in admitted)


def test_the_page_s_queue_is_bounded(visitor, held, monkeypatch):
    monkeypatch.setattr(routes, "MAX_WAITING", QUEUE)
    arrived, release = held

    def ask():
        case = {"photo": "scene:1", "question": QUESTION, "model": "tiny"}
        return visitor.post("page/answer", json=case)

    with ThreadPoolExecutor(QUEUE) as crowd:
        waiting = [crowd.submit(ask) for _ in range(QUEUE)]
        assert all(arrived.acquire(timeout=90) for _ in waiting)
        turned_away = ask()
        release.set()
    assert (turned_away.status_code, "busy" in turned_away.text) == (503, True)
    assert [reply.result().status_code for reply in waiting] == [200] * QUEUE
    assert ask().status_code == 200


def test_uploads_are_deleted_in_time(start, site, scene_photo, monkeypatch):
    monkeypatch.setattr(layout, "UPLOAD_SWEEP_SECONDS", SWEEP_SECONDS)
    visitor = start()
    api_path = to_api(visitor, scene_photo)
    assert Path(api_path).is_file()
    monkeypatch.setattr(uploads, "KEPT_SECONDS", SWEEP_SECONDS)
    ref = to_page(visitor, scene_photo)
    kept = site.album.uploads.path(ref.removeprefix("upload:"))
    eventually(lambda: not kept.exists() and not Path(api_path).exists())
    assert "deleted" in visitor.get("page/photo", params={"ref": ref}).json()["detail"]


def test_only_the_newest_uploads_are_kept_and_without_their_metadata(tmp_path, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_UPLOADS", 2)
    store, tagged = uploads.Uploads(), Image.Exif()
    tagged[0x013B] = "Ada Lovelace"  # the artist
    Image.new("RGB", (8, 8), "red").save(tmp_path / "me.jpg", exif=tagged)
    keys = []
    for _ in range(3):
        with store.arriving("../../me.jpg") as arrival:
            arrival.write_bytes((tmp_path / "me.jpg").read_bytes())
            keys.append(store.keep(arrival))
    folder = store.path(keys[-1]).parent
    assert sorted(folder.iterdir()) == sorted(map(store.path, keys[1:]))
    assert b"Lovelace" not in store.path(keys[-1]).read_bytes()


@pytest.mark.parametrize(("root", "under"), PROXIES[1:])
def test_the_limits_hold_behind_a_proxy(start, scene_photo, root, under):
    visitor = start(under, root_path=root)
    mine, too_much = to_api(visitor, scene_photo), bytes(uploads.MAX_UPLOAD_BYTES + 50_000)
    assert answer_to(visitor, join(visitor, mine))["answer"]
    assert visitor.get("page/photo", params={"ref": to_page(visitor, scene_photo)}).is_success
    assert visitor.get("page/static/viewer/dom.js").is_success

    for route in (f"file={mine}", f"file/{mine}", "deep_link?session_hash=a"):
        assert visitor.get(f"gradio_api/{route}").status_code == 403
    assert visitor.post("gradio_api/process_recording").status_code == 403
    assert "upload the photo itself" in join(visitor, f"{visitor.base_url}favicon.ico").text
    for route in ("page/upload?name=big.png", "gradio_api/call/ask"):
        assert visitor.post(route, content=too_much).status_code == 413


def addresses(routes, prefix=""):
    """A method and a path for every route, those of mounted apps and included routers too."""
    for route in iter_route_contexts(routes):
        path = prefix + re.sub(r"{.*?}", "x", route.path)
        if isinstance(route.original_route, Mount):
            yield "GET", f"{path}/x"
            yield from addresses(route.routes, path)
        else:
            yield from ((method, path) for method in route.methods or ["GET"])


@pytest.mark.parametrize(("root", "under"), PROXIES)
def test_a_password_guards_every_route_but_the_form_s(start, root, under):
    visitor = start(under, root_path=root, **class_password("sésame"))
    every = set(addresses(visitor.app.routes))
    assert every >= {("POST", "/page/train/stop"), ("POST", "/gradio_api/cancel")}

    def is_open(method, path):
        with visitor.stream(method, path) as reply:  # some replies never end
            return reply.status_code != 401

    assert {path for method, path in every if is_open(method, path)} == {
        *("/", "/login", "/theme.css", "/favicon.ico", "/manifest.json", "/assets/x", "/static/x"),
        "/gradio_api/startup-events",
    }
    assert "page/static" not in visitor.get("").raise_for_status().text
    for folder in ("assets", "static"):
        assert not visitor.get(f"{folder}/%2E%2E/page/start").is_success

    for wrong in ("", "sesame", "sésame "):
        assert visitor.post("login", data={"username": "ada", "password": wrong}).status_code == 400
    assert visitor.get("page/start").status_code == 401
    visitor.post("login", data={"password": "sésame"}).raise_for_status()
    assert visitor.get("page/start").status_code == 200


@pytest.mark.parametrize("settings", [class_password("sesame"), {"auth": ("ada", "sesame")}])
def test_a_program_signs_in_and_asks(start, scene_photo, settings):
    visitor = start(**settings)
    assert visitor.get("page/start").status_code == 401
    with pytest.raises(ValueError, match="credentials"):
        Client(str(visitor.base_url), verbose=False)
    client = Client(str(visitor.base_url), auth=("ada", "sesame"), verbose=False)
    assert client.predict(handle_file(scene_photo), QUESTION, "tiny", api_name="/ask")["answer"]
    client.close()


def test_the_password_comes_from_the_flag_or_the_environment(monkeypatch):
    def settings_for(*flags):
        given = {}
        monkeypatch.setattr(launching, "launch", lambda site, **settings: given.update(settings))
        monkeypatch.setattr(sys, "argv", ["san-app", "--model", "scenes", *flags])
        with pytest.raises(SystemExit) as stop:
            launching.main()
        return stop.value.code or given

    monkeypatch.delenv("SAN_PASSWORD", raising=False)
    assert settings_for() == {}
    assert "empty" in settings_for("--password", "")
    for nothing in ("", " "):
        monkeypatch.setenv("SAN_PASSWORD", nothing)
        assert "empty" in settings_for()
    monkeypatch.setenv("SAN_PASSWORD", "barley")
    assert settings_for()["auth"]("ada", "barley")
    assert not settings_for("--password", "sesame")["auth"]("ada", "barley")
