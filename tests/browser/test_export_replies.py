"""The export's back end gives the server's replies, which keeps its scripts true to Python."""

import json
import random
from dataclasses import replace
from itertools import chain

import httpx
import pytest

from benchmarks.file_server import serving_files
from demo import class_scene
from demo.lesson.tour import cards
from demo.photos.examples import read_examples
from demo.suggestions import suggested
from san_core import scenes
from san_core.checkpoint import read_checkpoint
from san_core.scenes import asking
from san_core.scenes.wording import parse
from san_core.system.resources import shipped
from san_core.words.choices import choices_json
from san_core.words.text import tokenize

BIRD = {
    "photo": "example:kingfisher",
    "question": "What is the bird sitting on?",
    "model": "photos",
}
SCENE = {"photo": class_scene.PHOTO, "question": class_scene.QUESTION.text, "model": "scenes"}
DRAWN = f"objects:{json.dumps(scenes.random_scene(99).to_dict())}"  # which the export lacks
BOX, HALF_A_REGION = [0.1, 0.2, 0.45, 0.9], [0.125, 0, 0.5, 0.5]
TYPED = [
    "whats the BIRD's beak like?!",
    "“ｗｈａｔ＇ｓ on the bran\u200bch?” 🙂",
    "<image>\nQ: What can't it do? Answer with a single word.",
    "Briefly, what is it... in one word",
    "Is the answer yes or no?",
    "is it a 3-year-old (u.s.) bird/fish at 10:30, w/o $5 or 20km?",
    "see www.example.org/a-b, isn't it",
    "what is the zzyzx sitting on",
    "was ist das für ein Vogel",
    "__proto__ constructor bird",
    "Is this a cat, a dog or a bird?",
    "is it a red bird or a blue bird",
    "how many cats or dogs are there",
    "is the bird sitting or asleep",
    "这是什么",
    "zzyzx",
    "?!",
    "a " * 61,
]
CALL = """async ([route, body]) => {
    const { post } = await import("./page/static/shell/server.js");
    return post(route, body).catch(({ message }) => ({ refused: message }));
}"""


@pytest.fixture(scope="module")
def exported(browser, export_folder):
    with serving_files(export_folder / "course/week 3") as server:
        page = browser.new_page()
        page.goto(server.url)
        page.wait_for_selector("#ask-answer .word", timeout=90_000)
        yield page
        page.close()


def english(reply):
    if isinstance(reply, dict) and reply.keys() == {"id", "values"}:
        return reply["id"].format(*map(english, reply["values"]))
    return reply["thing"] if isinstance(reply, dict) and "thing" in reply else reply


def assert_alike(ours, theirs, within, at="reply"):
    ours, theirs = english(ours), english(theirs)
    if isinstance(theirs, dict):
        for key, value in theirs.items():
            assert key in ours, f"{at}: {ours}"
            assert_alike(ours[key], value, within, f"{at}.{key}")
    elif isinstance(theirs, list):
        assert len(ours) == len(theirs), at
        for place, pair in enumerate(zip(ours, theirs, strict=True)):
            assert_alike(*pair, within, f"{at}[{place}]")
    else:
        assert ours == (pytest.approx(theirs, abs=within) if type(theirs) is float else theirs), at


@pytest.fixture
def agree(exported, app_url):
    def compare(route, body, method="POST", within=2e-3, only=None):
        sent = {"json": body} if method == "POST" else {"params": body}
        reply = httpx.request(method, f"{app_url}page/{route}", timeout=90, **sent)
        theirs = reply.json() if reply.is_success else {"refused": reply.json()["detail"]}
        theirs = {key: theirs[key] for key in only if key in theirs} if only else theirs
        assert_alike(exported.evaluate(CALL, [route, body]), theirs, within, f"{route} {body}")

    return compare


def test_every_example(agree):
    examples = [photo for ref, photo in read_examples().items() if ref.startswith("example:")]
    assert len(examples) > 15
    for photo in examples:
        agree("ask/suggestions", {"photo": photo.ref, "model": "photos"}, "GET")
        for truth in photo.questions:
            case = BIRD | {"photo": photo.ref, "question": truth.question}
            agree("answer", case, only=("answer", "attention", "unsure", "right", "truth", "note"))


def test_every_model(agree, exported):
    names = [model["name"] for model in exported.evaluate(CALL, ["start", {}])["models"]]
    assert {"photos-answers-only", "photos-one-layer", "scenes-lstm", "daquar"} <= set(names)
    for name in set(names) - {"tiny"}:
        case = (SCENE if name.startswith("scenes") else BIRD) | {"model": name}
        agree("answer", case, only=("answer", "attention", "unsure", "model", "titles", "guided"))


@pytest.mark.parametrize("question", TYPED, ids=range(len(TYPED)))
def test_questions_as_people_type_them(agree, question):
    agree("answer", BIRD | {"question": question})


@pytest.mark.parametrize(
    "experiment",
    [
        {"force": {"1": [BOX]}},
        {"force": {"2": [BOX, HALF_A_REGION]}, "block": {"1": [HALF_A_REGION, BOX]}},
        {"block": {"2": [[0, 0, 1, 1]]}},
        {"force": {"3": [BOX]}},
    ],
    ids=str,
)
@pytest.mark.parametrize("route", ["answer", "ask/probe", "ask/words", "ask/blank", "how/queries"])
def test_experiments_and_closer_looks(agree, route, experiment):
    only = ("before", "after", "rates", "training") if route == "how/queries" else None
    agree(route, BIRD | {"experiment": experiment}, only=only)


