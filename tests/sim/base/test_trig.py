"""The polynomials against the standard library."""

import numpy as np

from game.sim.base.trig import atan2, sin_cos

ANGLES = np.linspace(-20, 20, 20_001)


def test_sine_and_cosine():
    np.testing.assert_allclose(sin_cos(ANGLES), (np.sin(ANGLES), np.cos(ANGLES)), atol=3e-7)


def test_the_arc_tangent_in_every_quadrant():
    y, x = 3 * np.sin(ANGLES), 3 * np.cos(ANGLES)
    np.testing.assert_allclose(atan2(y, x), np.arctan2(y, x), atol=3e-7)
    assert atan2(0.0, 0.0) == 0 and atan2(0.0, -1.0) == np.pi
