"""The page as a process of its own, for benchmarks that visit it."""

import os
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL

import psutil

from san_core.errors import InputError

APP = Path(__file__).parents[1] / "app.py"
HOST = "127.0.0.1"


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


@contextmanager
def serving(port: int, *arguments: str) -> Iterator[tuple[psutil.Popen, str]]:
    """The process of `python app.py` and its address, once it listens."""
    if _listening(port):
        raise InputError(f"Port {port} is in use: choose another with --port.")
    address = {"GRADIO_SERVER_NAME": HOST, "GRADIO_SERVER_PORT": str(port)}
    app = psutil.Popen([sys.executable, APP, *arguments], env=os.environ | address, stdout=DEVNULL)
    try:
        while not _listening(port):
            if app.poll() is not None:
                raise InputError("The page did not start: see its message above.")
            time.sleep(0.05)
        yield app, f"http://{HOST}:{port}"
    finally:
        if app.poll() is None:
            app.terminate()
        app.wait()
