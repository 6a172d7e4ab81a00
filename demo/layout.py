"""The Gradio page: a header and the tabs. See tabs/__init__.py for their two kinds."""

from importlib import import_module

import gradio as gr

from demo.server.api import bind_ask
from demo.server.space import bind_gpu_stub
from demo.site import Site
from demo.tabs import GRADIO_TABS, SCRIPTED, STATIC, TABS
from san_core.viewer import VIEWER

TITLE = "SAN Explorer"
MAX_QUEUE = 100
UPLOAD_SWEEP_SECONDS = 300  # photos sent to /ask or a Gradio tab are deleted once they are this old

# Gradio serves these itself. Its semi-bold files, the default, lack most Latin letters.
SANS, MONO = (gr.themes.LocalFont(f"IBM Plex {kind}", (400, 700)) for kind in ("Sans", "Mono"))
THEME = gr.themes.Base(
    primary_hue="indigo", font=(SANS, "sans-serif"), font_mono=(MONO, "monospace")
).set(body_background_fill="#faf9f7", body_background_fill_dark="#101218")


def head() -> str:
    """Links to every style sheet. Gradio's `css` argument would rewrite their nested rules.

    static/shell/page.js gives each its `href`, since only the browser knows the app's address.
    """
    folders = {"viewer": VIEWER} | {part: STATIC / part for part in ("shell", *SCRIPTED)}
    return "".join(
        f'<link rel="stylesheet" data-san-sheet="static/{part}/{sheet.name}">'
        for part, folder in folders.items()
        for sheet in sorted(folder.glob("*.css"))
    )


def _slot(name: str) -> None:
    """An empty element, which static/shell/page.js takes over."""
    gr.HTML(
        {"name": name, "scripted": name not in GRADIO_TABS},
        html_template="<div></div>",
        js_on_load=(STATIC / "shell/on-load.js").read_text("utf-8"),
        apply_default_css=False,
        elem_classes="slot",
        # Gradio puts the app's public address before the `url` of whatever looks like a file.
        home={"path": "", "url": "/", "meta": {"_type": "gradio.FileData"}},
    )


def _tab(site: Site, name: str, label: str) -> None:
    kind = "gradio-tab" if name in GRADIO_TABS else None
    with gr.Tab(label, id=name, elem_id=f"pane-{name}", elem_classes=kind):
        if name in GRADIO_TABS:
            import_module(f"demo.tabs.{name}").build(site)
        _slot(name)


def build_page(site: Site) -> gr.Blocks:
    sweep = (UPLOAD_SWEEP_SECONDS, UPLOAD_SWEEP_SECONDS)
    with gr.Blocks(
        title=TITLE, analytics_enabled=False, delete_cache=sweep, fill_width=True
    ) as page:
        with gr.Column(elem_id="san"):
            _slot("header")
            with gr.Tabs():
                for name, label in TABS.items():
                    _tab(site, name, label)
        bind_ask(site)
        bind_gpu_stub()
    return page.queue(max_size=MAX_QUEUE, api_open=False)
