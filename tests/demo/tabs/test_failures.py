import csv
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event, Thread

import pytest

from demo.case import Case
from demo.error_analysis import evaluation
from demo.error_analysis.notes import all_notes
from demo.site import Site
from demo.tabs import failures
from san_core.data import download
from san_core.errors import InputError
from san_core.words.text import normalise_answer

PAPERS_KINDS = ("wrong region", "right region", "ambiguous", "wrong label")


@pytest.fixture(scope="module")
def site(tiny_file, scene_table):
    return Site(str(tiny_file), scene_table)


def page_of(site, model="tiny", source="data", part="all", **filters):
    """As the page does: ask until all is answered."""
    request = failures.CasesRequest(model=model, source=source, part=part, **filters)
    while (reply := failures.cases(site, request))["done"] < reply["total"]:
        pass
    return reply


def every_case(site, **request):
    pages = range(1, page_of(site, **request)["pages"] + 1)
    return [case for page in pages for case in page_of(site, page=page, **request)["cases"]]


def asked(site, case, model):
    return site.ask(Case(photo=case["photo"], question=case["question"], model=model))


def kind_by_hand(case, result):
    if result.answer == case["label"]:
        return "right"
    if not case["boxes"][-1]:
        return "unsorted"
    grid = len(result.attention[-1])
    row, column = divmod(int(result.attention[-1].argmax()), grid)
    inside = any(
        x0 * grid - 1 <= column <= x1 * grid and y0 * grid - 1 <= row <= y1 * grid
        for x0, y0, x1, y1 in case["boxes"][-1]
    )
    return "right region" if inside else "wrong region"


@pytest.mark.parametrize("source", ["data", "scenes"])
def test_each_case_is_what_asking_gives(site, source):
    cases = every_case(site, source=source)
    for case in cases:
        result = asked(site, case, "tiny")
        assert case["confidence"] == pytest.approx(result.top[0][1], abs=1e-4)
        assert (case["answer"], case["kind"]) == (result.answer, kind_by_hand(case, result))
    counts = page_of(site, source=source)["counts"]
    assert Counter(case["kind"] for case in cases) == Counter(counts)
    assert counts["right"] and counts["wrong region"] and counts["right region"]


def test_the_pages_hold_each_row_of_the_file_once(site, scene_table):
    with scene_table.open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    for part in ("all", "test"):
        expected = [(r["question"], r["answer"]) for r in rows if part in ("all", r["split"])]
        shown = [(case["question"], case["label"]) for case in every_case(site, part=part)]
        assert expected and sorted(shown) == sorted(expected)
    last = page_of(site, page=10**9)
    assert last["page"] == last["pages"] == (len(rows) + 7) // 8 and last["cases"]


@pytest.mark.parametrize(
    ("model", "hops", "steps"),
    [("scenes", 1, [0, 0]), ("scenes", 3, [0, 2]), ("scenes-one-layer", 2, [1])],
)
def test_a_card_has_the_boxes_that_each_layer_has_to_find(site, model, hops, steps):
    rows = {(site.album.ref_of(e), e.question): e for e in site.data.examples if e.hops == hops}
    cards = {(c["photo"], c["question"]): c for c in every_case(site, model=model)}
    assert rows
    for key, row in rows.items():
        assert list(cards[key]["boxes"]) == [row.steps[step] for step in steps]


