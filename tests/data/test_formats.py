"""JSON, Parquet, workbooks and folders give the examples that the CSV gives."""

import csv
import datetime
import json
import unicodedata
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image

import san_core
from san_core.data.readers import read_data
from san_core.errors import InputError
from san_core.words.text import question_words

HEADER = ("image", "question", "answer")
ROWS = [("a.png", "What is it?", "cat"), ("a.png", "How many?", 2), ("b.png", "Is it red?", "no")]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
COLUMNS = {name: [str(record[name]) for record in RECORDS] for name in HEADER}
RED = {"a.png": 10, "b.png": 20}  # tells the photos apart, wherever they lie
WANTED = [(RED[image], question_words(asked), str(answer)) for image, asked, answer in ROWS]


def photos_in(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, red in RED.items():
        Image.new("RGB", (20, 10), (red, 0, 0)).save(folder / name)
    return folder


@pytest.fixture
def folder(tmp_path):
    return photos_in(tmp_path / "mine")


def red_of(photo):
    with Image.open(photo) as image:
        return image.getpixel((0, 0))[0]


def read(path):
    examples = read_data(path).examples
    return [(red_of(e.photo), question_words(e.question), e.answer) for e in examples]


def splits(path):
    return [example.split for example in read_data(path).examples]


def as_csv(path, rows, header=HEADER):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def as_json(path, document):
    path.write_text(json.dumps(document, indent=1), "utf-8")
    return path


def as_parquet(path, table, **settings):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(table), path, **settings)
    return path


