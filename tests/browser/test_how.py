"""How it works, in Chromium."""

import re
from decimal import ROUND_HALF_UP, Decimal
from math import tanh
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.tables import saved
from demo.case import Case
from demo.class_scene import PHOTO, QUESTION, SCENE
from demo.lesson.attentions import MODELS
from demo.lesson.tour import cards as tour_cards
from demo.opening import FIRST
from san_core.inspection.self_attention import self_attention
from san_core.photos.loading import read_photo
from tests.browser.canvas import expect_lit, lit_things

STEPS = "regions words query scores softmax sum refined second answer".split()
UNSEEN = """() => {
    window.seen ??= new Set();
    const parts = document.querySelectorAll(
        "#how-stage :is(h2, p, canvas, .equation, .story), #tab-how .fold :is(p, figcaption)"
    );
    const name = (part) => `${part.closest("[data-part]")?.dataset.part ?? step} ${part.outerHTML}`;
    const { step } = document.getElementById("how-stage").dataset;
    for (const part of parts) {
        const { top, height } = part.getBoundingClientRect();
        if (!part.checkVisibility() || !height) continue;
        (window.met ??= new Set()).add(name(part));
        if (0 <= top + height / 2 && top + height / 2 <= innerHeight) seen.add(name(part));
    }
    return [...met].filter((part) => !seen.has(part));
}"""


@pytest.fixture
def how(visit):
    """The tab, on the class's scene."""
    page = visit(query="?" + urlencode({"photo": PHOTO, "question": QUESTION.text, "tab": "how"}))
    expect(page.locator("#step-answer b")).to_have_text(QUESTION.answer)
    return page


def test_the_arrow_keys_walk_through_steps_that_each_have_a_picture_equation_and_shapes(how):
    how.set_viewport_size({"width": 1366, "height": 2400})  # so that no press goes on scrolling
    how.get_by_role("tab", name="Ask").click()
    how.get_by_role("tab", name="How it works").click()  # and nothing in it
    expect(how.locator("#how-stage")).to_be_visible()
    for step in STEPS:
        stage = how.locator(f"#how-stage[data-step={step}]")
        expect(stage.locator(".picture :is(canvas, .strip)").first).to_be_visible()
        expect(stage.locator(".equation math").last).to_be_visible()
        expect(stage.locator("li [data-size]").first).to_have_text(re.compile(r"^\d"))
        how.keyboard.press("ArrowRight")
    how.keyboard.press("PageUp")
    expect(how.locator("#how-stage .said")).to_contain_text(QUESTION.answer)


def test_a_clicker_brings_every_part_into_sight_and_comes_round_again(how):
    how.set_viewport_size({"width": 1024, "height": 640})
    for key in ["PageDown", "ArrowRight"] * 30:
        how.wait_for_function(
            """() => !document.querySelector(
                "#tab-how :is([aria-busy=true], [open] .stack > :empty, .story:empty)"
                + ", [data-step=query]:not(:has(.two-queries))"
            )"""
        )
        unseen = how.evaluate(UNSEEN)
        if how.locator("#tab-how:has([data-part=transformer][open]) #step-regions:focus").count():
            break
        how.keyboard.press(key)
    else:
        pytest.fail("The clicker never came back to the first step.")
    assert unseen == []
    expect(how.locator("#tab-how .fold[open]")).to_have_count(3)


def test_a_clicker_leads_from_the_tour_through_the_steps_and_back(how):
    how.get_by_role("button", name="Take the tour").click()
    for _ in range(3):
        how.wait_for_selector(".dock[aria-busy=false]")
        how.keyboard.press("PageDown")
    how.click(".dock a[href='#how']")
    expect(how.locator("#how-stage")).to_be_visible()
    for _ in range(60):
        how.keyboard.press("PageDown")
        if "3 of" in how.inner_text(".dock .count"):
            break
    expect(how.locator("#tab-how .fold[open]")).to_have_count(3)
    expect(how.locator("#ask-question")).to_be_visible()


def test_moving_the_first_look_moves_the_second(how):
    how.click("#step-second")
    frame = how.locator(".what-if .frame")
    side = frame.bounding_box()["width"]
    things = {thing.name: thing for thing in SCENE.objects}
    for named, left_of_it in [("blue moon", "green square"), ("red circle", "blue star")]:
        x, y = ((cell + 0.5) / 4 * side for cell in (things[named].col, things[named].row))
        frame.click(position={"x": x, "y": y})
        expect_lit(frame, left_of_it)


def test_every_kind_of_model_is_drawn(how):
    how.click("#step-second")
    for model, maps, words in [
        ("scenes-one-layer", 1, "no second look"),
        ("scenes-parallel", 2, "same query"),
        ("scenes-three-layers", 4, "further layer"),
    ]:
        how.select_option("#tab-how select", model)
        expect(how.locator("#how-stage .text")).to_contain_text(words)
        expect(how.locator("#how-stage .panel")).to_have_count(maps)
    how.select_option("#tab-how select", "scenes-lstm")
    how.click("#step-query")
    expect(how.locator("#how-stage .equation").last).to_contain_text("LSTM")


