"""`san label`: a data set in, the same data with boxes out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from san_core.backbones.features import extract_features
from san_core.data.batching import by_photo
from san_core.data.dataset import DataSet, PhotoNotes
from san_core.data.example import Box, Example, Steps
from san_core.data.found_things import MARK, FoundThings, things_file
from san_core.data.mentions import ABOUT_THE_THING_ITSELF
from san_core.data.readers import Split, read_data, table_of
from san_core.data.things import Objects
from san_core.errors import InputError
from san_core.supervision.labelling.detector import Detector, scored
from san_core.supervision.labelling.finding import Finding, boxes_by_name, find, within_quota
from san_core.supervision.labelling.nouns import asked_and_answered, nouns
from san_core.supervision.labelling.sheet import sheet_file
from san_core.supervision.labelling.table import labelled_table
from san_core.system.validation import require_valid
from san_core.system.writing import PICTURES, Output, reserved
from san_core.words.everyday_names import EVERYDAY
from san_core.words.object_names import NAMES
from san_core.words.text import tokenize

NO_NOTES = PhotoNotes("", {})


@dataclass(frozen=True)
class Labelled:
    rows: int
    with_new_boxes: int


def label(
    source: Path,
    out: Path,
    split: str = "official",
    things: Path | None = None,
    sheet: Path | None = None,
    progress: bool = True,
    force: bool = False,
) -> Labelled:
    """Write `source` as a CSV with boxes. `things` and `sheet` are further files to write.

    The slow part is kept in the feature cache, so the same call resumes a run that was stopped.
    """
    require_valid("The split", split, Split)
    for path, ending in ((out, ".csv"), (things, ".json"), (sheet, ".png")):
        if path and path.suffix.lower() != ending:
            raise InputError(f"{path} must end in {ending}.")
    table = table_of(source)
    rows = Output(out, "data", b"origin_1,origin_2", force)
    listed = Output(things, "things", MARK.encode(), force) if things else None
    drawn = Output(sheet, PICTURES, MARK.encode(), force) if sheet else None
    for output in filter(None, (rows, listed, drawn)):
        output.check(table)
    with reserved(out, things, sheet):
        data = read_data(source, split)
        if drawn:
            drawn.check(*{example.photo for example in data.examples})
        return _label(data, table, rows, listed, drawn, progress)


def _label(
    data: DataSet,
    table: Path | None,
    out: Output,
    things: Output | None,
    sheet: Output | None,
    progress: bool,
) -> Labelled:
    findings = detect(data, Detector(), everyday=things is not None, progress=progress)
    boxes = {photo: boxes_by_name(found) for photo, found in findings.items()}
    steps = [completed(example, boxes[example.photo]) for example in data.examples]
    files = {out: labelled_table(data.examples, steps, table, out.path)}
    if things:
        listed = {photo: _everyday(found) for photo, found in findings.items()}
        files[things] = things_file(listed, Detector.name)
    if sheet:
        used = {box for new in steps for step in new for box in step}
        files[sheet] = sheet_file(
            [
                (photo, f)
                for photo, found in findings.items()
                for f in found
                if f.sure and ((f.thing.box in used and f.mentioned) or _is_listed(f, things))
            ]
        )
    for output, content in files.items():  # all or none, as they describe each other
        output.require_room_for(content)
    for output, content in files.items():
        output.write(content)
    pairs = zip(steps, data.examples, strict=True)
    return Labelled(len(steps), sum(sum(map(bool, s)) > sum(map(bool, e.steps)) for s, e in pairs))


def _is_listed(finding: Finding, things: Output | None) -> bool:
    return bool(things) and finding.thing.kind in EVERYDAY


def detect(
    data: DataSet, detector: Detector, everyday: bool, progress: bool = True
) -> dict[Path, list[Finding]]:
    """In each photo, look for the nouns that its texts mention; with `everyday`, for those too."""
    questions = by_photo(data.examples)
    photos = list(dict.fromkeys([*questions, *(data.notes if everyday else ())]))
    notes = {photo: data.notes.get(photo, NO_NOTES) for photo in photos}
    mentioned = {photo: _mentioned(questions.get(photo, ()), notes[photo]) for photo in photos}
    listed = [*NAMES, *EVERYDAY] if everyday else []  # COCO's classes compete for the boxes
    names = list(dict.fromkeys([*listed, *(n for some in mentioned.values() for n in some)]))
    if not names:
        raise InputError(f"The questions and answers of {data.name} name nothing to look for.")
    proposals = extract_features(detector, photos, progress, title="Detecting")
    queries, rows = detector.queries(names), {name: row for row, name in enumerate(names)}
    parts: dict[str, dict[Path, list[Finding]]] = defaultdict(dict)
    for photo in tqdm(photos, "Choosing boxes", leave=False, disable=not progress):
        wanted = list(dict.fromkeys([*listed, *mentioned[photo]]))
        boxes, scores = scored(proposals.of([photo])[0], queries[[rows[name] for name in wanted]])
        part = questions[photo][0].split if photo in questions else notes[photo].split
        parts[part][photo] = find(boxes, scores, wanted, mentioned[photo], notes[photo].objects)
    # Part by part, so that no text about a test photo bears on a training photo's boxes.
    return {photo: kept for part in parts.values() for photo, kept in within_quota(part).items()}


def _mentioned(examples: Sequence[Example], notes: PhotoNotes) -> list[str]:
    said = [noun for e in examples for part in asked_and_answered(e) for noun in part]
    said += [noun for caption in notes.captions for noun in nouns(caption) if noun in EVERYDAY]
    # Where people boxed COCO's classes, they boxed every one.
    return [noun for noun in dict.fromkeys(said) if not (notes.objects and noun in NAMES)]


def completed(example: Example, found: Objects) -> Steps:
    """The example's steps, with found boxes in a first or last step that has none."""

    def boxes(names: Sequence[str]) -> tuple[Box, ...]:
        return tuple(dict.fromkeys(box for name in names for box in found.get(name, ())))

    asked, answered = asked_and_answered(example)
    words = tokenize(example.question)
    about_itself = ABOUT_THE_THING_ITSELF.match(" ".join(words)) or words[:2] == ["how", "many"]
    if about_itself and asked and not answered:
        if "'s" not in words[2:] or len(asked) == 1:
            return example.steps or ((one,) if (one := boxes(asked[:1])) else ())
        asked, answered = asked[:1], asked[1:2]  # "the man's shirt"
    first, *middle, last = (*example.steps, (), ())[: max(2, len(example.steps))]
    steps = (first or boxes(asked), *middle, last or boxes(answered))
    return steps if sum(map(bool, steps)) > sum(map(bool, example.steps)) else example.steps


def _everyday(findings: Sequence[Finding]) -> FoundThings:
    listed = [finding for finding in findings if finding.thing.kind in EVERYDAY]
    found = boxes_by_name(listed)
    return FoundThings(found, frozenset(f.thing.kind for f in listed) - found.keys())