def test_filters_combine(site):
    types = {e.question: e.type for e in site.data.examples}
    cases = every_case(site)
    middle = sorted(case["confidence"] for case in cases)[len(cases) // 2]
    for filters, passes in [
        ({"kind": "right"}, lambda c: c["answer"] == c["label"]),
        ({"kind": "wrong"}, lambda c: c["answer"] != c["label"]),
        ({"type": "neighbour"}, lambda c: types[c["question"]] == "neighbour"),
        ({"confidence": (0, middle)}, lambda c: c["confidence"] <= middle),
        (
            {"kind": "wrong region", "type": "neighbour", "confidence": (middle, 1)},
            lambda c: (
                (c["kind"], types[c["question"]]) == ("wrong region", "neighbour")
                and c["confidence"] > middle
            ),
        ),
    ]:
        expected = [case for case in cases if passes(case)]
        assert 0 < len(expected) < len(cases)
        assert sorted(map(str, every_case(site, **filters))) == sorted(map(str, expected))
    nothing = page_of(site, type="no such type")
    assert (nothing["cases"], nothing["pages"]) == ([], 1)
    assert nothing["types"] == sorted(set(types.values()))


def test_a_damaged_photo_is_named_and_the_rest_are_answered(tiny_file, scene_table, tmp_path):
    shutil.copytree(scene_table.parent, tmp_path / "copy")
    site = Site(str(tiny_file), tmp_path / "copy")
    photo = site.data.examples[0].photo
    photo.write_bytes(photo.read_bytes()[:200])
    reply = page_of(site)
    assert reply["leftOut"] == 1 and f"{photo.name} is damaged" in reply["why"]
    assert sum(reply["counts"].values()) == sum(e.photo != photo for e in site.data.examples)


def test_a_second_visitor_neither_waits_for_an_evaluation_nor_repeats_it():
    begun, go_on, answered = Event(), Event(), []

    def answer(photos):
        begun.set()
        assert go_on.wait(60)
        answered.extend(photos)
        return list(photos)

    shared = evaluation.LazyEvaluation(range(40), answer)
    first = Thread(target=shared.advance)
    first.start()
    assert begun.wait(60)
    shared.advance()
    assert shared.done == 0
    go_on.set()
    first.join()
    while shared.done < shared.total:
        shared.advance()
    assert answered == shared.cases == list(range(40))


def test_without_data_the_data_source_is_refused(tiny_file):
    site = Site(str(tiny_file))
    assert failures.opening(site) == {"data": None, "missing": 40}
    with pytest.raises(InputError, match="--data"):
        page_of(site)


def test_with_no_download_the_first_page_has_all_four_kinds_and_a_success(site):
    """If a new `photos` fails this, write assets/failure_notes.toml for the errors printed."""
    cases = every_case(site, model="photos", source="photos")
    for case in cases:
        print(*(case[key] for key in ("kind", "photo", "question", "label", "answer")), sep=" | ")
        if not case["noted"]:
            assert case["kind"] == kind_by_hand(case, asked(site, case, "photos"))
    assert {case["photo"].partition(":")[0] for case in cases} == {"example"}
    assert {case["kind"] for case in cases[: failures.PER_PAGE]} >= {*PAPERS_KINDS, "right"}
    assert all(case["noted"] == (case["kind"] in PAPERS_KINDS[2:]) for case in cases)


@pytest.mark.parametrize(
    ("model", "source"), [("tiny", "data"), ("scenes", "scenes"), ("photos", "photos")]
)
def test_each_case_has_the_verdict_that_ask_gives_it(site, model, source):
    for found in every_case(site, model=model, source=source):
        case = Case(photo=found["photo"], question=found["question"], model=model)
        marked = found["kind"] == "right" if found["label"] else None  # as card.js marks it
        assert site.view(case, site.ask(case))["right"] == marked, found


def test_the_scenes_give_their_own_model_failures_too(site):
    counts = page_of(site, model="scenes", source="scenes")["counts"]
    assert counts["right"] > counts["wrong region"] + counts["right region"] > 0


def test_every_note_is_about_a_real_question_and_an_answer_scored_wrong(site):
    for note in all_notes():
        truth = site.album._examples[note.photo].truth(note.question)
        assert truth.question == note.question and note.kind in PAPERS_KINDS[2:]
        assert note.answers == [normalise_answer(answer) for answer in note.answers]
        assert normalise_answer(note.label or truth.answer) not in note.answers


def test_a_repeated_fetch_waits_for_the_first(monkeypatch, empty_cache):
    began, go_on = Event(), Event()
    monkeypatch.setattr(download, "_obtain", lambda *_: (began.set(), go_on.wait(60)))
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(failures.fetch)
        assert began.wait(60)
        again = pool.submit(failures.fetch)
        wait([again], 0.3)  # time to be refused
        go_on.set()
    assert first.exception() is None and again.exception() is None
