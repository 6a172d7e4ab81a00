"""The page with no server, as a visitor uses it."""

import io
import re
from base64 import b64encode

import numpy as np
import pytest
from PIL import Image, ImageColor
from playwright.sync_api import expect
from selenium.webdriver import Keys

from benchmarks.file_server import serving_files
from demo.class_scene import QUESTION, SCENE
from demo.lesson.tour import cards
from demo.tabs import STATIC
from san_core.drawing.scale import LAYER_COLOURS
from san_core.photos.loading import read_photo
from san_core.scenes import draw
from san_core.system.resources import shipped
from tests.browser import hosts
from tests.browser.asking import (
    THINGS,
    answer,
    ask,
    choose,
    drag,
    lit_thing,
    png,
    saved,
    settled,
    upload,
)
from tests.browser.canvas import decoded

KITTEN = read_photo(shipped("assets") / "examples/kitten.jpg")
OWN = KITTEN.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
ASKED = {"Is there a cat?": "yes", "Is there a dog?": "no"}
CHOSEN_OWN = "#ask-gallery [data-ref^=upload][aria-pressed=true]"
DECODE = """async (files) => {
    const { decode } = await import(new URL("page/static/browser/decoding.js", location));
    const one = async (text) => {
        const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt());
        return (await decode(new File([bytes], "mine"))).toDataURL();
    };
    return Promise.all(files.map((text) => one(text).catch(({ message }) => message)));
}"""


@pytest.fixture
def open_export(browse, file_server):
    return lambda ending="", **context: settled(browse(file_server.page, ending, **context))


@pytest.fixture(scope="module")
def backbone_parts(export_folder):
    """The pattern of their addresses: no other file is as large."""
    large = [f.name for f in export_folder.rglob("*.bin") if f.stat().st_size == 16_000_000]
    assert len(large) >= 4
    return re.compile("|".join(large))


def upload_own(page):
    upload(page, "mine.png", png(OWN))
    page.wait_for_selector(CHOSEN_OWN)
    settled(page)


def test_it_answers_about_an_upload_after_its_server_has_stopped(
    each_browser, open_export, file_server
):
    page = open_export()
    expect(answer(page)).to_have_text("branch")
    assert file_server.sent < 35e6
    upload_own(page)
    expect(page.locator("#ask-question")).to_have_value(re.compile(r"\bthe (cat|kitten|yarn)"))
    ask(page, "Is there a zebra?")
    page.wait_for_load_state("load")
    file_server.stop()
    for question, expected in ASKED.items():
        ask(page, question)
        expect(answer(page)).to_have_text(expected)
    assert all(request.startswith("GET") for request in file_server.heard)
    assert not re.search("zebra|upload|mine", " ".join(file_server.heard))


def test_so_does_webkit(safari, file_server, tmp_path):
    def answers(word):
        safari.until(lambda: safari.texts("[aria-busy=false] #ask-answer .word") == [word])

    OWN.save(tmp_path / "mine.png")
    safari.get(file_server.page)
    answers("branch")
    safari.one("#ask-file").send_keys(str(tmp_path / "mine.png"))
    safari.shows(CHOSEN_OWN)
    file_server.stop()
    for question, expected in ASKED.items():
        safari.one("#ask-question").clear()
        safari.one("#ask-question").send_keys(question, Keys.ENTER)
        answers(expected)


def test_the_backbone_is_kept_and_uses_threads_where_it_may(browse, export_folder, backbone_parts):
    with serving_files(export_folder / "course/week 3", isolating=True) as server:
        page = settled(browse(server.url))
        upload_own(page)
        assert len(page.workers) >= 2 + (page.evaluate("navigator.hardwareConcurrency") > 1)
        page.context.route(backbone_parts, lambda route: route.abort())  # also no ordinary cache
        page.reload()
        expect(page.locator("#ask-trouble")).to_contain_text("is gone: choose it again")
        upload_own(page)
        ask(page, "Is there a cat?")
        expect(answer(page)).to_have_text("yes")


