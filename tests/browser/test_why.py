import pytest
from playwright.sync_api import expect

from demo.lesson.charts import read_reports
from demo.tabs.why import reports
from san_core.system.resources import shipped

STICKING_OUT = """(tab) => [...tab.querySelectorAll("*")]
    .filter((each) => {
        const room = each.parentElement.closest(".card, .attempt, .editor, .tab-root");
        return each.getBoundingClientRect().right > room.getBoundingClientRect().right + 1;
    })
    .map((each) => each.outerHTML.slice(0, 60))"""


@pytest.fixture
def tab(visit):
    tab = visit("Why two layers").locator("#tab-why")
    expect(tab.locator(".truth-line")).to_contain_text("Right answer star")
    return tab


def slot(tab, row, column):
    return tab.get_by_role("button", name=f"Row {row}, column {column}")


def two_layers(tab):
    return tab.get_by_role("article", name="Two layers", exact=True)


def test_the_models_attempt_the_question_side_by_side_above_the_measured_table(tab):
    expect(tab.locator(".attempt .panel")).to_have_count(1 + 2 + 2 + 3 + 2)
    expect(tab.locator(".attempt .badge.taught")).to_have_count(4)
    expect(two_layers(tab).locator(".answer")).to_contain_text("✓star")
    expect(two_layers(tab).locator("figcaption")).to_contain_text(["red circle", "blue star"])
    expect(slot(tab, 2, 3)).to_have_text("1")
    expect(slot(tab, 2, 2)).to_have_text("2")
    figures = tab.locator("tbody tr").first.locator("td b").all_inner_texts()
    measured = [rate["percent"] for rate in reports()["scenes-one-layer"]["by_hops"].values()]
    assert [float(figure.rstrip("%")) for figure in figures] == pytest.approx(measured, abs=0.051)

    two_layers(tab).get_by_role("button", name="Open in Ask").click()
    expect(tab.page.locator("#ask-answer .word")).to_have_text("star")


def test_old_marks_go_at_once_and_the_opening_scene_comes_back(tab, hold):
    hold(tab.page, "**/why/compare")
    slot(tab, 2, 3).drag_to(slot(tab, 1, 2))
    expect(tab.locator(".step:visible, .verdict:visible, .mark:visible")).to_have_count(0)
    tab.get_by_role("button", name="Opening scene").click()
    expect(slot(tab, 2, 3)).to_have_text("1")
    expect(two_layers(tab).locator(".verdict")).to_be_visible()


def test_a_long_question_is_shown_whole_and_the_experiment_is_repeated_on_a_photo(tab):
    question = tab.get_by_label("Your question")
    question.fill(
        "What is the shape of the object that shares its colour with the thing that is " * 2
    )
    assert question.evaluate("field => field.scrollHeight <= field.clientHeight + 1")
    expect(tab.locator(".two-queries .outlined")).to_have_count(2)
    rate = read_reports(shipped("checkpoints"))["photos"]["neighbours"]["unrefined_map"]["percent"]
    expect(tab.locator(".two-queries")).to_contain_text(f"in {rate:.0f}% before")


def test_objects_are_moved_added_changed_and_removed(tab):
    truth, answer = tab.locator(".truth-line"), two_layers(tab).locator(".answer")
    slot(tab, 2, 3).drag_to(slot(tab, 1, 2))  # the red circle, to beside the triangle
    expect(truth).to_contain_text("Right answer triangle")
    expect(answer).to_contain_text("✓triangle")

    slot(tab, 1, 1).click()
    tab.get_by_role("button", name="Remove").click()
    expect(truth).to_contain_text("no object directly left of the red circle")
    expect(tab.locator(".verdict")).to_have_count(0)

    slot(tab, 1, 1).click()
    expect(answer).to_contain_text("✓triangle")
    tab.get_by_role("button", name="diamond", exact=True).click()
    expect(answer).to_contain_text("✓diamond")


def test_the_scene_is_edited_from_the_keyboard(tab):
    slot(tab, 2, 3).focus()
    for key in ("Shift+ArrowDown", "Shift+ArrowDown"):  # the second swaps it with the moon
        tab.page.keyboard.press(key)
    expect(tab.locator(".truth-line")).to_contain_text("Right answer square")
    expect(slot(tab, 3, 3)).to_have_accessible_name("Row 3, column 3: blue moon")


def test_questions_are_picked_and_typed_and_scenes_are_drawn(tab, refused):
    refused["why/compare"] = "empty"
    question, steps = tab.get_by_label("Your question"), tab.locator(".truth-line li")
    tab.get_by_role("button", name="3 steps").click()
    expect(steps).to_have_count(3)
    before = tab.locator(".board").get_attribute("style")
    tab.get_by_role("button", name="New scene").click()
    expect(tab.locator(".board")).not_to_have_attribute("style", before)
    expect(steps).to_have_count(3)

    question.fill("what colour is the <b>zeppelin</b>")
    expect(tab.locator(".notice")).to_contain_text("zeppelin")
    question.fill("")
    expect(tab.get_by_role("alert")).to_contain_text("empty")
    expect(tab.locator(".attempts")).to_have_attribute("inert", "")


def test_nothing_is_cut_off_on_a_phone_or_a_tablet(visit):
    page = visit("Why two layers", "?model=scenes", has_touch=True)
    expect(page.locator("#tab-why .two-queries .outlined")).to_have_count(2)
    for width in (320, 360, 390, 720, 768, 1024, 1180):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.locator("#tab-why").evaluate(STICKING_OUT) == [], width
