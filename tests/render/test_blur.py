"""The blur of a layer's cells, on both back ends."""

import itertools

import numpy as np
import pytest

from game.render.raster.blur import blurred


@pytest.mark.parametrize("wraps", list(itertools.product((False, True), repeat=2)))
def test_a_blur_weighs_the_nine_cells_around_each_by_one_two_one(backend, wraps):
    levels = np.random.default_rng(1).random((5, 7), np.float32)
    padded = np.pad(levels, ((0, 0), (1, 1)), "wrap" if wraps[0] else "edge")
    padded = np.pad(padded, ((1, 1), (0, 0)), "wrap" if wraps[1] else "edge")
    weights = np.outer([1, 2, 1], [1, 2, 1]) / 16
    expected = [[(padded[y : y + 3, x : x + 3] * weights).sum() for x in range(7)] for y in range(5)]
    assert blurred(levels, wraps) == pytest.approx(np.array(expected), abs=1e-6)