def test_a_link_keeps_the_state_and_tells_the_server_nothing(open_export, file_server):
    page = open_export("index.html")
    choose(page, "#ask-world", "Scenes")
    drag(page, 1, THINGS["blue moon"].box)
    expect(answer(page)).to_have_text("square")
    page.click("#ask-save summary")
    page.click("#ask-link")
    link = page.input_value("#ask-address")
    page.go_back()
    expect(answer(page)).to_have_text(QUESTION.answer)
    other = open_export(link.removeprefix(file_server.page))
    expect(answer(other)).to_have_text("square")
    assert lit_thing(other, 2) == "green square"
    assert not any("circle" in request for request in file_server.heard)


@pytest.mark.parametrize("kind", ["png", "slide", "pair"])
def test_a_saved_picture_shows_both_looks(open_export, kind):
    page = open_export("#model=scenes")
    picture = Image.open(io.BytesIO(saved(page, kind))).convert("RGB")
    assert picture.width == 1920 and (kind == "png" or picture.height == 1080)
    colours = {colour for count, colour in picture.getcolors(2**24) if count > 2000}
    assert {ImageColor.getrgb(colour) for colour in LAYER_COLOURS[:2]} <= colours
    expect(page.locator("[data-format=pdf]")).to_have_count(0)


def test_every_tab_opens_in_chinese_on_a_phone_and_train_says_what_it_needs(open_export):
    page = open_export(locale="zh-CN", viewport={"width": 390, "height": 844}, has_touch=True)
    expect(page.locator("#ask-answer .meaning")).to_be_visible()
    shown = {"how": "#step-query", "why": ".attempt canvas", "failures": ".case canvas"}
    for tab, part in (shown | {"results": "table", "train": "pre"}).items():
        page.click(f"[data-tab-id={tab}]")
        page.wait_for_selector(f"#pane-{tab} {part}")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert not "".join(page.locator(f"#pane-{tab} .problem").all_inner_texts())
    expect(page.locator("#pane-train")).to_contain_text("训练需要 Python")


def test_it_works_in_another_site_s_frame(browse, file_server):
    frame = f'<iframe src="{file_server.page}" style="width: 100%; height: 700px"></iframe>'
    with hosts.other_site(frame) as url:
        inside = browse(url, also=(file_server.page,)).frame_locator("iframe")
        inside.get_by_role("button", name="What colour is the wing?").click()
        expect(inside.locator("#ask-answer .word")).to_have_text("blue")


def examples_still_work(page):
    page.click("#ask-gallery [data-ref='example:kitten']")
    page.wait_for_selector("#ask-gallery [data-ref='example:kitten'][aria-pressed=true]")
    ask(page, "Is there a cat?")
    expect(answer(page)).to_have_text("yes")


def test_a_dropped_download_says_so_and_goes_on_where_it_was(open_export, backbone_parts, bad_wifi):
    page, asked, passing = open_export(), [], [2]

    def unreliable(route):
        asked.append(route.request.url)
        return route.fallback() if len(set(asked)) <= passing[0] else route.abort()

    page.route(backbone_parts, unreliable)
    upload_own(page)
    expect(page.locator("#ask-answer")).to_contain_text("A download broke off")
    examples_still_work(page)
    passing[0] = 99
    page.click("#ask-gallery [data-ref^=upload]")
    page.wait_for_selector(CHOSEN_OWN)
    expect(settled(page).locator("#ask-answer .word")).to_be_visible()
    assert asked.count(asked[0]) == 1


def test_an_upload_is_shown_while_its_backbone_arrives(open_export, backbone_parts, hold):
    page = open_export()
    held = hold(page, backbone_parts)
    upload(page, "mine.png", png(OWN))
    page.wait_for_selector(CHOSEN_OWN)
    expect(answer(page)).to_have_count(0)  # not the last photo's
    expect(page.locator("#san-progress")).to_contain_text(re.compile(r"backbone, \d\d MB.*%"))
    held[0].fallback()
    expect(page.locator("#ask-question")).to_have_value(re.compile(r"\bthe (cat|kitten|yarn)"))


def test_the_tour_needs_no_backbone(open_export, file_server, backbone_parts):
    page = open_export()
    page.get_by_role("button", name="Take the tour").click()
    for _ in range(2 * len(cards())):
        page.wait_for_selector(".dock[aria-busy=false]")
        expect(page.locator(".dock .problem")).to_have_count(0)
        page.keyboard.press("ArrowRight")
    expect(page.locator(".dock")).to_be_hidden()
    assert not backbone_parts.search(" ".join(file_server.heard))


