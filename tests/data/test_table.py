"""The user's CSV, as Excel, Sheets and people write it."""

import json
import tracemalloc

import pytest
from PIL import ExifTags, Image

from san_core.data.readers import limits, read_data
from san_core.errors import InputError

HEADER = "image,question,answer"
PLAIN = f"{HEADER}\npics/a.png,what is it?,cat\npics/b é.png,how many?,2\n"
AS_WRITTEN = {
    "plain": PLAIN,
    "byte-order mark and CRLF": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "old Mac line ends, none at the end": PLAIN.replace("\n", "\r").strip(),
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "Excel's sep line": "sep=;\n" + PLAIN.replace(",", ";"),
    "spaces": PLAIN.replace(",", " , "),
    "all quoted": "\n".join('"' + line.replace(",", '","') + '"' for line in PLAIN.splitlines()),
    "header case": PLAIN.replace(HEADER, "Image,QUESTION,Answer"),
    "blank rows": PLAIN.replace("\n", "\n\n,,\n \n"),
    "empty columns": PLAIN.replace("\n", ",,\n"),
    "title rows": "My questions,,\n,,\n" + PLAIN,
    "a title that names the columns": "Each image, question and answer\n" + PLAIN.replace(",", ";"),
    "header repeated": PLAIN.replace("cat\n", f"cat\n{HEADER}\n"),
    "Windows paths": PLAIN.replace("pics/", ".\\pics\\"),
    "answers as spoken": PLAIN.replace("cat", "The Cat.").replace("2", "two"),
    "other order, more columns": (
        ',answer,notes,image,question\n0,cat,"on two\nlines",pics/a.png,what is it?\n'
        "1,2,,pics/b é.png,how many?\n"
    ),
}


@pytest.fixture
def read(tmp_path):
    (tmp_path / "pics").mkdir()
    for name in ("a.png", "b é.png"):
        Image.new("RGB", (200, 100)).save(tmp_path / "pics" / name)

    def read_text(text, encoding="utf-8"):
        (tmp_path / "mine.csv").write_bytes(text.encode(encoding))
        return read_data(tmp_path / "mine.csv").examples

    return read_text


@pytest.mark.parametrize("form", AS_WRITTEN)
def test_every_way_of_writing_it_gives_the_same_examples(read, tmp_path, form):
    assert [(e.photo, e.question, e.answer) for e in read(AS_WRITTEN[form])] == [
        (tmp_path / "pics/a.png", "what is it?", "cat"),
        (tmp_path / "pics/b é.png", "how many?", "2"),
    ]


def test_answers_stay_text(read):
    answers = ["None", "NA", "007", "null", "1e3", "=1+1"]
    examples = read("\n".join([HEADER, *(f"pics/a.png,what?,{answer}" for answer in answers)]))
    assert [e.answer for e in examples] == [answer.lower() for answer in answers]


def test_quoted_text_may_hold_separators_and_quotes(read):
    [example] = read(f'{HEADER}\npics/a.png,"is it ""red"", or; blue?","red, mostly"')
    assert (example.question, example.answer) == ('is it "red", or; blue?', "red, mostly")


def test_the_optional_columns(read):
    first, second, third = read(
        f"{HEADER},Split,type,hops,Boxes 1,boxes_2,boxes_3\n"
        "pics/a.png,what?,cat,Validation,animal,2.0,0 0 100 50 | 100 50 205 100,50 25 100 50,\n"
        "pics/a.png,what?,cat,TEST,,,,50 25 100 50,\n"
        "pics/a.png,what?,cat\n"
    )
    assert (first.split, first.type, first.hops) == ("val", "animal", 2)
    assert first.steps == (((0, 0, 0.5, 0.5), (0.5, 0.5, 1, 1)), ((0.25, 0.25, 0.5, 0.5),))
    assert (second.split, second.steps) == ("test", ((), ((0.25, 0.25, 0.5, 0.5),)))
    assert (third.split, third.steps, third.hops) == ("", (), 0)


