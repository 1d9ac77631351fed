"""What a beginner is likely to try either works, or raises an error that names the cause and the cure."""

import copy
import warnings

import numpy as np
import pytest

import game
from tests.sim.boids.custom.rules import Graze, rule_of


class Shy(game.Rule):
    reach = game.setting(0.05)

    def apply(self, boids, perception):
        self.record(used=self.reach)
        return game.Action()


def test_a_setting_assigned_after_adding_reaches_the_world_and_rewinds():
    world = game.create("blank", boids=3)
    world.add_rule(rule := Shy())
    world.step(2)
    rule.reach = 0.01
    world.step(2)
    assert world.history()["shy.used"][1:].tolist() == [0.05, 0.05, 0.01, 0.01]
    world.seek(1)
    assert world.get("shy.reach") == 0.05 and world.simulation.has_future


def test_a_setting_assigned_before_adding_changes_no_earlier_world():
    rule = Shy()
    worlds = []
    for reach in (0.1, 0.2):
        rule.reach = reach
        worlds.append(game.create("blank", boids=3, rules=[rule]))
    rule.reach = 0.3
    worlds[1].add_rule(rule)
    assert [world.get("shy.reach") for world in worlds] == [0.1, 0.2] and worlds[1].get("shy_2.reach") == 0.3


def write_species(self, boids, perception):
    boids.species[0] = 1


@pytest.mark.parametrize(
    ("apply", "kind", "words"),
    [
        (lambda self, boids, _: None, ValueError, "returned nothing. End `apply` with `return`"),
        (lambda self, boids, _: list(boids), TypeError, "not a list of boids.*whole arrays"),
        (lambda self, boids, _: boids[0], TypeError, r"boids.position\[i\]"),
        (lambda self, boids, _: boids.positon, AttributeError, "'positon'. Did you mean 'position'"),
        (lambda self, _, perception: perception.flockmate, AttributeError, "Did you mean 'flockmates'"),
        (lambda self, boids, _: boids.species == "red", ValueError, r"boids.of\('red'\)"),
        (lambda self, boids, _: boids.species[[0, 1]] != "red", ValueError, r"boids.of\('red'\)"),
        (lambda self, boids, _: boids.of("rde"), ValueError, "Did you mean 'red'"),
        (lambda self, boids, _: setattr(boids, "alive", True), AttributeError, "boids.alive cannot be set.*die"),
        (lambda self, boids, _: boids.velocity.fill(0), ValueError, "game.Action with velocity"),
        (write_species, ValueError, r"game.Action\(become="),
        (lambda self, boids, _: setattr(self, "moss", 1), ValueError, "self.moss.values"),
    ],
)
def test_a_mistake_in_apply(apply, kind, words):
    world = game.create("arena", boids=9, rules=[rule_of(apply, moss=game.layer())])
    with pytest.raises(game.InputError, match=words) as caught:
        world.step()
    assert isinstance(caught.value, kind)


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda: Shy(reach=0.1), r'`rule.reach = 0.1`, or `world.set\("shy.reach", 0.1\)`'),
        (lambda: Graze().store, r'world.boids.table\(\)\["graze.store"\]'),
        (lambda: setattr(Graze(), "store", 1), "first values to game.memory"),
        (lambda: Graze().moss, r'world.layers\["moss"\]'),
        (lambda: Graze().record(a=1), "Only a rule's `apply`"),
        (lambda: game.sweep(game.create("blank"), {}), "not a World. Write world.save"),
        (lambda: game.sweep("blank", {}, seeds=[1, 1]), "different seeds"),
        (lambda: game.sweep("blank", {}, seeds=[-1]), "seed"),
        (lambda: game.create("blank", rules=[Shy]), r"such as MyRule\(\)"),
    ],
)
def test_a_mistake_in_a_script(act, words):
    with pytest.raises(game.InputError, match=words):
        act()


def test_the_species_are_otherwise_an_ordinary_array():
    species = game.create("arena", boids=6).boids.species
    own = species.copy()
    own[0] = 2
    assert type(species + 1) is type(species == 1) is np.ndarray and type(species.max()) is np.int32
    assert repr(species).startswith("array(") and own[0] == 2 and (species != 0).sum() == 4


def test_a_rule_may_take_its_arguments_from_another_base():
    class Named:
        def __init__(self, label):
            self.label = label

    class Both(Shy, Named):
        pass

    assert copy.deepcopy(Both(label="a")).label == "a"


@pytest.mark.parametrize("in_class", [False, True])
def test_a_changing_array_is_warned_of_once_and_a_constant_one_never(in_class):
    def apply(self, boids, perception):
        self.grid[0] += perception.tick > 2
        return game.Action()

    rule = rule_of(apply, table=np.arange(3), **({"grid": np.zeros(4)} if in_class else {}))
    if not in_class:
        rule.grid = np.zeros(4)
    world = game.create("blank", boids=3, rules=[rule])
    with warnings.catch_warnings(record=True, action="always") as caught:
        world.step(3)
        assert not caught
        world.step(9)
    assert len(caught) == 1 and "self.grid, which will not rewind" in str(caught[0].message)


def test_a_rule_among_only_particles_is_warned_of():
    with pytest.warns(UserWarning, match="acts on boids, and this world has only particles. Add"):
        game.create("particles").add_rule(Shy())
    with warnings.catch_warnings(action="error"):
        assert game.create("empty").add_rule(Shy()) == "shy"
