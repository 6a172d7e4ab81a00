"""The public data sets, as small invented files that `download` fetches from a local server."""

import io
import json
import shutil
import tarfile
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from PIL import Image

from san_core.data.download import download
from san_core.data.readers import read_data
from san_core.errors import InputError
from san_core.training import loop
from san_core.training.objective import Objective

DAQUAR = {
    "qa.894.raw.train.txt": (
        "what is on the desk in the image3 ?\ngarbage_bin\n"
        "what is left of the image3 ?\nlamp\n"
        "what is on the shelf in the image12 ?\nbook, box\n"
        "what is in the image12 on the floor in the image3 ?\nrug\n"
    ),
    "qa.894.raw.test.txt": "how many chairs are in this image12 ?\ntwo\n",
    "qa.37.raw.train.txt": "what color is the bed in the image3 ?\nred\n",
    "qa.37.raw.reduced.test.txt": "what is behind the bed in the image12 ?\nwall\n",
}
# By id, 10 and 30 are test photos and 21 is for validation, whichever folder they are in.
PHOTOS = {"train2014": (2, 3, 10), "val2014": (4, 21, 30)}
VQA = {
    "": {
        "train2014": [(2, "What is the man holding?", "frisbee"), (10, "Is it a yak?", "no")],
        "val2014": [(4, "How many dogs?", "two"), (30, "Is it a gnu?", "wildebeest")],
    },
    "v2_": {
        "train2014": [(2, "What is the man holding?", "frisbee"), (3, "Is it wet?", "yes")],
        "val2014": [(21, "Is it an emu?", "ostrich")],
    },
}
COCOQA = {
    "train": [(3, "what is the color of the bus", "red", 2), (10, "where is the yak", "zoo", 3)],
    "test": [(4, "what runs", "dog", 0)],
}
MAN, FRISBEE = (0.1, 0.2, 0.3, 0.8), (0.5, 0.5, 0.75, 0.75)


def picture(number, kind):
    buffer = io.BytesIO()
    Image.new("RGB", (20, 10), (8 * number, 0, 0)).save(buffer, kind)
    return buffer.getvalue()


def vqa_archives(version, part, pairs):
    questions, annotations = [], []
    for number, (photo, question, answer) in enumerate(pairs):
        ids = {"image_id": photo, "question_id": 1000 * photo + number}
        votes = [
            {"answer": vote, "answer_confidence": "yes", "answer_id": n}
            for n, vote in enumerate([answer] * 7 + ["A Plate"] * 3, start=1)
        ]
        questions.insert(0, ids | {"question": question})  # the two files need not share an order
        annotations.append(
            ids | {"multiple_choice_answer": answer, "answers": votes, "answer_type": "other"}
        )
    where, name = f"cvmlp/vqa/mscoco/vqa/{version}", part.removesuffix("2014").title()
    asked, answered = json.dumps({"questions": questions}), json.dumps({"annotations": annotations})
    return {
        f"{where}Questions_{name}_mscoco.zip": {
            f"{version}OpenEnded_mscoco_{part}_questions.json": asked,
            f"{version}MultipleChoice_mscoco_{part}_questions.json": asked,
        },
        f"{where}Annotations_{name}_mscoco.zip": {
            f"{version}mscoco_{part}_annotations.json": answered
        },
    }


def coco_annotations(part, photos):
    objects = [(1, [20, 20, 40, 60], 0), (34, [100, 50, 50, 25], 0), (18, [0, 0, 200, 100], 1)]
    instances = {
        "images": [{"id": photo, "width": 200, "height": 100} for photo in photos],
        "categories": [
            {"id": n, "name": name} for n, name in ((1, "person"), (18, "dog"), (34, "frisbee"))
        ],
        "annotations": [
            {"image_id": p, "category_id": n, "bbox": box, "iscrowd": crowd, "segmentation": [[1]]}
            for p in photos
            for n, box, crowd in objects
        ],
    }
    captions = {"annotations": [{"image_id": p, "caption": f"Photo {p}.\n"} for p in photos]}
    return {
        f"annotations/instances_{part}.json": json.dumps(instances),
        f"annotations/captions_{part}.json": json.dumps(captions),
    }


