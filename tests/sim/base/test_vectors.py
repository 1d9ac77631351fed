"""Unit and limited vectors, whatever kind of array a rule hands in."""

import numpy as np
import pytest

from game.sim.base.vectors import limited, read_only, unit

ROWS = [[0, 0, 0], [3, -4, 0], [0.3, 0.4, 0], [2, 3, 6]]


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("dimensions", [2, 3])
def test_lengths_are_set_and_what_was_given_is_left_alone(backend, order, dtype, dimensions):
    given = read_only(np.array(np.array(ROWS)[:, :dimensions], dtype, order=order))
    before, lengths = given.copy(), np.linalg.norm(given, axis=1, keepdims=True)
    np.testing.assert_allclose(unit(given), before / np.where(lengths > 0, lengths, 1), rtol=1e-6)
    np.testing.assert_allclose(limited(given), before / np.where(lengths > 1, lengths, 1), rtol=1e-6)
    assert unit(given).dtype == dtype and (given == before).all()
