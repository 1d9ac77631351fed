"""Undo and redo walk through the builds that a player made, and the run still replays."""

import dataclasses

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import game
from game.sim import undo
from game.sim.base import serialise
from game.sim.editing.commands import Edit, EraseBoids, Move, Place, Remove, Set, Shift, Spawn
from game.sim.editing.species_commands import AddSpecies, RemoveSpecies, ReplaceSpecies
from game.sim.entities import Emitter, Lure, Nest, Obstacle, Wall
from game.sim.model.species import Species
from game.sim.undo import UndoList
from game.storage.flock import saves
from game.storage.toml import scenario_export, scenarios


def edits_of(name="arena", **values):
    return UndoList(game.create(name, seed=2, **{"boids": 30} | values).simulation)


def edit(edits, *commands):
    for command in commands:
        edits.do(command)
    edits.end_step()


def build(edits):
    return serialise.digest(edits.simulation.build())


def perform(edits, action, x, y):
    """One thing that a player might do. Those that make no sense in the world as it is are refused."""
    simulation, state, place = edits.simulation, edits.simulation.state, (1.5 * x, y)
    ids, species = list(state.entities) or [0], state.species[int(x * len(state.species))]
    id = ids[int(y * len(ids))]
    renamed = dataclasses.replace(species, name=f"n{int(50 * y)}")
    match action:
        case "play":
            simulation.step(1 + int(8 * x))
        case "reset":
            edits.replace(simulation.restarted(int(3 * x)), "the reset")
        case "hold":
            edit(edits, Place(Lure(place, held=True)), Remove(state.next_entity))
        case _:
            commands = {
                "rock": [Place(Obstacle(place, 0.03))],
                "stroke": [Place(Wall.between(place, (0.7, y))), Place(Wall.between((0.7, y), (0.2, x)))],
                "emitter": [Place(Emitter(place, rate=60))],
                "nest": [Place(Nest(place, species=species.name, rate=30))],
                "drag": [Move(id, place), Shift(tuple(ids), (0.01, 0.0))],
                "delete": [Edit({id: None})],
                "tune": [Set(f"{species.name}.agility", y), Set("wind", x)],
                "more boids": [Set("boids", int(40 * x))],
                "spawn": [Spawn(species.name, place, 4, 0.05, y)],
                "erase": [EraseBoids(place, 0.3)],
                "add species": [AddSpecies(Species(f"s{len(state.species)}", (species.name,)))],
                "rename": [ReplaceSpecies(species.name, renamed)],
                "remove species": [RemoveSpecies(species.name)],
            }[action]
            try:
                edit(edits, *commands)
            except game.InputError:
                edits.end_step()


ACTIONS = ["play", "play", "reset", "hold", "rock", "stroke", "emitter", "nest", "drag", "delete", "tune", "more boids"]
ACTIONS += ["spawn", "erase", "add species", "rename", "remove species"]
SHARES = st.floats(0.01, 0.99)


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(["arena", "mill"]), st.lists(st.tuples(st.sampled_from(ACTIONS), SHARES, SHARES), max_size=14))
def test_any_edits_undone_give_the_first_build_and_redone_the_last_and_the_save_replays(tmp_path, name, script):
    edits = edits_of(name)
    builds = [build(edits)]
    for action in script:
        perform(edits, *action)
        builds[len(edits.done) :] = [build(edits)]
    for expected in reversed(builds[:-1]):
        assert edits.undo() and build(edits) == expected
        edits.simulation.step()
    assert edits.undo() is None
    for expected in builds[1:]:
        assert edits.redo() and build(edits) == expected
    assert edits.redo() is None

    simulation = edits.simulation
    saves.save(simulation, tmp_path / "run.flock")
    loaded, notice = saves.load(tmp_path / "run.flock")
    loaded.seek(0)
    loaded.step(simulation.tick)
    assert (notice, loaded.state_hash()) == ("", simulation.state_hash())
    assert serialise.digest(loaded.build()) == builds[-1]
    exported = scenarios.from_text(scenario_export.text(simulation))
    assert serialise.digest(exported.start(exported.seed)) == simulation.restarted().state_hash()


