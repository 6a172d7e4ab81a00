"""The time from `python app.py` to its first result, and the memory that it then holds."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from gradio_client import Client, handle_file

from benchmarks.harness import run
from benchmarks.serving import serving
from san_core.system.resources import shipped


def bare_import() -> float:
    """What no program on these libraries can beat. It leaves at once, with no tidying up."""
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import os, torch, gradio; os._exit(0)"], check=True)
    return time.perf_counter() - start


def one_start(model: str, port: int, photos: list[Path]) -> tuple[float, float, int]:
    """Seconds until it listens and until its first result, and its bytes after all the photos."""
    start = time.perf_counter()
    with serving(port) as (app, address):
        times = [time.perf_counter() - start]
        client = Client(address, verbose=False, analytics_enabled=False)
        for photo in photos:
            client.predict(handle_file(photo), "What is this?", model, api_name="/ask")
            times.append(time.perf_counter() - start)
        return times[0], times[1], app.memory_info().rss


def main(model: str = "photos", port: int = 7859, starts: int = 5) -> None:
    """Start the page and ask about each example photo through /ask. Print the medians."""
    photos = sorted((shipped("assets") / "examples").glob("*.jpg"))
    rows = [(bare_import(), *one_start(model, port, photos)) for _ in range(starts)]
    bare, listening, first, memory = map(median, zip(*rows, strict=True))
    print(f"A bare import of torch and gradio: {bare:.1f} s")
    print(f"Listening after {listening:.1f} s")
    print(f"First result after {first:.1f} s, {first / bare:.2f} times the bare import")
    print(f"Resident after {len(photos)} photos: {memory / 1e9:.2f} GB")


if __name__ == "__main__":
    run(main)
