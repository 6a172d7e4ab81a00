"""Visitors' photos are never served back from /ask, and do not outlive the server."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from demo import tabs
from demo.server import gradio_uploads, upload_routes
from san_core.photos.loading import read_photo
from tests.served.calls import (
    FORM,
    FORM_START,
    answer_to,
    eventually,
    join,
    stored,
    to_api,
    to_page,
)

ROOT = Path(__file__).parents[2]


def half_sent(visitor, route):
    line = socket.create_connection((visitor.base_url.host, visitor.base_url.port), 60)
    head = f"POST /{route} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {FORM['Content-Type']}\r\n"
    line.sendall(f"{head}Content-Length: 9000000\r\n\r\n".encode() + FORM_START + bytes(2_000_000))
    return line


def test_an_upload_that_is_cut_off_or_stalls_leaves_nothing(visitor, monkeypatch):
    monkeypatch.setattr(upload_routes, "STALLED_SECONDS", 0.2)
    before = stored()
    for route in ("page/upload?name=half", "gradio_api/upload"):
        half_sent(visitor, route).close()
        with half_sent(visitor, route) as line:
            assert line.recv(1000).startswith(b"HTTP/1.1 408")
    assert visitor.post("gradio_api/upload", files={"other": b"me"}).json() == []
    eventually(lambda: stored() <= before)


def test_a_photo_sent_to_ask_is_not_served_beside_a_gradio_tab(start, scene_photo, monkeypatch):
    monkeypatch.setattr(tabs, "GRADIO_TABS", ["curtain"])
    visitor = start()

    def statuses(path):
        detour = Path(path).parents[2] / "a/%2E%2E" / Path(*Path(path).parts[-3:])
        routes = (f"file={path}", f"file/{path}", f"file={detour}")
        return {visitor.get(f"gradio_api/{route}").status_code for route in routes}

    in_a_control, from_a_browser = (
        to_api(visitor, scene_photo, Origin="http://localhost") for _ in range(2)
    )
    from_a_program = to_api(visitor, scene_photo)
    assert statuses(from_a_program) == {403}
    for path in (from_a_program, from_a_browser):
        for _ in range(2):
            assert answer_to(visitor, join(visitor, path))["answer"]
        assert statuses(path) == {403}
        assert Path(path).read_bytes() == b""  # so the tab's functions cannot show it either
    assert visitor.get(f"gradio_api/file={in_a_control}").content == scene_photo.read_bytes()


def test_uploads_are_few_and_go_when_a_program_closes_the_page(visitor, scene_photo, monkeypatch):
    monkeypatch.setattr(gradio_uploads, "MAX_FILES", 2)
    before = stored()
    paths = [to_api(visitor, scene_photo) for _ in range(3)]
    assert [Path(path).exists() for path in paths] == [False, True, True]
    assert answer_to(visitor, join(visitor, paths[-1])) and to_page(visitor, scene_photo)
    visitor.page.close(verbose=False)
    eventually(lambda: not any(file.stat().st_size for file in stored() - before))


@contextmanager
def app_with_uploads(folder, photo):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    variables = os.environ | {"TMPDIR": str(folder), "GRADIO_SERVER_PORT": str(port)}
    variables.pop("GRADIO_TEMP_DIR", None)
    with (
        subprocess.Popen(
            [sys.executable, "app.py", "--model", "scenes"],
            cwd=ROOT,
            env=variables,
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # under nohup too
        ) as app,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=90, trust_env=False) as visitor,
    ):

        def is_up():
            assert app.poll() is None
            with suppress(httpx.TransportError):
                return visitor.get("page/start").is_success

        try:
            eventually(is_up, 300)
            to_page(visitor, photo)
            to_api(visitor, photo)
            yield app
        finally:
            app.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals.")
def test_uploads_go_with_the_terminal_and_after_a_kill_at_the_next_start(tmp_path, scene_photo):
    sent = read_photo(scene_photo).tobytes()  # a reader's own tab may keep other pictures there

    def photos():
        return {file for file in tmp_path.rglob("*.png") if read_photo(file).tobytes() == sent}

    with app_with_uploads(tmp_path, scene_photo):
        left = photos()
    assert len(left) == 2 and photos() == left

    with app_with_uploads(tmp_path, scene_photo) as app:
        running = photos()
        assert len(running) == 2 and not running & left
        another = [sys.executable, "-c", "import demo.server.temporary as t; t.temporary_folder()"]
        subprocess.run(another, cwd=ROOT, env=os.environ | {"TMPDIR": str(tmp_path)}, check=True)
        assert photos() == running
        app.send_signal(signal.SIGHUP)
        app.wait(90)
    assert not photos() and not list(tmp_path.glob("san-*"))