def test_a_typed_question_is_followed_and_a_bad_one_explained(how, refused):
    refused["how/steps"] = "empty"
    question, problem = how.locator("#tab-how .case textarea"), how.locator("#tab-how > .problem")
    question.fill("   ")
    expect(problem).to_be_visible()
    question.fill("What colour is the heart?")
    expect(how.locator("#step-answer b")).to_have_text("pink")
    expect(problem).to_be_hidden()


def test_the_toy_follows_the_students_numbers(how, refused):
    refused["how/toy"] = "from 0 to 1"
    how.click("#step-query")
    chosen = how.locator(".toy [data-layer='2'] .most th")
    expect(chosen).to_have_text("B")
    how.get_by_label("Region A, red").fill("7")
    expect(how.locator(".toy .problem")).to_contain_text("from 0 to 1")
    how.get_by_label("Region A, red").fill("0")
    how.get_by_label("Region A, blue").fill("1")
    expect(chosen).to_have_text("C")
    expect(how.locator(".toy .story")).to_contain_text("“round and blue” and looks at C")


def test_the_toy_s_shown_numbers_add_up_on_paper(how):
    def two_places(number):
        return Decimal(number).quantize(Decimal("0.01"), ROUND_HALF_UP)

    how.click("#step-query")
    fields = how.locator(".toy input")
    expect(how.locator(".toy .story")).to_contain_text("looks at B")
    for at, typed in (1, "0.9"), (3, "0.4"), (8, "0.145"):
        with how.expect_response("**/how/toy"):
            fields.nth(at).fill(typed)
    expect(fields.nth(8)).to_have_value("0.15")
    *v, u = np.reshape([Decimal(field.input_value()) for field in fields.all()], (5, 3))
    for layer, w_p in enumerate([(2, 2, 2), (-6, 2, 2)], start=1):
        text = how.inner_text(f".toy [data-layer='{layer}']").replace("\u2212", "-")
        h = [[two_places(tanh(x)) for x in 2 * (region + u) - 3] for region in v]
        scores = np.dot(h, w_p)
        p = [two_places(score.exp() / sum(s.exp() for s in scores)) for score in scores]
        seen = [two_places(x) for x in np.dot(p, v)]
        on_paper = [*np.column_stack([h, scores, p]).ravel(), *u, *seen, *(u := u + seen)]
        on_paper += [sum(p)] * (sum(p) != 1)  # said at the table's foot
        assert [*map(Decimal, re.findall(r"-?\d+\.\d\d", text))] == on_paper
    expect(how.locator(".toy .rounded").first).to_be_visible()


def test_the_query_s_step_has_the_toy_then_what_the_query_does_and_only_then_strips(how):
    how.fill("#tab-how .case textarea", "What shape is right of the green square?")
    expect(how.locator("#step-answer b")).to_have_text("moon")
    how.click("#step-query")
    before, after = (how.locator("#how-stage .two-queries .frame").nth(at) for at in (0, 1))
    expect_lit(after, "blue moon")
    assert lit_things(before) != ["blue moon"]
    parts = (how.locator(f"#how-stage {part}").first for part in (".toy", ".two-queries", ".strip"))
    tops = [part.bounding_box()["y"] for part in parts]
    assert tops == sorted(tops)


def test_the_links_open_the_side_lessons(how):
    how.get_by_role("link", name="Why features from deep").click()
    expect(how.locator(".depth img")).to_have_count(4)
    how.click("#step-query")
    how.get_by_role("link", name="Compare CNN and LSTM").click()
    expect(how.locator(".readers figcaption > b")).to_have_text(["CNN", "LSTM"])


def test_three_attentions_answer_one_question_and_a_region_looks_around(visit, site):
    page = visit()
    page.get_by_role("button", name="Take the tour").click()
    for _ in range(2 * len(tour_cards()) - 1):
        page.wait_for_selector(".dock[aria-busy=false]")
        page.keyboard.press("PageDown")
    page.get_by_role("link", name="From here to a Transformer").click()
    cards = page.locator(".attentions .card")
    expect(cards.locator(".verdict")).to_have_count(3)
    expect(cards.locator(".score b")).to_have_text(
        [f"{saved(model, 'by_hops', '2')['percent']:.1f}%" for model in MODELS]
    )
    page.get_by_role("button", name=QUESTION.text).click()
    asked = (site.ask(Case(photo=PHOTO, question=QUESTION.text, model=m)) for m in MODELS)
    expect(cards.locator(".word")).to_have_text([result.answer for result in asked])

    photo = read_photo(site.album.photo(FIRST["photos"]["photo"]).source)
    maps = self_attention(site.catalogue.model("photos").backbone, photo)
    frame = page.locator(".self-attention .frame")
    box = frame.bounding_box()
    frame.hover(position={"x": 6.5 / 14 * box["width"], "y": 3.5 / 14 * box["height"]})
    expect(frame.locator(".cursor")).to_have_text(f"{maps[3 * 14 + 6, 3, 6]:.0%}")
    frame.press("ArrowDown")
    expect(frame.get_by_role("img")).to_have_attribute("aria-label", re.compile("^Row 5, column 7"))
