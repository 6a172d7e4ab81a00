"""Starts the page: `san-app`, or `python app.py`."""

import gc
import os
import shlex
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread, current_thread, main_thread
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from demo.server.temporary import remove_temporary_folder
from san_core.errors import InputError
from san_core.system.plugins import Plugin, run_plugins

if TYPE_CHECKING:
    import gradio as gr

    from demo.site import Site

# `kill`, a terminal that is closed, Ctrl-\ and, on Windows, Ctrl-Break.
STOP_SIGNALS = ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")


def launch(site: "Site", **settings: Any) -> "gr.Blocks":
    """Serve the page. `settings` go to Gradio's `launch`."""
    import torch

    from demo.layout import THEME, build_page, head
    from demo.server.request_limits import limited_app_kwargs
    from demo.server.uploads import MAX_UPLOAD_BYTES
    from demo.tabs import GRADIO_TABS, STATIC

    _stop_on_signals()
    os.environ["GRADIO_TEMP_DIR"] = str(site.gradio_uploads.cache)  # Gradio has no other way
    torch.set_num_threads(1)  # visitors are served side by side, a thread each
    Thread(target=site.warm_up, daemon=True).start()
    page = build_page(site)
    page.launch(
        theme=THEME,
        head=head(),
        favicon_path=STATIC / "shell/icon.svg",
        footer_links=["api"],
        app_kwargs=limited_app_kwargs(site, gradio_tabs=bool(GRADIO_TABS)),
        max_file_size=MAX_UPLOAD_BYTES,
        ssr_mode=False,
        run_history=False,
        enable_monitoring=False,
        **settings,
    )
    return page


def _stop_on_signals() -> None:
    """As Ctrl-C does. Left alone, each would end the process and leave the visitors' photos."""

    def stop(*_: object) -> None:
        remove_temporary_folder()  # at once: closing takes seconds, and a kill may follow
        raise KeyboardInterrupt

    if current_thread() is main_thread():
        for number in (getattr(signal, name) for name in STOP_SIGNALS if hasattr(signal, name)):
            if signal.getsignal(number) == signal.SIG_DFL:  # under nohup, SIGHUP stays ignored
                signal.signal(number, stop)


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Imports make a million objects that stay, and the collector would search them repeatedly."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _preload_backbone() -> None:
    """On the second core, while Gradio is imported. The page reports any fault when it loads it."""
    import torch

    from san_core.checkpoint import read_checkpoint
    from san_core.inference.predictor import backbone_of, needs_download

    def load() -> None:
        with suppress(InputError):
            if not needs_download(checkpoint := read_checkpoint("photos", to_run=False)):
                backbone_of(checkpoint).on(torch.device("cpu"))

    torch.set_num_threads(1)
    Thread(target=load, daemon=True).start()


def _export(folder: Path, model: str | None, plugin: Plugin) -> None:
    from demo.export.site import export

    run_plugins(plugin)
    export(folder, model)
    serving = shlex.join(["python", "-m", "http.server", "-b", "127.0.0.1", "-d", str(folder)])
    print(f"Wrote {folder / 'index.html'}. To try it, run: {serving}")


def serve(
    model: Annotated[
        str | None, Option(metavar="FILE", help="A checkpoint to open the page with.")
    ] = None,
    data: Annotated[
        Path | None, Option(help="A data set's folder or table, to browse under Failures.")
    ] = None,
    password: Annotated[
        str | None, Option(envvar="SAN_PASSWORD", help="A password that every visitor must give.")
    ] = None,
    plugin: Plugin = None,
    export: Annotated[
        Path | None, Option(metavar="DIR", help="Write the page there, to run with no server.")
    ] = None,
) -> None:
    """Serve SAN Explorer on 127.0.0.1. GRADIO_SERVER_PORT and GRADIO_SERVER_NAME move it."""
    if password is None:  # Typer takes an empty variable for a missing one
        password = os.environ.get("SAN_PASSWORD")
    if export:
        if data or password is not None:
            raise InputError(
                "An export has no data set, and no server to ask for a password: leave out "
                "--data, --password and SAN_PASSWORD."
            )
        return _export(export, model, plugin)
    # One block for a large photo goes back to the system. Threads would keep 16 MB pieces.
    os.environ.setdefault("PILLOW_BLOCK_SIZE", "512m")
    with _without_collecting():
        from demo.server.sign_in import class_password

        sign_in = {} if password is None else class_password(password)  # before the slow imports
        if not model:  # another may need a plugin, and a backbone of its own
            _preload_backbone()
        import demo.layout  # noqa: F401
        from demo.site import Site
    run_plugins(plugin)
    launch(Site(model, data), **sign_in)


def main() -> None:
    command = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    command.command()(serve)
    try:
        command()
    except InputError as error:
        sys.exit(str(error))
