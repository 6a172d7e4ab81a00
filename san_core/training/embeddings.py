"""Starting from pretrained word vectors, and giving a place to words that training never saw."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import nn
from torch.nn import functional as F

from san_core.checkpoint import Checkpoint
from san_core.training.recipe import Recipe
from san_core.words.text import Vocabulary
from san_core.words.word_vectors import read_vectors

NEIGHBOURS = 4
SHARPNESS = 20  # how much more a nearer neighbour counts


class PretrainedWords:
    def __init__(self, recipe: Recipe, words: Sequence[str]) -> None:
        vectors = read_vectors(recipe.word_vectors, set(words), recipe.common_words)
        self.rows = {word: row for row, word in enumerate(vectors)}
        table = F.normalize(torch.from_numpy(np.stack(list(vectors.values()))))
        # Keep the directions in which the training words differ most.
        trained = table[[self.rows[word] for word in words if word in self.rows]]
        self.meanings = F.normalize(table - trained.mean(dim=0))
        axes = torch.linalg.eigh((trained.T.cov(correction=0)).reshape(table.shape[1], -1))[1]
        start = F.normalize(self.meanings @ axes.flip(1)[:, : recipe.embedding])
        start = F.pad(start, (0, recipe.embedding - start.shape[1]))
        self.start = start * recipe.embedding_scale * recipe.embedding**0.5

    def _known(self, vocabulary: Vocabulary) -> tuple[list[int], list[int]]:
        """The words that have a vector: their numbers in the vocabulary, and their rows here."""
        known = [word for word in vocabulary.words if word in self.rows]
        return [vocabulary.ids[word] for word in known], [self.rows[word] for word in known]

    @torch.no_grad()
    def initialise(self, w_e: nn.Embedding, vocabulary: Vocabulary) -> None:
        ids, rows = self._known(vocabulary)
        w_e.weight[ids] = self.start[rows]

    @torch.no_grad()
    def extend(self, checkpoint: Checkpoint) -> Checkpoint:
        """Add the common words. Each moves as its nearest trained words moved in training."""
        network, vocabulary = checkpoint.network, checkpoint.vocabulary
        ids, rows = self._known(vocabulary)
        unseen = [word for word in self.rows if word not in vocabulary]
        new = [self.rows[word] for word in unseen]
        moved = network.w_e.weight[ids] - self.start[rows]
        likeness, nearest = (self.meanings[new] @ self.meanings[rows].T).topk(
            min(NEIGHBOURS, len(rows))
        )
        shares = (SHARPNESS * likeness).softmax(dim=-1)
        added = self.start[new] + (shares[..., None] * moved[nearest]).sum(dim=1)
        network.w_e = nn.Embedding.from_pretrained(torch.cat([network.w_e.weight, added]))
        network.architecture = replace(network.architecture, words=len(vocabulary) + len(unseen))
        return replace(
            checkpoint, vocabulary=Vocabulary([*vocabulary.words, *unseen], vocabulary.characters)
        )
