"""Births, deaths, meals and inheritance, against closed forms."""

import math

import numpy as np
import pytest

import game
from game.compute import accelerator
from game.sim.boids import life
from game.sim.editing.commands import TakeControl

STILL = {"min_speed": 0, "max_speed": 0, "sensing_range": 0.01, "catch_radius": 0}


def reds(count, name="empty", **settings):
    world = game.create(name, seed=1, boids=0, **STILL | settings)
    places = np.random.default_rng(0).uniform(0.3, 0.9, (count, len(world.size)))
    world.add_boids(next(iter(world.counts())), places)
    return world


def pairs(count, **settings):
    """Reds that each touch a Blue, far from the others."""
    world = game.create("empty", **STILL | {"catch_radius": 0.004, "recovery": 0} | settings)
    side = np.linspace(0.05, 0.95, math.isqrt(count))
    places = np.array([(x, y) for x in side for y in side])
    world.add_boids("red", places)
    world.add_boids("blue", places + 0.001)
    return world


@pytest.mark.parametrize(("birth", "death"), [(2, 0), (0, 2), (3, 2)])
def test_pure_birth_and_pure_death_follow_the_exponential(birth, death):
    world = reds(8000, birth_rate=birth, death_rate=death)
    world.step(30)
    assert len(world.boids) / 8000 == pytest.approx(math.exp((birth - death) / 2), rel=0.035)
    assert (np.diff(world.boids.id) > 0).all()


@pytest.mark.parametrize("rate", [-5, -0.01, 0.3, 5])
def test_the_chance_in_a_tick_is_the_exponential_one(rate):
    assert life._growth(rate) == pytest.approx(math.expm1(rate / 60), rel=1e-6)


@pytest.mark.parametrize(("flockmates", "share"), [(0, 1), (2, 0.5), (4, 0), (6, 0)])
def test_breeding_falls_with_the_flockmates_to_none_at_the_capacity(flockmates, share):
    world = game.create("empty", **STILL, birth_rate=5, capacity=4)
    side = np.linspace(0.02, 0.98, 45)
    world.add_boids("red", [(x, y) for x in side for y in side] * (flockmates + 1))
    before = len(world.boids)
    world.step()
    assert len(world.boids) / before - 1 == pytest.approx(share * math.expm1(5 / 60), rel=0.2)


def test_an_eater_removes_its_prey_and_a_meal_may_give_a_birth():
    world = pairs(1600, **{"red.on_catch": "eat", "red.offspring": 0.25})
    world.step()
    assert world.counts()["blue"] == 0 and world.counts()["red"] - 1600 == pytest.approx(400, rel=0.15)


def test_the_hunters_chance_decides_whether_a_touch_is_a_catch():
    world = pairs(1600, **{"red.catch_chance": 0.25})
    world.step(2)
    assert world.counts()["blue"] == pytest.approx(1600 * 0.75**2, rel=0.06)


def test_food_gives_births_one_for_each_crumb():
    world = game.create("empty", **STILL, offspring=1)
    world.add_boids("red", [(0.5, 0.5)] * 3)
    world.add_emitter("food", (0.5, 0.5), radius=0, speed=0, rate=10)
    world.step(40)
    assert len(world.boids) - 3 == world.simulation.state.eaten > 3


def test_a_child_inherits_its_parents_weights_within_the_mutation():
    world = reds(400, birth_rate=2, mutation=0.1, evade=1.0, chase=0.0)
    world.step(60)
    table = world.boids.table()
    assert (np.abs(table["evade"] - 1) <= 0.1 * table["generation"] + 1e-6).all()
    assert np.abs(table["evade"] - 1).max() > 0.15 and table["chase"].min() == 0 < table["chase"].max()
    assert table["evade"][table["generation"] == 1].std() == pytest.approx(0.1 / math.sqrt(3), rel=0.1)
    assert table["age"][:400] == pytest.approx(1) and table["age"][400:].max() < 1
    world.set("evade", 2.0)
    assert world.boids.gene("evade") == pytest.approx(table["evade"] + 1, abs=1e-6)


def test_a_boid_steers_by_its_own_inherited_weight():
    world = game.create("empty", catch_radius=0, evade=0, chase=0)
    world.add_boids("blue", [(0.2, 0.5), (0.7, 0.5)])
    world.add_boids("red", [(0.2, 0.52), (0.7, 0.52)])
    world.simulation.state.boids.extra["gene.evade"] = np.array([0, 1, 0, 0], np.float32)
    world.step()
    assert world.boids.intended_heading[:2] == pytest.approx([0, -math.pi / 2], abs=1e-5)


def test_at_the_limit_births_stop_and_the_state_says_so(monkeypatch):
    monkeypatch.setattr(life, "MAX_BOIDS", 120)
    world = reds(100, birth_rate=5)
    assert not world.simulation.state.is_full
    world.step(30)
    assert len(world.boids) == 120 and world.simulation.state.is_full


def test_nothing_is_born_inside_a_solid_or_beyond_a_wall():
    world = game.create("empty", **STILL, birth_rate=5)
    corners = [(0.49, 0.485), (0.51, 0.485), (0.51, 0.515), (0.49, 0.515)]
    for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
        world.add_wall(start, end, radius=0.0005)
    world.add_obstacle((0.495, 0.5), 0.004)
    world.add_boids("red", [(0.505, 0.5)] * 5)
    world.step(60)
    assert len(world.boids) > 300 and (np.abs(world.boids.location - (0.75, 0.5)) < 0.015).all()
    assert world.simulation.state.surfaces.clearance(world.boids.location).min() >= 0


def test_a_flight_survives_the_deaths_of_others_and_ends_with_its_own():
    world = reds(50, death_rate=1)
    world.simulation.do(TakeControl(49))
    state = world.simulation.state
    while 49 in state.boids.id:
        assert state.boids.id[state.pilot_row] == 49
        world.step()
    assert state.pilot is None


@pytest.mark.parametrize("name", ["arena", pytest.param("skywar", marks=pytest.mark.slow)])
def test_life_attraction_and_fog_give_one_hash_on_both_back_ends_after_a_seek_and_from_a_save(
    name, needs_numba, tmp_path
):
    hashes = []
    for backend in accelerator.BACKENDS:
        accelerator.switch_to(backend)
        life = {
            "birth_rate": 2,
            "death_rate": 1,
            "capacity": 80,
            "mutation": 0.2,
            "offspring": 0.5,
            "catch_chance": 0.5,
        }
        world = game.create(name, seed=3, boids=250, catch_radius=0.03, **life)
        first, second, _ = world.counts()
        world.set_species(first, on_catch="eat", attraction={first: 0.7, second: -0.4})
        world.add_emitter("fog", (0.3, 0.3), radius=0.2)
        world.step(35)
        world.save(tmp_path / "run.flock")
        world = game.load(tmp_path / "run.flock")
        world.step(10)
        hashes.append(world.state_hash())
        world.seek(3)
        world.step(42)
        hashes.append(world.state_hash())
    assert len(set(hashes)) == 1 and world.simulation.state.next_boid > 300
