import re

import pytest
from playwright.sync_api import expect

import san_core
from demo.class_scene import QUESTION, SCENE
from demo.live.jobs import Limits
from demo.live.trainer import Trainer
from demo.tabs import train
from san_core.scenes import GRID, draw
from tests.browser.canvas import expect_lit

WHOLE_RUN_MS = 1_200_000
UNDER_HALF = re.compile(r"^<?[1-4]?\d(\.\d+)?%")
OVER_HALF = re.compile(r"^(100|[5-9]\d)%")


@pytest.fixture(autouse=True)
def _unhurried(monkeypatch):
    """So that a busy machine gives the same results. benchmarks/live_training.py times a run."""
    limits = Limits(seconds=WHOLE_RUN_MS / 1000, grace=120, niceness=0)
    monkeypatch.setattr(train, "trainer", Trainer(limits))


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def figure(tab, curve):
    return float(tab.locator(f"[data-curve={curve}] b").inner_text().rstrip("%"))


def weight_of(panel, name):
    """What the panel shows when the mouse is on that object's cell."""
    [thing] = [thing for thing in SCENE.objects if thing.name == name]
    cell = panel.locator(".frame").bounding_box()["width"] / GRID
    x, y = ((at + 0.5) * cell for at in (thing.col, thing.row))
    panel.locator(".frame").hover(position={"x": x, "y": y})
    return panel.locator(".cursor span")


def test_a_model_learns_two_steps_and_is_then_used_and_downloaded(visit, tmp_path):
    page = visit("Train")
    tab = page.locator("#tab-train")
    press(tab, "Start")
    expect(tab.locator(".status")).to_contain_text("Trained in", timeout=WHOLE_RUN_MS)
    expect(tab.locator(".said")).to_contain_text("✓star")
    assert figure(tab, "accuracy") >= 90
    trained_loss, layers = figure(tab, "loss"), tab.locator(".panel").all()[1:3]
    expect_lit(layers[0], "red circle")
    expect_lit(layers[1], "blue star")
    expect(weight_of(layers[1], "blue star")).to_have_text(OVER_HALF)

    tab.get_by_label("Replay").fill("0")
    assert figure(tab, "accuracy") < 30 and figure(tab, "loss") > 2 * trained_loss
    expect(weight_of(layers[1], "blue star")).to_have_text(UNDER_HALF)

    with page.expect_download() as download:
        press(tab, "Download")
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    assert san_core.load(file).ask(draw(SCENE), QUESTION.text).answer == "star"

    press(tab, "Compare it")
    expect(page.get_by_role("article", name="Your model")).to_contain_text("✓star")

    page = visit("Train")
    expect(page.locator("#tab-train .status")).to_contain_text("About a minute")
    expect(page.locator("#tab-train .uses")).to_be_hidden()


def last_x(line):
    return float(line.get_attribute("points").split()[-1].split(",")[0])


def test_two_steps_emerge_from_answers_alone_and_the_curves_share_one_axis(visit):
    tab = visit("Train").locator("#tab-train")
    press(tab, "Answers only")
    press(tab, "Start")
    expect(tab.locator(".status")).to_contain_text("Trained in", timeout=WHOLE_RUN_MS)
    expect(tab.locator(".said")).to_contain_text("✓star")
    assert figure(tab, "accuracy") >= 90
    layers = tab.locator(".panel").all()[1:3]
    expect_lit(layers[0], "red circle")
    expect_lit(layers[1], "blue star")

    curve = tab.locator("[data-curve=accuracy]")
    expect(curve.locator(".ends")).to_contain_text(re.compile(r"after [\d,]+ questions"))
    axis = curve.locator(".ends").text_content()
    press(tab, "Taught where to look")
    press(tab, "Start")
    expect(tab.locator(".status")).to_contain_text("Training:", timeout=WHOLE_RUN_MS)
    press(tab, "Stop")
    expect(tab.locator(".status")).to_contain_text("Stopped. Your model had")
    [*_, long], [*_, short] = (job.frames for job in train.trainer._jobs.values())
    expect(curve.locator(".ends")).to_have_text(axis)
    assert short["length"] < long["length"] and last_x(curve.locator(".earlier")) == 1
    seen = short["fraction"] * short["length"]
    assert last_x(curve.locator(".this-run")) == pytest.approx(seen / long["length"])


