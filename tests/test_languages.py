"""Every catalogue has every key, so that no text stays English unnoticed."""

import ast
import re
import tomllib
from copy import deepcopy
from dataclasses import asdict, replace
from pathlib import Path

import pytest
from matplotlib.text import Text

from demo import phrases, prose
from demo.case import Case
from demo.error_analysis.notes import all_notes
from demo.lesson.tour import cards
from demo.photos import generated
from demo.photos.examples import read_examples
from demo.site import Site
from demo.suggestions import FOR_ANY_PHOTO
from demo.tabs import SCRIPTED, STATIC, TABS, results
from san_core import InputError
from san_core.checkpoint import read_checkpoint, shipped_models
from san_core.drawing.fonts import families_for
from san_core.language.catalogues import SLOT, folder_of, language_codes, load_language
from san_core.system.messages import Message, ThingName, joined, with_ids
from san_core.system.resources import shipped
from san_core.viewer import VIEWER

ROOT = Path(__file__).parents[1]
TAGGED = re.compile(r"\bt`([^`]*)`")
PART = re.compile(r"\$\{(?:[^{}]|\{[^{}]*\})*\}")
# Outside demo/, the modules whose refusals a visitor can meet, less those for programs alone.
REFUSING = (
    "photos/bit_depth",
    "photos/loading",
    "words/text",
    "inference/experiment",
    "drawing/fonts",
    "inspection/toy",
    "scenes/chain",
    "scenes/wording",
)
FOR_PROGRAMS = ("Give a photo: a path", "An array must", "Give boxes by layer", "The password")
JOINS = {"{0}, {1}", "{0}; {1}", "{0} {1}"}


@pytest.fixture(params=[code for code in language_codes() if code != "en"])
def language(request):
    return load_language(request.param)


def ids_in(text):
    """Its own, and those of the values that are translated too."""
    if isinstance(text, Message):
        return [text.id, *(id for v in text.values if isinstance(v, Message) for id in ids_in(v))]
    return [text]


def missing(language, texts):
    return sorted({id for text in texts for id in ids_in(text) if id and not language.meaning(id)})


def numbered(pieces):
    return "".join(f"{{{at - 1}}}" * bool(at) + piece for at, piece in enumerate(pieces))


def test_it_has_all_of_the_scripts_text_and_no_more(language):
    folders = [VIEWER, *(STATIC / name for name in ("shell", "browser", *SCRIPTED))]
    source = "".join(file.read_text("utf-8") for folder in folders for file in folder.glob("*.js"))
    assert {numbered(PART.split(text)) for text in TAGGED.findall(source)} == set(language.page)


def test_it_has_python_s_sentences_that_the_export_s_scripts_say(language):
    source = "".join(file.read_text("utf-8") for file in (STATIC / "browser").glob("*.js"))
    quoted = re.findall(r"""\b(?:message|refusal)\(("[^"]*"|'.*')""", source)
    assert len(quoted) > 25 and missing(language, map(ast.literal_eval, quoted)) == []


def test_a_translation_keeps_its_slots(language):
    for key, text in {**language.page, **language.sentences, **language.questions}.items():
        assert set(SLOT.findall(text)) == set(SLOT.findall(key))
        assert set(re.findall(r"\{([a-z]+)\}", text)) - {"meaning"} == set(
            re.findall(r"\{([a-z]+)\}", key)
        )


def first_arguments(file, *functions):
    """An f-string has no id, so it is given as text that no catalogue has."""
    for call in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") in functions:
            if isinstance(said := call.args[0], ast.Constant):
                yield said.value
            elif isinstance(said, ast.JoinedStr):
                yield "".join(p.value if isinstance(p, ast.Constant) else "?" for p in said.values)


def test_it_has_every_message_s_id_and_no_id_that_was_reworded(language):
    files = {*ROOT.glob("demo/**/*.py"), *ROOT.glob("san_core/**/*.py")}
    files.remove(ROOT / "san_core/system/messages.py")
    ids = JOINS | {id for file in files for id in first_arguments(file, "Message")}
    assert len(ids) > 70 and missing(language, ids) == []
    assert set(filter(SLOT.search, language.sentences)) - ids == set()


def test_a_value_is_translated_only_if_it_is_a_message_or_a_thing(language):
    def said(value):
        return language(Message("Unknown words: {0}.", value))

    assert "Ask" in said("Ask") and "{0} {1}" in said("{0} {1}")
    assert language("Ask") in said(Message("Ask"))
    assert language.thing("red circle") in said(ThingName("red circle"))


def test_a_message_is_its_english_and_keeps_its_id_when_it_is_copied():
    message = joined(", ", Message("Layer {0}", 2), "", "stayed")
    assert message == "Layer 2, stayed"
    layer, stayed = {"id": "Layer {0}", "values": ["2"]}, {"id": "stayed", "values": []}
    assert with_ids([deepcopy(message)]) == [{"id": "{0}, {1}", "values": [layer, stayed]}]


def test_it_has_the_page_s_refusals(language):
    in_a_terminal = {ROOT / "demo/launch.py", *ROOT.glob("demo/export/*.py")}
    files = {*ROOT.glob("demo/**/*.py"), *(ROOT / f"san_core/{name}.py" for name in REFUSING)}
    files -= in_a_terminal
    said = [
        text
        for file in files
        for text in first_arguments(file, "InputError", "Message")
        if not text.startswith(FOR_PROGRAMS)
    ]
    assert len(said) > 30 and missing(language, said) == []


def chart_texts(chart):
    yield from (*chart["columns"], *chart["notes"], chart["title"])
    for row in chart["rows"]:
        yield from (row["name"], row["note"])
    for folded in chart["folded"].values():
        yield from chart_texts(folded)