def test_boxes_are_in_pixels_of_the_upright_photo(read, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    Image.new("RGB", (200, 100)).save(tmp_path / "phone.jpg", exif=exif)
    [example] = read(f"{HEADER},boxes_1\nphone.jpg,what?,cat,0 100 50 200")
    assert example.steps == (((0, 0.5, 0.5, 1),),)


def test_all_bad_rows_are_listed_by_their_number_in_a_spreadsheet(read, tmp_path):
    (tmp_path / "scan.jpg").write_bytes(b"%PDF-1.7")
    causes = {
        "gone.png,what?,cat": "there is no photo gone.png",
        "C:\\Users\\me\\a.png,what?,cat": "there is no photo C:",
        "scan.jpg,what?,cat": "scan.jpg is not a photo",
        "pics/a.png,,": "no question and no answer",
        "pics/a.png,what?,": "it has no answer",
        "pics/a.png,?,cat": "question is empty",
        f"pics/a.png,{'long ' * 300},cat": "limit is 60 words",
        "pics/a.png,what?,cat,extra": "'extra' is not train, val or test",
        "pics/a.png,what?,cat,,many": "not a whole number",
        "pics/a.png,what?,cat,,,1 2 3": "not four numbers",
        "pics/a.png,what?,cat,,,50 50 10 10": "covers nothing of the 200x100 photo",
        "pics/a.png,what?,cat,,,nan 0 9 9": "covers nothing",
        "pics/a.png,what?,cat,,,0.1 0.2 0.5 0.9": "pixels",
        "pics/a.png,what?,cat,,,1,2,3,4": "more cells than the header",
    }
    good = 'pics/a.png,"what\nis it?",cat'
    with pytest.raises(InputError) as refusal:
        read("\n".join([f"{HEADER},split,hops,boxes_1", good, "", *causes]))
    _, *listed = str(refusal.value).splitlines()
    for number, (line, cause) in enumerate(zip(listed, causes.values(), strict=True), start=4):
        assert line.startswith(f"  row {number}: ")
        assert cause in line


def test_a_long_list_of_problems_ends_with_a_count(read):
    with pytest.raises(InputError, match=r"row 26: .*\n  and 75 more$"):
        read(HEADER + "\ngone.png,what?,cat" * 100)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a header row"),
        ("picture number,question,answer\npics/a.png,what?,cat", "needs a header row"),
        (HEADER, "no questions"),
        (f"{HEADER},Box 1\npics/a.png,what?,cat,1 1 9 9", "box_1: name the columns of boxes"),
        (f"{HEADER},Answer\npics/a.png,what?,cat,dog", "column answer twice"),
        (f'{HEADER},type\npics/a.png,what?,cat,"pet\npics/a.png,what?,dog,pet', "Row 2 .* quota"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_refused_with_the_fix(read, encoding):
    with pytest.raises(InputError, match='save it as "CSV UTF-8"'):
        read(PLAIN, encoding)


def test_a_vast_file_is_refused(tmp_path):
    with (tmp_path / "vast.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(InputError, match="over the limit of 500 MB"):
        read_data(tmp_path / "vast.csv")


@pytest.mark.parametrize("name", ["long.csv", "long.jsonl"])
def test_rows_are_not_all_held_at_once(read, tmp_path, name):
    read(PLAIN)  # loads the tokenizer
    row = {"image": "pics/a.png", "question": "what is it?", "answer": "cat"}
    row |= {f"note_{at}": "an ignored cell" for at in range(40)}
    as_csv = [",".join(row), *[",".join(row.values())] * 2000]
    table = tmp_path / name
    table.write_text("\n".join(as_csv if name == "long.csv" else [json.dumps(row)] * 2000))
    tracemalloc.start()
    try:
        assert len(read_data(table).examples) == 2000
        assert tracemalloc.get_traced_memory()[1] < 2 * table.stat().st_size
    finally:
        tracemalloc.stop()


def test_a_folder_stands_for_its_questions_csv(scene_table):
    assert read_data(scene_table.parent) == read_data(scene_table)
