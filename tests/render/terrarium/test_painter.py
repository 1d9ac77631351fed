"""Both ways of painting triangles, against a ray cast through every pixel."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest

from game.compute import accelerator
from game.render.raster.triangles.inputs import NEAR, PAPER, SOLID, TRANSLUCENT, Haze
from game.render.terrarium.painter import TrianglePainter
from game.render.terrarium.projection import Projection
from game.render.terrarium.triangles import joined, triangles
from game.sim.base import kernels
from tests.render.terrarium import test_culling

SIZE = (101, 170)  # no multiple of the rasteriser's stride wide
PROJECTION = Projection((0.0, 0.0, 0.0), 0.0, 0.0, 80.0, SIZE)  # it looks along x, with y to the right
CLEAR_AIR = Haze(1e9, 1.0, 0)
WHITE, RED, BLUE = 0xFFFFFFFF, 0xFFFF0000, 0xFF0000FF


def triangle(corners, colour=WHITE, kind=PAPER):
    return triangles(kind, np.array(corners, float)[..., None], colour)


def screen(depth, colour, kind=PAPER):
    """A triangle across the whole view, whose normal points at the eye."""
    return triangle(depth * np.array([(1, -9, -9), (1, 0, 9), (1, 9, -9)]), colour, kind)


def painted(*parts, haze=CLEAR_AIR):
    """(columns, rows, 3) colours on black. The surface is framed by pixels that must be left alone."""
    window = pygame.Surface((SIZE[0] + 40, SIZE[1] + 4), depth=32)
    window.fill((1, 2, 3))
    backdrop = np.full(SIZE[1], 0xFF000000, np.uint32)
    TrianglePainter().paint(
        window.subsurface((20, 2), SIZE), PROJECTION, joined(parts), backdrop, haze, with_depths=True
    )
    colours = pygame.surfarray.array3d(window)
    assert (colours == (1, 2, 3)).all(axis=2).sum() == window.width * window.height - SIZE[0] * SIZE[1]
    return colours[20:-20, 2:-2]


def ray_cast(corners):
    """The depth at which each pixel's ray meets a triangle, which is infinite where it does not."""
    column, row = np.meshgrid(*(np.arange(side) + 0.5 - side / 2 for side in SIZE), indexing="ij")
    weights = np.stack([np.ones(SIZE), column / 80, -row / 80], axis=-1) @ np.linalg.inv(corners)
    return np.where((weights > 0).all(axis=-1), 1 / weights.sum(axis=-1), np.inf)


def on_an_edge(corners):
    """The pixels that a triangle's outline crosses. A sliver may slip between all the rays."""
    ahead, right, up = np.linspace(corners, np.roll(corners, 1, axis=0), 5000).reshape(-1, 3).T
    columns, rows = (80 * aside[ahead > 0] / ahead[ahead > 0] for aside in (right, -up))
    return np.histogram2d(columns, rows, SIZE, [(-side / 2, side / 2) for side in SIZE])[0] > 0


def well_within(mask):
    """The pixels whose neighbours, two deep, are all in the mask too."""
    return np.lib.stride_tricks.sliding_window_view(np.pad(mask, 2), (5, 5)).all(axis=(2, 3))


def test_a_triangle_before_behind_or_through_the_camera_covers_just_the_pixels_whose_rays_meet_it(backend):
    through = 0
    for corners in np.random.default_rng(0).uniform(-1, 1, (80, 3, 3)):
        depth, colours = ray_cast(corners), painted(triangle(corners))
        hit = well_within(np.isfinite(depth) & (depth > NEAR))
        assert (colours[hit] == 255).all()
        assert not colours[well_within(np.isinf(depth) & ~on_an_edge(corners))].any()
        through += hit.any() and corners[:, 0].min() < 0
    assert through > 20


def test_triangles_that_are_degenerate_huge_or_at_the_eye_stay_inside_the_surface(backend):
    values = np.array([0, 0, 1e-9, -1e-9, NEAR, 1, -1, 1e6, -1e6])
    corners = np.random.default_rng(1).choice(values, (3, 3, 1500))
    assert painted(*(triangles(kind, corners, WHITE) for kind in (SOLID, PAPER))).any()


