"""Commands, the timeline, and sameness across back ends and threads."""

import json

import numpy as np
import pytest

import game
from game.compute import accelerator
from game.sim import timeline
from game.sim.base import serialise
from game.sim.base.errors import InputError
from game.sim.editing.commands import AddBoids, EraseBoids, Move, Place, Remove, Replace, Set, Spawn, Steer, TakeControl
from game.sim.entities import Emitter, Lure, Obstacle, Vortex, Wall
from game.sim.model.state import State
from tests.sim.worlds import world


def script(dimensions):
    """By tick, a little of everything that a player can do."""

    def at(*point):
        return point[:dimensions]

    return {
        0: [Place(Obstacle(at(0.7, 0.5, 0.3), 0.1)), Place(Emitter(at(0.3, 0.3, 0.5), effect="food", swirl=2, drag=1))],
        7: [Place(Wall.between(at(0.1, 0.7, 0.3), at(1.4, 0.8, 0.3))), Set("wander", 0.5), Set("red.stamina", 0.2)],
        20: [Place(Emitter(at(1.0, 0.6, 0.4), effect="fear", stars=20, rate=20, lifetime=0.2)), Set("wind", 0.3)],
        30: [Place(Vortex(at(0.4, 0.4, 0.5))), Spawn("blue", at(1.0, 0.2, 0.6), 30, 0.1), Move(0, at(0.8, 0.4, 0.3))],
        44: [EraseBoids(at(0.5, 0.5, 0.5), 0.1), Remove(1), Set("edges", "field")],
    }


def play(sim, until=70):
    """Follow the script, and return the hash at every tick."""
    hashes, commands = {}, script(sim.state.space.dimensions)
    for tick in range(sim.tick, until + 1):
        sim.step(tick - sim.tick)
        for command in commands.get(tick, []):
            sim.do(command)
        hashes[tick] = sim.state_hash()
    return hashes


@pytest.mark.parametrize("dimensions", [2, 3])
def test_both_back_ends_give_one_hash_at_every_tick(needs_numba, dimensions):
    runs = []
    for name in accelerator.BACKENDS:
        accelerator.switch_to(name)
        runs.append(play(world(dimensions, boids=300, ground=0.1 * (dimensions - 2))))
    assert runs[0] == runs[1] and len(set(runs[0].values())) == len(runs[0])


def test_one_hash_on_any_number_of_threads_and_in_a_crush_past_the_cap(needs_numba):
    hashes = set()
    for name, threads in [("numpy", 1), ("numba", 1), ("numba", 2), ("numba", 3)]:
        accelerator.switch_to(name, threads)
        entities = [Lure((0.5, 0.5)), Emitter((0.5, 0.5), rate=200_000, effect="fear")]
        sim = world(boids=4000, width=1, height=1, entities=entities)
        sim.do(Spawn("red", (0.5, 0.5), 800, 0.05))
        sim.step(6)
        hashes.add(sim.state_hash())
    assert len(hashes) == 1


def test_seeds_differ_and_repeat():
    assert world(boids=30, seed=1).state_hash() == world(boids=30, seed=1).state_hash() != world(boids=30).state_hash()


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_seek_finds_every_tick_as_it_was_and_playing_on_replays(dimensions):
    sim = world(dimensions, boids=60)
    hashes = play(sim)
    for tick in [69, 0, 30, 29, 44, 7, 60, 70, 3]:
        sim.seek(tick)
        assert sim.state_hash() == hashes[tick]
    sim.step(67)
    assert sim.state_hash() == hashes[70]


def test_acting_in_the_past_starts_a_new_future():
    sim, fresh = world(boids=60), world(boids=60)
    play(sim)
    sim.seek(25)
    play(fresh, until=25)
    for each in (sim, fresh):
        each.do(Set("agility", 0.5))
        assert each.timeline.end == 25
        each.step(50)
        each.seek(65)
    assert sim.state_hash() == fresh.state_hash()


