import numpy as np
import pytest

from san_core.data.boxes import cell_centre, coverage, points_at


def test_coverage_is_the_share_of_each_cell_in_reading_order():
    shares = coverage([(0.25, 0, 1, 0.5), (0, 0.75, 0.25, 1)], grid=2)
    np.testing.assert_allclose(shares, [[0.5, 1, 0, 0], [0, 0, 0.25, 0]])


def test_a_cells_centre_is_x_then_y():
    assert cell_centre(3, grid=4) == (0.875, 0.125)


@pytest.mark.parametrize(("x", "hit"), [(0.5, True), (0.36, True), (0.34, False), (0.66, False)])
def test_pointing_allows_half_a_cell(x, hit):
    assert points_at((x, 0.5), [(0, 0, 0.1, 0.1), (0.4, 0.4, 0.6, 0.6)], grid=10) is hit
