"""Training that carries the backbone's knowledge of words through the network.

The first n channels of the regions, the words, the query and the classifier all lie in one space,
in which a word is like the regions that show it. Training may not turn that space, so a word or an
answer that it never saw still works. Each part here is only a way to set the weights of the paper's
network, and `untied` writes them out as that network.

    regions    v_I = tanh([GAIN f_words ; W f + b])
    words      x_t = [the text side's vector ; learned]
    question   v_Q = [max_t tanh(-echo x_t) ; the CNN of the learned channels]
    layer 1    starts as the likeness of query and region
    answers    W_u = [the text side's vectors ; learned]

The minus in v_Q is there because u is a sum. Layer 1 adds the named thing to it, and so do the
regions around that thing, which would vote for it as the answer. The word's own vector, negated,
cancels the vote.
"""

from collections.abc import Sequence
from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from san_core.backbones.text_vectors import text_vectors
from san_core.model.network import SAN
from san_core.model.questions import QuestionCNN
from san_core.words.answer_list import NOT_NOUNS, commonness, listed
from san_core.words.object_names import plural
from san_core.words.text import UNKNOWN_ID, Vocabulary, function_words

GAIN = 0.4  # so that the tanh passes the word channels nearly unchanged
ECHO = 0.38  # of a word's vector in v_Q: about as much as both looks see of a large thing
FLOOR = 1.5  # in every channel of a word that names nothing, so that it loses the max over t
GATE_RATE = 5  # times layer 1's, since the gates are part of how that layer finds a thing
OWN_RATE = 0.8  # at which an answer learns weights of its own
WORD_RATE = 4  # at which a word does
# The text side hardly tells "is" from "are", so common words that name nothing start apart.
COMMON_WORDS, APART = 400, 0.5
ANSWER_SHARPNESS = 60  # logits for each unit of cosine, for each look
# tanh(BEND + z) bends most at BEND. There its z^2 term, with z = key + query, holds their product.
BEND, KEY, QUERY, LIKENESS = 1.1, 0.3, 0.8, 1.4
NAME_NOTHING = {*"picture photo image color colour kind type sort shown".split()}


def _linear(weight: Tensor, bias: Tensor | None) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], len(weight), bias is not None, device="meta")
    layer.weight, layer.bias = nn.Parameter(weight), None if bias is None else nn.Parameter(bias)  # type: ignore[assignment]
    return layer


class Passing(nn.Module):
    """A linear layer whose first n outputs are its first n inputs, times a fixed gain."""

    def __init__(self, whole: nn.Linear, n: int, gain: float) -> None:
        super().__init__()
        self.n, self.gain = n, gain
        self.learned = nn.Linear(whole.in_features, whole.out_features - n, whole.bias is not None)

    def forward(self, x: Tensor) -> Tensor:
        if not self.gain:
            return F.pad(self.learned(x), (self.n, 0))
        return torch.cat([self.gain * x[..., : self.n], self.learned(x)], dim=-1)

    def untied(self) -> nn.Linear:
        weight, bias = self.learned.weight, self.learned.bias
        passing = self.gain * torch.eye(self.n, weight.shape[1], device=weight.device)
        return _linear(
            torch.cat([passing, weight]), None if bias is None else F.pad(bias, (self.n, 0))
        )


class Anchored(nn.Module):
    """A linear layer that learns at a lower rate, and that weight decay pulls back to its start."""

    start: Tensor

    def __init__(self, start: Tensor, rate: float, bias: float | None = None) -> None:
        super().__init__()
        self.register_buffer("start", start, persistent=False)
        self.change, self.rate, self.start_bias = (
            nn.Parameter(torch.zeros_like(start)),
            rate,
            bias or 0.0,
        )
        self.bias_change = None if bias is None else nn.Parameter(torch.zeros(len(start)))

    @property
    def weight(self) -> Tensor:
        return self.start + self.rate * self.change

    @property
    def bias(self) -> Tensor | None:
        return None if self.bias_change is None else self.rate * self.bias_change + self.start_bias

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x, self.weight, self.bias)

    def untied(self) -> nn.Linear:
        return _linear(self.weight, self.bias)


def _names_a_thing(word: str) -> bool:
    if word in NAME_NOTHING or word in function_words():
        return False
    if entry := listed().get(word):
        return entry.group not in NOT_NOUNS
    return word.isalpha() and not word.endswith(("ing", "ed", "ly"))


