"""Ask, as a visitor uses it. Where a layer looks is read off the canvas's own pixels."""

import base64
import io
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import san_core
from demo.class_scene import QUESTION, SCENE
from demo.opening import FIRST
from demo.site import Case, Site
from san_core import scenes
from san_core.checkpoint import write_checkpoint
from san_core.data.boxes import points_at
from tests.browser import canvas
from tests.browser.asking import (
    ON_SCENES,
    THINGS,
    WEIGHTS,
    answer,
    ask,
    choose,
    drag,
    frame,
    lit_thing,
    move_to,
    png,
    reply_of,
    saved,
    settled,
    unfold,
    upload,
)
from tests.browser.canvas import pixels

STRONGEST = re.compile("Attention is strongest at the")


@pytest.fixture
def scene(visit):
    """The page, on "What shape is left of the red circle?"."""
    return settled(visit(query=ON_SCENES))


def brightest(page, layer):
    """Under the spotlight, which shows the strongest region."""
    return canvas.brightest(frame(page, layer), pixels(frame(page, 0)), 14)


def test_it_opens_on_a_finished_example_that_fits_the_first_screen(visit, site):
    page = visit(query="?style=spotlight")
    truth = site.album.photo(FIRST["photos"]["photo"]).truth(FIRST["photos"]["question"])
    expect(answer(settled(page))).to_have_text(truth.answer)
    expect(page.locator("#ask-question")).to_have_value(truth.question)
    expect(page.locator("#ask-answer .bars li")).to_have_count(5)
    expect(page.locator("#ask-panels .badge.taught")).to_have_count(2)
    expect(page.locator("#ask-suggestions .absent").first).to_be_visible()
    for layer, boxes in enumerate(truth.steps, 1):
        assert points_at(brightest(page, layer), boxes, 14)
        expect(frame(page, layer).get_by_role("img")).to_have_attribute("aria-label", STRONGEST)
    for part in ("question", "answer", "panels", "legend", "training", "chosen", "introduction"):
        expect(page.locator(f"#ask-{part}")).to_be_in_viewport(ratio=1)

    second = page.locator("#ask-gallery button").nth(1)
    photo = site.album.photo(second.get_attribute("data-ref"))
    second.click()
    said = san_core.load("photos").ask(photo.source, photo.questions[0].question).answer
    expect(answer(settled(page))).to_have_text(said)
    expect(frame(page, 0).get_by_role("img")).to_have_attribute("aria-label", photo.alt)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_portrait_is_large_with_save_and_compare_in_sight(visit, language):
    page = settled(visit(query=f"?photo=example:hopper&lang={language}"))
    page.wait_for_selector("#ask-suggestions .chip")
    assert frame(page, 1).bounding_box()["height"] >= 380
    for control in ("#ask-save summary", "#ask-comparing", "#ask-training"):
        expect(page.locator(control)).to_be_in_viewport(ratio=1)
    expect(page.locator("#tab-ask .fold:visible")).to_have_count(0)


def test_the_maps_follow_the_typing(scene, refused):
    refused["answer"] = "empty|knows none"  # on a busy machine, the typing may pause early
    expect(answer(scene)).to_have_text("star")
    assert [lit_thing(scene, 1), lit_thing(scene, 2)] == ["red circle", "blue star"]
    scene.fill("#ask-question", "")
    scene.locator("#ask-question").press_sequentially("what shape is right of the green square")
    expect(answer(scene)).to_have_text("moon")
    expect(scene.locator("#ask-answer .verdict")).to_have_attribute("aria-label", "right")
    assert [lit_thing(settled(scene), 1), lit_thing(scene, 2)] == ["green square", "blue moon"]

    scene.click("#ask-suggestions .absent")
    expect(scene.locator("#ask-notes")).to_contain_text("still sums to 100%")
    expect(scene.locator("#ask-answer .verdict")).to_have_count(0)


def test_a_late_reply_never_replaces_a_newer_one(scene, hold):
    held = hold(scene, "**/page/answer")
    with scene.expect_request("**/page/answer"):
        scene.fill("#ask-question", "What colour is the heart?")
    ask(scene, "What colour is the square?")
    expect(answer(scene)).to_have_text("green")
    with scene.expect_response("**/page/answer") as late:
        held[0].continue_()
    assert late.value.json()["answer"] == "pink"
    scene.wait_for_timeout(300)
    assert (answer(scene).inner_text(), lit_thing(scene, 2)) == ("green", "green square")


