"""Several players fly at once, each from a seat."""

import numpy as np
import pytest

import game
from game.compute import accelerator
from game.sim.boids.pilot import BOOST, CRUISE
from game.sim.boids.speed import speed_range
from game.sim.editing.commands import Steer, TakeControl

WAYS = (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)


def flown(ids=(599, 0, 300)):
    world = game.create("arena", seed=1, catch_radius=0, avoid=0)
    for id in list(world.things):
        world.remove(id)
    for seat, (id, way) in enumerate(zip(ids, WAYS, strict=True)):
        world.simulation.do(TakeControl(id, seat))
        world.simulation.do(Steer(way, boosting=seat == 1, seat=seat))
    return world


@pytest.mark.parametrize("ids", [(599, 0, 300), (256, 255, 257)])
def test_each_pilot_obeys_its_own_seat(backend, ids):
    world = flown(ids)
    world.step(85)
    state = world.simulation.state
    assert state.boids.direction[list(ids)] == pytest.approx(np.array(WAYS), abs=0.05)
    top_speed = speed_range(state)[1][list(ids)]
    assert state.boids.speed[list(ids)] / top_speed == pytest.approx([CRUISE, BOOST, CRUISE], rel=0.01)


def test_several_pilots_give_the_same_bits_on_both_back_ends_and_after_a_load(needs_numba, tmp_path):
    hashes = set()
    for name in accelerator.BACKENDS:
        accelerator.switch_to(name)
        world = flown()
        world.step(10)
        world.save(tmp_path / "three.flock")
        loaded = game.load(tmp_path / "three.flock")
        for each in (world, loaded):
            each.step(10)
            hashes.add(each.state_hash())
    assert len(hashes) == 1


def test_a_flight_ends_with_its_own_boid_only():
    world = flown()
    world.remove_boids(world.boids.id == 599)
    assert [(each.seat, each.id) for each in world.simulation.state.pilots] == [(1, 0), (2, 300)]


def test_two_seats_cannot_fly_one_boid():
    with pytest.raises(game.InputError, match="Another player"):
        flown().simulation.do(TakeControl(0, seat=2))
