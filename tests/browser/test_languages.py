"""The page in Chinese: nothing is left in English but what the models read and write."""

import json

import pytest
from playwright.sync_api import expect

from demo.lesson.tour import cards
from demo.tabs import GRADIO_TABS, TABS
from san_core.language.catalogues import load_language
from san_core.system.messages import Message, ThingName, joined, with_ids
from san_core.words.object_names import with_article
from tests.browser.asking import THINGS, answer, ask, drag, settled, unfold

ZH = "?lang=zh"
ENGLISH_LEFT = r"""() => {
    const page = document.getElementById("san");
    const texts = [];
    const walker = document.createTreeWalker(page, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
        const mayBeEnglish = "[lang=en], code, math, style, h1, .credit, .worked";
        if (!node.parentElement.closest(mayBeEnglish)) texts.push(node.data);
    }
    for (const name of ["aria-label", "alt", "placeholder", "title"]) {
        const holders = page.querySelectorAll(`[${name}]:not(.credit, .bars *, .tab-wrapper *)`);
        texts.push(...[...holders].map((holder) => holder.getAttribute(name)));
    }
    const english = (text) => /[A-Za-z][a-z]{2}/.test(text.replace(/Softmax|Transformer/, ""));
    return [...new Set(texts.filter((text) => english(text) && !/\p{Script=Han}/u.test(text)))];
}"""


def test_it_follows_the_browser_and_the_switch_keeps_what_is_on_screen(visit):
    page = settled(visit(query="?model=scenes", locale="zh-CN"))
    expect(page.get_by_role("tab", name="提问")).to_be_visible()
    ask(page, "What colour is the heart?")
    expect(page.locator("#ask-answer .meaning")).to_have_text("粉色")
    page.get_by_role("button", name="English").click()
    expect(page.get_by_role("tab", name="How it works")).to_be_visible()
    expect(answer(page)).to_have_text("pink")
    expect(page.locator(".gloss, .meaning, #ask-phrases")).to_have_count(0)
    assert "lang=en" in page.url


def test_no_english_is_left_in_any_tab(visit):
    page = settled(visit(query=f"{ZH}&model=scenes"))
    drag(page, 1, THINGS["blue moon"].box)
    for name in ("compare", "change", "probe", "words", "blank"):
        expect(unfold(page, name).locator(".view > *, .word").first).to_be_visible()
    left = set(page.evaluate(ENGLISH_LEFT))
    for tab, part in [
        ("why", ".two-queries"),
        ("train", "canvas"),
        ("results", "table"),
        ("failures", ".case .outlined"),
        ("how", "#step-answer b"),
    ]:
        page.click(f"#san .tab-container:not(.visually-hidden) [data-tab-id={tab}]")
        page.wait_for_selector(f"#tab-{tab} {part}")
    for fold, part in [("depth", "img"), ("readers", ".reading")]:
        page.click(f"[data-part={fold}] summary")
        page.wait_for_selector(f"[data-part={fold}] {part}")
    for step in page.locator(".diagram [role=tab]").all():
        step.click()
        if step.get_attribute("id") == "step-query":
            page.wait_for_selector("#how-stage .story b")
        left |= set(page.evaluate(ENGLISH_LEFT))
    assert left <= {TABS[name] for name in GRADIO_TABS}  # a reader's own tab stays English


def test_a_lesson_s_link_opens_its_tab_in_the_same_language(visit):
    page = visit("为何两层", f"{ZH}&model=scenes")
    page.click("#tab-why a[href='#results']")
    expect(page.locator("#tab-results .switch")).to_be_in_viewport()
    expect(page.locator("#san")).to_have_attribute("lang", "zh")
    page.go_back()
    expect(page.locator("#tab-why")).to_be_visible()


def test_how_it_works_gives_the_meaning_of_the_question_and_the_answer(visit):
    page = visit("工作原理", f"{ZH}&model=scenes")
    expect(page.locator("#tab-how .meant")).to_contain_text("红色圆形左边")
    expect(page.locator("#step-answer .gloss")).to_have_text("星形")
    page.click("#step-answer")
    gloss = page.locator("#how-stage .said .gloss")
    gloss.evaluate("gloss => gloss.parentElement.style.width = `${gloss.offsetWidth + 70}px`")
    assert gloss.evaluate("gloss => gloss.getClientRects().length") == 1


