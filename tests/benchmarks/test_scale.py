import json

from PIL import Image

from benchmarks.scale import multiply
from san_core.data.readers import read_data


def test_the_larger_set_repeats_each_question_and_box_on_new_photos(tmp_path):
    texts = {"img_ids": "20\n7\n", "questions": "what is it\nwho\n", "answers": "dog\nman"}
    files = {f"cocoqa/train/{name}.txt": text for name, text in (texts | {"types": "0\n0"}).items()}
    files["annotations/instances_train2014.json"] = json.dumps(
        {
            "categories": [{"id": 1, "name": "dog"}],
            "images": [{"id": 20, "width": 8, "height": 8}],
            "annotations": [{"id": 1, "image_id": 20, "category_id": 1, "bbox": [0, 0, 4, 4]}],
        }
    )
    small = tmp_path / "small"
    for name, text in files.items():
        (small / name).parent.mkdir(parents=True, exist_ok=True)
        (small / name).write_text(text)
    (small / "train2014").mkdir()
    for number in (7, 20):
        Image.new("RGB", (8, 8)).save(small / "train2014" / f"COCO_train2014_{number:012}.jpg")

    multiply(small, tmp_path / "large", 3)
    examples = read_data(tmp_path / "large", "by-id").examples
    assert len({example.photo for example in examples}) == 6
    found = [(e.answer, e.split, bool(e.steps)) for e in examples]
    assert found == [("dog", "test", True), ("man", "train", False)] * 3
