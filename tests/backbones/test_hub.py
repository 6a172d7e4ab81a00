"""Fetching a part of a file, from a small hub of our own."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import torch
from safetensors.torch import load_file, save

from san_core.backbones import hub
from san_core.backbones.sources import hub_part

WANTED = {"image.a": torch.arange(3000.0), "image.b": torch.ones(20, 50)}
FILE = save({"a": torch.zeros(90_000), **WANTED, "text.a": torch.zeros(90_000)})
BYTES = b"".join(tensor.numpy().tobytes() for tensor in WANTED.values())
PART = hub.Part("some/model", "0" * 40, "image.", hashlib.sha256(BYTES).hexdigest())


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        start, end = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        body = server.file[start : end + 1] if server.ranges else server.file
        self.send_response(206 if server.ranges else 200)
        self.send_header("Content-Length", str(len(body)))
        if server.ranges:
            self.send_header("Content-Range", f"bytes {start}-{end}/{len(FILE)}")
        self.end_headers()
        server.sent += len(body := body[: server.cut_after])
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.file, server.sent, server.cut_after, server.ranges = FILE, 0, None, True
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        address = f"http://127.0.0.1:{server.server_port}/"
        monkeypatch.setattr(hub, "hf_hub_url", lambda *_, **__: address)
        monkeypatch.setattr(hub.constants, "HF_ASSETS_CACHE", tmp_path)
        yield server
        server.shutdown()


def assert_whole(file):
    torch.testing.assert_close(load_file(file), WANTED)


def test_only_the_part_is_fetched_and_only_once(server):
    assert_whole(hub.fetch(PART))
    assert len(BYTES) < server.sent < len(BYTES) + 1000
    server.sent = 0
    assert_whole(hub.fetch(PART))
    assert (server.sent, hub.fetching) == (0, {})


def test_a_download_that_was_cut_goes_on_where_it_stopped(server):
    server.cut_after = 10_000
    with pytest.raises(Exception, match="without sending complete"):
        hub.fetch(PART)
    server.cut_after, server.sent = None, 0
    assert_whole(hub.fetch(PART))
    assert server.sent < len(BYTES) - 9000


def test_a_backbone_is_cached_only_once_all_of_it_has_arrived(server):
    source = hub_part(PART)
    server.cut_after = 10_000
    with pytest.raises(Exception, match="without sending complete"):
        source.download()
    assert (source.cached(), source.progress()) == (False, None)
    server.cut_after = None
    source.download()
    assert source.cached()


def test_damaged_bytes_are_refused_and_not_kept(server):
    server.file = FILE.replace(BYTES[:4000], bytes(4000))
    with pytest.raises(OSError, match="damaged"):
        hub.fetch(PART)
    server.file = FILE
    assert_whole(hub.fetch(PART))


def test_a_server_that_would_send_the_whole_file_is_refused(server):
    server.ranges, server.cut_after = False, 100
    with pytest.raises(OSError, match="did not send the bytes asked for"):
        hub.fetch(PART)


@pytest.mark.parametrize("damage", [lambda b: b[:-2000] + bytes(2000), lambda b: b[:-8]])
def test_a_file_that_was_damaged_later_is_fetched_again(server, damage):
    file = hub.fetch(PART)
    file.write_bytes(damage(file.read_bytes()))
    assert_whole(hub.fetch(PART))
