"""Strokes cover the areas that geometry says, and blending matches plain arithmetic."""

import math

import numpy as np
import pygame
import pytest

from game.render.raster.pixels import over
from game.render.strokes import Strokes

WHITE = (255, 255, 255)


def cover_of(method, *arguments):
    surface, ink = pygame.Surface((200, 200), depth=32), Strokes()
    getattr(ink, method)(*arguments)
    ink.paint(surface)
    return pygame.surfarray.array3d(surface)[..., 0] / 255


@pytest.mark.parametrize(
    ("stroke", "area"),
    [
        (("disc", (100, 100), 50, WHITE), math.pi * 50**2),
        (("disc", (0, 0), 50, WHITE, 0.25), math.pi * 50**2 / 16),
        (("ring", (100, 100), 60, 20, WHITE), math.tau * 60 * 20),
        (("ring", (100, 100), 60, 20, WHITE, 1, 2, math.pi / 2), math.pi * 60 * 20),
        (("line", (40, 20), (160, 180), 20, WHITE), 200 * 20 + math.pi * 10**2),
        (("line", (-1e5, 100 - 1e4), (1e5, 100 + 1e4), 30, WHITE), 201 * 30),
        (("disc", (100, 100_100), 100_000, WHITE), 200 * 100),
        (("disc", (math.nan, 0), 5, WHITE), 0),
        (("line", (0, 0), (math.inf, 1e300), 5, WHITE), 0),
    ],
)
def test_a_stroke_covers_its_area(backend, stroke, area):
    assert cover_of(*stroke).sum() == pytest.approx(area, rel=0.08)


@pytest.mark.parametrize("width", [0.3, 0.7, 3, 9])
@pytest.mark.parametrize("degrees", [0, 20, 44, 80, 90, 134, 200, 270])
def test_a_path_covers_its_length_times_its_width_once_even_if_a_point_repeats(needs_numba, width, degrees):
    way = np.array([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))])
    points = [(100.3, 99.8) + way * distance for distance in (-80, -7.3, -7.3, 0.4, 80)]
    cover = cover_of("path", points, width, WHITE, 0.5)
    assert cover.sum() == pytest.approx(0.5 * 160 * width, rel=0.04) and cover.max() < 0.51


def test_strokes_stop_at_the_clip_and_are_the_same_inside_it(needs_numba):
    def drawn(clip):
        surface, ink = pygame.Surface((60, 60), depth=32), Strokes()
        surface.set_clip(clip)
        ink.disc((20, 20), 25, WHITE, 0.3)
        ink.ring((30, 30), 18, 2, WHITE)
        ink.path([(0, 3), (59, 41), (5, 59)], 2, WHITE)
        ink.paint(surface)
        return pygame.surfarray.array3d(surface)

    whole = drawn(None)
    for left, top, width, height in (13, 9, 30, 37), (21, 22, 1, 1), (10, 17, 3, 43), (1, 33, 59, 2):
        expected = np.zeros_like(whole)
        expected[left : left + width, top : top + height] = whole[left : left + width, top : top + height]
        assert np.array_equal(drawn((left, top, width, height)), expected)


def test_an_arc_lies_on_the_side_that_it_faces(backend):
    spots = np.argwhere(cover_of("ring", (100, 100), 60, 4, WHITE, 1, math.pi / 2, 0.5) > 0.5) - 99.5
    angles = np.arctan2(spots[:, 1], spots[:, 0])
    assert (angles.min(), angles.max()) == pytest.approx((math.pi / 2 - 0.5, math.pi / 2 + 0.5), abs=0.04)


def test_blending_packed_pixels_matches_the_arithmetic_of_each_channel():
    rng = np.random.default_rng(0)
    (pixel, paint), cover = rng.integers(0, 2**32, (2, 5000), np.uint32), rng.integers(0, 257, 5000, np.uint32)
    blended, hidden = over(pixel, paint, cover), (paint >> 24) / 255 * cover / 256
    for shift in (0, 8, 16):
        expected = (pixel >> shift & 255) * (1 - hidden) + (paint >> shift & 255) * cover / 256
        assert np.abs((blended >> shift & 255) - np.minimum(expected, 255)).max() < 2
