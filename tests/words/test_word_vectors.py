import numpy as np
import pytest
import spacy

from san_core.errors import InputError
from san_core.words.word_vectors import read_vectors

GLOVE = "the 0.1 0.2\n, 0 1\nDog 9 9\ndog -1 2.5e-1\npuppy -1 0.5\ncafé 3 4\n"
FORMS = {
    "GloVe": GLOVE,
    "word2vec": "6 2\n" + GLOVE.replace("\n", " \n"),
    "from Windows": "\ufeff" + GLOVE.replace("\n", "\r\n") + "\r\n",
    "tabs": GLOVE.replace(" ", "\t"),
    "entries with spaces": GLOVE + "dog . . 7 7\n\u00a0 8 8\n",
}


def read(tmp_path, content, wanted=("dog", "café", "zeppelin"), common=0):
    path = tmp_path / "vectors.txt"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return {word: list(row) for word, row in read_vectors(str(path), wanted, common).items()}


@pytest.mark.parametrize("form", FORMS)
def test_the_wanted_words_of_a_text_file(tmp_path, form):
    assert read(tmp_path, FORMS[form]) == {"dog": [-1, 0.25], "café": [3, 4]}


def test_common_words_are_the_first_plain_ones(tmp_path):
    assert list(read(tmp_path, GLOVE, wanted={"café"}, common=2)) == ["the", "dog", "café"]


def test_a_spacy_models_vectors(tmp_path):
    model = spacy.blank("en")
    for word, vector in (("dog", [1, 2]), ("cat", [3, 4])):
        model.vocab.set_vector(word, np.array(vector, np.float32))
    model.to_disk(tmp_path)
    vectors = read_vectors(str(tmp_path), {"cat"}, 0)
    assert {word: list(row) for word, row in vectors.items()} == {"cat": [3, 4]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"2 2\ndog \x00\x00\x80\xbf\xff\xfe\x80?", "not a GloVe or word2vec text file"),
        ("the 1 2 3\ndog 1", "line 2 is short"),
        ("dog 0,1 0,2", "not a GloVe or word2vec text file"),
        ("the\ndog", "line 1 is short"),
        ("dog nan 1", "the vector of 'dog' is not numbers"),
        ("cat 1 2", "none of the words"),
        ("", "none of the words"),
    ],
)
def test_a_file_of_no_use_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="neither a file of word vectors nor an installed spaCy"):
        read_vectors(str(tmp_path / "glove.txt"), {"dog"}, 0)
