"""Data as people publish it gives the same result as clean data, or a message with the cause."""

import json

import numpy as np
import pytest
from PIL import Image

from san_core import InputError
from san_core.data.readers import read_data
from san_core.photos.loading import read_photo
from san_core.words.text import tokenize

HEADER = "image,question,answer"
RAMP = np.tile(np.arange(256), (4, 1))


@pytest.fixture
def read(tmp_path):
    (tmp_path / "images").mkdir()
    Image.new("RGB", (640, 480)).save(tmp_path / "images/image12.png")

    def read_text(text, name="mine.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return read_data(tmp_path / name).examples

    return read_text


@pytest.mark.parametrize(
    ("kind", "low", "high"),
    [
        ("uint16", 0, 4095),
        ("uint16", 0, 1023),
        ("int32", -1000, 1000),
        ("float32", 0, 3.5),
        ("float32", -1, 1),
        ("int32", 0, 10**6),
    ],
)
def test_pixels_that_use_part_of_their_range_look_like_the_8_bit_copy(tmp_path, kind, low, high):
    Image.fromarray((low + RAMP * (high - low) / 255).astype(kind)).save(tmp_path / "a.tiff")
    np.testing.assert_allclose(np.asarray(read_photo(tmp_path / "a.tiff"))[..., 0], RAMP, atol=1)


@pytest.mark.parametrize("separator", ["\t", ",", ";", ", "])
@pytest.mark.parametrize("last", ['is it 5" long?', 'what is "it"?', "what?"])
def test_a_stray_quote_swallows_no_rows(read, separator, last):
    questions = ["what?", '"what is it?', "who?", last, "where?"]
    lines = [HEADER.split(","), *(["image12", question, "cat"] for question in questions)]
    with pytest.raises(InputError, match=r"Row 3 .* opens a quotation mark"):
        read("\n".join(map(separator.join, lines)))


def test_nor_does_one_that_closes_by_chance(read):
    with pytest.raises(InputError, match="Row 2 "):
        read(f'{HEADER}\nimage12.png,"what?,cat\nimage12.png,is it 12",yes')


def test_a_quoted_cell_of_several_lines_is_still_one_cell(read):
    [example] = read(f'Photo,Questions\n{HEADER}\nimage12,"Which is it?\nred,green,blue",red')
    assert example.answer == "red"


@pytest.mark.parametrize(
    "cell",
    [
        "['dog', 'Dog', 'puppy']",
        "[dog, dog, puppy]",
        "(np.str_('dog'), nan, 'dog', None, 'puppy')",
        '["puppy", "dog", "a dog"]',
        "['dog' 'dog'\n 'puppy']",
        str([{"answer": a} for a in ("dog", "dog", "puppy")]),
    ],
)
def test_a_list_is_several_people_s_answers(read, cell):
    quoted = cell.replace('"', '""')
    [example] = read(f'{HEADER}\nimage12,what?,"{quoted}"')
    assert (example.answer, sorted(example.answers)) == ("dog", ["dog", "dog", "puppy"])


@pytest.mark.parametrize(
    "cell", ["(2, 2)", "(a, a)", "[0, 0, 10, 10]", "[[1, 1], [1, 1]]", "(it's 5 o'clock)", "10²"]
)
def test_an_answer_in_brackets_or_with_a_power_is_kept_as_written(read, cell):
    [example] = read(f'{HEADER}\nimage12,what?,"{cell}"')
    assert (example.answer, example.answers) == (cell, ())


def test_but_numbers_in_a_column_of_answers_are_several_people_s(read):
    [example] = read(f'{HEADER}s\nimage12,how many?,"[3, 2, 2]"')
    assert (example.answer, example.answers) == ("2", ("3", "2", "2"))


def test_answers_typed_by_a_data_frame(read):
    typed = {
        "2.0": "2",
        "False": "no",
        "TRUE": "yes",
        "2.5": "2.5",
        "[blank]": "[blank]",
        "-1.00": "-1",
    }
    examples = read("\n".join([HEADER, *(f"image12,what?,{cell}" for cell in typed)]))
    assert [example.answer for example in examples] == list(typed.values())


@pytest.mark.parametrize(
    ("box", "cause"), [("120 300 900 980", "thousandths"), ("300 200 80 60", "x y w h")]
)
def test_boxes_in_another_convention_are_named(read, box, cause):
    with pytest.raises(InputError, match=cause):
        read(f"{HEADER},boxes_1\nimage12,what?,cat,{box}")


def test_other_names_and_containers_read_as_the_csv(read, tmp_path):
    def plain(examples):
        return [(e.photo, e.question, e.answer, e.steps) for e in examples]

    wanted = plain(read(f"{HEADER},boxes_1\nimages/image12.png,what?,2,0 0 64 48"))
    for text in (
        "question,answer,image_id,boxes_1\nwhat?,2,image12,0 0 64 48",
        "image_id|file_name|question|answers|boxes_1\n7|image12.png|what?|2|0 0 64 48",
    ):
        assert plain(read(text)) == wanted
    record = {
        "file_name": "images/image12.png",
        "question": "what?",
        "answer": 2.0,
        "boxes_1": [[0, 0, 64, 48]],
    }
    read(f"\ufeff{json.dumps(record)}\r\n\n", "metadata.jsonl")
    assert plain(read_data(tmp_path).examples) == wanted
    with pytest.raises(InputError, match=r"Line 2 of metadata\.jsonl"):
        read(json.dumps(record) + "\n[1", "metadata.jsonl")


def test_a_name_that_could_mean_two_files_is_refused(read, tmp_path):
    Image.new("RGB", (9, 9)).save(tmp_path / "images/image12.jpg")
    with pytest.raises(InputError, match=r"could be images/image12\.jpg or images/image12\.png"):
        read(f"{HEADER}\nimage12,what?,cat")


@pytest.mark.parametrize("marker", ["<image>\n", "<image 1> ", "<|image_1|>", "<img>"])
def test_a_marker_in_the_question_is_no_word(marker):
    assert tokenize(f"{marker}What is this?") == ["what", "is", "this"]


@pytest.mark.parametrize("length", [25_000, 500_000])
def test_a_photo_in_a_cell_gets_a_short_message(read, length):
    with pytest.raises(InputError, match="save each photo as a file") as refusal:
        read(f"{HEADER}\n{'A' * length},what?,cat")
    assert len(str(refusal.value)) < 300


def test_coco_s_2017_folders_are_named(tmp_path):
    (tmp_path / "train2017").mkdir()
    with pytest.raises(InputError, match=r"train2017 .* train2014"):
        read_data(tmp_path)