def coco_archives():
    cocoqa = {
        f"{part}/{name}.txt": "".join(f"{row[at]}\n" for row in rows)
        for part, rows in COCOQA.items()
        for at, name in enumerate(("img_ids", "questions", "answers", "types"))
    }
    archives, annotations = {"~mren/imageqa/data/cocoqa/cocoqa-2015-05-17.zip": cocoqa}, {}
    for part, photos in PHOTOS.items():
        files = {f"{part}/COCO_{part}_{photo:012d}.jpg": picture(photo, "JPEG") for photo in photos}
        archives[f"zips/{part}.zip"] = files
        annotations |= coco_annotations(part, photos)
        for version, pairs in VQA.items():
            archives |= vqa_archives(version, part, pairs[part])
    return archives | {"annotations/annotations_trainval2014.zip": annotations}


@pytest.fixture(scope="module")
def mirror(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    for address, files in coco_archives().items():
        (site / address).parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(site / address, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
    daquar = site / "mateusz14visual-turing"
    daquar.mkdir()
    for name, text in DAQUAR.items():
        (daquar / name).write_text(text)
    with tarfile.open(daquar / "nyu_depth_images.tar", "w") as archive:
        for number in (3, 12):
            (site / "photo").write_bytes(picture(number, "PNG"))
            archive.add(site / "photo", f"nyu_depth_images/image{number}.png")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def fetched(mirror, tmp_path):
    def fetch(*names):
        for name in names:
            download(name, tmp_path / "data", mirror, progress=False)
        return tmp_path / "data"

    return fetch


def number(photo):
    return int(photo.stem.removeprefix("image").rpartition("_")[2])


def rows(data):
    return sorted((number(e.photo), e.question, e.answer, e.split, e.type) for e in data.examples)


def test_daquar_all_without_photo_names_or_answers_of_several_words(fetched):
    data = read_data(fetched("daquar"))
    assert data.name == "DAQUAR-ALL"
    assert rows(data) == [
        (3, "what is left of the image", "lamp", "train", "object"),
        (3, "what is on the desk", "garbage bin", "train", "object"),
        (3, "what is on the floor", "rug", "train", "object"),
        (12, "how many chairs are", "2", "test", "number"),
    ]


def test_daquar_reduced(fetched):
    data = read_data(fetched("daquar"), "reduced")
    assert data.name == "DAQUAR-REDUCED"
    assert rows(data) == [
        (3, "what color is the bed", "red", "train", "colour"),
        (12, "what is behind the bed", "wall", "test", "object"),
    ]


def test_vqa_v1(fetched):
    data = read_data(fetched("vqa-v1"))
    assert rows(data) == [
        (2, "What is the man holding?", "frisbee", "train", "other"),
        (4, "How many dogs?", "2", "test", "other"),
        (10, "Is it a yak?", "no", "train", "other"),
        (30, "Is it a gnu?", "wildebeest", "test", "other"),
    ]
    assert data.part("test")[0].answers == ("2",) * 7 + ("plate",) * 3


def test_vqa_v2_alone_and_with_v1_whose_repeats_count_once(fetched):
    assert [row[0] for row in rows(read_data(fetched("vqa")))] == [2, 3, 21]
    assert [row[0] for row in rows(read_data(fetched("vqa-v1")))] == [2, 3, 4, 10, 21, 30]


def test_a_list_of_ids_cuts_the_download_down_to_those_photos(fetched):
    folder = fetched("vqa-v1")
    (folder / "ids.txt").write_bytes(b"\xef\xbb\xbf000000000002\r\n 30 \r\n\r\n")
    data = read_data(folder)
    assert [row[0] for row in rows(data)] == sorted(map(number, data.notes)) == [2, 30]
    (folder / "ids.txt").write_text("2,30")
    with pytest.raises(InputError, match="one COCO id on each line"):
        read_data(folder)


def test_cocoqa(fetched):
    data = read_data(fetched("cocoqa"))
    assert data.name == "COCO-QA"
    assert rows(data) == [
        (3, "what is the color of the bus", "red", "train", "colour"),
        (4, "what runs", "dog", "test", "object"),
        (10, "where is the yak", "zoo", "train", "location"),
    ]


def test_boxes_and_captions(fetched):
    data = read_data(fetched("vqa"))
    [holding] = [example for example in data.examples if example.answer == "frisbee"]
    notes = data.notes[holding.photo]
    assert holding.steps == ((MAN,), (FRISBEE,))
    assert (notes.objects["frisbee"], notes.crowds) == ((FRISBEE,), {"dog"})
    assert notes.captions == ("Photo 2.",)


@pytest.mark.parametrize(
    ("split", "trained", "unseen"),
    [
        ("official", {2, 3, 10}, {"gnu", "emu", "runs", "wildebeest", "ostrich"}),
        ("by-id", {2, 3, 4}, {"gnu", "emu", "yak", "wildebeest", "ostrich", "zoo"}),
    ],
)
def test_nothing_of_a_test_photo_reaches_training(
    fetched, tiny_recipe, tmp_path, monkeypatch, split, trained, unseen
):
    data = read_data(fetched("vqa", "vqa-v1", "cocoqa"), split)
    assert {number(p) for p, notes in data.notes.items() if notes.split == "train"} == trained
    shown, forward, models = set(), Objective.forward, []

    def spy(self, batch):
        shown.update(map(number, batch.photos))
        return forward(self, batch)

    monkeypatch.setattr(Objective, "forward", spy)
    recipe = tiny_recipe.changed({"split": split, "validation": 0})
    loop.train(data, recipe, tmp_path / "model", False, lambda now: models.append(now.snapshot()))
    assert shown == trained
    assert not unseen & {*models[-1].vocabulary.words, *models[-1].answers}
    assert models[-1].recipe["split"] == split


@pytest.mark.parametrize(
    ("name", "file", "content", "message"),
    [
        ("daquar", "qa.894.raw.test.txt", None, r"Cannot read .*qa\.894\.raw\.test\.txt"),
        ("daquar", "qa.894.raw.test.txt", "what is in the image3 ?", r"test\.txt is damaged"),
        ("daquar", "nyu_depth_images/image12.png", None, r"missing, such as .*image12\.png"),
        ("vqa", "vqa/v2_mscoco_val2014_annotations.json", None, "Cannot read .*val2014_annot"),
        ("vqa", "vqa/v2_mscoco_val2014_annotations.json", '{"annot', "annotations.json is damaged"),
        ("vqa", "annotations/instances_val2014.json", "[]", "instances_val2014.json is damaged"),
        ("vqa", "train2014/COCO_train2014_000000000003.jpg", None, "photo 3 is in neither"),
        ("cocoqa", "cocoqa/train/answers.txt", "red\n", "train is damaged"),
    ],
)
def test_a_missing_or_damaged_file_is_named(fetched, name, file, content, message):
    folder = fetched(name)
    (folder / file).unlink()
    if content:
        (folder / file).write_text(content)
    with pytest.raises(InputError, match=message):
        read_data(folder)


@pytest.mark.parametrize(
    "file",
    ["vqa/v2_mscoco_val2014_annotations.json", "annotations/captions_val2014.json", "things.json"],
)
def test_deeply_nested_json_is_a_damaged_file(fetched, file):
    folder = fetched("vqa")
    (folder / file).write_text("[" * 100_000 + "]" * 100_000)
    with pytest.raises(InputError, match=f"{file.rpartition('/')[2]} is damaged"):
        read_data(folder)


@pytest.mark.parametrize(("kind", "key"), [("questions", "question"), ("annotations", "image_id")])
def test_so_is_one_with_a_list_in_place_of_a_value(fetched, kind, key):
    folder = fetched("vqa")
    [file] = folder.glob(f"vqa/*val2014_{kind}.json")
    [record] = json.loads(file.read_bytes())[kind]
    file.write_text(json.dumps({kind: [record | {key: [[record[key]]]}]}))
    with pytest.raises(InputError, match=f"{kind}.json is damaged"):
        read_data(folder)


def test_questions_may_lie_beside_the_photos(fetched):
    folder = fetched("vqa", "cocoqa")
    expected = rows(read_data(folder))
    for entry in (*folder.glob("vqa/*"), *folder.glob("cocoqa/*")):
        shutil.move(entry, folder)
    assert rows(read_data(folder)) == expected


def test_what_is_no_data_set_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no DAQUAR, VQA or COCO-QA files"):
        read_data(tmp_path)
    with pytest.raises(InputError, match="There is no file or folder"):
        read_data(tmp_path / ("long" * 100))