def as_xlsx(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def chats(key, turn, asking, answering, **first):
    said = [(image, [turn(asking, q), turn(answering, str(a))]) for image, q, a in ROWS]
    return [
        {"id": name, **{k: make(name) for k, make in first.items()}}
        | {key: [one for image, pair in said if image == name for one in pair]}
        for name in RED
    ]


def llava_turn(role, text):
    asked = f"<image>\n{text}\nAnswer the question using a single word or phrase."
    return {"from": role, "value": asked if role == "human" else text}


def chat_turn(role, text):
    return {"role": role, "content": [{"type": "text", "text": text}]}


DOCUMENTS = {
    "a list": RECORDS,
    "LLaVA": chats("conversations", llava_turn, "human", "gpt", image=str),
    "messages": chats("messages", chat_turn, "user", "assistant", images=lambda name: [name]),
    "VQA-RAD": [{"qid": 1, "image_name": i, "question": q, "answer": a} for i, q, a in ROWS],
    "VizWiz": [
        {"image": i, "question": q, "answers": [{"answer": one} for one in ("it's odd", a, a)]}
        for i, q, a in ROWS
    ],
    "lists of answers": [record | {"answer": [str(record["answer"])] * 2} for record in RECORDS],
    "under a key": {"version": 1, "licenses": [{"id": 1}], "data": RECORDS},
    "by id": {str(at): record for at, record in enumerate(RECORDS)},
    "pandas": {name: dict(enumerate(values)) for name, values in COLUMNS.items()},
    "columns": COLUMNS,
    "lists of questions": [
        {"image": "a.png", "questions": ["What is it?", "How many?"], "answers": ["cat", 2]},
        {"image": "b.png", "questions": [{"question": "Is it red?", "answer": False}]},
    ],
}


@pytest.mark.parametrize("shape", DOCUMENTS)
def test_json_as_it_is_published(folder, shape):
    assert read(as_json(folder / "a.json", DOCUMENTS[shape])) == WANTED


@pytest.mark.parametrize(
    ("column", "numbers", "answer"),
    [
        ("answer", [2, 2], "[2, 2]"),
        ("answer", [255, 0, 0], "[255, 0, 0]"),
        ("answer", [0, 0, 10, 10], "[0, 0, 10, 10]"),
        ("answer", [3, 2, 2, 2, 2], "2"),
        ("answers", [3, 2, 2], "2"),
    ],
)
def test_a_list_of_numbers_reads_alike_in_every_format(folder, column, numbers, answer):
    record = {"image": "a.png", "question": "What?", column: numbers}
    for table in (
        as_csv(folder / "a.csv", [record.values()], record),
        as_json(folder / "a.json", [record]),
        as_json(folder / "b.json", [{"image": "a.png", "qa": [record]}]),
        as_parquet(folder / "a.parquet", pa.Table.from_pylist([record])),
    ):
        assert [example.answer for example in read_data(table).examples] == [answer]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_pope_s_lines_under_the_ending_json(folder, encoding):
    lines = (json.dumps({"question_id": 1, "image": i, "text": q, "label": a}) for i, q, a in ROWS)
    (folder / "pope.json").write_text("\r\n".join(lines), encoding)
    assert read(folder / "pope.json") == WANTED


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"image": ["a.png", "b.png"]}, "it has 2 photos"),
        ({"answer": {"ids": [3]}}, "its answer is a record"),
        ({"question": ["Who?", "Why?"]}, "it has 2 questions"),
        ({"Answer": "dog"}, "it has a key twice"),
    ],
)
def test_an_ambiguous_record_is_listed_by_its_number(folder, record, cause):
    with pytest.raises(InputError, match=f"row 2: {cause}"):
        read(as_json(folder / "a.json", [RECORDS[0], RECORDS[0] | record]))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", b'[{"image":\n', "not valid JSON at line 2"),
        ("a.json", b"[1, 2]", "must hold a list of records"),
        ("a.json", b'[{"caption": "a cat"}]', "need the keys image, question and answer"),
        ("a.json", b"[" * 10**5, "too long or too deep"),
        ("a.json", b'["caf\xe9"]', "not UTF-8"),
        ("a.parquet", b"version https://git-lfs", "damaged or is not Parquet"),
        ("a.xlsx", b"image,question,answer", "damaged, has a password or is no workbook"),
        ("a.xls", b"\xd0\xcf", "save it as one"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_file_that_cannot_be_read_says_why(folder, name, content, cause):
    (folder / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read(folder / name)


def held(folder):
    return [{"bytes": (folder / name).read_bytes(), "path": name} for name in COLUMNS["image"]]


def test_parquet_with_paths_or_with_the_photos_themselves(folder, tmp_path):
    assert read(as_parquet(folder / "a.parquet", COLUMNS, row_group_size=2)) == WANTED
    photos = held(folder)
    for column in (
        photos,
        [[photo] for photo in photos],
        [photo["bytes"] for photo in photos],
        [photo | {"path": "../../same.png"} for photo in photos],
        [{"bytes": None, "path": f"mine/{photo['path']}"} for photo in photos],
    ):
        assert read(as_parquet(tmp_path / "a.parquet", COLUMNS | {"image": column})) == WANTED
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a.parquet", "mine"]


def test_a_photo_that_was_unpacked_and_then_damaged_is_unpacked_again(folder, empty_cache):
    table = as_parquet(folder / "a.parquet", COLUMNS | {"image": held(folder)})
    photo = read_data(table).examples[0].photo
    assert photo.is_relative_to(empty_cache)
    photo.write_bytes(bytes(photo.stat().st_size))
    assert read(table) == WANTED


def test_the_hub_s_labels_and_lists_of_answers(folder):
    label = {"_type": "ClassLabel", "names": ["no", "cat", "2"]}
    described = {"huggingface": json.dumps({"info": {"features": {"answer": label}}})}
    table = pa.table(COLUMNS | {"answer": [1, 2, 0]}, metadata=described)
    assert read(as_parquet(folder / "a.parquet", table)) == WANTED
    answers = [{"answer": ["odd", one, one], "id": [1, 2, 3]} for one in COLUMNS["answer"]]
    assert read(as_parquet(folder / "a.parquet", COLUMNS | {"answer": answers})) == WANTED


def repeated(text, times):
    return pa.DictionaryArray.from_arrays(pa.repeat(pa.scalar(0, pa.int32()), times), [text])


@pytest.mark.parametrize(
    ("rows", "notes", "cause"),
    [
        (2_000_001, lambda: pa.nulls(2_000_001), "limit of 2,000,000 rows"),
        (10**4, lambda: repeated("x" * 10**5, 10**4), "unpacks to more than its limit of 500 MB"),
        (1, lambda: pa.ListArray.from_arrays([0, 10**4], repeated("x" * 10**5, 10**4)), "unpacks"),
    ],
)
def test_a_small_parquet_file_that_unpacks_to_a_huge_one_is_refused(folder, rows, notes, cause):
    table = {name: repeated(values[0], rows) for name, values in COLUMNS.items()}
    path = as_parquet(folder / "a.parquet", table | {"notes": notes()}, store_schema=False)
    assert path.stat().st_size < 10**5
    with pytest.raises(InputError, match=cause):
        read(path)


def test_a_workbook_as_people_keep_it(folder):
    rows = [["My questions"], [], [None, *HEADER], *([None, *row] for row in ROWS), []]
    rows[4].append("a note, beside the table")
    assert read(as_xlsx(folder / "a.xlsx", about=[["Read me"]], questions=rows)) == WANTED


def test_a_workbook_s_cells_read_as_they_are_shown(folder):
    cells = {
        "007": (7, "000"),
        "50%": (0.5, "0%"),
        "$1,200.50": (1200.5, '"$"#,##0.00'),
        "5 kg": (5, '0" kg"'),
        "3:00 pm": (datetime.time(15), "h:mm AM/PM"),
        "26:30": (datetime.timedelta(hours=26.5), "[h]:mm"),
        "0.3": (0.1 + 0.2, "General"),
        "9:30": (datetime.time(9, 30), "h:mm"),
        "2024-02-01": (datetime.date(2024, 2, 1), "yyyy-mm-dd"),
        "yes": (True, "General"),
        "na": ("NA", "General"),
    }
    book = openpyxl.Workbook()
    book.active.append(HEADER)
    for row, (value, shown) in enumerate(cells.values(), start=2):
        book.active.append(["a.png", "What?", value])
        book.active.cell(row, 3).number_format = shown
    book.save(folder / "a.xlsx")
    assert [answer for *_, answer in read(folder / "a.xlsx")] == list(cells)


def test_several_sheets_or_lists_are_the_splits_or_are_refused(folder):
    first, second = [HEADER, *ROWS[:2]], [HEADER, ROWS[2]]
    book = as_xlsx(folder / "a.xlsx", Train=first, Test=second)
    lists = as_json(folder / "a.json", {"train": RECORDS[:2], "test": RECORDS[2:]})
    assert splits(book) == splits(lists) == ["train", "train", "test"]
    with pytest.raises(InputError, match="has questions under old and new"):
        read(as_xlsx(folder / "a.xlsx", old=first, new=second))


def test_a_small_workbook_that_unpacks_to_a_huge_one_is_refused(folder):
    path = as_xlsx(folder / "a.xlsx", questions=[HEADER, *ROWS])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(11 * 10**6))
    with pytest.raises(InputError, match="unpacks to more than its limit of 10 MB"):
        read(path)


def test_the_folders_are_the_split_under_one_table(tmp_path):
    for name in ("train", "test"):
        photos_in(tmp_path / name)
    rows = [("train/a.png", "What?", "cat"), ("test\\b.png", "What?", "")]
    table = as_csv(tmp_path / "metadata.csv", rows, ("file_name", "question", "answer"))
    assert splits(tmp_path) == splits(table) == ["train", "test"]
    rows = [("train/a.png", "What?", "cat", "val"), ("test/b.png", "What?", "dog", "train")]
    assert splits(as_csv(table, rows, (*HEADER, "split"))) == ["val", "train"]


def test_a_holdout_folder_is_not_trained_on(tmp_path):
    for name in ("train", "Holdout"):
        photos_in(tmp_path / name)
    rows = [("train/a.png", "What?", "cat"), ("Holdout/b.png", "What?", "dog")]
    assert splits(as_csv(tmp_path / "metadata.csv", rows)) == ["train", "test"]


def test_a_folder_that_divides_nothing_is_no_split(tmp_path):
    for name in ("test/cup", "test/test_tube"):
        photos_in(tmp_path / name)
    rows = [("test/cup/a.png", "What?", "cup"), ("test/test_tube/b.png", "What?", "tube")]
    assert splits(as_csv(tmp_path / "metadata.csv", rows)) == ["", ""]


@pytest.mark.parametrize("above", ["test", "test/project"])
def test_a_folder_named_test_above_the_data_excuses_no_answer(tmp_path, above):
    table = as_csv(photos_in(tmp_path / above) / "q.csv", [ROWS[0], ("b.png", "What?", "")])
    with pytest.raises(InputError, match=r"row 3: it has no answer$"):
        read(table)


def test_the_folders_are_the_split_with_a_table_in_each(tmp_path):
    as_csv(photos_in(tmp_path / "train") / "metadata.csv", ROWS[:2])
    as_json(photos_in(tmp_path / "validation") / "metadata.json", RECORDS[2:])
    assert (read(tmp_path), splits(tmp_path)) == (WANTED, ["train", "train", "val"])
    as_csv(photos_in(tmp_path / "test") / "metadata.csv", [("gone.png", "What?")], HEADER[:2])
    with pytest.raises(InputError, match=r"test/metadata\.csv, row 2: there is no photo gone"):
        read(tmp_path)


def one_table_over(folder, names):
    rows = [(photos_in(folder / name) / "a.png", "What?", "cat") for name in names]
    return as_csv(folder / "metadata.csv", rows)


@pytest.mark.parametrize(
    "names", [("valid", "invalid"), ("valid", "train_ticket"), ("train/valid", "train/invalid")]
)
def test_folders_of_classes_are_no_split(tmp_path, names):
    assert splits(one_table_over(tmp_path, names)) == ["", ""]


@pytest.mark.parametrize(
    ("names", "held_out"),
    [
        (("train", "eval"), "val"),
        (("train2017", "val2017"), "val"),
        (("train", "test1"), "test"),
        (("seg_train", "seg_test"), "test"),
    ],
)
def test_other_names_of_folders_that_are_a_split(tmp_path, names, held_out):
    assert splits(one_table_over(tmp_path / "one", names)) == ["train", held_out]
    for name in names:
        as_csv(photos_in(tmp_path / "each" / name) / "metadata.csv", ROWS[:1])
    assert sorted(splits(tmp_path / "each")) == sorted(["train", held_out])


@pytest.mark.parametrize(("known", "other"), [("train", "unseen"), ("valid", "invalid")])
def test_a_folder_s_table_is_never_left_out_in_silence(tmp_path, known, other):
    for name in (known, other):
        as_csv(photos_in(tmp_path / name) / "metadata.csv", ROWS)
    with pytest.raises(InputError, match=f"{other} is not of train, validation or test"):
        read(tmp_path)


def test_the_hub_s_shards_are_the_split(folder, tmp_path):
    table, hub = pa.table(COLUMNS | {"image": held(folder)}), tmp_path / "hub"
    for at, name in enumerate(["test-00000-of-00001", *(f"train-0000{n}-of-00002" for n in "01")]):
        as_parquet(hub / f"data/{name}.parquet", table.slice(at, 1))
    assert (read(hub), splits(hub)) == (WANTED, ["test", "train", "train"])
    as_parquet(hub / "data/extra-00000-of-00001.parquet", table)
    with pytest.raises(InputError, match=r"extra-00000-of-00001\.parquet is not of train"):
        read(hub)


def test_photos_are_found_where_published_sets_keep_them(tmp_path):
    photos_in(tmp_path / "rad/VQA_RAD Image Folder")
    assert read(as_json(tmp_path / "rad/VQA_RAD Dataset Public.json", RECORDS)) == WANTED
    (tmp_path / "vizwiz/Annotations").mkdir(parents=True)
    for name in ("train", "val"):
        photos_in(tmp_path / "vizwiz" / name)
        as_json(tmp_path / f"vizwiz/Annotations/{name}.json", RECORDS)
    examples = read_data(tmp_path / "vizwiz").examples
    assert [(e.split, e.photo.parent.name) for e in examples[2:4]] == [("train",) * 2, ("val",) * 2]


def test_but_a_missing_photo_is_not_taken_from_another_folder(folder):
    photos_in(folder / "old images")
    (folder / "b.png").unlink()
    with pytest.raises(InputError, match=r"there is no photo b\.png"):
        read(as_csv(folder / "a.csv", ROWS))


@pytest.mark.parametrize(("on_disk", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_a_name_is_found_however_its_accents_and_capitals_are_stored(tmp_path, on_disk, typed):
    photo = tmp_path / unicodedata.normalize(on_disk, "año/señal.PNG")
    (photos_in(photo.parent) / "a.png").rename(photo)
    names = ("año/señal.PNG", "Año\\señal.png", f"{tmp_path}/año/señal")
    rows = [(unicodedata.normalize(typed, name), "What?", "cat") for name in names]
    examples = read_data(as_csv(tmp_path / "a.csv", rows)).examples
    assert [example.photo.samefile(photo) for example in examples] == [True] * 3


def test_a_table_with_very_many_columns(folder):
    """Work that is quadratic in them would not end."""
    more = [f"note {at}" for at in range(100_000)]
    assert read(as_csv(folder / "a.csv", ROWS, (*HEADER, *more))) == WANTED
    records = [RECORDS[0] | {name: 1} for name in more[:5000]]
    assert len(read_data(as_json(folder / "a.json", records)).examples) == 5000


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_every_column_survives_predicting_again_and_again(folder, tiny_file):
    header = (*HEADER, "", "column_4", "prediction")
    table = as_csv(folder / "0.csv", [(*ROWS[0], "unnamed", "named", "my guess")], header)
    for run in (1, 2, 3):
        [before] = rows_of(table)
        table = san_core.predict(tiny_file, table, folder / f"{run}.csv", progress=False)
        [after] = rows_of(table)
        assert list(after.values())[:-3] == list(before.values())
    assert after["earlier_prediction"] == "my guess"
    assert after["earlier_prediction_3"] == after["prediction"]


def test_predictions_for_a_folder_keep_its_splits_and_every_table_s_columns(tmp_path, tiny_file):
    as_json(photos_in(tmp_path / "train") / "metadata.json", DOCUMENTS["LLaVA"][:1])
    as_csv(photos_in(tmp_path / "val") / "metadata.csv", [(*ROWS[2], "mine")], (*HEADER, "note"))
    out = san_core.predict(tiny_file, tmp_path, tmp_path / "val_predictions.csv", progress=False)
    assert [(row["id"], row["note"], row["split"]) for row in rows_of(out)] == [
        ("a.png", "", "train"),
        ("a.png", "", "train"),
        ("", "mine", "val"),
    ]
    assert read(out) == read(tmp_path) == WANTED


def test_a_line_break_in_an_answer_is_a_fault_only_in_a_csv(folder, tiny_file):
    row = ("a.png", "What?", "red\nand blue")
    records = as_json(folder / "a.json", [dict(zip(HEADER, row, strict=True))])
    written = san_core.predict(tiny_file, records, folder / "out.csv", progress=False)
    for table in (records, as_xlsx(folder / "a.xlsx", questions=[HEADER, row]), written):
        assert [answer for *_, answer in read(table)] == ["red and blue"]
    with pytest.raises(InputError, match=r"row 2: .* is a quotation mark left open"):
        read(as_csv(folder / "a.csv", [row]))
