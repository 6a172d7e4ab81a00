"""The Gradio page: a header and the tabs. Each tab's own JavaScript fills it when first shown."""

import gradio as gr

from demo.api import bind_ask
from demo.routes import STATIC
from demo.site import Site
from demo.space import bind_gpu_stub
from demo.tabs import PARTS, TABS

TITLE = "SAN Explorer"
MAX_QUEUE = 100
UPLOAD_SWEEP_SECONDS = 300  # photos sent to /ask are deleted once they are this old

# Gradio serves these itself. Its semi-bold files, the default, lack most Latin letters.
SANS, MONO = (gr.themes.LocalFont(f"IBM Plex {kind}", (400, 700)) for kind in ("Sans", "Mono"))
THEME = gr.themes.Base(
    primary_hue="indigo", font=(SANS, "sans-serif"), font_mono=(MONO, "monospace")
).set(body_background_fill="#faf9f7", body_background_fill_dark="#101218")


def head() -> str:
    """Links to every style sheet. Gradio's `css` argument would rewrite their nested rules."""
    sheets = [sheet for part in ("shell", *PARTS) for sheet in sorted(STATIC.glob(f"{part}/*.css"))]
    return "".join(
        f'<link rel="stylesheet" href="page/static/{sheet.parent.name}/{sheet.name}">'
        for sheet in sheets
    )


def _slot(name: str) -> None:
    on_load = (STATIC / "shell/on-load.js").read_text("utf-8")
    gr.HTML(name, html_template="<div></div>", js_on_load=on_load, apply_default_css=False)


def build_page(site: Site) -> gr.Blocks:
    sweep = (UPLOAD_SWEEP_SECONDS, UPLOAD_SWEEP_SECONDS)
    with gr.Blocks(
        title=TITLE, analytics_enabled=False, delete_cache=sweep, fill_width=True
    ) as page:
        with gr.Column(elem_id="san"):
            _slot("header")
            with gr.Tabs():
                for name, label in TABS.items():
                    with gr.Tab(label, id=name, elem_id=f"pane-{name}"):
                        _slot(name)
        bind_ask(site.catalogue)
        bind_gpu_stub()
    return page.queue(max_size=MAX_QUEUE, api_open=False)
