"""Results, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from benchmarks.tables import TABLES
from san_core.system.resources import shipped

CELLS = """(table) => {
    const heading = (cell) => cell.firstChild.textContent;
    return [...table.tBodies[0].rows].flatMap((row) => [...row.cells].slice(1).map((cell, at) => [
        heading(row.cells[0]),
        heading(table.rows[0].cells[at + 1]),
        [...cell.querySelectorAll("b, .range")].map((part) => part.textContent),
    ]));
}"""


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


def test_the_labels_and_figures_are_those_of_the_model_card(visit):
    page = visit("Results", "?model=scenes")
    for chart in ("photos", "pointing", "chain", "everyday", "first look"):
        cells = page.locator(f"[data-chart='{chart}'] > table").evaluate(CELLS)
        shown = {frozenset(labels): figures for *labels, figures in cells}
        name = {"photos": "photos_accuracy", "first look": "first_look"}.get(chart)
        lines = TABLES[name or f"photos_{chart}"]().partition("\n\n")[0].splitlines()
        headings, _, *rows = (
            [cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines
        )
        for row in rows:
            for heading, written in zip(headings[2:], row[2:], strict=True):
                if heading not in ("Change", "Needs layer 1"):  # these are in a row's note
                    figures = written.rstrip(")").split(" (") if written else []
                    assert shown[frozenset((row[0], heading))][: len(figures) or None] == figures

    halves = [56.25, 56.75, 80.55, 40.15, 0.25, 12.5, -1.25, -0.04]
    script = "import('./page/static/shell/figures.js').then(({ figure }) => %s.map(figure))"
    assert page.evaluate(script % halves) == [f"{x:.1f}".replace("-", "\u2212") for x in halves]