def word_directions(words: Sequence[str], progress: bool) -> Tensor:
    """The words' text vectors, with a spread of 1 in each channel."""
    vectors = text_vectors(words, progress)
    return F.normalize(vectors) * vectors.shape[1] ** 0.5


class Words(nn.Module):
    """W_e. A learned gate says how far a word names a thing, and so passes its vector."""

    vectors: Tensor
    first_gate: Tensor

    def __init__(self, vocabulary: Vocabulary, width: int, rate: float, progress: bool) -> None:
        super().__init__()
        self.rate = GATE_RATE * rate
        words, special = vocabulary.words[UNKNOWN_ID + 1 :], UNKNOWN_ID + 1
        vectors = F.pad(word_directions(words, progress), (0, 0, special, 0))
        gates = torch.tensor([False] * special + [*map(_names_a_thing, words)]) * 7.0 - 4
        self.register_buffer("vectors", vectors, persistent=False)
        self.register_buffer("first_gate", gates[:, None], persistent=False)
        self.shared = nn.Linear(vectors.shape[1], width - vectors.shape[1], bias=False)
        self.own = nn.Parameter(torch.zeros(len(vectors), 1 + self.shared.out_features))
        common = self.own.data[:COMMON_WORDS, 1:]
        common.normal_(std=APART / WORD_RATE).mul_(gates[:COMMON_WORDS, None] < 0)

    def forward(self, tokens: Tensor) -> Tensor:
        used, places = tokens.unique(return_inverse=True)
        vectors, own = self.vectors[used], self.own[used]
        gate = torch.sigmoid(self.first_gate[used] + self.rate * own[:, :1])
        learned = 0.5 * self.shared(vectors) + WORD_RATE * own[:, 1:]
        return F.embedding(places, torch.cat([FLOOR + gate * (vectors - FLOOR), learned], dim=1))

    def untied(self) -> nn.Embedding:
        rows = self(torch.arange(1, len(self.vectors), device=self.vectors.device))
        return nn.Embedding.from_pretrained(F.pad(rows, (0, 0, 1, 0)), padding_idx=0)