def test_a_run_outlives_a_double_click_a_cut_and_a_reload(visit, bad_wifi, hold):
    page = visit("Train")
    tab, status = page.locator("#tab-train"), page.locator("#tab-train .status")
    lost = []

    def lose_the_reply(route):
        lost.append(route.fetch().json()["key"])
        route.abort()

    page.route("**/train/start*", lose_the_reply, times=1)
    tab.locator(".go").dblclick()
    expect(status).to_contain_text("Drawing the training scenes")
    page.context.set_offline(True)
    expect(page.locator("#san-standing")).to_contain_text("Reconnecting")
    page.context.set_offline(False)
    expect(status).to_contain_text("Training:", timeout=WHOLE_RUN_MS)
    page.reload()
    expect(status).to_contain_text("Training:")
    assert list(train.trainer._jobs) == lost

    held = hold(page, "**/train/stop")
    press(tab, "Stop")
    expect(status).to_have_text("Stopping…")  # before the server has heard of it
    expect(status).to_contain_text("Stopped. Your model had")
    assert held, "the first request got no reply, and was sent again"

    press(tab, "3")
    expect(status).to_contain_text(re.compile("About a minute.*your last model .2 layers"))
    expect(tab.locator(".curves .key")).to_contain_text("Dashed: your run before (2 layers")
    expect(tab.locator(".this-run").first).to_have_attribute("points", "")
    press(tab, "2")
    expect(status).to_contain_text("Stopped. Your model had")

    press(tab, "Use it in Ask")
    expect(page).to_have_url(re.compile("model=yours(?!.*tab=)"))
    with page.expect_request(lambda sent: '"model":"yours-' in (sent.post_data or "")):
        page.reload()


@pytest.mark.parametrize("slow", ["train/progress", "start"])
def test_train_opened_while_the_page_loads_shows_the_run(visit, bad_wifi, slow, hold):
    page = visit("Train")
    tab = page.locator("#tab-train")
    press(tab, "LSTM")
    press(tab, "Start")
    expect(tab.locator(".status")).to_contain_text("Drawing the training scenes")
    page.goto("about:blank")
    held = hold(page, f"**/page/{slow}*")
    page.go_back()
    page.get_by_role("tab", name="Train").click()
    expect(tab.locator(".go")).to_have_text("Stop")
    assert held
    press(tab, "Stop")
    expect(tab.locator(".status")).to_contain_text("Stopped.")
    page.get_by_role("tab", name="Ask").click()
    expect(page.locator("#tab-ask .stage[aria-busy=false]")).to_be_visible()


def test_a_second_visitor_waits_and_stop_keeps_the_model_so_far(visit):
    first, second = (visit("Train").locator("#tab-train") for _ in range(2))
    for choice in ("3", "LSTM", "Answers only", "Start"):
        press(first, choice)
    expect(first.locator(".go")).to_have_text("Stop")
    press(second, "Start")
    expect(second.locator(".status")).to_contain_text("number 1 in the queue")
    press(second, "Stop")
    expect(second.locator(".status")).to_have_text("Stopped. There is no model yet.")

    expect(first.locator(".status")).to_contain_text("Training:", timeout=WHOLE_RUN_MS)
    press(first, "Stop")
    expect(first.locator(".status")).to_contain_text("Stopped. Your model had")
    expect(second.locator(".uses")).to_be_hidden()

    page = first.page
    page.reload()
    page.get_by_role("tab", name="Train").click()
    with page.expect_request(lambda sent: '"model":"yours-' in (sent.post_data or "")):
        press(first, "Use it in Ask")
    expect(page.locator("#ask-panels .panel:visible")).to_have_count(4)
