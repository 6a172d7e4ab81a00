"""Run the page on this machine as a ZeroGPU Space would, and use it: `make rehearsal`."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import Any

import httpx
from gradio_client import Client, handle_file
from huggingface_hub import hf_hub_download, metadata_load

from scripts.upload_space import copy_space_files

NEWEST_TORCH = "torch<2.12"  # that ZeroGPU admits
PATIENCE_SECONDS = 600
PHOTO, QUESTION = "assets/examples/dog.jpg", "What animal is this?"


def install(space: Path, venv: Path, python: str, gradio: str) -> None:
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run([*uv, "venv", "--python", python, venv], check=True)
    wanted = ["-r", str(space / "requirements.txt"), NEWEST_TORCH, f"gradio[oauth,mcp]=={gradio}"]
    subprocess.run([*uv, "pip", "install", "--python", venv, *wanted], check=True)


@contextmanager
def stand_in_for_zerogpu(reported: Event) -> Iterator[str]:
    """The `spaces` package reports here when the page is fit for ZeroGPU."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            if self.path == "/startup-report":
                reported.set()
            self.send_response(HTTPStatus.OK)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def connect(address: str, app: subprocess.Popen[bytes]) -> Client:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while app.poll() is None and time.monotonic() < deadline:
        try:
            return Client(address, token=False, analytics_enabled=False, verbose=False)
        except Exception:  # what a closed port raises depends on the client's HTTP library
            time.sleep(2)
    sys.exit("The rehearsal failed: the page did not start.")


def rehearse(work: Path, python: str | None, port: int) -> None:
    space, venv, home, temporary = (work / name for name in ("space", "venv", "home", "tmp"))
    temporary.mkdir()
    copy_space_files(space)
    settings: Any = metadata_load(space / "README.md")
    install(space, venv, python or settings["python_version"], settings["sdk_version"])
    for repository, file, commit in map(str.split, settings["preload_from_hub"]):
        hf_hub_download(repository, file, revision=commit, cache_dir=home / "hub")

    reported = Event()
    with stand_in_for_zerogpu(reported) as zerogpu:
        variables = {
            "PATH": f"{venv / 'bin'}{os.pathsep}{os.defpath}",
            "HOME": str(home),
            "TMPDIR": str(temporary),
            "HF_HOME": str(home),
            "HF_HUB_OFFLINE": "1",  # so that only the preloaded files can be used
            "SYSTEM": "spaces",
            "SPACE_ID": "rehearsal/san-explorer",
            "SPACES_ZERO_GPU": "true",
            "SPACES_ZERO_DEVICE_API_URL": zerogpu,
            "GRADIO_SSR_MODE": "true",
            "GRADIO_SERVER_PORT": str(port),
            "OMP_NUM_THREADS": "1",
        }
        app = subprocess.Popen(
            [venv / "bin/python", settings["app_file"]], cwd=space, env=variables
        )
        try:
            address = f"http://127.0.0.1:{port}"
            use_api(connect(address, app), space)
            use_page(address, space)
            require(uploads_in(temporary), "the uploads are not where they should be")
        finally:
            app.terminate()
            app.wait()
    require(not uploads_in(temporary), "uploads outlived the server")
    require(reported.is_set(), "ZeroGPU would find no function under spaces.GPU")
    report = "import platform, torch; print(platform.python_version(), 'with', torch.__version__)"
    versions = subprocess.check_output([venv / "bin/python", "-c", report], text=True)
    print(f"The rehearsal passed, on Python {versions.strip()}.")


def require(holds: object, otherwise: str) -> None:
    if not holds:
        sys.exit(f"The rehearsal failed: {otherwise}.")


def uploads_in(folder: Path) -> list[Path]:
    return [*folder.rglob("dog.jpg"), *folder.glob("san-uploads-*/*/*.png")]


def use_api(client: Client, space: Path) -> None:
    photo, answers = handle_file(space / PHOTO), {}
    for model in sorted(file.stem for file in space.glob("checkpoints/*.safetensors")):
        if model == "daquar-vgg":  # its backbone is not preloaded, and a rehearsal is offline
            continue
        answers[model] = client.predict(photo, QUESTION, model, api_name="/ask")["answer"]
    require(answers.get("photos") == "dog", f"/ask did not find the dog: {answers}")
    print(f"/ask answers with each of {len(answers)} models.")


def use_page(address: str, space: Path) -> None:
    """Makes the requests that the page's own scripts make."""
    with httpx.Client(base_url=address, timeout=PATIENCE_SECONDS, trust_env=False) as visitor:

        def call(route: str, **request: Any) -> Any:
            reply = visitor.request("POST" if request else "GET", f"page/{route}", **request)
            require(reply.is_success, f"{route} answered {reply.status_code}, {reply.text}")
            return reply.json()

        opening = call("start")["opening"]
        require(opening["model"] == "photos", f"the page did not open on photos: {opening}")
        parts = {folder.name: folder for folder in space.glob("demo/static/*")}
        for part, folder in (parts | {"viewer": space / "san_core/viewer/static"}).items():
            for file in folder.iterdir():
                served = visitor.get(f"page/static/{part}/{file.name}").content
                require(served == file.read_bytes(), f"{file.name} is not served")
        ref = call("upload?name=dog.jpg", content=(space / PHOTO).read_bytes())["ref"]
        reply = call("answer", json={"photo": ref, "question": QUESTION, "model": "photos"})
        require(reply["answer"] == "dog", "the page did not find the dog")
        gallery = call("failures/cases", json={"model": "scenes", "source": "scenes"})
        require(gallery["cases"], "Failures is empty")
        require(visitor.get(f"gradio_api/file={space / PHOTO}").is_client_error, "a file got out")

        run = call("train/start", json={"layers": 2})
        while not run["frames"] and run["state"] in ("waiting", "running"):
            time.sleep(2)
            run = call("train/progress", json={"key": run["key"]})
        require(run["frames"], f"training ended as {run['state']} before its first step")
        call("train/stop", json={"key": run["key"]})
    print("The page opens, answers about an upload, fills its gallery and starts to train.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", help="an interpreter, instead of the README's python_version")
    parser.add_argument("--port", type=int, default=7860)
    arguments = parser.parse_args()
    with TemporaryDirectory() as work:
        rehearse(Path(work), arguments.python, arguments.port)
