"""The Transformer's block, against torch's own."""

import pytest
import torch
from torch import nn

from san_core import InputError
from san_core.model.cross_attention import HEADS, CrossAttention
from san_core.model.steering import Steering

WIDTH = 16


@pytest.fixture
def inputs():
    torch.manual_seed(0)
    return CrossAttention(WIDTH, WIDTH), torch.randn(2, 9, WIDTH), torch.randn(2, 3, WIDTH)


@torch.no_grad()
def test_it_is_torch_s_multi_head_attention_with_residuals_and_norms(inputs):
    layer, v, u = inputs
    theirs = nn.MultiheadAttention(WIDTH, HEADS, batch_first=True)
    theirs.in_proj_weight.copy_(torch.cat([w.weight for w in (layer.w_qa, layer.w_ia, layer.w_v)]))
    theirs.in_proj_bias.copy_(torch.cat([layer.w_qa.bias, torch.zeros(WIDTH), layer.w_v.bias]))
    theirs.out_proj.load_state_dict(layer.w_o.state_dict())
    seen, mean_map = theirs(u, v, v)
    middle = nn.functional.layer_norm(u + seen, (WIDTH,))
    last = nn.functional.layer_norm(middle + layer.feed_forward(middle), (WIDTH,))

    look = layer(v, layer.w_ia(v), u)
    torch.testing.assert_close(
        (look.p, look.scores.softmax(dim=-1), look.seen, look.u), (mean_map, mean_map, seen, last)
    )


@torch.no_grad()
def test_forcing_and_blocking_reach_every_head(inputs):
    layer, v, u = inputs
    third = torch.eye(9)[3]
    forced = layer(v, layer.w_ia(v), u, Steering(forced={0: third}).of(0))
    torch.testing.assert_close(forced.seen, layer.w_o(layer.w_v(v[:, 3:4])).expand_as(u))
    blocked = layer(v, layer.w_ia(v), u, Steering(blocked={0: third == 0}).of(0))
    torch.testing.assert_close(blocked.u, forced.u)


def test_a_width_that_the_heads_cannot_share_is_refused():
    with pytest.raises(InputError, match="heads share `hidden`"):
        CrossAttention(WIDTH, 10)