def test_too_little_memory_says_so(open_export, file_server):
    page = open_export()
    # From now on, a new worker's runtime cannot grow beyond its first 16 MB.
    tight = "WebAssembly.Memory.prototype.grow = () => { throw new RangeError('no room'); };"
    script = tight + "console.error = () => {};" + (STATIC / "browser/worker.js").read_text("utf-8")
    page.evaluate(
        """(script) => {
            const [Usual, own] = [Worker, new Blob([script], { type: "text/javascript" })];
            window.Worker = function (_, options) {
                return new Usual(URL.createObjectURL(own), options);
            };
        }""",
        script,
    )
    upload_own(page)
    expect(page.locator("#ask-answer")).to_contain_text("lack of memory")
    examples_still_work(page)


def test_a_page_that_the_phone_reloaded_says_why(open_export):
    page = open_export()
    page.add_init_script(
        "sessionStorage.setItem('san-backbone-at-work', 1)"
    )  # as a crash leaves it
    page.reload()
    expect(page.locator("#san-progress")).to_contain_text("lack of memory")
    page.click("#san-progress button")
    expect(page.locator("#san-progress")).to_be_empty()


def test_a_file_that_is_no_photo_says_so(open_export):
    page = open_export()
    upload(page, "<b>notes.heic", b"not a photo")
    expect(page.locator("#ask-trouble")).to_contain_text("cannot read <b>notes.heic: save it as")
    examples_still_work(page)


@pytest.mark.parametrize("why", ["old", "file"])
def test_a_browser_that_cannot_run_it_says_why_and_shows_examples(
    browser, file_server, export_folder, why
):
    page = browser.new_page()
    if why == "old":
        page.add_init_script("delete window.WebAssembly")
    page.goto(
        file_server.page if why == "old" else next(export_folder.rglob("index.html")).as_uri()
    )
    expect(page.locator("#unable [data-why]:visible")).to_have_attribute("data-why", why)
    page.wait_for_function("[...document.images].filter((one) => one.naturalWidth).length === 2")
    page.close()


def photo_files():
    """Turned in every way, transparent, and larger than the working size."""

    def saved_as(photo, kind, orientation=1):
        file, exif = io.BytesIO(), Image.Exif()
        exif[0x0112] = orientation
        photo.save(file, kind, exif=exif, lossless=True, quality=95, subsampling=0)
        return file.getvalue()

    small = KITTEN.resize((91, 60))
    clear = small.convert("RGBA")
    clear.putalpha(Image.linear_gradient("L").resize(small.size))
    turned = [saved_as(small, kind, way) for kind in ("jpeg", "png", "webp") for way in range(1, 9)]
    large = saved_as(KITTEN.resize((4001, 3000)), "jpeg", 6)
    return [*turned, saved_as(clear, "png"), saved_as(clear, "webp", 8), large]


def assert_decoded_as_in_python(decode, folder):
    files = photo_files()
    cut = [file[: len(file) // 2] for file in files[0:24:8]]
    found = decode([b64encode(file).decode() for file in files + cut])
    for number, file in enumerate(files):
        (folder / "photo").write_bytes(file)
        ours, theirs = decoded(found[number]).convert("RGB"), read_photo(folder / "photo")
        assert np.abs(np.subtract(ours.size, theirs.size)).max() <= 1, number
        assert np.abs(np.subtract(ours.resize(theirs.size), theirs, dtype=int)).mean() < 2, number
    assert found[len(files) :] == ["mine is damaged or cut short: save it again."] * 3


def test_photos_are_decoded_as_in_python(each_browser, open_export, tmp_path):
    page = open_export()
    assert_decoded_as_in_python(lambda files: page.evaluate(DECODE, files), tmp_path)


def test_photos_are_decoded_as_in_python_by_webkit(safari, file_server, tmp_path):
    safari.get(file_server.page)
    safari.shows("#ask-answer .word")
    script = f"({DECODE})(arguments[0]).then(arguments[1])"
    assert_decoded_as_in_python(lambda files: safari.execute_async_script(script, files), tmp_path)


def test_a_student_s_model_answers_beside_ours(open_export, tiny_model):
    page = open_export("#model=tiny")
    expect(page.locator("#ask-training")).to_contain_text("tiny")
    expect(answer(page)).to_have_text(tiny_model.ask(draw(SCENE), QUESTION.text).answer)
