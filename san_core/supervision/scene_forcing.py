"""Practice at being forced: layer 1 is shown the right object while the words name a random one.

The name in a question says again what layer 1 saw, so a model leans on both. After this practice
only the look is worth trusting, and a look that is forced elsewhere carries the answer with it.
"""

import torch
from torch import Tensor

from san_core.scenes import COLOURS, SHAPES
from san_core.supervision.guidance import Guide
from san_core.words.text import Vocabulary


def renamed(tokens: Tensor, vocabulary: Vocabulary) -> Tensor:
    """Each colour becomes a random colour, and each shape a random shape."""
    for names in (COLOURS, SHAPES):
        if known := [vocabulary.ids[name] for name in names if name in vocabulary]:
            ids = torch.tensor(known)
            drawn = ids[torch.randint(len(ids), tokens.shape)]
            tokens = drawn.where(torch.isin(tokens, ids), tokens)
    return tokens


def taught_maps(wanted: Guide, batch: torch.Size) -> Tensor:
    """The maps that guidance asks for, (photos, questions, regions); even where it asks nothing."""
    regions = wanted.target.shape[1]
    maps = torch.full((batch.numel(), regions), 1 / regions)
    maps[wanted.questions] = wanted.target
    return maps.unflatten(0, batch)
