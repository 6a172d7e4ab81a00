"""The page with no server, in Chromium: downloads, speed, memory and likeness to Python."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import fmean, median
from threading import Event, Thread
from typing import Annotated

import psutil
import torch
from playwright.sync_api import Page, sync_playwright
from typer import Argument, Option

import san_core
from benchmarks.file_server import serving_files
from benchmarks.harness import run, seconds
from benchmarks.page_latency import typing_times
from demo.photos.examples import read_examples
from san_core.data.readers import read_data
from san_core.words.text import tokenize

# These drive the page's own back end, so that 200 photos need not be drawn.
CALL = """async ([route, body]) => {
    const { post } = await import("./page/static/shell/server.js");
    const start = performance.now();
    return { ...(await post(route, body)), ms: performance.now() - start };
}"""
UPLOAD = """async () => {
    const { upload } = await import("./page/static/shell/server.js");
    const start = performance.now();
    return [await upload(document.getElementById("any-file").files[0]), performance.now() - start];
}"""
CHOOSER = """document.body.append(
    Object.assign(document.createElement("input"), { id: "any-file", type: "file" }))"""
TOKENS = """async (texts) =>
    texts.map((await import("./page/static/browser/words.js")).tokenize)"""
QUESTIONS = ("What is this?", "What colour is it?", "Where is this?", "What is in the background?")


def answer(page: Page, photo: str, question: str) -> tuple[str, float]:
    """With its milliseconds."""
    case = {"photo": photo, "question": question, "model": "photos"}
    reply = page.evaluate(CALL, ["answer", case])
    return reply["answer"], reply["ms"]


@contextmanager
def page_memory() -> Iterator[list[int]]:
    """Samples the process that holds the page and its workers."""
    children = psutil.Process().children(recursive=True)
    renderers = [child for child in children if "--type=renderer" in " ".join(child.cmdline())]
    samples: list[int] = []
    done = Event()

    def sample() -> None:
        while not done.wait(0.05):
            with suppress(psutil.NoSuchProcess):
                samples.append(max(p.memory_info().rss for p in renderers if p.is_running()))

    Thread(target=sample, daemon=True).start()
    yield samples
    done.set()


def examples(page: Page, model: san_core.Model) -> None:
    own = [photo for ref, photo in read_examples().items() if ref.startswith("example:")]
    same = [
        answer(page, photo.ref, truth.question)[0] == model.ask(photo.source, truth.question).answer
        for photo in own
        for truth in photo.questions
    ]
    print(f"The same answer on the examples: {sum(same)} of {len(same)}")


def uploads(page: Page, model: san_core.Model, photos: list[Path]) -> None:
    page.evaluate(CHOOSER)
    same, firsts, pythons = [], [], []
    furthers: list[float] = []
    with page_memory() as memory:
        for photo in photos:
            page.set_input_files("#any-file", photo)
            ref, decoding = page.evaluate(UPLOAD)
            answers, times = zip(*(answer(page, ref, q) for q in QUESTIONS), strict=True)
            firsts.append(decoding + times[0])
            furthers += times[1:]
            pythons.append(1000 * seconds(model.ask, photo, QUESTIONS[0]))
            same += [
                model.ask(photo, q).answer == a for q, a in zip(QUESTIONS, answers, strict=True)
            ]
    ours, theirs = median(firsts[1:]), median(pythons[1:])
    print(f"The first photo, with the backbone's loading: {firsts[0] / 1000:.1f} s")
    print(f"A new photo: {ours:,.0f} ms, PyTorch {theirs:,.0f} ms, {ours / theirs:.1f} times")
    print(f"A further question: {median(furthers):.1f} ms")
    before, most, last = (f"{at / 1e6:.0f} MB" for at in (memory[0], max(memory), memory[-1]))
    print(f"The page's memory: {before} before the backbone, {most} at most, {last} at the end")
    print(f"The same answer on {len(photos)} uploads: {fmean(same):.1%} of {len(same)}")


def tokens(page: Page, data: list[Path]) -> None:
    texts = [*{example.question for folder in data for example in read_data(folder).examples}]
    theirs = page.evaluate(TOKENS, texts)
    same = sum(words == tokenize(text) for text, words in zip(texts, theirs, strict=True))
    print(f"The same tokens: {same:,} of {len(texts):,} different questions")


def main(
    site: Annotated[Path, Argument(help="What `app.py --export` wrote.")],
    photos: Annotated[Path, Argument(help="A folder of JPEG photos.")],
    data: Annotated[list[Path] | None, Argument(help="Data sets, for their questions.")] = None,
    count: Annotated[int, Option(min=2, help="Photos to upload.")] = 200,
    threads: Annotated[bool, Option(help="Serve it so that the browser offers threads.")] = False,
) -> None:
    torch.set_num_threads(1)
    model, found = san_core.load("photos"), sorted(photos.rglob("*.[jJ][pP]*[gG]"))
    with serving_files(site, threads) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, addresses = browser.new_page(viewport={"width": 1366, "height": 768}), []
        page.on("request", lambda request: addresses.append(request.url))
        start = time.perf_counter()
        page.goto(server.url)
        page.wait_for_selector("#ask-answer .word")
        print(f"The first answer: {server.sent / 1e6:.1f} MB, {time.perf_counter() - start:.1f} s")
        print(f"From the end of the typing pause to new maps: {median(typing_times(page)):.0f} ms")
        examples(page, model)
        before = server.sent
        uploads(page, model, found[:: max(1, len(found) // count)][:count])
        print(f"Downloaded for the uploads: {(server.sent - before) / 1e6:.1f} MB")
        if data:
            tokens(page, data)
        others = [one for one in addresses if not one.startswith((server.url, "blob:", "data:"))]
        telling = [one for one in server.heard if not one.startswith("GET") or "What" in one]
        print(f"Requests to another origin, or with a body or a question: {len(others + telling)}")


if __name__ == "__main__":
    run(main)
