"""Starts the page: `san-app`, or `python app.py`."""

import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from san_core.errors import InputError
from san_core.plugins import Plugin, run_plugins

if TYPE_CHECKING:
    import gradio as gr

    from demo.site import Site


def launch(site: "Site", **settings: Any) -> "gr.Blocks":
    """Serve the page. `settings` go to Gradio's `launch`."""
    import torch

    from demo.layout import THEME, build_page, head
    from demo.request_limits import limited_app_kwargs
    from demo.routes import page_routes
    from demo.tabs import GRADIO_TABS, STATIC
    from demo.uploads import MAX_UPLOAD_BYTES

    torch.set_num_threads(1)  # visitors are served side by side, a thread each
    Thread(target=site.warm_up, daemon=True).start()
    page = build_page(site)
    page.launch(
        theme=THEME,
        head=head(),
        favicon_path=STATIC / "shell/icon.svg",
        footer_links=["api"],
        app_kwargs=limited_app_kwargs(page_routes(site), show_uploads=bool(GRADIO_TABS)),
        max_file_size=MAX_UPLOAD_BYTES,
        ssr_mode=False,
        run_history=False,
        enable_monitoring=False,
        **settings,
    )
    return page


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Imports make a million objects that stay, and the collector would search them repeatedly."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def serve(
    model: Annotated[
        str | None, Option(metavar="FILE", help="A checkpoint to open the page with.")
    ] = None,
    data: Annotated[
        Path | None, Option(help="A data set's folder or a CSV, to browse under Failures.")
    ] = None,
    password: Annotated[
        str | None, Option(envvar="SAN_PASSWORD", help="A password that every visitor must give.")
    ] = None,
    plugin: Plugin = None,
) -> None:
    """Serve SAN Explorer on 127.0.0.1. GRADIO_SERVER_PORT and GRADIO_SERVER_NAME move it."""
    if password == "":  # such as a shell variable that was never set
        raise InputError("The password is empty: give one, or leave out --password.")
    # One block for a large photo goes back to the system. Threads would keep 16 MB pieces.
    os.environ.setdefault("PILLOW_BLOCK_SIZE", "512m")
    with _without_collecting():
        import demo.layout  # noqa: F401
        from demo.sign_in import class_password
        from demo.site import Site
    run_plugins(plugin)
    launch(Site(model, data), **(class_password(password) if password else {}))


def main() -> None:
    # As Ctrl-C, so that `kill` too ends by removing the visitors' photos.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    command = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    command.command()(serve)
    try:
        command()
    except InputError as error:
        sys.exit(str(error))