def test_a_scene_that_is_drawn_in_the_browser_and_a_cover_on_it(agree):
    for question in scenes.questions(scenes.random_scene(99), random.Random(0))[:8]:
        case = SCENE | {"photo": DRAWN, "question": question.text}
        agree("answer", case, within=0.03, only=("answer", "attention", "truth", "alt", "plain"))
    covered = SCENE | {"experiment": {"cover": [BOX]}}
    agree("answer", covered, only=("answer", "attention", "steered"))


def test_the_lessons(agree):
    for case in (BIRD, SCENE | {"model": "scenes-lstm"}, SCENE | {"model": "scenes-transformer"}):
        agree("how/steps", case, within=0.01)
    for case in (BIRD, SCENE):
        agree("how/readers", case)
        agree("ask/phrases", {"photo": case["photo"], "model": case["model"]}, "GET")
    agree("how/self_attention", {"photo": BIRD["photo"]}, "GET")
    for rows in ([[1, 1, 0], [0, 0.555, 0], [0, 0, 1], [0.3, 0, 0.2], [1, 0, 0]], [[2, 0, 0]] * 5):
        agree("how/toy", rows, within=1e-9)
    for question in (SCENE["question"], "what colour is the yellow one", "what is it", "Why?"):
        asked = {"photo": SCENE["photo"], "question": question}
        agree("why/compare", asked, only=("answer", "steps", "note", "refused"))


@pytest.mark.parametrize(
    "wanted", [{}, {"kind": "wrong", "page": 2}, {"source": "scenes", "model": "scenes-one-layer"}]
)
def test_the_failures(agree, app_url, wanted):
    asked = {"model": "photos", "source": "photos", "kind": "", "type": "", "page": 1} | wanted
    progress = {"done": 0, "total": 1}
    while progress["done"] < progress["total"]:  # the server works a little at a time
        progress = httpx.post(f"{app_url}page/failures/cases", json=asked, timeout=90).json()
    agree("failures/cases", asked, only=("cases", "counts", "types", "pages"))


def test_the_tour(agree):
    for number in range(1, len(cards()) + 1):
        agree("tour/reveal", {"number": number, "lang": "en"}, "GET")


def call(page, script, name, arguments):
    source = f"async (all) => {{ const m = await import('./page/static/browser/{script}');"
    return page.evaluate(f"{source} return all.map((one) => m.{name}(...one)); }}", arguments)


def test_the_same_words_and_choices_for_the_benchmark_s_questions(exported):
    rows = (shipped("assets").parent / "benchmarks/outside_questions.csv").read_text("utf-8")
    texts, checkpoint = rows.splitlines(), read_checkpoint("photos")
    words = call(exported, "words.js", "tokenize", [[text] for text in texts])
    assert words == [tokenize(text) for text in texts]
    table = choices_json(checkpoint.answer_ids)
    offered = [(one, checkpoint.offered(one)) for one in words if "or" in one]
    ours = exported.evaluate(
        """async ([all, table]) => {
            const { choicesIn } = await import("./page/static/browser/choices.js");
            const parsed = JSON.parse(table);
            return all.map((words) => choicesIn(words, parsed));
        }""",
        [[one for one, _ in offered], json.dumps(table)],
    )
    assert len(ours) > 20 and ours == [choices for _, choices in offered]


def test_the_same_questions_and_truths_on_scenes(exported):
    for seed in range(5):
        scene, every = scenes.random_scene(seed), dict.fromkeys(asking.MIX, 10**6)
        asked = scenes.questions(scene, random.Random(seed), every)
        given = [[scene.to_dict(), question.text] for question in asked]
        solved = call(exported, "scene-questions.js", "solve", given)
        assert [(one["answer"], one["type"]) for one in solved] == [
            (q.answer, q.type) for q in asked
        ]
        by_hops = [[scene.to_dict(), hops] for hops in (1, 2, 3)]
        made = {*chain(*call(exported, "scene-questions.js", "questionsOn", by_hops))}
        assert made >= {parse(question.text).plainly for question in asked}
        assert {scenes.solve(scene, text).objects for text in made} == {q.objects for q in asked}


def test_the_same_suggestions_for_a_photo_of_one_s_own(exported, site):
    """With an example's exact features, under a name that has no questions of its own."""
    for name in ("kitten", "trio", "kingfisher"):
        photo = site.album.photo(f"example:{name}")
        theirs = suggested(replace(photo, questions=()), site.catalogue.model("photos"))
        ours = exported.evaluate(
            """async (ref) => {
                const { contents } = await import("./page/static/browser/files.js");
                const { suggestions } = await import("./page/static/browser/suggestions.js");
                const held = contents.photos[ref];
                contents.photos[ref] = { ...held, suggested: null };
                const found = await suggestions({ photo: ref, model: "photos" });
                contents.photos[ref] = held;
                return found.map(({ question }) => question);
            }""",
            photo.ref,
        )
        assert len(ours) > 3 and ours == [truth.question for truth in theirs]