def test_it_has_the_examples_the_tour_the_charts_and_the_phrases(language):
    photos = [
        *read_examples().values(),
        *(generated.scene_photo(f"scene:{seed}") for seed in range(20)),
    ]
    texts = [
        *(title for name, title in TABS.items() if name in SCRIPTED),  # Gradio's stay English
        *FOR_ANY_PHOTO,
        *prose.sections("train"),
        *(note.text for note in all_notes()),
    ]
    texts += [
        text
        for card in cards()
        for text in (card.title, card.predict, card.explain, *card.choices.values())
    ]
    texts += [
        text for p in photos for q in p.questions for text in (p.alt, p.plainly(q.question), q.type)
    ]
    texts += [frame.format("red circle") for frame in (*phrases.ON_PHOTOS, *phrases.ON_SCENES)]
    charted = (text for chart in results.charts() for text in chart_texts(asdict(chart)))
    names = re.compile(rf"SAN\(.*|WUPS.*|DAQUAR-.*|VQA|COCO-QA|{'|'.join(shipped_models())}")
    assert missing(language, texts + [text for text in charted if not names.fullmatch(text)]) == []


def test_it_has_every_answer_and_thing(language):
    answers = {answer for name in shipped_models() for answer in read_checkpoint(name).answers}
    assert [w for w in answers if re.search("[a-z]", w) and not language.gloss(w)] == []
    assert [w for w in (*phrases.THINGS, *phrases.SCENE_THINGS) if not language.thing(w)] == []


def test_every_listed_answer_has_a_chinese_gloss():
    files = shipped("assets").glob("answers/*.txt")
    lines = [line for file in files for line in file.read_text("utf-8").splitlines()]
    answers = [line.partition(",")[0] for line in lines]
    assert answers and [w for w in answers if not load_language("zh").gloss(w)] == []


@pytest.mark.parametrize("name", ["right", "keys", "fire dog", "model", "red", "yes"])
def test_a_question_that_names_no_known_thing_gets_no_meaning(language, name):
    assert language.meaning(f"What is behind the {name}?") is None


@pytest.mark.parametrize(
    "file", sorted(shipped("assets").glob("lessons/*.md")), ids=lambda f: f.stem
)
def test_a_lesson_has_the_same_sections_equations_sizes_and_links(language, file):
    def skeleton(path):
        sections = re.split(r"^# ", path.read_text("utf-8"), flags=re.MULTILINE)
        marks = r"^.+|```math[^`]*```|\$`.+?`\$|\{[a-z]+\}|\]\(.+?\)"
        return [sorted(re.findall(marks, section)) for section in sections]

    assert skeleton(folder_of(language.code) / "lessons" / file.name) == skeleton(file)
    assert "**" not in "".join(prose.sections(file.stem, language.code).values())


def test_a_third_language_is_a_folder(tmp_path, monkeypatch, request):
    (folder := tmp_path / "languages/de").mkdir(parents=True)
    (folder / "language.toml").write_text('name = "Deutsch"')
    (folder / "sentences.toml").write_text('\ufeff"Layer {0}" = "Schicht {0}"\r\n', "utf-8")
    monkeypatch.setattr("san_core.language.catalogues.shipped", lambda name: tmp_path)
    request.addfinalizer(language_codes.cache_clear)
    language_codes.cache_clear()
    german = load_language.__wrapped__("de")
    assert [german(Message("Layer {0}", 2)), german("Layer cake")] == ["Schicht 2", "Layer cake"]
    with pytest.raises(InputError, match=r"must be de, not '\.\./de'"):
        folder_of("../de")


def test_the_chinese_catalogue_says_that_it_is_model_written():
    for name in ("page", "sentences", "questions", "examples", "words", "things"):
        text = (folder_of("zh") / f"{name}.toml").read_text("utf-8")
        assert "model-written" in text[:300].lower() and tomllib.loads(text)


def test_a_figure_is_labelled_in_a_font_that_has_the_letters(scene_photo, tiny_model):
    chinese = load_language("zh")
    with pytest.raises(InputError, match="install one, such as fonts-noto-cjk"):
        families_for(replace(chinese, fonts=["No Such Font"]))
    try:
        font = families_for(chinese)[-1]
    except InputError as error:
        pytest.skip(str(error))
    result = tiny_model.ask(
        scene_photo, "What colour is the circle?", force={1: [(0, 0, 0.3, 0.3)]}
    )
    for style, layout in ("outline", "slide"), ("heat", "figure"):
        texts = [t for t in result.figure(style, layout, "zh").findobj(Text) if t.get_text()]
        words = " ".join(text.get_text() for text in texts)
        assert "第 1 层（已强制）" in words and "圆形是什么颜色" in words
        assert not re.search("Layer|Model|attention|Experiment", words)
        assert all(font in text.get_fontfamily() for text in texts)


@pytest.mark.parametrize(
    "question", ["bird 站在什么上面", "circle是什么颜色？", "这是什么", "what цвет"]
)
def test_a_question_in_another_script_gets_no_answer(question):
    with pytest.raises(InputError, match="English only"):
        Site().ask(Case(photo="scene:1", question=question, model="scenes"))


def test_full_width_letters_and_accents_are_still_english():
    case = Case(photo="scene:1", question="Ｗhat colour is the café？", model="scenes")
    assert Site().ask(case).unknown_words == ["café"]


def test_a_rare_thing_that_an_upload_may_open_on_gets_its_meaning(language):
    assert language.gloss("marmot") in language.meaning("What is left of the marmot?")
