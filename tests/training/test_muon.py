import pytest
import torch
from safetensors.torch import load_file

from san_core.data.readers import read_data
from san_core.training.loop import train
from san_core.training.muon import orthogonalised


@pytest.mark.parametrize("shape", [(20, 50), (50, 20)])
def test_an_update_is_near_the_product_of_the_singular_vectors(shape):
    matrix = 7 * torch.randn(shape, generator=torch.Generator().manual_seed(0))
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    middle = left.T @ orthogonalised(matrix) @ right.T
    assert torch.allclose(middle, middle.diag().diag(), atol=1e-3)
    assert 0.6 < middle.diag().min() <= middle.diag().max() < 1.25


def test_a_stopped_run_resumes_to_the_same_weights(scene_table, tiny_recipe, tmp_path):
    data, recipe = read_data(scene_table), tiny_recipe.changed({"optimiser": "muon"})

    def stop(now):
        if now.fraction > 0.6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(data, recipe, tmp_path / "resumed", False, stop)
    assert (tmp_path / "resumed.resume").exists()
    resumed, whole = (load_file(train(data, recipe, tmp_path / n, False)) for n in ("resumed", "a"))
    assert all(torch.equal(resumed[name], whole[name]) for name in whole)
