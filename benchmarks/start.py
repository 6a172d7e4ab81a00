"""The time from `python app.py` to its first result, and the memory that it then holds."""

import time

from gradio_client import Client, handle_file

from benchmarks.harness import run
from benchmarks.serving import serving
from san_core.resources import shipped


def main(model: str = "photos", port: int = 7859) -> None:
    """Start the page, and ask about each example photo through /ask."""
    first, *others = sorted((shipped("assets") / "examples").glob("*.jpg"))
    start = time.perf_counter()
    with serving(port) as (app, address):
        print(f"Listening after {time.perf_counter() - start:.1f} s")
        client = Client(address, verbose=False, analytics_enabled=False)
        client.predict(handle_file(first), "What is this?", model, api_name="/ask")
        waited, used = time.perf_counter() - start, sum(app.cpu_times()[:2])
        print(f"First result after {waited:.1f} s, using {used:.1f} s of CPU")
        for photo in others:
            client.predict(handle_file(photo), "What is this?", model, api_name="/ask")
        print(f"Resident after {len(others) + 1} photos: {app.memory_info().rss / 1e9:.2f} GB")


if __name__ == "__main__":
    run(main)
