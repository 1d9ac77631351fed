"""Both back ends against the reference model: what a boid senses, each of the three rules, and their weighted sum."""

import numpy as np
import pytest

from game.sim.base.vectors import unit
from game.sim.boids.rules import RULES
from game.sim.boids.steering import steer
from game.sim.boids.view import Boids
from game.sim.neighbours import reference
from game.sim.neighbours.spatial_hash import SpatialHash
from tests.sim.worlds import add, world

ONLY_FLOCKING = {"chase": 0, "evade": 0, "avoid": 0, "level": 0, "catch_radius": 0}
SETTINGS = {
    "the defaults": {},
    "soft walls": {"edges": "field"},
    "one cell": {"width": 0.12, "height": 0.12, "depth": 0.12},
    "two cells": {"width": 0.16, "height": 0.16, "depth": 0.16},
    "a narrow view that limits every sense": {"field_of_view": 120, "view_limits": "everything"},
    "a view all round": {"field_of_view": 360},
    "a personal space beyond the range": {"personal_space": 0.1},
    "species that differ": {
        "red__sensing_range": 0.11, "red__cohesion": 1.5, "blue__count_self": True, "blue__alignment": 2,
        "green__personal_space": 0.06, "green__field_of_view": 90,
    },
}  # fmt: skip


def crowd(dimensions, settings):
    """Three species at random in a small world. In 3D they climb and dive too."""
    side = 0.35 if dimensions == 2 else 0.23
    sim = world(dimensions, **ONLY_FLOCKING | {"width": side, "height": side, "depth": side} | settings)
    rng = np.random.default_rng(1)
    for name in ("red", "blue", "green"):
        add(sim, name, rng.random((25, dimensions)) * sim.state.size)
    sim.state.boids.direction[:] = unit(rng.normal(size=(75, dimensions)).astype(np.float32))
    return sim


def assert_follows_the_reference(sim):
    state = sim.state
    rows = zip(state.boids.species, state.boids.position.tolist(), state.boids.direction.tolist(), strict=True)
    boids = [reference.Boid(state.species[kind], position, direction) for kind, position, direction in rows]
    reach = max(each.sensing_range for each in state.species)
    spatial_hash = SpatialHash(state.space, [boid.position for boid in boids], reach)
    senses = [boid.sense(boids, spatial_hash) for boid in boids]

    perception = sim.sensed().perception
    for name in ("flockmates", "to_flock_centre", "flock_heading", "crowding"):
        expected = [getattr(each, name) for each in senses]
        assert np.any(expected), f"this world does not test {name}"
        np.testing.assert_allclose(getattr(perception, name), expected, atol=5e-5, err_msg=name)
    for name in ("cohesion", "alignment", "separation"):
        expected = [getattr(reference, name)(each) for each in senses]
        np.testing.assert_allclose(RULES[name].apply(Boids(lambda: state), perception), expected, atol=2e-4)
    expected = [boid.steering(each) for boid, each in zip(boids, senses, strict=True)]
    np.testing.assert_allclose(steer(state, perception, {})[0], expected, atol=5e-4)


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("case", SETTINGS)
def test_a_random_crowd_senses_and_steers_as_the_reference_does(backend, dimensions, case):
    assert_follows_the_reference(crowd(dimensions, SETTINGS[case]))


@pytest.mark.parametrize("dimensions", [2, 3])
def test_flocks_that_have_formed_sense_and_steer_as_the_reference_does(backend, dimensions):
    sim = crowd(dimensions, {})
    sim.step(40)
    assert_follows_the_reference(sim)


def test_a_boid_turns_and_moves_as_the_reference_does(backend):
    sim = crowd(2, {"min_speed": 0.2, "max_speed": 0.2})
    state = sim.state
    steering = steer(state, sim.sensed().perception, {})[0]
    rows = zip(state.boids.species, state.boids.position.tolist(), state.boids.direction.tolist(), strict=True)
    boids = [reference.Boid(state.species[kind], position, direction) for kind, position, direction in rows]
    sim.step()
    steered = np.flatnonzero(steering.any(axis=1))
    assert len(steered) > 50
    for row in steered:
        boids[row].fly(steering[row], speed=0.2)
        np.testing.assert_allclose(state.boids.direction[row], boids[row].direction, atol=1e-5)
        np.testing.assert_allclose(state.space.offset(state.boids.position[row], boids[row].position), 0, atol=1e-6)
