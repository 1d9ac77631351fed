"""Attraction between species, and fog."""

import numpy as np
import pytest

import game
from game.sim.analysis.inspection import inspect


@pytest.mark.parametrize("name", ["empty", "skywar"])
def test_attraction_agrees_with_brute_force(backend, name):
    world = game.create(name, boids=300, width=0.5, height=0.4, depth=0.5, sensing_range=0.1, personal_space=0.03)
    names, table = list(world.counts()), np.array([[0.5, -1, 0], [1, 0, 0.25], [0, 0, 0]])
    for own, row in zip(names, table, strict=True):
        world.set_species(own, attraction=dict(zip(names, row, strict=True)))
    state, kind = world.simulation.state, world.boids.species
    offset = state.space.offset(world.boids.location[:, None], world.boids.location[None]).astype(float)
    distance = np.linalg.norm(offset, axis=2) + np.eye(len(kind))
    tent = np.interp(distance, [0.03, 0.065, 0.1], [0, 1, 0])
    pull = np.where(distance < 0.03, 2 * (distance / 0.03 - 1), table[kind][:, kind] * tent)
    expected = (offset * (pull / distance)[..., None]).sum(axis=1) / 4 * (kind < 2)[:, None]
    np.testing.assert_allclose(world.simulation.sensed().perception.attraction, expected, atol=1e-3)
    assert np.abs(expected).max() > 0.3


def test_in_fog_a_boid_senses_neither_prey_nor_hunters_and_is_not_sensed(backend):
    world = game.create("empty", catch_radius=0, min_speed=0, max_speed=0)
    world.add_boids("red", [(0.5, 0.5), (0.5, 0.51)])
    world.add_boids("blue", [(0.53, 0.5)])
    world.add_boids("green", [(0.47, 0.5)])
    clear = world.simulation.sensed().perception
    assert clear.prey_pull[0, 0] > 0 < clear.threat_push[0, 0] and clear.threat_push[2].any()
    world.add_emitter("fog", (0.5, 0.5), radius=0.02)
    foggy, seen = world.simulation.sensed().perception, inspect(world.simulation, 0)
    assert not foggy.prey_pull.any() and not foggy.threat_push.any() and foggy.flockmates[0] == 1
    assert (len(seen.prey), len(seen.threats), len(seen.flockmates)) == (0, 0, 1)


def test_puffs_of_fog_cover_until_they_have_faded(backend):
    world = game.create("empty", catch_radius=0, min_speed=0, max_speed=0)
    world.add_boids("red", [(0.5, 0.5)])
    world.add_boids("blue", [(0.5, 0.56)])
    fog = world.add_emitter("fog", (0.5, 0.48), radius=0, speed=0, lifetime=0.5, lifetime_spread=0)
    world.step(5)
    world.remove(fog)
    assert not world.simulation.sensed().perception.prey_pull.any()
    world.step(35)
    assert world.simulation.sensed().perception.prey_pull[0, 1] > 0