def test_undo_leaves_time_and_later_boids_alone():
    edits = edits_of("empty", boids=0)
    edit(edits, Spawn("red", (0.3, 0.3), 5, 0.05))
    edits.simulation.step(20)
    edit(edits, Spawn("green", (1.2, 0.8), 7, 0.05))
    edit(edits, Place(Wall.between((0.1, 0.1), (0.2, 0.1))))
    edits.simulation.step(20)
    reds = edits.simulation.state.boids.position[:5].copy()
    assert [edits.undo(), edits.undo()] == ["adding the wall", "releasing 7 Green"]
    state = edits.simulation.state
    assert (state.tick, state.entities) == (40, {}) and np.array_equal(state.boids.position, reds)


def test_a_future_dropped_by_editing_in_the_past_comes_back():
    edits = edits_of()
    edits.simulation.step(50)
    edit(edits, Set("wind", 1))
    edits.simulation.step(50)
    end = edits.simulation.state_hash()
    edits.simulation.seek(20)
    edit(edits, Place(Obstacle((0.2, 0.2))))
    assert edits.simulation.timeline.end == 20
    assert edits.undo() == "adding the rock" and edits.simulation.tick == 20
    edits.simulation.seek(100)
    assert edits.simulation.state_hash() == end


def test_undo_in_the_past_stays_there_and_redo_gives_the_future_back():
    edits = edits_of("empty")
    edit(edits, Place(Obstacle((0.2, 0.2))))
    edits.simulation.step(50)
    end = edits.simulation.state_hash()
    edits.simulation.seek(20)
    edits.undo()
    assert (edits.simulation.tick, edits.simulation.state.entities) == (20, {})
    edits.redo()
    edits.simulation.seek(50)
    assert edits.simulation.state_hash() == end


def test_erased_boids_come_back():
    edits = edits_of()
    edits.simulation.step(10)
    before = edits.simulation.state_hash()
    edit(edits, EraseBoids((0.7, 0.5), 2))
    assert (edits.undo(), edits.simulation.state_hash()) == ("erasing boids", before)


def test_it_is_hundreds_of_steps_deep_and_a_new_edit_ends_the_redoing():
    edits = edits_of()
    first = build(edits)
    for step in range(300):
        edit(edits, Set("wind", (step + 1) / 300))
        if step % 3 == 0:
            edits.replace(edits.simulation.restarted(), "the reset")
    assert len(list(iter(edits.undo, None))) == 400 and build(edits) == first
    edit(edits, Set("gravity", 0))
    assert edits.redo() is None


def test_the_oldest_steps_go_when_the_runs_that_they_keep_pass_the_budget(monkeypatch):
    edits = edits_of()
    monkeypatch.setattr(undo, "RUNS_BUDGET", 9 * serialise.nbytes(edits.simulation.state))
    for seed in range(20):
        edits.replace(edits.simulation.restarted(seed), "the new seed")
    seeds = [edits.simulation.seed for _ in iter(edits.undo, None)]
    assert seeds == [18, 17, 16, 15, 14]


@pytest.mark.parametrize("then", ["act", "save"])
def test_a_held_force_never_outlives_its_hold(then, tmp_path):
    simulation = game.create("empty").simulation
    simulation.do(Place(Lure((0.5, 0.5), held=True)))
    simulation.step(20)
    assert simulation.state.forces and not simulation.build().entities
    if then == "act":
        simulation.do(Remove(0))
        simulation.seek(10)
        simulation.step(2)
        assert simulation.state.forces
        simulation.do(Set("wind", 1))
    else:
        saves.save(simulation, tmp_path / "run.flock")
        simulation = saves.load(tmp_path / "run.flock").simulation
        simulation.step()
    assert not simulation.state.forces
