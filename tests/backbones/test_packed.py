"""What we rely on in torch's undocumented operators for packed weights."""

from copy import deepcopy

import pytest
import torch
from torch.nn import functional as F

from san_core.backbones.packed import PackableLinear, can_pack


@pytest.fixture
def layer():
    torch.manual_seed(0)
    layer = PackableLinear(384, 96)
    layer.pack(197)
    return layer


def operators(work):
    with torch.profiler.profile() as profile:
        work()
    return {event.name for event in profile.events()}


@pytest.mark.parametrize("shape", [(1, 197), (197,), (4, 197), (1, 5)])
@torch.no_grad()
def test_the_product_is_the_plain_one_for_any_rows(layer, shape):
    x = torch.randn(*shape, 384)
    torch.testing.assert_close(layer(x), F.linear(x, layer.weight, layer.bias))


@pytest.mark.skipif(not torch.backends.mkl.is_available(), reason="this torch has no MKL")
@torch.no_grad()
def test_the_packed_weights_serve_multiples_of_their_own_number_of_rows_only(layer):
    assert "mkl::_mkl_linear" in operators(lambda: layer(torch.randn(1, 197, 384)))
    assert "mkl::_mkl_linear" in operators(lambda: layer(torch.randn(2, 197, 384)))
    assert "mkl::_mkl_linear" not in operators(lambda: layer(torch.randn(1, 198, 384)))


@pytest.mark.parametrize("changed", [lambda x, *_: x[:, :4], lambda: None])
@torch.no_grad()
def test_operators_that_torch_has_changed_are_not_used(monkeypatch, changed):
    monkeypatch.setattr(torch.ops.mkl, "_mkl_linear", changed, raising=False)
    monkeypatch.setattr("san_core.backbones.packed.can_pack", can_pack.__wrapped__)
    layer, x = PackableLinear(384, 96), torch.randn(197, 384)
    layer.pack(197)
    torch.testing.assert_close(layer(x), F.linear(x, layer.weight, layer.bias))


def test_a_packed_layer_can_be_copied_saved_and_trained(layer):
    x = torch.randn(197, 384)
    with torch.no_grad():
        torch.testing.assert_close(deepcopy(layer)(x), layer(x))
    assert list(layer.state_dict()) == ["weight", "bias"]
    layer(x).sum().backward()
    assert layer.bias.grad.tolist() == [197] * 96


@pytest.mark.parametrize(("packing", "asking"), [(1, 3), (3, 1)])
@torch.no_grad()
def test_the_number_of_threads_may_change_after_packing(packing, asking):
    before, layer, x = torch.get_num_threads(), PackableLinear(384, 1536), torch.randn(197, 384)
    try:
        torch.set_num_threads(packing)
        layer.pack(197)
        torch.set_num_threads(asking)
        torch.testing.assert_close(layer(x), F.linear(x, layer.weight, layer.bias))
    finally:
        torch.set_num_threads(before)


@torch.no_grad()
def test_a_rounded_layer_gives_nearly_the_product_and_keeps_its_weights(layer):
    x = torch.randn(197, 384)
    exact = layer(x)
    layer.round()
    assert 0 < (layer(x) - exact).norm() < 0.01 * exact.norm()
    assert layer(x).dtype == layer.weight.dtype == torch.float32


@pytest.mark.parametrize("shape", [(1, 197), (3, 5), (1,)])
@torch.no_grad()
def test_skipping_idle_inputs_gives_nearly_the_product_for_any_share_of_them(layer, shape):
    layer.skip_idle()
    for shift in (0, -8, -100):
        x = 3 * torch.randn(*shape, 384) + shift
        torch.testing.assert_close(layer.after(F.gelu, x), layer(F.gelu(x)), atol=3e-5, rtol=0)
    assert "aten::embedding_bag" in operators(lambda: layer.after(F.gelu, x))
    assert "aten::embedding_bag" not in operators(lambda: deepcopy(layer).after(F.gelu, x))