class Question(nn.Module):
    def __init__(self, embedding: int, width: int, n: int) -> None:
        super().__init__()
        self.n, self.learned = n, QuestionCNN(embedding - n, width - n)

    def forward(self, x: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        """Its states h_t are those of the learned channels alone."""
        words, rest = x.split([self.n, x.shape[-1] - self.n], dim=-1)
        h, learned = self.learned(rest, real)
        least = words.masked_fill(~real[..., None], torch.inf).min(dim=1).values
        return h, torch.cat([torch.tanh(-ECHO * least), learned], dim=-1)

    def untied(self) -> QuestionCNN:
        n, filters = (
            self.n,
            [
                (w_c.get_parameter("weight").data, w_c.get_parameter("bias").data)
                for w_c in self.learned.w_c
            ],
        )
        embedding = n + filters[0][0].shape[1]
        plain = QuestionCNN(embedding, n + sum(len(bias) for _, bias in filters), n)
        for c, (weight, bias) in enumerate(filters, start=1):
            weight = F.pad(weight.unflatten(1, (c, -1)), (n, 0)).flatten(1)
            if c == 1:
                passing = -ECHO * torch.eye(n, embedding, device=weight.device)
                weight, bias = torch.cat([passing, weight]), F.pad(bias, (n, 0))
            plain.w_c[c - 1] = _linear(weight, bias)
        return plain


class Answers(nn.Module):
    """W_u. What is learned of an answer comes from its vector and group, but for `taught` ones."""

    vectors: Tensor
    groups: Tensor
    usual: Tensor
    prior: Tensor
    sorts: Tensor
    many: Tensor

    def __init__(self, answers: Sequence[str], taught: int, network: SAN, progress: bool) -> None:
        super().__init__()
        n, width = network.architecture.word_channels, network.architecture.width
        vectors = ANSWER_SHARPNESS * text_vectors(answers, progress)
        groups = [entry.group if (entry := listed().get(answer)) else "" for answer in answers]
        numbers = {group: number for number, group in enumerate(dict.fromkeys(groups))}
        mean, scale = network.feature_mean[:n], network.feature_scale[:n]
        looks = network.architecture.looks
        self.register_buffer("vectors", vectors / (GAIN * scale), persistent=False)
        self.register_buffer("usual", looks * vectors @ mean, persistent=False)  # `see` removes it
        self.register_buffer("prior", torch.tensor([*map(commonness, answers)]), persistent=False)
        self.register_buffer("groups", torch.tensor([*map(numbers.get, groups)]), persistent=False)
        sorts = [NOT_NOUNS.index(group) + 1 if group in NOT_NOUNS else 0 for group in groups]
        self.register_buffer("sorts", torch.tensor(sorts), persistent=False)
        many = [answer == plural(answer) for answer in answers]
        self.register_buffer("many", torch.tensor(many).float()[:, None], persistent=False)
        learned = width - n + 1  # with the bias
        self.shared = nn.Parameter(torch.zeros(n, learned))
        self.of_group = nn.Parameter(torch.zeros(len(numbers), learned))
        self.of_plurals = nn.Parameter(torch.zeros(learned))
        self.own = nn.Parameter(torch.zeros(taught, learned))
        self.log_trust = nn.Parameter(torch.zeros(len(NOT_NOUNS) + 1))  # in the text vectors

    def learned(self) -> tuple[Tensor, Tensor]:
        """The weights of the learned channels, and the learned part of the bias."""
        rows = F.normalize(self.vectors) @ self.shared + F.embedding(self.groups, self.of_group)
        rows = rows + self.many * self.of_plurals
        rows = rows + F.pad(OWN_RATE * self.own, (0, 0, 0, len(rows) - len(self.own)))
        return rows[:, 1:], rows[:, 0]

    def of_words(self, words: Tensor, count: int | None = None) -> Tensor:
        """What the word channels add to the logits of the first `count` answers."""
        likeness = F.linear(words, self.vectors[:count], self.usual[:count])
        return torch.addcmul(self.prior[:count], likeness, self.log_trust.exp()[self.sorts[:count]])

    def of_echo(self, words: Tensor) -> Tensor:
        """The part of that which comes from the question's own word channels."""
        return F.linear(words, self.vectors) * self.log_trust.exp()[self.sorts]

    def forward(self, u: Tensor) -> Tensor:
        n = self.vectors.shape[1]
        return self.of_words(u[..., :n]) + F.linear(u[..., n:], *self.learned())

    def untied(self) -> nn.Linear:
        (weight, bias), trust = self.learned(), self.log_trust.exp()[self.sorts]
        weight = torch.cat([trust[:, None] * self.vectors, weight], dim=1)
        return _linear(weight, bias + trust * self.usual + self.prior)


@torch.no_grad()
def tie(
    network: SAN,
    vocabulary: Vocabulary,
    answers: Sequence[str],
    taught: int,
    first_layer_rate: float,
    progress: bool = False,
) -> SAN:
    """Replace the parts of an untrained network whose features' mean and scale are set."""
    sizes = network.architecture
    n = sizes.word_channels
    network.feature_scale[:n] = network.feature_scale[:n].mean().half()  # the space keeps its shape
    parts: dict[str, nn.Module] = {
        "w_i": Passing(network.w_i, n, GAIN),
        "w_e": Words(vocabulary, sizes.embedding, first_layer_rate, progress),
        "w_u": Answers(answers, taught, network, progress),
    }
    if sizes.question == "cnn":  # an LSTM has no way to pass a word on, so it learns all of v_Q
        parts["question"] = Question(sizes.embedding, sizes.width, n)
    if network.w_position:
        parts["w_position"] = Passing(network.w_position, n, 0)
    # A vector's word channels sum to 0, so the terms of first order cancel over these n units.
    same = F.pad(torch.eye(n), (0, sizes.width - n, 0, sizes.hidden - n))
    first = dict(network.layers[0].named_parameters())
    starts = {
        "w_ia": torch.cat([KEY / GAIN * same[:n], first["w_ia.weight"][n:]]),
        "w_qa": torch.cat([-QUERY / ECHO * same[:n], first["w_qa.weight"][n:]]),
        "w_p": -LIKENESS * same.sum(dim=1)[None],
    }
    for name, start in starts.items():
        bias = BEND if name == "w_qa" else None
        parts[f"layers.0.{name}"] = Anchored(start, first_layer_rate, bias)
    for name, part in parts.items():
        network.set_submodule(name, part)
    return network


@torch.no_grad()
def untied(network: SAN) -> SAN:
    """A copy that computes the same with the paper's plain parts."""
    plain = deepcopy(network)
    for name, part in list(plain.named_modules()):
        if isinstance(part, Passing | Anchored | Words | Question | Answers):
            plain.set_submodule(name, part.untied())
    return plain
