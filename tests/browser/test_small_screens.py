"""Phones, and other narrow screens."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.asking import ON_SCENES, WEIGHTS, frame, png, settled, unfold, upload

PHONE = {"viewport": {"width": 390, "height": 720}, "is_mobile": True, "has_touch": True}
TOO_SMALL = """() =>
    [...document.querySelectorAll("#san :is(button, summary, select, input, textarea)")]
    .filter((each) => each.checkVisibility())
    .map((each) => [each.outerHTML.slice(0, 90), each.getBoundingClientRect()])
    .filter(([, box]) => Math.min(box.width, box.height) < 43.9)
    .map(([name]) => name)"""
BROKEN_WORDS = r"""(element) => {
    const [text, room] = [element.firstChild, element.closest(".card").getBoundingClientRect()];
    return [...text.data.matchAll(/\S+/g)].filter(({ index, 0: word }) => {
        const range = new Range();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        const pieces = range.getClientRects();
        return pieces.length > 1 || pieces[0].right > room.right;
    }).map(String);
}"""


def expect_the_result_on_screen(page):
    settled(page).evaluate("scrollTo(0, 0)")
    for part in (
        page.locator("#ask-question"),
        page.locator("#ask-answer"),
        frame(page, 1),
        frame(page, 2),
    ):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_phone_s_first_screen_has_the_question_the_answer_and_both_maps(visit):
    page = visit(**PHONE)
    expect_the_result_on_screen(page)
    for name in ("tourist", "hopper"):
        page.click(f'[data-ref="example:{name}"]')
        page.wait_for_url(f"**{name}*")
        expect_the_result_on_screen(page)
    upload(page, "panorama.png", png(Image.new("RGB", (1800, 200), "teal")))
    page.wait_for_url("**upload*")
    expect_the_result_on_screen(page)
    box = frame(page, 2).bounding_box()
    assert box["height"] >= 96 and box["width"] > 350


def test_the_phone_s_layout_holds_in_each_browser(each_browser, visit):
    page = visit(query="?lang=zh", viewport=PHONE["viewport"])
    expect_the_result_on_screen(page)
    expect(page.locator("#ask-panels .outlined")).to_have_count(3)


def test_it_suits_a_finger_and_the_dark(visit):
    page = settled(visit(query=ON_SCENES, color_scheme="dark", **PHONE))
    page.wait_for_selector("#ask-suggestions .chip")
    chips = page.locator("#ask-suggestions .chip")
    assert chips.evaluate_all("chips => chips.every((c) => c.scrollWidth <= c.clientWidth + 1)")
    frame(page, 1).tap()
    expect(page.locator(WEIGHTS)).to_have_count(2)
    for name in ("change", "probe", "compare"):
        expect(unfold(page, name).locator(".view > *, .word").first).to_be_visible()
    for name in ("save", "experiment", "model", "style"):
        unfold(page, name)
    shot = np.asarray(Image.open(io.BytesIO(page.locator("#ask-answer").screenshot())).convert("L"))
    assert np.median(shot) < 50 and shot.max() > 220
    for tab in page.get_by_role("tab").all()[:6]:
        tab.tap()
        page.wait_for_selector(".tab-root:visible:not(:has(.loading)) :is(canvas, table)")
        assert page.evaluate(TOO_SMALL) == []
        assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize("touring", [False, True])
def test_a_long_answer_keeps_its_words_whole(visit, touring):
    page = settled(visit(query=ON_SCENES))
    if touring:
        page.get_by_role("button", name="Take the tour").click()
        page.wait_for_selector(".dock[aria-busy=false]")
    for said in ("skateboarding", "refrigerator and microwave"):

        def lengthened(route, _, said=said):
            reply = route.fetch().json()
            route.fulfill(
                json=reply
                | {"answer": said, "top": [[said, 1]], "right": False, "truth": {"answer": "x"}}
            )

        page.route("**/page/answer", lengthened, times=1)
        page.fill("#ask-question", f"what is the {said} star")
        word = page.locator("#ask-answer .word")
        expect(word).to_have_text(said)
        for width in (360, 390, 720, 1024, 1180, 1366):
            page.set_viewport_size({"width": width, "height": 720})
            assert word.evaluate(BROKEN_WORDS) == [], width
            assert word.evaluate("word => parseFloat(getComputedStyle(word).fontSize)") >= 15, width
