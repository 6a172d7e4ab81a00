import torch

from san_core.scenes import COLOURS, SHAPES
from san_core.supervision.guidance import guide
from san_core.supervision.scene_forcing import renamed, taught_maps
from san_core.words.text import Vocabulary

WORDS = "what is left of the red circle".split()


def test_only_the_name_changes_and_it_stays_a_colour_and_a_shape():
    torch.manual_seed(0)
    vocabulary = Vocabulary([*WORDS, *COLOURS, *SHAPES])
    tokens = torch.from_numpy(vocabulary.encode([[*WORDS, "<pad>"]] * 200))
    columns = [{vocabulary.words[at] for at in column} for column in renamed(tokens, vocabulary).T]
    assert columns == [*({word} for word in WORDS[:5]), set(COLOURS), set(SHAPES), {"<pad>"}]


def test_questions_about_another_world_are_left_alone():
    vocabulary = Vocabulary(["which", "dog"])
    assert renamed(torch.tensor([[2, 3]]), vocabulary).tolist() == [[2, 3]]


def test_a_question_without_boxes_is_forced_evenly():
    top_right = (((0.5, 0.0, 1.0, 0.5),),)
    maps = taught_maps(guide([((),), top_right], 0, 2, None), torch.Size((1, 2)))
    assert maps.tolist() == [[[0.25] * 4, [0, 1, 0, 0]]]
