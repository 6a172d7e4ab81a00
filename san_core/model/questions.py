"""The question models. Each turns word vectors x_t into one state per word and the vector v_Q.

Shapes: x is (questions, words, embedding), zero where `real` (questions, words) marks padding.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence


class QuestionCNN(nn.Module):
    """Filters over one, two and three words, each keeping its strongest response."""

    def __init__(self, embedding: int, width: int) -> None:
        super().__init__()
        wide = 2 * width // 5  # the paper's 128 : 256 : 256
        counts = (width - 2 * wide, wide, wide)
        self.w_c = nn.ModuleList(nn.Linear(c * embedding, n) for c, n in enumerate(counts, 1))

    def forward(self, x: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        # One window starts at each real word; past the last word it reads zeros.
        x, words = F.pad(x, (0, 0, 0, 2)), x.shape[1]
        starts = F.pad(real, (0, 2)).flatten().nonzero()  # (real words, 1)
        windows = F.embedding(starts + torch.arange(3, device=x.device), x.flatten(0, 1)).flatten(1)
        h = torch.tanh(torch.cat([w(windows[:, : w.in_features]) for w in self.w_c], dim=-1))
        states = h.new_full((len(x) * words, h.shape[-1]), -1.0)  # padding never wins the max
        states = states.index_copy_(0, real.flatten().nonzero()[:, 0], h).unflatten(0, real.shape)
        return states, states.max(dim=1).values


class QuestionLSTM(nn.Module):
    """The state at the last real word; a bi-LSTM adds the backward pass's state at the first."""

    def __init__(self, embedding: int, width: int, both_ways: bool) -> None:
        super().__init__()
        self.width = width
        units = (width + 1) // 2 if both_ways else width
        self.lstm = nn.LSTM(embedding, units, batch_first=True, bidirectional=both_ways)

    def forward(self, x: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        packed = pack_padded_sequence(x, real.sum(1).cpu(), batch_first=True, enforce_sorted=False)
        output, (h_t, _) = self.lstm(packed)
        states, _ = pad_packed_sequence(output, batch_first=True, total_length=x.shape[1])
        return states[..., : self.width], h_t.transpose(0, 1).flatten(1)[:, : self.width]
