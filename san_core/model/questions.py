"""The question models. Each turns word vectors x_t into one state per word and the vector v_Q.

Shapes: x is (questions, words, embedding), zero where `real` (questions, words) marks padding.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from san_core.model.architecture import Architecture


class QuestionCNN(nn.Module):
    """Filters over one, two and three words, each keeping its strongest response."""

    def __init__(self, embedding: int, width: int, word_channels: int = 0) -> None:
        super().__init__()
        wide = 2 * (width - word_channels) // 5  # the paper's 128 : 256 : 256
        counts = (width - 2 * wide, wide, wide)
        self.w_c = nn.ModuleList(nn.Linear(c * embedding, n) for c, n in enumerate(counts, 1))

    def forward(self, x: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        responses = []
        for c, w_c in enumerate(self.w_c, start=1):
            # x_(t:t+c-1): c words side by side, from each word t; past the end it reads zeros.
            windows = F.pad(x, (0, 0, 0, c - 1)).unfold(1, c, 1).transpose(2, 3).flatten(2)
            responses.append(torch.tanh(w_c(windows)))  # h_(c,t) = tanh(W_c x_(t:t+c-1) + b_c)
        h = torch.cat(responses, dim=-1).masked_fill(~real[..., None], -1)  # padding never wins
        v_q = h.max(dim=1).values  # v_Q = [max_t h_(1,t), max_t h_(2,t), max_t h_(3,t)]
        return h, v_q


class QuestionLSTM(nn.Module):
    """The state at the last real word; a bi-LSTM adds the backward pass's state at the first."""

    def __init__(self, embedding: int, width: int, both_ways: bool) -> None:
        super().__init__()
        self.width = width
        units = (width + 1) // 2 if both_ways else width
        self.lstm = nn.LSTM(embedding, units, batch_first=True, bidirectional=both_ways)

    def forward(self, x: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        packed = pack_padded_sequence(x, real.sum(1).cpu(), batch_first=True, enforce_sorted=False)
        output, (h_t, _) = self.lstm(packed)  # h_t = LSTM(x_t), and v_Q = h_T
        states, _ = pad_packed_sequence(output, batch_first=True, total_length=x.shape[1])
        return states[..., : self.width], h_t.transpose(0, 1).flatten(1)[:, : self.width]


def question_model(architecture: Architecture) -> nn.Module:
    sizes = architecture.embedding, architecture.width
    if architecture.question == "cnn":
        return QuestionCNN(*sizes, architecture.word_channels)
    return QuestionLSTM(*sizes, both_ways=architecture.question == "bilstm")