def test_a_phrase_takes_its_article_by_sound(visit):
    page = settled(visit(query=ZH))
    page.get_by_label("想问什么").select_option("Is there a {0}?")
    for article, thing in ("a", "uniform"), ("an", "umbrella"), ("a", "urinal"), ("an", "apple"):
        assert with_article(thing) == f"{article} {thing}"
        page.get_by_label("选一样东西").select_option(thing)
        expect(page.locator("#ask-question")).to_have_value(f"Is there {article} {thing}?")


def test_no_english_is_left_in_the_tour(visit):
    page, left = settled(visit(query=ZH)), set()
    page.get_by_role("button", name="开始导览").click()
    for _ in range(2 * len(cards())):
        page.wait_for_selector(".dock[aria-busy=false]")
        left |= set(page.evaluate(ENGLISH_LEFT))
        assert "**" not in page.inner_text(".dock")
        page.keyboard.press("PageDown")
    assert not left


def test_a_question_in_chinese_is_refused_kindly_and_leads_to_the_phrases(visit, refused):
    refused["answer"] = "English only"
    page = settled(visit(query="?photo=example:trio"))
    ask(page, "bird 站在什么上面")
    expect(answer(page)).to_have_count(0)
    page.get_by_role("button", name="用中文组句").click()
    expect(page.locator("#ask-answer")).to_contain_text("模型只懂英文")
    page.get_by_role("button", name="用中文组句").click()
    expect(page.get_by_label("选一样东西")).to_be_focused()
    page.get_by_label("选一样东西").select_option(label="狗 dog")
    page.get_by_label("想问什么").select_option(label="……左边是什么？")
    expect(page.locator("#ask-question")).to_have_value("What is left of the dog?")
    expect(page.locator("#ask-answer .meaning")).to_have_text("鸟")
    expect(page.locator("#ask-suggestions [aria-pressed=true]")).to_contain_text("左边")


def test_nothing_is_asked_while_an_input_method_is_composing(visit):
    page, asked = settled(visit(query="?model=scenes")), []
    page.on("request", lambda sent: sent.url.endswith("/answer") and asked.append(sent))
    page.fill("#ask-question", "What colour is the")
    settled(page).wait_for_url("**is+the&*")
    asked.clear()
    method = page.context.new_cdp_session(page)
    method.send("Input.imeSetComposition", {"text": " hea", "selectionStart": 4, "selectionEnd": 4})
    page.wait_for_timeout(700)
    assert not asked
    method.send("Input.insertText", {"text": " heart"})
    expect(answer(page)).to_have_text("pink")
    assert len(asked) == 1


def test_the_saved_page_is_in_chinese_too(visit, browse, tmp_path):
    page = settled(visit(query=ZH))
    with page.expect_download() as arrival:
        unfold(page, "save").locator("[data-format=html]").click()
    arrival.value.save_as(tmp_path / "a.html")
    saved = browse((tmp_path / "a.html").as_uri(), offline=True)
    for words in ("两次注视", "向右移了", "教过它看哪里", "树枝"):
        expect(saved.locator("#san")).to_contain_text(words)


@pytest.mark.parametrize("code", ["zh", "en"])
def test_the_scripts_translate_as_python_does(visit, code):
    wrong = Message("{0} points at the wrong place.", Message("Layer {0}", 2))
    messages = [
        joined("; ", joined(", ", Message("{0} looks", 2), "answers only"), "beats both controls"),
        joined(" ", wrong, Message("“{0}” is not among the answers that it can give.", "a, b")),
        Message(
            "This scene has no {0}; change the question or the scene.", ThingName("blue object")
        ),
        Message("{0} is not a photo: use JPEG, PNG, WebP, HEIC or GIF.", "$& {0} Ask"),
        Message("Not in any catalogue: {0}", 1),
        "constructor",
    ]
    questions = [
        "What shape is the object directly left of the red circle?",
        "What colour is the zeppelin?",
        "Is there an apple?",
        "constructor",
    ]
    script = f"""import("./page/static/viewer/language.js").then(({{ t, meaningOf }}) => [
        {json.dumps(with_ids(messages))}.map((message) => t(message)),
        {json.dumps(questions)}.map(meaningOf),
    ])"""
    page, language = visit(query=f"?lang={code}&model=scenes"), load_language(code)
    assert page.evaluate(script) == [
        [*map(language, messages)],
        [*map(language.meaning, questions)],
    ]
