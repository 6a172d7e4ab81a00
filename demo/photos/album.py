"""Finds a photo by its reference. A visitor names one that way, never by a path.

example:coffee     shipped in assets/examples
coco:dog-frisbee   fetched by `san download examples`
scene:7            the random scene of that seed
objects:{...}      a scene, as the JSON of `Scene.to_dict`
data:41            a photo of the data set given with --data
upload:KEY         a visitor's own
"""

from collections import defaultdict

from demo.photos.examples import is_on_disk, read_examples
from demo.photos.generated import scene_photo
from demo.photos.photo import Photo
from demo.photos.truth import Truth
from demo.server.uploads import Uploads
from san_core.data.dataset import DataSet
from san_core.data.example import Example
from san_core.errors import InputError


class Album:
    def __init__(self, data: DataSet | None = None) -> None:
        self.uploads = Uploads()
        self._examples = read_examples()
        by_photo = defaultdict(list)
        for example in data.examples if data else ():
            by_photo[example.photo].append(example)
        self._data_refs = {path: f"data:{at}" for at, path in enumerate(by_photo)}
        self._data = {self._data_refs[path]: examples for path, examples in by_photo.items()}

    def examples(self) -> list[Photo]:
        """The shipped photos, then the COCO examples that have been fetched."""
        return [photo for photo in self._examples.values() if is_on_disk(photo)]

    def ref_of(self, example: Example) -> str:
        """The reference of a --data example's photo."""
        return self._data_refs[example.photo]

    def photo(self, ref: str) -> Photo:
        kind, _, key = ref.partition(":")
        if ref in self._examples:
            if not is_on_disk(self._examples[ref]):
                raise InputError("That photo is not here yet: run `san download examples`.")
            return self._examples[ref]
        if ref in self._data:
            examples = self._data[ref]
            known = [Truth(e.question, e.answer or None, e.steps, type=e.type) for e in examples]
            return Photo(ref, examples[0].photo, "A photo of the data set", questions=known)
        if kind == "upload":
            return Photo(ref, self.uploads.path(key), "Your photo")
        if kind in ("scene", "objects"):
            return scene_photo(ref)
        raise InputError("There is no such photo: pick an example or upload one.")
