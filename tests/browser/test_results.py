"""Results, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from san_core.system.resources import shipped


def test_a_bar_is_as_long_as_the_figure_in_the_models_report(visit):
    report = json.loads((shipped("checkpoints") / "scenes-one-layer.json").read_bytes())
    measured, page = report["by_hops"]["2"]["percent"], visit("Results")
    page.click("#tab-results .switch [data-value=scenes]")
    cell = page.locator("[data-chart=scenes] > table [data-row=scenes-one-layer] td").nth(1)
    assert float(cell.locator(".value b").inner_text()) == pytest.approx(measured, abs=0.051)
    filled, track = (cell.locator(part).bounding_box()["width"] for part in (".filled", ".track"))
    assert 100 * filled / track == pytest.approx(measured, abs=1)
    expect(page.locator("#tab-results .claims")).to_contain_text("What it does not prove")


def test_each_chart_shows_alone_and_fits_a_phone(visit):
    page = visit("Results", viewport={"width": 390, "height": 844})
    buttons = page.locator("#tab-results .switch button")
    expect(buttons).to_have_text([re.compile(r"\w")] * 8)
    for button in buttons.all():
        button.click()
        name = button.get_attribute("data-value")
        expect(page.locator("#tab-results section:visible")).to_have_attribute("data-chart", name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    lone = page.locator("[data-chart=pointing] [data-row=photos-one-layer] td")
    expect(lone).to_have_class(["unmeasured", "", "unmeasured"])
    expect(page.locator("[data-row=scenes-parallel]").first).to_contain_text("at once, taught")
    expect(page.locator("[data-row='SAN(2, CNN)']").first).to_contain_text("paper 29.3")