def test_unusable_input_gets_a_sentence_and_the_page_recovers(scene, refused):
    refused.update(answer="empty|English|60 words", upload="not a photo")
    for question, sentence in [("  ", "empty"), ("这是什么", "English"), ("a " * 300, "60 words")]:
        ask(scene, question)
        expect(scene.locator("#ask-answer")).to_contain_text(sentence)
        expect(answer(scene)).to_have_count(0)
        expect(scene.locator("#ask-save [data-format=png]")).to_be_disabled()
        assert pixels(frame(scene, 1)) == pixels(frame(scene, 0))  # no map is left behind
    ask(scene, "What colour is the <b>zeppelin</b> heart?")
    expect(scene.locator("#ask-notes")).to_contain_text("zeppelin")
    expect(scene.locator("#tab-ask b")).to_have_count(0)

    ask(scene, QUESTION.text)
    upload(scene, "report.jpg", b"%PDF-1.7")
    expect(scene.locator("#ask-trouble")).to_contain_text("report.jpg is not a photo")
    scene.evaluate(GIVE_FILE, ["drop", "huge.png", "", 26_000_000])
    expect(scene.locator("#ask-trouble")).to_contain_text("huge.png is over the limit of 25 MB")
    expect(answer(scene)).to_have_text("star")


GIVE_FILE = """async ([how, name, content, padding]) => {
    const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
    const data = new DataTransfer();
    data.items.add(new File([bytes, new Uint8Array(padding)], name));
    const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
    document.body.dispatchEvent(new (how === "drop" ? DragEvent : ClipboardEvent)(how, options));
}"""


def test_one_s_own_photo_arrives_by_file_paste_or_drop_and_keeps_its_shape(visit):
    page = settled(visit(query="?style=spotlight"))
    ask(page, "what colour is the phone")
    for count, (how, size, colour) in enumerate(
        [
            ("file", (640, 200), (220, 0, 0)),
            ("paste", (200, 640), (0, 0, 220)),
            ("drop", (300, 300), (0, 200, 0)),
        ],
        start=1,
    ):
        content = png(Image.new("RGB", size, colour))
        if how == "file":
            upload(page, "mine.png", content)
        else:
            page.evaluate(GIVE_FILE, [how, "mine.png", base64.b64encode(content).decode(), 0])
        expect(page.locator('#ask-gallery [data-ref^="upload:"]')).to_have_count(count)
        assert pixels(frame(settled(page), 0)).getpixel((9, 9)) == pytest.approx(colour, abs=3)
        drag(page, 1, (0.8, 0.01, 0.99, 0.2))
        assert points_at(brightest(page, 1), [(0.8, 0, 1, 0.2)], 14)
        box = frame(page, 1).bounding_box()
        assert box["width"] / box["height"] == pytest.approx(size[0] / size[1], rel=0.01)
        expect(page.locator("#ask-panels")).to_be_in_viewport(ratio=1)
    expect(page.locator("#ask-link")).to_be_disabled()


def test_the_switches_offer_what_exists(scene):
    def offered(trait):
        return unfold(scene, "model").locator(f"[data-trait={trait}] button").all_inner_texts()

    assert offered("layers") == ["1 layer", "2 layers", "3 layers", "2 at once"]
    for label, panels in [("3 layers", 4), ("1 layer", 2), ("2 at once", 3)]:
        choose(scene, "#ask-model", label)
        expect(scene.locator("#ask-panels .panel")).to_have_count(panels)
        expect(scene.locator("#ask-model :focus")).to_have_text(label)
    expect(scene.locator("#ask-panels")).to_contain_text("Glimpse 2")
    choose(scene, "#ask-training", "Answers only")
    expect(scene.locator("#ask-training code")).to_have_text("scenes-answers-only")
    assert offered("layers") == ["2 layers"]
    expect(scene.locator("#ask-panels .badge")).to_have_text(["answers only"] * 2)

    choose(scene, "#ask-world", "Photos")
    expect(scene.locator("#ask-question")).to_have_value(FIRST["photos"]["question"])
    choose(scene, "#ask-world", "Scenes")
    expect(scene.locator("#ask-question")).to_have_value(QUESTION.text)


