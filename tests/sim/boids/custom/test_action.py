"""Rules that return an action: exact velocities, deaths, births and changes of species."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

import game
from game.compute import accelerator
from game.sim.analysis.inspection import inspect
from game.sim.editing.commands import TakeControl
from tests.sim.boids.custom.rules import Graze, acting, rule_of


def test_no_built_in_rule_acts_in_the_blank_world():
    world = game.create("blank", boids=300, wind=0.5)
    world.add_part("lure", (0.5, 0.5))
    world.add_emitter("food", (0.2, 0.2))
    world.add_emitter("fire", (0.8, 0.8))
    before = world.boids.velocity
    world.step(30)
    assert world.counts() == {"agent": 300}
    np.testing.assert_allclose(world.boids.velocity, before, atol=1e-6)


@pytest.mark.parametrize(
    ("what", "velocity"), [("arena", (0.9, -0.03)), ("arena", (0, 0)), ("terrarium", (0, 0.01, 0.3))]
)
def test_a_velocity_is_taken_exactly_whatever_the_species_allows(what, velocity):
    world = game.create(what, boids=0, wander=2, rules=[acting(velocity=[velocity])])
    for thing in world.things:
        world.remove(thing)
    world.add_boids(next(iter(world.counts())), [(0.5,) * len(velocity)])
    start = world.boids.location
    world.step(6)
    np.testing.assert_allclose(world.boids.velocity[0], velocity, atol=1e-6)
    np.testing.assert_allclose(world.boids.location - start, [np.multiply(velocity, 0.1)], atol=1e-6)


@pytest.mark.parametrize("speed", [0.3, 50])
def test_a_wall_stops_any_velocity(speed):
    world = game.create("blank", boids=0, edges="field", rules=[acting(velocity=[(speed, 0)])])
    world.add_wall((0.5, 0), (0.5, 1))
    world.add_boids("agent", [(0.4, 0.5)])
    world.step(60)
    assert 0.45 < world.boids.position[0, 0] < 0.5


def test_a_player_keeps_the_controls():
    world = game.create("blank", boids=2, rules=[acting(velocity=np.zeros((2, 2)))])
    world.simulation.do(TakeControl(1))
    world.step(5)
    assert (world.boids.speed > 0).tolist() == [False, True]


def test_steer_is_what_a_plain_array_means():
    worlds = [
        game.create("arena", boids=30, rules=[rule])
        for rule in (acting(steer=lambda boids: -boids.direction), rule_of(lambda self, boids, _: -boids.direction))
    ]
    for world in worlds:
        world.step(20)
    assert worlds[0].state_hash() == worlds[1].state_hash()


def three_reds(*rules):
    world = game.create("empty", rules=rules)
    world.add_boids("red", [(0.1, 0.1), (0.5, 0.5), (0.9, 0.9)])
    return world


def test_when_rules_disagree_death_wins_and_otherwise_the_later_rule():
    first = acting("First", die=[True, False, False], breed=True, become={"blue": True}, velocity=np.ones((3, 2)))
    second = acting(
        "Second", breed=[True, True, False], become={"green": [False, True, False]}, velocity=np.zeros((3, 2))
    )
    world = three_reds(first, second)
    world.step()
    table = world.boids.table()
    assert table["id"].tolist() == [1, 2, 3, 4] and table["generation"].tolist() == [0, 0, 1, 1]
    assert table["species"].tolist() == ["green", "blue", "red", "red"] and not table["speed"].any()


def test_an_action_passes_over_the_species_whose_weight_is_0():
    world = three_reds()
    world.add_boids("blue", [(0.9, 0.1)])
    world.add_rule(acting(die=True, velocity=np.zeros((4, 2))), species=["red"])
    world.step()
    assert world.counts() == {"red": 0, "blue": 1, "green": 0} and world.boids.speed[0] > 0


def test_a_catch_wins_over_a_rule_and_a_rule_over_chance():
    world = game.create("empty", rules=[acting(become=lambda boids: {"green": boids.of("blue")})])
    world.set_species("blue", becomes="red", becomes_rate=60)
    world.add_boids("red", [(0.5, 0.5)])
    world.add_boids("blue", [(0.501, 0.5), *[(0.1, 0.1)] * 20])
    world.step()
    assert world.counts() == {"red": 2, "blue": 0, "green": 20}


def test_ages_go_on_while_a_rule_leaves_out_breed():
    world = three_reds(rule_of(lambda self, boids, now: game.Action() if now.tick else game.Action(breed=True)))
    world.step(60)
    np.testing.assert_allclose(world.boids.table()["age"], [1] * 3 + [59 / 60] * 3, rtol=1e-6)


@pytest.mark.parametrize("inherit", [True, False])
def test_a_child_has_its_parents_memory_only_if_it_is_inherited(inherit):
    def apply(self, boids, perception):
        self.mark = self.mark + 1
        return game.Action(breed=perception.tick == 1)

    world = three_reds(rule_of(apply, mark=game.memory(lambda random, n: 10 + random.random(n), inherit=inherit)))
    first = world.boids.table()["probe.mark"]
    world.step(2)
    parents, children = world.boids.table()["probe.mark"].reshape(2, 3)
    np.testing.assert_allclose(parents, first + 2)
    assert len(set(first)) == 3 and ((children == parents) if inherit else (children >= 10) & (children < 11)).all()


def test_a_random_memory_differs_by_seed_and_stays_until_it_is_changed():
    def marks(seed, ticks):
        rule = rule_of(lambda *_: game.Action(), mark=game.memory(lambda random, n: random.random((n, 2)), vector=True))
        world = game.create("blank", seed, [rule], boids=5)
        world.step(ticks)
        return world.boids.table()["probe.mark.y"].tolist()

    assert marks(1, 0) == marks(1, 3) != marks(2, 0)


def grazing():
    return game.create("arena", seed=3, boids=60, rules=[Graze()])


def test_all_three_powers_give_one_hash_after_a_seek_a_load_and_a_reset_and_on_both_back_ends(tmp_path, needs_numba):
    straight = grazing()
    straight.step(60)
    assert straight.simulation.state.next_boid > len(straight.boids) > 60  # there were births and deaths
    world = grazing()
    world.step(40)
    inspect(world.simulation, 0)  # this runs the rule too
    world.seek(10)
    world.step(20)
    world.save(tmp_path / "run.flock")
    loaded = game.load(tmp_path / "run.flock", rules=[Graze()])
    assert loaded.measures() == world.measures()
    loaded.step(30)
    world.reset()
    accelerator.switch_to("numpy")
    world.step(60)
    assert straight.state_hash() == loaded.state_hash() == world.state_hash()
    np.testing.assert_equal(loaded.history(), straight.history())


@pytest.mark.slow
def test_a_sweep_on_several_processes_gives_that_hash_too():
    straight = grazing()
    straight.step(60)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        vary = {"moss.growth": [0.5, 0.1]}
        rows = game.sweep("arena", vary, seeds=[7, 3], ticks=60, executor=pool, rules=[Graze()], boids=60)
    assert [row["seed"] for row in rows] == [7, 3, 7, 3] and len({row["hash"] for row in rows}) == 4
    assert (rows[3]["hash"], rows[3]["graze.stored"]) == (straight.state_hash(), straight.measures()["graze.stored"])
    assert (rows[3]["graze.tick"], rows[3]["graze.mean_tick"]) == (59, 44)


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"die": [0, 2]}, "`die` of the rule probe must hold True or False"),
        ({"breed": [True]}, r"`breed`.*shape \(1,\)"),
        ({"become": "blue"}, "must map species to masks"),
        ({"become": {"bleu": True}}, "Did you mean 'blue'"),
        ({"velocity": np.full((3, 2), np.nan)}, "`velocity`.*NaN"),
        ({"velocity": np.full((3, 2), 51)}, "beyond 50"),
        ({"velocity": np.zeros(3)}, r"shape \(3, 2\)"),
        ({"steer": np.zeros(3)}, r"shape \(3, 2\)"),
    ],
)
def test_a_bad_action_is_refused_and_nothing_of_the_tick_is_kept(parts, words):
    world = three_reds(Graze(), acting(**parts))
    before = world.state_hash()
    with pytest.raises(game.InputError, match=words):
        world.step()
    assert world.state_hash() == before and "graze.stored" not in world.measures()