@pytest.mark.slow
def test_the_rasteriser_never_indexes_out_of_bounds(needs_numba):
    checked = {**os.environ, "NUMBA_BOUNDSCHECK": "1"}
    command = [sys.executable, "-m", "tests.render.terrarium.test_painter"]
    result = subprocess.run(command, cwd=Path(__file__).parents[3], env=checked, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("order", [1, -1])
def test_the_nearer_triangle_shows_whichever_is_given_first(backend, order):
    assert (painted(*[screen(1, RED), screen(2, BLUE)][::order]) == (255, 0, 0)).all()


@pytest.mark.parametrize("backend", ["numba"], indirect=True)
def test_triangles_that_pierce_each_other_meet_along_the_true_line(backend):
    first, second = np.array([(1, -2, -3), (1, -2, 3), (3, 4, 0)]), np.array([(1, 2, -3), (1, 2, 3), (3, -4, 0.5)])
    colours = painted(triangle(first, RED), triangle(second, BLUE))
    for mine, other, colour in ((first, second, (255, 0, 0)), (second, first, (0, 0, 255))):
        nearer = well_within(ray_cast(mine) < ray_cast(other))
        assert nearer.sum() > 1000
        assert (colours[nearer] == colour).all()


def test_a_solid_triangle_shows_only_its_outer_side(backend):
    outer = screen(1, WHITE, SOLID)
    assert painted(outer).all()
    assert not painted(triangles(SOLID, outer.corners.swapaxes(0, 1)[::-1], WHITE)).any()


def test_a_tint_tints_what_is_behind_it_and_not_what_is_in_front(backend):
    tint = screen(2, 0x80FF0000, TRANSLUCENT)
    assert painted(screen(3, BLUE), tint)[50, 80] == pytest.approx((128, 0, 127), abs=2)
    assert painted(screen(1, BLUE), tint)[50, 80].tolist() == [0, 0, 255]


@pytest.mark.parametrize("backend", ["numba"], indirect=True)
def test_a_picture_of_several_bands_has_the_true_gradient_and_depth_at_every_pixel(backend):
    size, corners = (701, 400), np.array([(1, -9, -9), (1, -9, 9), (3, 30, 0)], float)
    surface, shaded = pygame.Surface(size, depth=32), triangles(PAPER, corners[..., None], BLUE, RED)
    projection, backdrop = Projection((0.0, 0.0, 0.0), 0.0, 0.0, 300.0, size), np.zeros(size[1], np.uint32)
    depths = TrianglePainter().paint(surface, projection, shaded, backdrop, CLEAR_AIR, with_depths=True)
    column, row = np.meshgrid(*(np.arange(side) + 0.5 - side / 2 for side in size), indexing="ij")
    weights = np.stack([np.ones(size), column / 300, -row / 300], axis=-1) @ np.linalg.inv(corners)
    assert np.allclose(depths.T, weights.sum(axis=-1), rtol=1e-4)
    assert np.allclose(pygame.surfarray.array_red(surface), 255 * weights[..., 2] / weights.sum(axis=-1), atol=2.5)


def test_haze_grows_with_depth(backend):
    greys = [int(painted(screen(depth, WHITE), haze=Haze(1.0, 2.0, 0))[50, 80, 0]) for depth in (1, 3, 7)]
    assert greys == pytest.approx([255, 255 / 2, 255 / 4], abs=2)


if __name__ == "__main__":  # the run with bounds checks
    kernels.KERNELS.clear()  # so that only the kernels that are called get compiled again
    accelerator.switch_to("numba", count=1)
    test_a_triangle_before_behind_or_through_the_camera_covers_just_the_pixels_whose_rays_meet_it("numba")
    test_triangles_that_are_degenerate_huge_or_at_the_eye_stay_inside_the_surface("numba")
    test_a_picture_of_several_bands_has_the_true_gradient_and_depth_at_every_pixel("numba")
    test_culling.test_planes_anywhere_round_the_eye_leave_some_to_draw("numba")
