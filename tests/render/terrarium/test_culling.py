"""A crowd is drawn with fewer triangles, and looks as it does with all of them."""

import numpy as np
import pygame
import pytest

import game
from game.compute import accelerator
from game.render.raster.triangles.inputs import Haze
from game.render.terrarium import culling, planes, shadows
from game.render.terrarium.painter import TrianglePainter
from game.render.terrarium.projection import Projection
from game.render.terrarium.triangles import joined
from game.sim.simulation import Simulation
from game.storage.toml import scenarios

SIZE = (640, 480)
AHEAD = Projection((0.0, 0.0, 0.0), 0.0, 0.0, 600.0, SIZE)  # it looks along x
with_numba = pytest.mark.parametrize("backend", ["numba"], indirect=True)


def crowd(count, centre, spread):
    """Planes in a ball, which head every way."""
    rng = np.random.default_rng(count)
    axes = np.linalg.qr(rng.normal(size=(count, 3, 3)))[0].T.astype(np.float32, order="C")
    offset = axes[0][:, ::-1] * spread * rng.random(count) ** (1 / 3)
    places = (np.array(centre)[:, None] + offset).astype(np.float32)
    return planes.Poses(places, *axes, planes.PLANE_LENGTH, np.ones(places.shape[1], np.float32))


def picture(projection, *parts):
    """(columns, rows) of how much of the green backdrop shows."""
    surface, backdrop = pygame.Surface(SIZE, depth=32), np.full(SIZE[1], 0xFF00FF00, np.uint32)
    TrianglePainter().paint(surface, projection, joined(parts), backdrop, Haze(1e9, 1.0, 0), with_depths=False)
    return pygame.surfarray.array_green(surface) / 255


def without_buried(poses):
    return np.concatenate(culling.visible(poses, AHEAD)[:2])


def paper(poses, rows):
    return planes.paper(poses.only(rows), AHEAD, [(255, 0, 0)], np.zeros(len(rows), np.int32), planes.SIMPLE)


@pytest.mark.parametrize(("distance", "spread"), [(2.5, 0.15), (0.5, 0.1), (0.2, 0.01)])
def test_what_is_drawn_of_a_tight_flock_grows_slower_than_it_does_and_has_no_holes(backend, distance, spread):
    poses, tenfold = (crowd(count, (distance, 0, 0), spread) for count in (3000, 30000))
    rows = without_buried(poses)
    assert len(without_buried(tenfold)) < 5 * len(rows)  # its ragged rim is never buried
    whole, culled = (picture(AHEAD, paper(poses, each)) < 0.5 for each in (np.arange(3000), rows))
    lost = {"numba": 0.005, "numpy": 0.05}[backend]  # numpy goes by corners alone, which frays the rim of a heap
    assert (whole & ~culled).sum() < lost * whole.sum()


@with_numba
def test_in_a_tight_flock_only_the_planes_near_its_rim_leave_trails(backend):
    poses = crowd(10_000, (2.5, 0, 0), 0.3)
    _, clear, trailing = culling.visible(poses, AHEAD)
    assert 0 < len(trailing) < 0.4 * len(clear) and set(trailing) <= set(clear)
    assert np.hypot(*poses.position[1:, trailing]).min() > 0.15


def test_scattered_planes_are_all_kept_however_small_and_come_farthest_first(backend):
    poses = crowd(300, (30, 0, 0), 10)
    glimpsed, rows, trailing = culling.visible(poses, AHEAD)
    assert sorted([*glimpsed, *rows]) == list(range(300)) and len(trailing) > 0.95 * len(rows)
    assert np.diff(poses.position[0, rows]).max() < 0.001


def test_planes_anywhere_round_the_eye_leave_some_to_draw(backend):
    for spread in (0, 1e-9, 0.02, 1, 1e6):
        assert len(without_buried(crowd(500, (0, 0, 0), spread)))


@with_numba
def test_a_crowd_casts_few_shadows_which_are_as_dark_as_all_of_them_one_by_one(backend, monkeypatch):
    space = Simulation(scenarios.load("terrarium").tuned({"ground": 0})).state.space
    poses = crowd(6000, (1, 1, 0.3), 0.25)
    above = Projection((1.14, 0.91, 1.0), 0.0, np.pi / 2, 600.0, SIZE)
    few = shadows.shadows(poses, space)
    monkeypatch.setattr(shadows, "MOST_SHADOWS", 6000)
    every = shadows.shadows(poses, space)
    assert len(few.kinds) < 0.15 * len(every.kinds)
    shade, true_shade = (1 - picture(above, each) for each in (few, every))
    assert shade.sum() == pytest.approx(true_shade.sum(), rel=0.1)


def test_both_back_ends_give_the_same_poses_and_shadows(needs_numba):
    world = game.create("terrarium", boids=900)
    world.step(30)
    state = world.simulation.state
    made = []
    for backend in accelerator.BACKENDS:
        accelerator.switch_to(backend)
        poses = planes.poses_of(state, 0.5, 500, 1)
        made.append(
            (*poses.only(np.arange(900, dtype=np.int32)[::-2])[:4], shadows.shadows(poses, state.space).corners)
        )
    for fast, plain in zip(*made, strict=True):
        assert fast.size and fast == pytest.approx(plain, abs=1e-5)
