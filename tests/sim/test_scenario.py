"""How a scenario and a seed become a world."""

import dataclasses

import numpy as np
import pytest

from game.sim.entities import Obstacle
from game.sim.model.releases import Flock
from game.sim.scenario import Scenario
from tests.sim.worlds import CYCLE

BASE = Scenario("test", CYCLE, entities=(Obstacle((0.5, 0.5), 0.3),))


@pytest.mark.parametrize("boids", [0, 1, 2, 599, 600])
def test_species_start_equal_to_within_one(boids):
    counts = list(BASE.tuned({"boids": boids}).start(0).counts().values())
    assert sum(counts) == boids and max(counts) - min(counts) <= 1


def test_boids_start_evenly_over_the_open_space_with_random_velocities():
    boids = BASE.tuned({"boids": 6000, "width": 1.5}).start(0).boids
    distance = np.linalg.norm(boids.position - [0.75, 0.5], axis=1)
    assert distance.min() > 0.3
    assert (distance < 0.4).mean() == pytest.approx(np.pi * (0.4**2 - 0.304**2) / (1.5 - np.pi * 0.304**2), abs=0.015)
    assert np.linalg.norm(boids.direction.mean(axis=0)) < 0.04 and boids.speed.std() > 0.02


@pytest.mark.parametrize(
    ("values", "size"),
    [({"boids": 60}, (1.5, 1)), ({"boids": 5400}, (4.5, 3)), ({"boids": 5400, "width": 2}, (2, 1))],
)
def test_the_world_grows_to_keep_its_density_unless_its_size_is_given(values, size):
    assert BASE.tuned(values).size == size


def test_flocks_divide_the_boids_by_their_counts():
    flocks = Flock("red", (0.1, 0.2), 30, 0.05, 90), Flock("blue", (0.9, 0.8), 10, 0.05)
    state = dataclasses.replace(BASE, flocks=flocks).tuned({"boids": 200}).start(0)
    assert state.counts() == {"red": 150, "blue": 50, "green": 0}
    assert np.linalg.norm(state.boids.position[:150] - [0.15, 0.2], axis=1).max() < 0.0501
    np.testing.assert_allclose(state.boids.direction[0], [0, 1], atol=1e-6)
