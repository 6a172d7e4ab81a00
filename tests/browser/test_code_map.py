"""The two walk-throughs of docs/code-map.md, applied as they stand to a copy of the app."""

import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlencode

import httpx
import pytest
from playwright.sync_api import expect

import san_core
from demo.class_scene import QUESTION, SCENE
from san_core.scenes import draw
from tests.code_map import ROOT, extended_copy


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """The address of the changed app."""
    folder = tmp_path_factory.mktemp("extended")
    extended_copy("demo", folder)
    shutil.copy(ROOT / "app.py", folder)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(ROOT))  # for san_core; the copy's own demo comes first
        patch.setenv("GRADIO_SERVER_PORT", str(port))
        app = subprocess.Popen([sys.executable, "app.py", "--model", "scenes"], cwd=folder)
    url = f"http://127.0.0.1:{port}/"
    try:
        while not answers(url):
            assert app.poll() is None, "the app stopped"
            time.sleep(0.5)
        yield url
    finally:
        app.terminate()
        app.wait()


def answers(url):
    try:
        return httpx.get(url, trust_env=False).is_success
    except httpx.TransportError:
        return False


def test_the_new_tab_answers_with_the_app_s_models(visit, extended):
    tab = visit("Curtain", url=extended).locator("#pane-curtain")
    tab.get_by_role("button", name="Answer").click()
    expect(tab.locator(".word")).to_have_text(QUESTION.answer)
    expect(tab.locator(".panel canvas")).to_have_count(3)

    tab.get_by_role("spinbutton").fill("0.5")
    covered = san_core.load("scenes").ask(draw(SCENE), QUESTION.text, cover=[(0, 0, 0.5, 1)])
    assert covered.answer != QUESTION.answer
    expect(tab.locator(".word")).to_have_text(covered.answer)
    expect(tab.locator(".badge.warn", has_text="covered")).to_be_visible()

    tab.get_by_label("Question").fill("  ")
    tab.get_by_label("Question").press("Enter")
    expect(tab.page.locator(".toast-body")).to_contain_text("empty")


def test_the_new_tab_opens_by_link_and_keeps_a_photo_dropped_on_it(visit, extended, scene_photo):
    page = visit(query="?" + urlencode({"tab": "curtain"}), url=extended)
    tab = page.locator("#pane-curtain")
    tab.get_by_role("button", name="Remove Image").click()
    dropped = page.evaluate_handle(
        """(bytes) => {
            const data = new DataTransfer();
            data.items.add(new File([new Uint8Array(bytes)], "mine.png", { type: "image/png" }));
            return data;
        }""",
        list(scene_photo.read_bytes()),
    )
    tab.get_by_text("Drop Image Here").dispatch_event("drop", {"dataTransfer": dropped})
    expect(tab.locator("img[src*='mine.png']")).to_have_js_property("naturalWidth", 192)
    expect(tab).to_be_visible()
    expect(page.locator("#ask-gallery [data-ref^='upload:']")).to_have_count(0)


def test_a_page_with_such_a_tab_serves_its_controls_uploads_and_no_other_file(
    extended, scene_photo
):
    with httpx.Client(base_url=f"{extended}gradio_api/", trust_env=False) as visitor:
        as_a_control = {
            "files": {"files": scene_photo.read_bytes()},
            "headers": {"Origin": extended},
        }
        [mine] = visitor.post("upload", **as_a_control).json()
        assert visitor.get(f"file={mine}").content == scene_photo.read_bytes()
        climbing = f"{Path(mine).parent}{'/%2E%2E' * 20}{scene_photo}"
        assert visitor.get(f"file={climbing}").status_code == 403
        for route in ("file=", "file/"):
            for path in (scene_photo, "app.py", f"{extended}config"):
                refusal = visitor.get(f"{route}{path}")
                assert (refusal.status_code, "does not offer" in refusal.text) == (403, True)


def test_the_new_control_follows_the_slider_and_the_question(visit, extended):
    page = visit(url=extended)
    best = page.locator("#tab-ask > .card .bars li").first
    logits = san_core.load("scenes").ask(draw(SCENE), QUESTION.text).trace.logits[0, 0]
    for temperature in (1, 4):
        page.get_by_label("Temperature").fill(str(temperature))
        share = float((logits / temperature).softmax(dim=-1).max())
        expect(best).to_have_text(f"{QUESTION.answer}{share:.0%}")
    assert share < 0.9
    page.fill("#ask-question", "What colour is the heart?")
    expect(best).to_contain_text("pink")
