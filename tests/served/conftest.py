"""A running page of our own, and a client for it."""

import httpx
import pytest

from demo import layout, tabs
from demo.launch import launch
from demo.site import Site
from tests.served.calls import QUEUE


@pytest.fixture(scope="module")
def site(tiny_file):
    return Site(str(tiny_file))


@pytest.fixture
def start(site, monkeypatch):
    """`start()` serves the page, with a short queue, and returns a client."""
    monkeypatch.setattr(layout, "MAX_QUEUE", QUEUE)
    monkeypatch.setattr(tabs, "GRADIO_TABS", [])  # a reader's own tab would raise the limits
    running = []

    def serve(under="", **settings):
        page = launch(site, prevent_thread_lock=True, quiet=True, **settings)
        client = httpx.Client(base_url=page.local_url + under, timeout=90, trust_env=False)
        client.app, client.page = page.app, page
        running.append((page, client))
        return running[-1][1]

    yield serve
    for page, client in running:
        client.close()
        page.close(verbose=False)


@pytest.fixture
def visitor(start):
    return start()