def test_a_cancelled_seek_leaves_the_world_where_it_was():
    sim = world(boids=60)
    hashes = play(sim)
    seek = sim.seeking(25)
    assert [next(seek) for _ in range(10)] == [k / 25 for k in range(10)]
    seek.close()
    assert sim.state_hash() == hashes[70]
    sim.seek(50)
    assert sim.state_hash() == hashes[50]


def test_keyframes_thin_out_to_fit_their_budget(monkeypatch):
    sim = world(boids=100)
    monkeypatch.setattr(timeline, "KEYFRAME_BUDGET", 5.5 * serialise.nbytes(sim.state))
    sim.step(100)
    early = sim.state_hash()
    sim.step(300)
    assert [keyframe.state.tick for keyframe in sim.timeline.keyframes] == [0, 30, 120, 240, 360]
    sim.seek(100)
    assert sim.state_hash() == early


def test_an_overlong_log_forgets_its_oldest_part(monkeypatch):
    monkeypatch.setattr(timeline, "MAX_LOG", 100)
    sim, hashes = world(boids=10), {}
    for k in range(200):
        sim.step()
        sim.do(Set("wind", k / 200))
        hashes[sim.tick] = sim.state_hash()
    start = sim.timeline.start
    assert start > 0 and len(sim.timeline.log) <= 100
    for tick in (start, 199):
        sim.seek(tick)
        assert sim.state_hash() == hashes[tick]
    with pytest.raises(InputError, match=f"from {start} to 200"):
        sim.seek(0)


def test_a_restart_keeps_the_tuning_and_applies_what_waited_for_it():
    sim = world(boids=30, seed=5)
    sim.do(Set("boids", 2400))
    sim.do(Set("red.agility", 0.9))
    assert len(sim.state.boids) == 30 and sim.state.size == (1.5, 1.0)
    again = sim.restarted()
    assert again.state.size == (3.0, 2.0)
    assert again.state_hash() == world(boids=2400, red__agility=0.9, seed=5).state_hash()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (Set("agilty", 0.5), "Did you mean 'agility'"),
        (Set("pink.agility", 0.5), "red, blue, green"),
        (Set("agility", float("nan")), "from 0 to 1"),
        (Set("boids", 200_001), "from 0 to 200000"),
        (Spawn("red", (0.5, 0.5), 200_000, 0.1), "at most 200,000"),
        (Spawn("red", (0.5, float("inf")), 1, 0.1), "position"),
        (AddBoids("red", np.array([[np.nan, 0]], np.float32), np.zeros(1, np.float32)), "NaN"),
        (Place(Obstacle((0.5, 0.5, 0.5))), "2 coordinates"),
        (Replace(0, Lure((0.5, 0.5))), "same kind"),
        (Remove(7), "id 7"),
        (TakeControl(99), "id 99"),
        (Steer((1.0, 0.0)), "Nobody"),
    ],
)
def test_a_refused_command_names_the_cause_and_loses_nothing_not_even_the_future(command, cause):
    sim = world(boids=10, entities=[Obstacle((0.2, 0.2))])
    sim.step(5)
    sim.seek(2)
    before = sim.state_hash()
    with pytest.raises(InputError, match=cause):
        sim.do(command)
    assert (sim.state_hash(), sim.timeline.end) == (before, 5)


def test_a_state_survives_being_encoded_and_carries_on_alike():
    sim, arrays = world(boids=60), []
    play(sim, until=35)
    data = json.loads(json.dumps(serialise.encode(sim.state, arrays)))
    twin = type(sim)(sim.scenario, origin=serialise.decode(State, data, arrays))
    sim.step(20)
    twin.step(20)
    assert twin.state_hash() == sim.state_hash()


def test_what_is_derived_from_a_world_is_worked_out_again_after_each_kind_of_edit():
    world, asked = game.create("arena", boids=5), []

    def derive(state):
        asked.append(state.tick)

    edits = [
        lambda: world.set("agility", 0.3),
        lambda: world.set("wind", 0.1),
        lambda: world.add_obstacle((0.2, 0.2), 0.05),
    ]
    for edit in [lambda: None, *edits]:
        edit()
        for _ in range(2):
            world.simulation.state.derived(derive)
            world.step()
    assert asked == [0, 2, 4, 6]
