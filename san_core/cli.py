"""The `san` command. Each subcommand imports what it needs, so that `--help` is quick."""

import json
import sys
import warnings
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from san_core.errors import InputError, if_out_of_memory
from san_core.system.plugins import Plugin, run_plugins
from san_core.system.writing import OR_FORCE, PICTURES, Output, writing_to

app = typer.Typer(
    help="Train Stacked Attention Networks, ask them about photos, and see where they look.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

MODEL = "A shipped model's name, or a checkpoint's path."
Data = Annotated[Path, Argument(help="A data set's folder, or a CSV, JSON, Parquet or .xlsx file.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Force = Annotated[bool, Option("--force", help="Replace a file that would otherwise be kept.")]
Part = Annotated[
    str | None,
    Option(
        help="train, val, test or all. By default test, if the data marks one. Photos that a "
        "model trained on are scored only if you give train or all."
    ),
]


@app.callback()
def before(plugin: Plugin = None) -> None:
    run_plugins(plugin)


@app.command()
def ask(
    image: Annotated[Path, Argument(help="A photo.")],
    question: Annotated[str, Argument(help="In English, within quotes.")],
    model: Annotated[str, Option(help=MODEL)] = "photos",
    as_json: AsJson = False,
    out: Annotated[Path | None, Option(help="Save the maps as PNG, SVG, PDF or HTML.")] = None,
    style: Annotated[str, Option(help="outline, spotlight, heat or cells.")] = "spotlight",
    layout: Annotated[str, Option(help="figure, slide (16:9) or steps (PDF).")] = "figure",
    lang: Annotated[str, Option(help="The language of the figure's labels: en or zh.")] = "en",
    force: Force = False,
) -> None:
    """Answer a question about a photo."""
    from san_core.inference.predictor import load

    result = load(model).ask(image, question)
    if out:
        with writing_to(out):
            if out.exists() and out.samefile(image) and not force:
                raise InputError(f"{out} is the photo itself and would be lost: {OR_FORCE}")
        Output(out, PICTURES, force=force).write(result.to_bytes(out.suffix, style, layout, lang))
    if as_json:
        print(json.dumps(result.to_dict()))
        return
    print(result.answer + " (unsure)" * result.unsure)
    for answer, probability in result.top:
        print(f"  {probability:6.1%}  {answer}")
    if result.choices:
        print("Picked among the question's own choices.")
    if result.unknown_words:
        print(f"Words that the model does not know: {', '.join(result.unknown_words)}")


@app.command()
def train(
    data: Data,
    out: Annotated[Path, Option(help="The checkpoint to write.")],
    recipe: Annotated[str | None, Option(help="A shipped recipe's name, or a TOML file.")] = None,
    changes: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change one setting.")
    ] = None,
    start: Annotated[
        str | None, Option("--from", metavar="MODEL", help="Fine-tune this model.")
    ] = None,
    curves: Annotated[Path | None, Option(help="Draw the run's curves as PNG, SVG or PDF.")] = None,
    force: Force = False,
) -> None:
    """Train a model. The same command resumes a run that was stopped."""
    from san_core import api
    from san_core.training.distributed import is_main_process
    from san_core.training.recipe import assignment

    if curves:
        from san_core.drawing.figure import MARK, figure_file, require_format  # slow to import

        require_format(curves.suffix)
        figure = Output(curves, PICTURES, MARK, force)
        figure.check()
    settings = dict(map(assignment, changes or ())) | ({"start_from": start} if start else {})
    api.train_with(data, out, recipe, settings, force=force)
    if curves and is_main_process():
        figure.write(figure_file(api.curves(out), curves.suffix))


@app.command()
def evaluate(
    model: Annotated[str, Argument(help=MODEL)],
    data: Data,
    as_json: AsJson = False,
    part: Part = None,
    baseline: Annotated[
        bool, Option(help="Score a question-only model too, trained once on the training part.")
    ] = True,
    faithfulness: Annotated[
        bool, Option("--faithfulness", help="Test the maps, by covering the attended pixels.")
    ] = False,
    sample: Annotated[int, Option(min=1, help="How many questions --faithfulness uses.")] = 200,
) -> None:
    """Score a model on photos that it has not trained on."""
    from san_core import api
    from san_core.evaluation.printing import report_text

    report = api.evaluate(
        model, data, part, baseline=baseline, faithfulness=faithfulness, sample=sample
    )
    print(json.dumps(report, indent=1) if as_json else report_text(report))


@app.command()
def predict(
    model: Annotated[str, Argument(help=MODEL)],
    data: Data,
    out: Annotated[Path, Option(help="The CSV to write.")],
    maps: Annotated[Path | None, Option(help="Also save every row's maps in this .npz.")] = None,
    force: Force = False,
) -> None:
    """Write every row again, with the model's answer. The data needs no answers."""
    from san_core import api

    print(f"Wrote {api.predict(model, data, out, maps=maps, force=force)}.")


@app.command()
def compare(
    first: Annotated[str, Argument(help=MODEL)],
    second: Annotated[str, Argument(help="The one to compare it with.")],
    data: Data,
    as_json: AsJson = False,
    part: Part = None,
    out: Annotated[Path | None, Option(help="Write the rows where they disagree as CSV.")] = None,
    force: Force = False,
) -> None:
    """Score two models on the same questions, with the interval of their difference."""
    from san_core import api
    from san_core.evaluation.comparison import comparison_text

    report = api.compare(first, second, data, part, out=out, force=force)
    print(json.dumps(report, indent=1) if as_json else "\n".join(comparison_text(report)))


@app.command()
def label(
    data: Data,
    out: Annotated[Path, Option(help="The CSV to write.")],
    sheet: Annotated[
        Path | None, Option(help="Draw some of the boxes into this PNG, to check them by eye.")
    ] = None,
    things: Annotated[
        Path | None, Option(help="Also list the everyday things of each photo in this JSON file.")
    ] = None,
    split: Annotated[
        str, Option(help="How to split a public data set: official, by-id or reduced.")
    ] = "official",
    force: Force = False,
) -> None:
    """Find boxes for the nouns of each question and answer. The same command resumes."""
    from san_core.supervision.labelling import label as labelling

    done = labelling.label(data, out, split, things, sheet, force=force)
    print(f"Wrote {out}: {done.with_new_boxes:,} of {done.rows:,} rows got model-labelled boxes.")


@app.command()
def scenes(
    out: Annotated[Path, Argument(help="The folder to write.")],
    count: Annotated[int, Option(help="How many scenes.")] = 1000,
    seed: Annotated[int, Option(help="The same seed gives the same scenes.")] = 0,
    force: Force = False,
) -> None:
    """Write generated scenes, and their questions.csv."""
    from san_core.scenes import write_scenes

    print(f"Wrote {write_scenes(out, count, seed, force)}.")


@app.command()
def download(
    name: Annotated[str, Argument(help="daquar, cocoqa, vqa, vqa-v1 or examples.")],
    folder: Annotated[Path | None, Argument(help="Where to put it; examples needs none.")] = None,
) -> None:
    """Fetch a public data set. The same command resumes a download that was cut."""
    from san_core.data import download as downloads

    if folder is None and name in downloads.NAMES and name != "examples":
        raise InputError(f"Say where to put it: san download {name} FOLDER.")
    print(f"Ready in {downloads.download(name, folder or downloads.examples_folder())}.")


def main() -> None:
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    try:
        with if_out_of_memory("close other programs, or use smaller input"):
            app(prog_name="san")
    except InputError as error:
        sys.exit(str(error))
