"""Surprise me gives valid, varied and living worlds, and Mutate changes a world only a little."""

import dataclasses

import pytest

from game.sim.base.errors import InputError
from game.sim.model.species import Species, check_species
from game.sim.simulation import Simulation
from game.sim.surprise import NUDGE, mutate, surprise
from game.storage.toml import scenarios

FLAT, DEEP = scenarios.load("empty"), scenarios.load("terrarium")


@pytest.mark.parametrize("build", [FLAT, DEEP], ids=["2D", "3D"])
def test_each_seed_gives_a_world_of_its_own(build):
    worlds = [surprise(build, seed) for seed in (*range(100), 2**63 - 1)]
    assert len({each.species for each in worlds}) == len(worlds)
    assert all(each.title and each.dimensions == build.dimensions and len(each.species) >= 2 for each in worlds)
    assert worlds[7] == surprise(worlds[3], 7)


@pytest.mark.parametrize("build", [FLAT, DEEP], ids=["2D", "3D"])
@pytest.mark.parametrize("seed", range(7))
def test_two_species_are_alive_and_moving(build, seed):
    simulation = Simulation(surprise(build, seed), seed)
    simulation.step(30)
    boids = simulation.state.boids
    assert len(set(boids.species[boids.speed > 0.02].tolist())) >= 2


def test_some_surprises_use_layers_but_only_in_2d():
    assert not any(surprise(DEEP, seed).layers for seed in range(35))
    layered = [build for seed in range(14) if (build := surprise(FLAT, seed)).layers]
    assert len(layered) == 2
    for build in layered:
        simulation = Simulation(build, 0)
        simulation.step(5)
        assert all(cells.values.any() for cells in simulation.state.cells.values())


def test_a_bad_seed_is_refused():
    with pytest.raises(InputError, match="seed"):
        surprise(FLAT, -1)


def test_a_mutation_is_a_nudge():
    before = scenarios.load("arena").species
    after = mutate(before, 1)
    assert after == mutate(before, 1) != mutate(before, 2)
    for old, new in zip(before, after, strict=True):
        assert new != old
        assert (new.name, new.hunts, new.colour, new.attraction) == (old.name, old.hunts, old.colour, ())
        numbers = [name for name, each in Species.declared().items() if each.kind == "number"]
        assert all(getattr(new, name) == pytest.approx(getattr(old, name), rel=NUDGE + 0.01) for name in numbers)


def test_mutations_stay_within_the_limits_and_wake_no_rule():
    edge = Species("a", cohesion=0, evade=5, agility=1, sensing_range=0.005)
    species = (dataclasses.replace(edge, attraction=(("a", 1), ("b", -1))), Species("b"))
    for seed in range(100):
        species = mutate(species, seed)
        check_species(species)
    assert species[0].cohesion == 0 and species[0].attraction != (("a", 1), ("b", -1))
