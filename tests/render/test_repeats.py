"""Finding the repeats of points, on both back ends, against a brute force."""

import itertools

import numpy as np
import pygame
import pytest

from game.render.repeats import repeats_in_view


@pytest.mark.parametrize("periods", [(0, 0), (300, 0), (128, 96), (1024, 512)])
@pytest.mark.parametrize("count", [0, 200])
def test_every_repeat_in_view_is_found_once(backend, periods, count):
    spots = np.random.default_rng(1).integers(-2000, 2000, (2, count)).astype(np.float32) / 4
    area = pygame.Rect(10, 20, 400, 300)
    shifts = [{k * period for k in range(-12, 13)} for period in periods]
    expected = [
        (row, x + right, y + down)
        for (row, (x, y)), right, down in itertools.product(enumerate(spots.T.tolist()), *shifts)
        if 2 <= x + right < 418 and 12 <= y + down < 328
    ]
    rows, found = repeats_in_view(spots, area, periods, 8)
    assert sorted(zip(rows.tolist(), *found.tolist(), strict=True)) == sorted(expected)
    assert bool(expected) == bool(count)
