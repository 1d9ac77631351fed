"""Energy, inherited speed, changes of species by chance, and forces for chosen species. All work in 2D and 3D."""

import math

import numpy as np
import pytest

import game


@pytest.fixture(params=["empty", "terrarium"])
def world(request):
    """A world with no boids or things, and two species named a and b. a hunts b."""
    world = game.create(request.param, boids=0, seed=1)
    for id in world.things:
        world.remove(id)
    old = list(world.counts())
    world.add_species("b")
    world.add_species("a", hunts=["b"])
    for name in old:
        world.remove_species(name)
    return world


def add(world, species, count=1):
    places = np.random.default_rng(1).uniform(0.4, 0.9, (count, len(world.size)))
    world.add_boids(species, places)


def test_a_hungry_boid_dies_when_its_energy_is_spent(world):
    world.set("a.hunger", 1)
    add(world, "a")
    world.step(29)
    assert world.boids.energy == pytest.approx([1 / 60], abs=1e-5)
    world.step(2)
    assert not len(world.boids)


@pytest.mark.parametrize(("meal", "energies"), [(0.25, [0.749]), (0.701, [0.6, 0.6])])
def test_a_meal_gives_energy_and_a_full_boid_splits_in_two(world, meal, energies):
    world.set_species("a", hunger=0.06, meal=meal, on_catch="eat")
    add(world, "a")
    add(world, "b")
    world.step()
    assert world.counts()["b"] == 0 and world.boids.energy == pytest.approx(energies, abs=1e-5)


def test_a_particle_of_food_is_a_meal():
    world = game.create("empty", gravity=0, min_speed=0, max_speed=0)
    world.set_species("red", hunger=0.06, meal=0.1)
    world.add_boids("red", [(0.5, 0.5)])
    world.add_emitter("fountain", (0.5, 0.5), effect="food", radius=0, speed=0, rate=1)
    world.step(10)
    assert world.boids.energy == pytest.approx([0.59], abs=1e-5)


def test_inherited_speed_costs_energy_by_its_square(world):
    def spent(speed):
        world.reset()
        world.set_species("a", min_speed=speed, max_speed=speed, acceleration=1)
        world.step(30)
        return 0.5 - world.boids.energy[0] - 0.005

    world.set_species("a", hunger=0.01, speed_mutation=0.1, speed_cost=0.1)
    add(world, "a")
    assert (spent(0.1), spent(0.2)) == pytest.approx((0.05, 0.2), rel=1e-3)


def test_a_child_inherits_its_parent_s_speed_with_a_small_change(world, backend):
    world.set_species("a", birth_rate=5, speed_mutation=0.1, min_speed=0.2, max_speed=0.2, acceleration=1)
    add(world, "a", 5)
    world.step(30)
    world.set("birth_rate", 0)
    world.step()
    pace = world.boids.gene("pace")
    generation = world.boids.table()["generation"]
    assert pace.std() > 0.02 and (0.9**generation <= pace + 1e-6).all() and (pace <= 1.1**generation + 1e-6).all()
    assert world.boids.speed == pytest.approx(0.2 * pace, rel=1e-5)


def test_a_species_becomes_another_at_its_rate(world):
    world.set("catch_radius", 0)
    world.set_species("a", becomes="b", becomes_rate=2, sensing_range=0.005)
    add(world, "a", 2000)
    world.step(30)
    assert world.counts()["a"] / 2000 == pytest.approx(math.exp(-1), abs=0.03) and len(world.boids) == 2000


def test_a_force_for_chosen_species_leaves_the_others_and_particles_alone(world):
    middle = (0.6,) * len(world.size)
    add(world, "a")
    add(world, "b")
    world.add_emitter("fountain", middle)
    plain = world.simulation.fork()
    lure = world.add_part("lure", middle, radius=2, acts_on="b")
    assert world.simulation.sensed().perception.force.any(axis=1).tolist() == [False, True]
    world.step(5)
    plain.step(5)
    assert np.array_equal(world.simulation.state.particles.live, plain.state.particles.live)
    world.remove_species("b")
    assert lure not in world.things
