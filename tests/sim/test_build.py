"""The build is a value that edits change and time does not."""

import dataclasses
import warnings

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import game
from game.sim.base import serialise
from game.sim.editing.commands import Edit, EraseBoids, Move, Place, Remove, Replace, Set, Spawn
from game.sim.editing.species_commands import AddSpecies, RemoveSpecies, ReplaceSpecies
from game.sim.entities import Emitter, Gate, Lure, Nest, Obstacle
from game.sim.model.releases import RemovedBoids
from game.sim.model.species import Species
from game.sim.simulation import Simulation
from game.sim.undo import UndoList
from game.storage.flock import saves
from tests.sim.test_undo import edit, edits_of


class Spin(game.Rule):
    def __init__(self, way=1.0):
        self.way = way

    def apply(self, boids, perception):
        return boids.direction[:, ::-1] * [self.way, -self.way]


def built(simulation):
    """The build, but for the ids of its things. A held lure uses up an id, so those depend on what else was done."""
    return serialise.digest(dataclasses.replace(simulation.build(), ids=()))


def commands_for(action, edits, x, y):
    """One edit. It picks things and species by their order in the latest build, so that both players pick the same."""
    build = edits.simulation.latest_build
    place = (1.5 * x, y)
    species = build.species[int(x * len(build.species))]
    id = list(build.entities)[int(y * len(build.entities))] if build.entities else 10**6
    return {
        "rock": [Place(Obstacle(place, 0.03))],
        "emitter": [Place(Emitter(place, rate=60))],
        "nest": [Place(Nest(place, species=species.name, rate=30))],
        "gate": [Place(Gate(place, half=(0.1, 0.0), passes=(species.name,)))],
        "drag": [Move(id, place), Move(id, (y, x))],
        "delete": [Remove(id)],
        "tune": [Set(f"{species.name}.agility", y), Set("wind", x)],
        "more boids": [Set("boids", int(40 * x))],
        "release": [Spawn(species.name, place, 4, 0.05, y, kept=True)],
        "erase": [EraseBoids(place, 0.3, kept=True)],
        "add species": [AddSpecies(Species(f"s{int(9 * y)}", (species.name,)))],
        "remove species": [RemoveSpecies(species.name)],
    }[action]


def perform(edits, action, x, y):
    simulation = edits.simulation
    try:
        match action:
            case "play":
                simulation.step(1 + int(8 * x))
            case "undo":
                edits.undo()
            case "redo":
                edits.redo()
            case "reset":
                edits.replace(simulation.restarted(), "the reset")
            case "hold":
                edits.do(Place(Lure((x, y), held=True)))
                edits.do(Remove(simulation.state.next_entity - 1))
            case "rename":
                edits.catch_up()
                species = simulation.state.species[int(x * len(simulation.state.species))]
                edits.do(ReplaceSpecies(species.name, dataclasses.replace(species, name=f"n{int(9 * y)}")))
            case _:
                for command in commands_for(action, edits, x, y):
                    edits.do(command)
    except game.InputError:
        pass  # both players are refused alike
    edits.end_step()


EDITS = ["rock", "emitter", "nest", "gate", "drag", "delete", "tune", "more boids", "release", "erase", "hold"]
EDITS += ["add species", "rename", "remove species"]
ACTIONS = [*EDITS, "reset", *["seek", "undo"] * 4, "redo", "redo"]
SHARES = st.floats(0.01, 0.99)


def check_seeking_changes_no_build(name, script, folder):
    seeker = edits_of(name)
    plain = edits_of(name)
    for action, x, y in script:
        if action == "seek":
            seeker.simulation.seek(int(x * seeker.simulation.timeline.end))
        else:
            tops = [edits.done[-1:] for edits in (seeker, plain)]
            for edits in (seeker, plain):
                perform(edits, action, x, y)
                perform(edits, "play", y, x)
            if action in EDITS and seeker.done[-1:] != tops[0] and plain.done[-1:] == tops[1]:
                plain.replace(plain.simulation.fork(), "nothing")  # it only began a new future, which is a step too
        assert built(seeker.simulation) == built(plain.simulation)

    saves.save(seeker.simulation, folder / "run.flock")
    loaded, notice = saves.load(folder / "run.flock")
    assert (notice, built(loaded)) == ("", built(plain.simulation))
    loaded.seek(0)
    loaded.seek(seeker.simulation.tick)
    assert loaded.state_hash() == seeker.simulation.state_hash()
    loaded.seek(loaded.timeline.end)
    assert built(loaded) == built(plain.simulation)


@pytest.mark.slow
@settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from(["arena", "mill"]),
    st.lists(st.tuples(st.sampled_from(ACTIONS), SHARES, SHARES), min_size=8, max_size=24),
)
def test_edits_with_seeks_between_them_give_the_same_build_as_without(tmp_path, name, script):
    check_seeking_changes_no_build(name, script, tmp_path)


