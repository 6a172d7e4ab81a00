"""The export's index.html, and the scripts, styles and fonts that the served page has too."""

import shutil
from html import escape
from pathlib import Path
from string import Template

from gradio.routes import STATIC_PATH_LIB

from demo.case import Case
from demo.export.files import Files, Stored
from demo.layout import TITLE
from demo.opening import FIRST
from demo.site import Site
from demo.tabs import SCRIPTED, STATIC, TABS
from san_core.viewer import VIEWER

TEMPLATE = Path(__file__).with_name("index.html")
MARK = b'<meta name="generator" content="SAN Explorer">'
NEEDS_PYTHON = ("train",)
FONTS = [f"IBMPlex{kind}-{weight}" for kind in ("Sans", "Mono") for weight in ("Regular", "Bold")]


def copy_static(static: Path) -> None:
    shutil.copytree(VIEWER, static / "viewer", ignore=shutil.ignore_patterns("*.html"))
    for part in ("shell", "browser", *(tab for tab in SCRIPTED if tab not in NEEDS_PYTHON)):
        shutil.copytree(STATIC / part, static / part)
    for font in FONTS:
        family = Path(STATIC_PATH_LIB) / "fonts" / font.partition("-")[0]
        shutil.copyfile(family / f"{font}.woff2", static / "browser" / f"{font}.woff2")


def index_html(site: Site, static: Path, files: Files, contents: Stored) -> str:
    """`contents` is the file that lists all others."""

    def links(pattern: str, template: str) -> str:
        found = sorted(static.glob(pattern), key=lambda file: file.parent.name != "viewer")
        return "\n".join(template.format(file.relative_to(static).as_posix()) for file in found)

    # All scripts come at once, so that every tab still opens when the connection has gone.
    scripts = links("*/*.js", '<link rel="modulepreload" href="page/static/{0}">')
    tabs = {name: title for name, title in TABS.items() if name in SCRIPTED}
    button = (
        '<button type="button" role="tab" data-tab-id="{0}" aria-controls="pane-{0}">{1}</button>'
    )
    pane = '<div class="tabitem" id="pane-{0}" role="tabpanel" hidden{1}></div>'
    return Template(TEMPLATE.read_text("utf-8")).substitute(
        title=TITLE,
        mark=MARK.decode(),
        contents=contents["parts"][0][0],
        sheets=links("*/*.css", '<link rel="stylesheet" href="page/static/{0}">'),
        scripts=scripts,
        buttons="".join(button.format(name, escape(title)) for name, title in tabs.items()),
        panes="".join(pane.format(n, " data-needs-python" * (n in NEEDS_PYTHON)) for n in tabs),
        pictures="".join(_picture(site, files, world) for world in FIRST),
    )


def _picture(site: Site, files: Files, world: str) -> str:
    """For a browser that cannot run the model."""
    result = site.ask(Case(model=world, **FIRST[world]))  # type: ignore[arg-type]
    [(name, _)] = files.add(result.to_bytes("png", "outline"), "png")["parts"]
    alt = escape(f"{result.question} {result.answer}")
    return f'<img data-src="page/files/{name}" alt="{alt}" style="max-width: 100%">'
