"""Remakes docs/images/ask.png and ask.gif from the real page: `python -m scripts.page_images`.

It films the opening example, and a second question about it. Then it opens the example of
forcing, and makes layer 1 look elsewhere.
"""

import io
import shutil
from pathlib import Path

import typer
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from demo.launch import launch
from demo.opening import FORCING
from demo.site import Site
from san_core.data.example import Box

IMAGES = Path(__file__).parents[1] / "docs/images"
GIF_SIZE = (1024, 528)


class Film:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.frames: list[Image.Image] = []
        self.milliseconds: list[int] = []

    def shoot(self, milliseconds: int) -> Image.Image:
        self.page.wait_for_selector("#tab-ask [aria-busy=false]")
        shot = Image.open(io.BytesIO(self.page.screenshot(animations="disabled"))).convert("RGB")
        self.frames.append(shot.resize(GIF_SIZE, Image.Resampling.LANCZOS))
        self.milliseconds.append(milliseconds)
        return shot

    def type(self, question: str) -> None:
        """As one burst of typing, so the maps change once, at its end."""
        field = self.page.locator("#ask-question")
        for length in range(0, len(question), 3):
            field.evaluate("(field, text) => { field.value = text; }", question[:length])
            self.shoot(90)
        field.fill(question)
        field.press("Enter")
        self.shoot(2200)

    def point(self, layer: int, x: float, y: float) -> None:
        box = self.page.locator(f'#ask-panels [data-panel="{layer}"] .frame').bounding_box()
        assert box
        self.page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"])

    def drag(self, layer: int, box: Box) -> None:
        x0, y0, x1, y1 = box
        self.point(layer, x0, y0)
        self.shoot(500)
        self.page.mouse.down()
        for share in (0.2, 0.4, 0.6, 0.8, 1):
            self.point(layer, x0 + share * (x1 - x0), y0 + share * (y1 - y0))
            self.shoot(130)
        self.page.mouse.up()
        self.page.mouse.move(0, 0)
        self.shoot(2600)

    def save(self, path: Path) -> None:
        # One palette and no dithering, so that a frame stores only the pixels that changed.
        stills = [f for f, ms in zip(self.frames, self.milliseconds, strict=True) if ms > 1000]
        sheet = Image.new("RGB", (GIF_SIZE[0], GIF_SIZE[1] * len(stills)))
        for row, still in enumerate(stills):
            sheet.paste(still, (0, row * GIF_SIZE[1]))
        palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=200)
        first, *rest = (f.quantize(palette=palette, dither=Image.Dither.NONE) for f in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.milliseconds, loop=0)


def main(second_question: str = "", out: Path = IMAGES) -> None:
    """The second question is the photo's next suggestion, unless one is given."""
    site = Site()
    opening = site.opening()
    known = [truth.question for truth in site.album.photo(opening.photo).questions]
    second_question = second_question or next(q for q in known if q != opening.question)
    app = launch(site, prevent_thread_lock=True, quiet=True)
    out.mkdir(parents=True, exist_ok=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 660})
        page.set_default_timeout(120_000)
        page.goto(str(app.local_url))
        for part in ("#ask-suggestions .chip", "#ask-gallery img", "#ask-answer .word"):
            page.wait_for_selector(part)
        page.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
        film = Film(page)
        film.shoot(2600).save(out / "ask.png", optimize=True)
        film.type(second_question)
        page.locator(f'#ask-gallery [data-ref="{FORCING["photo"]}"]').click()
        film.shoot(2200)
        film.drag(1, FORCING["box"])
    app.close(verbose=False)
    film.save(out / "ask.gif")


if __name__ == "__main__":
    typer.run(main)
