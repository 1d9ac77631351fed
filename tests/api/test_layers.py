"""Layers from Python, and under seeks, saves, exports and undo."""

import numpy as np
import pytest

import game
from game.compute import accelerator
from game.sim.base import serialise
from game.sim.editing.commands import Set
from game.sim.editing.layer_commands import AddLayer, Paint, RemoveLayer, RenameLayer
from game.sim.model.layer import MAX_PAINT_POINTS, BrushStroke, Layer
from game.sim.undo import UndoList


def living(boids=90):
    """A world that uses every feature of layers and hunger."""
    world = game.create("arena", seed=3, boids=boids)
    world.add_layer("grass", fill=0.8, growth=0.3, nutrition=0.2)
    world.add_layer("scent", diffusion=0.002, decay=0.5)
    world.paint("grass", (0.99, 0.3), radius=0.2, value=0)
    world.paint("scent", (0.2, 0.2), radius=0.1)
    world.add_wall((0.1, 0.4), (0.4, 0.3))
    world.add_emitter("fire", (0.8, 0.8))
    world.add_part("scare", (0.3, 0.7), acts_on=["red"])
    world.set_species("red", hunger=0.2, eats={"grass": 20}, lays={"scent": 3}, speed_mutation=0.1, size=2)
    world.set_species("blue", seeks={"grass": 0.5, "scent": -1}, becomes_on={"scent": "green"})
    world.set_species("green", becomes="blue", becomes_rate=0.5)
    return world


def test_both_back_ends_give_the_same_bits(needs_numba):
    hashes = set()
    for backend in accelerator.BACKENDS:
        accelerator.switch_to(backend)
        simulation = living().simulation
        simulation.step(90)
        hashes.add(simulation.state_hash())
    assert len(hashes) == 1 and simulation.state.next_boid > 90


def test_a_run_replays_after_a_seek_and_from_a_save(tmp_path):
    world = living()
    world.step(40)
    world.paint("scent", (0.7, 0.7))
    world.set("grass.fill", 0.5)
    world.step(10)
    end, history = world.state_hash(), world.history()
    world.seek(35)
    world.save(tmp_path / "run.flock")
    for each in (world, game.load(tmp_path / "run.flock")):
        each.seek(0)
        each.step(50)
        assert each.state_hash() == end and np.array_equal(each.history()["scent"], history["scent"])


@pytest.mark.parametrize("boids", [90, 2400])  # the second world has grown
def test_an_export_starts_as_the_reset_world_does(boids, tmp_path):
    world = living(boids)
    painted = world.layers
    world.step(5)
    world.export(tmp_path / "world.toml")
    world.reset()
    assert game.create(tmp_path / "world.toml").state_hash() == world.state_hash()
    assert all(np.array_equal(world.layers[name], painted[name]) for name in painted)


def test_paint_is_a_round_disc_from_the_top_left_and_wraps_at_a_seam():
    world = game.create("empty")
    world.add_layer("zone")
    world.paint("zone", (0, 0.25), radius=0.1, value=0.5)
    values = world.layers["zone"]
    assert values[25, 0] == values[25, -1] == values[16, 0] == values[25, 9] == 0.5 and values[25, 10] == 0
    assert np.count_nonzero(values) == pytest.approx(100 * np.pi, rel=0.02)
    values[:] = 9
    assert world.layers["zone"].max() == 0.5


def test_the_history_and_the_measures_have_each_layer_s_mean():
    world = game.create("empty")
    world.step(2)
    world.add_layer("scent", fill=0.5)
    world.add_layer("tick", fill=1)
    world.step(1)
    assert world.history()["scent"].tolist() == [0, 0, 0.5, 0.5]
    assert (world.measures()["scent"], world.measures()["tick"], world.measures()["tick.mean"]) == (0.5, 3, 1)


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda world: world.add_layer("grass"), "Two layers are named"),
        (lambda world: world.add_layer("red"), "cannot both be named"),
        (lambda world: world.add_species("grass"), "cannot both be named"),
        (lambda world: world.add_layer("a.b"), "no full stop"),
        (lambda world: world.add_layer("mud", diffusion=1), "diffusion must be a number from 0 to 0.02"),
        (lambda world: world.add_layer("mud", growht=1), "growth"),
        (lambda world: world.set("grass.decay", -1), "decay must be"),
        (lambda world: world.set("grass.decya", 1), "decay"),
        (lambda world: world.paint("gras", (0.5, 0.5)), "grass"),
        (lambda world: world.paint("grass", (1.5, 0.5)), "from 0 to 1"),
        (lambda world: world.paint("grass", (0.5, 0.5), value=2), "value must be"),
        (lambda world: world.paint("grass", (0.5, 0.5), radius=float("nan")), "radius must be"),
        (lambda world: world.set_species("red", eats={"hay": 1}), "layer"),
        (lambda world: world.set_species("red", eats="grass"), "must map layers to numbers"),
        (lambda world: world.set_species("red", seeks={"grass": 2}), "seeks must be a number from -1 to 1"),
        (lambda world: world.set_species("red", becomes="pink"), "species"),
        (lambda world: world.set_species("red", becomes_on={"grass": 3}), "must be text"),
        (lambda world: game.create("terrarium").add_layer("grass"), "only in a 2D world"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(act, words):
    world = living(3)
    before = world.state_hash()
    with pytest.raises(game.InputError, match=words):
        act(world)
    assert world.state_hash() == before


def test_the_limits_on_layers_and_on_paint():
    world = living(3)
    world.add_layer("third")
    world.add_layer("fourth")
    with pytest.raises(game.InputError, match="at most 4 layers"):
        world.add_layer("fifth")
    with pytest.raises(game.InputError, match="10,000 points"):
        world.simulation.do(Paint(BrushStroke("third", ((0.5, 0.5),) * MAX_PAINT_POINTS)))


def test_every_edit_of_layers_is_undone_and_redone_and_survives_a_rewind():
    edits = UndoList(living(9).simulation)
    steps = {
        "adding a layer": [AddLayer(Layer("mud"))],
        "painting mud": [
            Paint(BrushStroke("mud", ((0.1, 0.1), (0.3, 0.1)))),
            Paint(BrushStroke("mud", ((0.3, 0.1), (0.3, 0.5)))),
        ],
        "renaming a layer": [RenameLayer("grass", "hay")],
        "changing paint everywhere": [Set("hay.fill", 0.3)],
        "removing a layer": [RemoveLayer("scent")],
    }

    def build():
        paints = [cells.paint for cells in edits.simulation.state.cells.values()]
        return serialise.digest([edits.simulation.build(), paints])

    builds = [build()]
    for commands in steps.values():
        edits.simulation.step(3)
        for command in commands:
            edits.do(command)
        edits.end_step()
        builds.append(build())
    assert len(edits.simulation.state.strokes[-1].path) == 3  # the drag is one stroke
    assert [(edits.undo(), build()) for _ in steps] == list(zip(steps, builds, strict=False))[::-1]
    assert [edits.redo() and build() for _ in steps] == builds[1:]
    edits.simulation.seek(1)
    edits.catch_up()
    assert build() == builds[-1]