def test_hovering_shows_the_weight_in_every_panel_with_no_server(scene, site):
    maps = site.ask(Case(model="scenes", **FIRST["scenes"])).attention
    scene.wait_for_selector("#ask-suggestions .chip")
    requests = []
    scene.on("request", lambda sent: sent.resource_type == "fetch" and requests.append(sent.url))
    for panel, name in enumerate(["blue star", "red circle", "pink heart"]):
        thing = THINGS[name]
        move_to(scene, panel, (thing.col + 0.5) / 4, (thing.row + 0.5) / 4)
        expect(scene.locator("#ask-panels .cursor:visible")).to_have_count(3)
        shown = [float(text.strip("<%")) for text in scene.locator(WEIGHTS).all_inner_texts()]
        assert shown == pytest.approx(100 * maps[:, thing.row, thing.col], abs=0.51)
    assert not [url for url in requests if "/page/" in url and "gallery" not in url]


def test_a_drag_forces_blocks_or_covers_and_one_click_undoes_it(scene, refused):
    refused["answer"] = "has to look somewhere"
    drag(scene, 1, THINGS["blue moon"].box)
    expect(answer(scene)).to_have_text("square")
    assert [lit_thing(scene, 1), lit_thing(scene, 2)] == ["blue moon", "green square"]
    expect(scene.locator("#ask-panels .badge.warn")).to_have_text("forced")
    scene.click("#ask-undo")
    expect(answer(settled(scene))).to_have_text("star")
    expect(scene.locator("#ask-undo")).to_be_hidden()

    frame(scene, 1).click()  # a click is no experiment
    expect(scene.locator("#ask-undo")).to_be_hidden()

    choose(scene, "#ask-experiment", "Block it")
    drag(scene, 2, THINGS["blue star"].box)
    assert lit_thing(scene, 1) == "red circle" and "blue star" not in lit_thing(scene, 2)
    drag(scene, 2, (0.01, 0.01, 0.99, 0.99))
    expect(scene.locator("#ask-answer")).to_contain_text("has to look somewhere")
    scene.click("#ask-clear")

    drag(settled(scene), 0, (0.25, 0.25, 0.5, 0.5))
    choose(scene, "#ask-style", "Spotlight")
    photo = pixels(frame(scene, 0))
    assert photo.getpixel((photo.width * 3 // 8, photo.height * 3 // 8)) == (128, 128, 128)
    covered = san_core.load("scenes").ask(
        scenes.draw(SCENE), QUESTION.text, cover=reply_of(scene)["experiment"]["cover"]
    )
    assert reply_of(scene)["top"][0] == [covered.answer, pytest.approx(covered.top[0][1], abs=1e-4)]


def test_the_keyboard_does_what_the_pointer_does(scene):
    frame(scene, 0).focus()
    for key in ("Tab", "ArrowUp"):  # to layer 1; from the middle to the red circle
        scene.keyboard.press(key)
    expect(frame(scene, 1).get_by_role("status")).to_contain_text("Row 2, column 3, Layer 1")
    expect(frame(scene, 1).locator(".keys")).to_be_visible()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        scene.keyboard.press(key)
    expect(answer(settled(scene))).to_have_text("square")
    for key in ("Shift+ArrowLeft", "Shift+ArrowUp", "Enter"):
        scene.keyboard.press(key)
    expect(settled(scene).locator(WEIGHTS).first).to_have_text("18%")  # 1/4, smoothed by firmness
    for said in ("square", "star"):
        scene.keyboard.press("Backspace")
        expect(answer(settled(scene))).to_have_text(said)


def test_the_folds_show_the_present_case(scene):
    expect(scene.locator("#tab-ask .view > *")).to_have_count(0)
    change = unfold(scene, "change").locator(".frame")
    expect(change).to_have_count(3)
    cells = np.asarray(pixels(change.last).resize((4, 4), Image.Resampling.BOX)).astype(int)
    warmth = cells[..., 0] - cells[..., 2]
    assert (divmod(warmth.argmax(), 4), divmod(warmth.argmin(), 4)) == ((1, 1), (1, 2))

    probed = unfold(scene, "probe").locator(".card")
    expect(probed.locator("h3")).to_have_text(["Question alone", "After layer 1", "After layer 2"])
    expect(probed.last.locator("li").first).to_contain_text("star")
    words = unfold(scene, "words")
    expect(words.locator("li")).to_have_count(9)
    expect(words).to_contain_text("not attention")
    blank = san_core.load("scenes").ask(Image.new("RGB", (9, 9), "gray"), QUESTION.text)
    shown = unfold(scene, "blank").locator(".card").last.locator("li > :first-child")
    expect(shown).to_have_text([name for name, _ in blank.top])

    ask(scene, "What colour is the heart?")
    expect(probed.last.locator("li").first).to_contain_text("pink")
    expect(words).to_contain_text("without “heart”")


def test_a_second_model_or_question_stands_beside_the_first(scene):
    second = unfold(scene, "compare").locator(".second")
    expect(second.locator(".panel .badge")).to_have_text(["answers only"] * 2)
    choose(scene, "#ask-compare .second", "Taught where to look")
    second.get_by_label("Second question").fill("What shape is right of the green square?")
    expect(scene.locator("#ask-compare .word")).to_have_text(["star", "moon"])
    assert lit_thing(scene, 2, "#ask-compare .first") == "blue star"
    assert lit_thing(scene, 2, "#ask-compare .second") == "blue moon"


def test_the_figure_and_the_numbers_download(scene, site):
    assert Image.open(io.BytesIO(saved(scene, "png"))).width > 1000
    assert b"taught where to look" in saved(scene, "svg")
    assert Image.open(io.BytesIO(saved(scene, "slide"))).size == (1920, 1080)
    assert b"data-san-result" in saved(scene, "html")
    assert saved(scene, "pdf").startswith(b"%PDF")
    numbers, result = reply_of(scene), site.ask(Case(model="scenes", **FIRST["scenes"]))
    assert (numbers["answer"], numbers["model"], numbers["guided"]) == ("star", "scenes", True)
    np.testing.assert_allclose(numbers["attention"], result.attention, atol=1e-6)


def test_without_the_backbone_the_page_runs_on_scenes(visit, serve, refused, tmp_path, monkeypatch):
    refused.update(dict.fromkeys(["answer", "ask/suggestions"], "model.safetensors is missing"))
    monkeypatch.setenv("SAN_BACKBONES", str(tmp_path))
    with serve(Site()) as url:
        page = settled(visit(url=url))
        expect(page.locator("#ask-notice")).to_contain_text("model.safetensors is missing")
        expect(answer(page)).to_have_text("star")
        choose(page, "#ask-world", "Photos")
        expect(page.locator("#ask-answer")).to_contain_text("model.safetensors is missing")
        page.close()


def test_a_model_given_at_the_start_is_on_offer(visit, serve, random_checkpoint, tmp_path):
    path = tmp_path / "mine.safetensors"
    write_checkpoint(replace(random_checkpoint(layers=5), unsure_below=1.0), path)
    with serve(Site(str(path))) as url:
        page = settled(visit(url=url))
        expect(page.locator("#ask-panels .panel")).to_have_count(6)
        expect(page.locator("#ask-answer")).to_contain_text("unsure")
        expect(page.locator("[data-trait=family] [aria-pressed=true]")).to_have_text("mine")
        choose(page, "#ask-model", "scenes")
        expect(page.locator("#ask-panels .panel")).not_to_have_count(6)
        page.close()


def test_the_examples_are_one_stop_for_tab_and_a_new_photo_is_in_sight(page, scene_photo):
    settled(page).focus("#ask-upload")
    pictures = page.locator("#ask-gallery button")
    expect(pictures.first).to_have_attribute("aria-pressed", "true")
    for key in ("Tab", *["ArrowRight"] * pictures.count(), "Enter"):
        page.keyboard.press(key)
    expect(pictures.last).to_have_attribute("aria-pressed", "true")
    page.focus("#ask-upload")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    expect(page.locator("#ask-question")).to_be_focused()
    upload(page, "mine.png", scene_photo.read_bytes())
    expect(page.locator("#ask-gallery [data-ref^=upload]")).to_be_in_viewport(ratio=0.9)
