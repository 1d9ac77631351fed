"""Line charts put their lines where the data says."""

import numpy as np
import pygame
import pytest

from game.render.charts import Series, line_chart, ticks


def red_pixels(series, **options):
    surface = pygame.Surface((214, 114))  # a plot of 200 × 100 inside the margins
    line_chart(surface, surface.get_rect(), series, **options)
    return np.argwhere(pygame.surfarray.array_red(surface) > 200) - 7


def test_a_straight_line_runs_from_corner_to_corner():
    x, y = red_pixels([Series(np.linspace(0, 5, 10_000), (255, 0, 0))]).T
    assert np.ptp(x) >= 197
    assert np.abs(y - (100 - x / 2)).max() < 2


@pytest.mark.parametrize("ys", [[], [3], [np.nan, np.inf]])
def test_too_little_data_draws_an_empty_chart(ys):
    assert len(red_pixels([Series(ys, (255, 0, 0), dashed=True)], axes=True, x_label="time")) == 0


def test_ticks_are_round_figures():
    assert ticks(0, 1000) == [0, 200, 400, 600, 800, 1000]
    assert ticks(-0.13, 0.31) == pytest.approx([-0.1, 0, 0.1, 0.2, 0.3])
