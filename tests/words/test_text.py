import re

import pytest

from san_core.errors import InputError
from san_core.words.text import Vocabulary, normalise_answer, question_words


@pytest.mark.parametrize(
    "typed",
    [
        "What's the man holding?",
        "WHAT'S THE MAN HOLDING",
        "whats the man holding",
        "  what's   the\tman\nholding ?! ",
        "what’s the man holding？",
        "what´s the\u00a0man hold\u200bing...",
        "“ｗｈａｔ＇ｓ the man holding?” 🙂",
    ],
)
def test_a_question_reads_the_same_however_it_is_typed(typed):
    assert question_words(typed) == ["what", "'s", "the", "man", "holding"]


@pytest.mark.parametrize("question", ["", "   ", "?!", "\u200b", "\udcff"], ids=ascii)
def test_an_empty_question_is_refused_with_the_limit(question):
    with pytest.raises(InputError, match="empty: type 1 to 60 words"):
        question_words(question)


@pytest.mark.parametrize("question", ["a " * 61, "word " * 300, "x" * 601, "(" * 10**6], ids=len)
def test_a_long_question_is_refused_and_never_cut(question):
    with pytest.raises(InputError, match="the limit is 60 words and 600 characters"):
        question_words(question)


def test_a_question_at_the_limit_is_read_whole():
    assert question_words("elephant   " * 60 + "?") == ["elephant"] * 60


@pytest.mark.parametrize("question", [None, 7, b"what"])
def test_a_question_must_be_text(question):
    with pytest.raises(InputError, match="must be text"):
        question_words(question)


@pytest.mark.parametrize(
    ("answer", "spellings"),
    [
        ("cat", ["cat", "the cat", "A Cat", " Cat. ", '"cat"']),
        ("2", ["2", "two", "Two."]),
        ("garbage bin", ["garbage_bin", "the  garbage bin"]),
        ("gray", ["grey", "Gray"]),
    ],
)
def test_spellings_of_one_answer_become_one(answer, spellings):
    assert set(map(normalise_answer, spellings)) == {answer}


@pytest.mark.parametrize("answer", ["none", "na", "007", "a", "3.5", "-5", "10:30", "?", "café"])
def test_other_answers_stay_as_they_are(answer):
    assert normalise_answer(answer) == answer


@pytest.mark.parametrize(
    "answer", ["10²", "m³", "h₂o", "1½", "①", "5 µm", '12"', '"a" or "b"', "a or b", "a + b"]
)
def test_a_mark_that_carries_meaning_is_kept(answer):
    assert normalise_answer(answer) == answer


def test_but_one_that_is_only_typography_is_not():
    typed = ["１２", "ﬁsh", "cafe\u0301", "“Cat”.", "red\u00a0car…"]
    assert list(map(normalise_answer, typed)) == ["12", "fish", "café", "cat", "red car"]


@pytest.mark.parametrize(
    "form",
    [
        "{}? Answer with a single word.",
        "<image>\n{}?\nAnswer the question using a single word or phrase.",
        "{}\nGive a very brief answer",
        "{} answer in one word",
        "{}, in one word?",
        "{} in a single word",
        "{}? (one word only)",
        "{}? Please answer yes or no.",
        "{}? Keep it short. Do not explain.",
        "{}? Respond with only a number, and nothing else!",
        "{}? Your answer should be 1-3 words.",
        "{}? Can you answer in English, please?",
        "{}? When the provided information is insufficient, respond with 'Unanswerable'.",
        "In one word, {}?",
        "{}? Do not use more than five words.",
        "{}? Answer with a noun.",
        "Answer briefly: {}?",
        "Based on the image, respond to this question with a short answer: {}",
        "Question: {}? Short answer:",
        "Q: {}? A:",
        "USER: <image>\n{}?\nASSISTANT:",
    ],
)
def test_an_instruction_on_how_to_answer_is_no_part_of_the_question(form):
    assert question_words(form.format("What is this")) == ["what", "is", "this"]


@pytest.mark.parametrize(
    "question",
    [
        "What is the answer?",
        "Look at the board. Is the answer yes or no?",
        "What is the answer in the picture?",
        "Look at the car. Answer with its colour.",
        "Is this a number, a letter, or a word?",
        "How long is the name: one word or two?",
        "Is there a sign with one word?",
        "Will he answer with a phone?",
        "Answer with a single word.",
    ],
)
def test_a_question_that_only_looks_like_one_keeps_every_word(question):
    assert question_words(question) == re.findall(r"\w+", question.lower())


def test_words_become_numbers_with_padding_and_unknowns():
    tokens = Vocabulary(["red", "cat", "red"]).encode([["cat", "zeppelin", "red"], ["red"], []])
    assert tokens.tolist() == [[3, 1, 2], [2, 0, 0], [1, 0, 0]]