def three_rocks():
    edits = edits_of("empty")
    for x in (0.2, 0.4, 0.6):
        edits.simulation.step(10)
        edit(edits, Place(Obstacle((x, 0.5))))
    edits.simulation.step(10)
    return edits


def test_undo_of_an_edit_in_the_future_changes_nothing_on_screen():
    edits = three_rocks()
    edits.simulation.seek(5)
    before = edits.simulation.state_hash()
    assert edits.undo() == "adding the rock"
    assert edits.simulation.state_hash() == before and len(edits.simulation.build().entities) == 2
    edits.simulation.step(60)
    assert [each.position[0] for each in edits.simulation.state.obstacles] == [0.2, 0.4]


def test_an_edit_in_the_past_changes_only_what_the_player_changed():
    edits = three_rocks()
    edit(edits, Replace(0, Obstacle((0.2, 0.5), radius=0.2)), Set("red.chase", 3))
    edits.simulation.seek(15)
    red = edits.simulation.state.species[0]
    edit(edits, Replace(0, Obstacle((0.9, 0.9))))
    assert edits.simulation.state.entities[0] == Obstacle((0.9, 0.9), radius=0.2)
    edits.undo()
    edit(edits, ReplaceSpecies("red", dataclasses.replace(red, hunts=())))
    assert edits.simulation.state.species[0] == dataclasses.replace(red, hunts=(), chase=3)


@pytest.mark.parametrize("command", [Move(0, (0.9, 0.9)), Edit({0: Obstacle((0.9, 0.9))})])
def test_a_thing_that_was_removed_later_stays_removed(command):
    edits = three_rocks()
    edit(edits, Remove(0))
    edits.simulation.seek(15)
    edit(edits, command)
    assert list(edits.simulation.state.entities) == [1, 2]


@pytest.mark.parametrize("why", ["replaced", "missing"])
def test_a_save_that_loses_its_past_keeps_what_was_built_later(why, tmp_path):
    simulation = three_rocks().simulation
    simulation.add_rule(Spin(), [1, 1, 1])
    if why == "replaced":
        simulation.replace_rule("spin", Spin(-1))
    simulation.seek(5)
    saves.save(simulation, tmp_path / "run.flock")
    loaded = saves.load(tmp_path / "run.flock", missing_ok=True).simulation
    assert loaded.timeline.start == 5 and len(loaded.build().entities) == 3


def test_from_python_a_change_or_a_reset_after_a_seek_drops_the_future():
    for then in (lambda world: world.set("wind", 1), lambda world: world.reset()):
        world = game.create("empty")
        world.step(10)
        world.add_obstacle((0.5, 0.5))
        world.seek(5)
        then(world)
        world.reset()
        assert not world.things


@pytest.mark.parametrize("from_an_old_file", [False, True])
def test_removed_boids_stay_the_same_ones_when_another_species_goes(from_an_old_file):
    world = game.create("empty")
    world.add_boids("red", [(0.1, 0.1), (0.2, 0.1)])
    world.add_boids("blue", [(0.1, 0.5), (0.2, 0.5), (0.3, 0.5), (0.4, 0.5)])
    if from_an_old_file:
        build = world.simulation.build()
        removal = RemovedBoids(np.array([0, 3], np.int32))
        world.simulation = Simulation(dataclasses.replace(build, releases=(*build.releases, removal)))
    else:
        world.remove_boids(np.isin(world.boids.id, [0, 3]))
    world.remove_species("red")
    world.set_species("blue", name="teal")
    world.reset()
    assert world.boids.position[:, 0] == pytest.approx([0.1, 0.3, 0.4])


def test_a_rule_that_is_removed_and_added_again_leaves_a_save_its_past(tmp_path):
    world = game.create("arena", boids=20)
    world.add_rule(Spin())
    world.step(5)
    world.remove_rule("spin")
    world.step(5)
    world.add_rule(Spin())
    world.step(5)
    with warnings.catch_warnings(action="error"):
        world.save(tmp_path / "run.flock")
    loaded = game.load(tmp_path / "run.flock", rules=[Spin()])
    loaded.seek(0)
    loaded.step(15)
    assert loaded.state_hash() == world.state_hash()

    world.remove_rule("spin")
    world.add_rule(Spin(way=-1))  # a save could not replay both
    with pytest.warns(UserWarning, match="not its past"):
        world.save(tmp_path / "run.flock")


def test_the_log_grows_in_step_with_the_releases_that_are_undone():
    def log_size(count):
        edits = UndoList(game.create("empty").simulation)
        for k in range(count):
            edit(edits, Spawn("red", (k / count, 0.5), 1, 0.0))
        while edits.undo():
            pass
        return len(str(serialise.encode(edits.simulation.timeline.log, [])))

    assert log_size(80) < 2.1 * log_size(40)
