"""Polarisation, rotation and the number of flocks."""

import numpy as np
import pytest

from game.sim.analysis.measures import flock_count, polarisation, rotation
from tests.sim.worlds import add, world

ANGLES = np.linspace(-np.pi, np.pi, 40, endpoint=False)
RING = 0.2 * np.array([np.cos(ANGLES), np.sin(ANGLES)]).T


@pytest.mark.parametrize("centre", [(0.7, 0.5), (0.0, 0.0)])
def test_a_turning_ring_has_rotation_and_no_polarisation_wherever_it_lies(centre):
    sim = world()
    add(sim, "red", RING + centre, ANGLES + np.pi / 2)
    assert (rotation(sim.state), polarisation(sim.state)) == pytest.approx((1, 0), abs=1e-3)


def test_a_marching_ring_is_the_other_way_round():
    sim = world()
    add(sim, "red", RING + 0.5, 0.4)
    assert (rotation(sim.state), polarisation(sim.state)) == pytest.approx((0, 1), abs=1e-3)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_flocks_are_the_connected_groups(backend, dimensions):
    sim = world(dimensions, boids=400, edges="field", sensing_range=0.07 if dimensions == 2 else 0.22)
    boids, reach = sim.state.boids, sim.state.species[0].sensing_range
    linked = np.linalg.norm(boids.position[:, None] - boids.position, axis=2) < reach
    linked &= boids.species[:, None] == boids.species
    for _ in range(9):
        linked = linked.astype(np.float32) @ linked > 0
    expected = int((np.unique(linked, axis=0).sum(axis=1) >= 3).sum())
    assert flock_count(sim.state) == expected > 10


def test_an_empty_world_measures_zero(backend):
    assert (polarisation(world().state), rotation(world().state), flock_count(world().state)) == (0, 0, 0)
