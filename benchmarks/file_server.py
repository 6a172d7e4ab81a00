"""A plain file server for an export, which notes what it is asked for."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from demo.export.site import ISOLATING


class _Handler(SimpleHTTPRequestHandler):
    server: "FileServer"

    def end_headers(self) -> None:
        for name, value in self.server.further_headers.items():
            self.send_header(name, value)
        super().end_headers()

    def log_request(self, *_: object) -> None:
        file = Path(self.translate_path(self.path))
        self.server.heard.append(f"{self.requestline}\n{self.headers}")
        self.server.sent += file.stat().st_size if file.is_file() else 0

    def log_message(self, *_: object) -> None:
        pass


class FileServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, folder: Path, isolating: bool) -> None:
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=folder))
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.further_headers = ISOLATING if isolating else {}
        self.heard: list[str] = []  # each request, with its headers
        self.sent = 0  # bytes

    def handle_error(self, *_: object) -> None:
        """A page that is closed cuts its downloads."""

    def stop(self) -> None:
        self.shutdown()
        self.server_close()


@contextmanager
def serving_files(folder: Path, isolating: bool = False) -> Iterator[FileServer]:
    """With `isolating`, it sends the headers that let a page use threads."""
    server = FileServer(folder, isolating)
    Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
    try:
        yield server
    finally:
        server.stop()
