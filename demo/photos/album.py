"""Finds a photo by its reference. A visitor names one that way, never by a path.

example:coffee     shipped in assets/examples
coco:dog-frisbee   fetched by `san download examples`
scene:7            the random scene of that seed
objects:{...}      a scene, as the JSON of `Scene.to_dict`
data:41            a photo of the data set given with --data
data:41:2          the same, judged by its row 2, where an earlier row has the same question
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
from san_core.words.text import tokenize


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

    def leave_out_fetched(self) -> None:
        """COCO's photos belong to their photographers, so an export does not publish them."""
        self._examples = {r: p for r, p in self._examples.items() if r.startswith("example:")}

    def ref_of(self, example: Example) -> str:
        """The reference of a --data example's photo."""
        return self._data_refs[example.photo]

    def ref_of_row(self, example: Example) -> str:
        """As `ref_of`, but such that the example's question is judged by its own answer."""
        ref, words = self.ref_of(example), tokenize(example.question)
        rows = self._data[ref]
        at = rows.index(example)
        return f"{ref}:{at}" if any(tokenize(e.question) == words for e in rows[:at]) else ref

    def photo(self, ref: str) -> Photo:
        kind, _, key = ref.partition(":")
        if ref in self._examples:
            if not is_on_disk(self._examples[ref]):
                raise InputError("That photo is not here yet: run `san download examples`.")
            return self._examples[ref]
        if kind == "data" and (examples := self._rows(key)):
            known = [Truth(e.question, e.answer or None, e.steps, type=e.type) for e in examples]
            return Photo(ref, examples[0].photo, "A photo of the data set", questions=known)
        if kind == "upload":
            return Photo(ref, self.uploads.path(key), "Your photo")
        if kind in ("scene", "objects"):
            return scene_photo(ref)
        raise InputError("There is no such photo: pick an example or upload one.")

    def _rows(self, key: str) -> list[Example]:
        """A photo's rows, with any that `key` names first: the first to match a question counts."""
        photo, _, row = key.partition(":")
        rows = enumerate(self._data.get(f"data:{photo}", []))
        return [example for _, example in sorted(rows, key=lambda pair: str(pair[0]) != row)]
