"""Each tab is a module here with a `router`, and a folder of the same name in `static/`."""

TABS = {
    "ask": "Ask",
    "how": "How it works",
    "why": "Why two layers",
    "train": "Train",
    "failures": "Failures",
    "results": "Results",
}
PARTS = (*TABS, "tour")  # the tour is built like a tab, but lies over the others
