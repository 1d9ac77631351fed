"""The public Python API."""

import math

import numpy as np
import pytest

import game
from tests.commands import python
from tests.storage.runs import Eastward


def test_importing_the_whole_api_needs_no_pygame():
    script = "import sys; from game import *; create('arena').step(); print('pygame' in sys.modules)"
    assert python("-c", script, FLOCKYARD_BACKEND="numpy").communicate() == ("False\n", "")


def test_a_seed_decides_the_run():
    first, same, other = (game.create("arena", seed=seed, boids=90, edges="field") for seed in (7, np.int64(7), 8))
    for world in (first, same, other):
        world.step(np.int32(20))
    assert first.state_hash() == same.state_hash() != other.state_hash()
    assert (first.tick, sum(first.counts().values()), first.size, first.get("edges")) == (20, 90, (1.5, 1), "field")


def test_boids_are_appended_in_order_and_read_back_as_given():
    world = game.create("empty")
    world.add_boids("Blue", [(0.25, 0.5), (0.75, 0.125)], [math.pi / 2, -1 + 2000 * math.pi])
    world.add_boids("red", np.array([[1, 0]]))
    world.add_boids("red", [], [])
    assert np.allclose(world.boids.position, [(0.25, 0.5), (0.75, 0.125), (0, 0)], atol=1e-6)
    assert np.allclose(world.boids.heading, [math.pi / 2, -1, 0], atol=1e-5)
    assert world.boids.species.tolist() == [1, 1, 0]
    with pytest.raises(ValueError, match="read-only"):
        world.boids.position[0] = 0


def test_a_setting_without_a_species_is_set_for_all_and_read_if_they_agree():
    world = game.create("arena", boids=0, **{"red.agility": np.float32(0.5)})
    with pytest.raises(game.InputError, match=r"differ in agility.*red\.agility = 0\.5"):
        world.get("agility")
    world.set("agility", np.float64(0.25))
    assert world.get("agility") == world.get("GREEN.agility") == 0.25


def test_particles_are_born_on_their_emitter_and_show_what_they_are():
    world = game.create("empty", gravity=0)
    look = {"colour": "#FF0000", "middle_colour": "#00FF00", "end_colour": "#0000FF", "shape": "puff"}
    fade = {"opacity": 1, "middle_opacity": 0.5, "end_opacity": 0, "size": 0.01, "size_spread": 0, "growth": 3}
    flight = {"speed": 0.1, "speed_spread": 0, "cone": 0, "direction": 0, "drag": 0, "swirl": 0}
    birth = {"radius": 0, "rate": 60, "lifetime": 1, "lifetime_spread": 0, "mass": 2, "mass_spread": 0}
    world.add_emitter("fountain", (0.5, 0.25), **look, **fade, **flight, **birth)
    world.step(50)
    seen, age = world.particles, world.particles.age
    assert len(seen) == 50
    assert np.allclose(seen.velocity, (0.1, 0), atol=1e-6)
    assert np.allclose(seen.position, np.column_stack([0.5 + 0.1 * age / 1.5, 0.25 + 0 * age]), atol=1e-5)
    assert np.allclose([seen.transparency, seen.size], [age, 0.01 + 0.02 * age], atol=1e-6)
    assert np.allclose(seen.colour.T, [np.interp(age, [0, 0.5, 1], stops) for stops in 255 * np.eye(3)], atol=1)
    assert (set(seen.shape), set(seen.mass), set(seen.lifetime)) == ({"puff"}, {2}, {1})


def test_a_world_without_particles_has_empty_arrays_of_the_right_shapes():
    seen = game.create("empty").particles
    assert (seen.position.shape, seen.colour.shape, seen.transparency.shape, seen.shape.shape) == (
        (0, 2),
        (0, 3),
        (0,),
        (0,),
    )


def test_an_emitter_can_be_tuned_and_removed():
    world = game.create("empty")
    jet = world.add_emitter("fountain", (0.5, 0.9), rate=600, lifetime=1, lifetime_spread=0)
    world.set_emitter(np.int64(jet), rate=60)
    world.step(30)
    world.remove(jet)
    world.step(20)
    assert len(world.particles) == 30
    world.step(50)
    assert len(world.particles) == 0


def test_a_users_rule_steers_only_the_species_given():
    world = game.create("empty", agility=1)
    world.add_boids("red", [(0.2, 0.2)], [2.0])
    world.add_boids("blue", [(0.7, 0.7)], [2.0])
    name = world.add_rule(Eastward(), weight=2, species="red")
    world.step()
    assert np.allclose(world.boids.heading, [0, 2], atol=1e-5)
    assert world.get(f"red.{name}") == 2


@pytest.mark.parametrize(
    ("call", "mention"),
    [
        (lambda w: w.step(-1), "ticks"),
        (lambda w: w.step(1.5), "whole number"),
        (lambda w: w.seek(99), "from 0 to 3"),
        (lambda w: w.get("agilty"), "mean 'agility'"),
        (lambda w: w.get(None), "text"),
        (lambda w: w.set("purple.agility", 0.5), "red, blue, green"),
        (lambda w: w.set("agility", math.nan), "from 0 to 1"),
        (lambda w: w.set("count_self", np.ones(3)), "true or false"),
        (lambda w: w.set("boids", 5), "when the world is created"),
        (lambda w: w.add_boids("rde", [(0, 0)], [0]), "mean 'red'"),
        (lambda w: w.add_boids("red", (0.5, 0.5), 0), r"\(n, 2\)"),
        (lambda w: w.add_boids("red", [(0, 0), (1,)], [0, 0]), "one length"),
        (lambda w: w.add_boids("red", [(0, math.nan)], [0]), "NaN"),
        (lambda w: w.add_boids("red", [(0, 0)], [math.inf]), "finite"),
        (lambda w: w.add_boids("red", [(0, 0)], [0, 1]), "shapes"),
        (lambda w: w.add_boids("red", [(400, 300)], [0]), "from 0 to 1"),
        (lambda w: w.add_boids("red", np.zeros((200_000, 2))), "200,000"),
        (lambda w: w.add_obstacle((0.5, 0.5), radius=-1), "radius"),
        (lambda w: w.add_obstacle((0.5, 0.5, 0.5)), "2 coordinates"),
        (lambda w: w.add_obstacle("middle"), "numbers"),
        (lambda w: w.add_emitter("fontain", (0.5, 0.5)), "mean 'fountain'"),
        (lambda w: w.add_emitter("fountain", (0.5, 0.5), rat=1), "mean 'rate'"),
        (lambda w: w.set_emitter(0, rate=1), "not to an emitter"),
        (lambda w: w.set_emitter([], rate=1), "has the id"),
        (lambda w: w.remove(9), "has the id 9"),
        (lambda w: w.add_rule(Eastward), "instance"),
        (lambda w: w.add_rule(Eastward(), weight=math.inf), "weight"),
        (lambda w: w.add_rule(Eastward(), species=["pink"]), "pink"),
        (lambda w: w.save(None), "name"),
        (lambda w: w.save("no/such/folder/run.flock"), "Cannot write"),
        (lambda w: game.create("arna"), "mean 'arena'"),
        (lambda w: game.create("arena", seed=-1), "seed"),
        (lambda w: game.create("arena", boids=200_001), "200000"),
        (lambda w: game.load("missing.flock"), r"missing\.flock"),
        (lambda w: game.play("arena"), "needs a World"),
    ],
)
def test_bad_input_is_named_and_leaves_the_world_as_it_was(call, mention):
    world = game.create("arena", boids=12)
    world.step(3)
    before = world.state_hash()
    with pytest.raises(game.InputError, match=mention):
        call(world)
    assert (world.state_hash(), world.simulation.timeline.log) == (before, [])
