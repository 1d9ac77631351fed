"""Nothing is caught or eaten through a wall or a shut gate."""

import numpy as np
import pytest

from game.sim.editing.commands import Place
from game.sim.entities import Gate, Obstacle, Wall
from game.sim.neighbours.sense import find_neighbours, sense
from game.sim.simulation import Simulation
from tests.sim.worlds import add, one_particle, world

UPRIGHT = (0.0, -0.3)  # a one-way gate with this half is passed from left to right


def caught_by(simulation):
    return sense(simulation.state, find_neighbours(simulation.state)).perception.caught_by.tolist()


def catches(entities, hunter, prey, dimensions=2):
    simulation = world(dimensions, entities=entities, catch_radius=0.05)
    add(simulation, "blue", [prey])
    add(simulation, "red", [hunter])
    return caught_by(simulation) == [1, -1]


@pytest.mark.parametrize("thickness", [0.002, 0.015])
@pytest.mark.parametrize("x, left, right", [(0.5, 0.48, 0.52), (0.001, 1.481, 0.021)], ids=["middle", "seam"])
@pytest.mark.parametrize("height", [(), (0.5,)], ids=["2D", "3D"])
def test_a_wall_stops_a_catch_across_it_but_not_along_it(backend, thickness, x, left, right, height):
    dimensions = 2 + len(height)
    left += 0.5 * (dimensions == 3 and left > 1)  # a 3D world is wider
    wall = Wall((x, 0.5, *height), thickness, half=(0, 0.3, 0)[:dimensions])
    hunter = (left, 0.5, *height)
    assert catches([], hunter, (right, 0.5, *height), dimensions)
    assert not catches([wall], hunter, (right, 0.5, *height), dimensions)
    assert catches([wall], hunter, (left, 0.54, *height), dimensions)


@pytest.mark.parametrize(
    "passes, one_way, rightward, leftward",
    [
        ((), False, False, False),
        (("red",), False, True, True),
        (("blue",), False, False, False),
        (("red",), True, True, False),
        (("blue",), True, False, False),
        ((), True, True, False),
    ],
)
def test_a_hunter_catches_through_a_gate_only_if_it_could_fly_through(backend, passes, one_way, rightward, leftward):
    gate = Gate((0.5, 0.5), 0.005, half=UPRIGHT, passes=passes, one_way=one_way)
    assert catches([gate], (0.48, 0.5), (0.52, 0.5)) == rightward
    assert catches([gate], (0.52, 0.5), (0.48, 0.5)) == leftward


def test_rocks_that_touch_stop_a_catch_and_a_lone_rock_does_not():
    rocks = [Obstacle((0.5, y), 0.01) for y in (0.5, 0.52)]
    assert not catches(rocks, (0.48, 0.5), (0.52, 0.5))
    assert catches(rocks[:1], (0.48, 0.5), (0.52, 0.5))


def test_each_boid_of_a_crowd_is_caught_by_the_nearest_hunter_on_its_own_side(backend):
    random = np.random.default_rng(0)
    side = random.choice([-1, 1], 120)
    places = np.column_stack([0.5 + side * random.uniform(0.006, 0.03, 120), random.uniform(0.25, 0.75, 120)])
    simulation = world(entities=[Wall((0.5, 0.5), 0.002, half=UPRIGHT)], catch_radius=0.04)
    add(simulation, "red", places[:20])
    add(simulation, "blue", places[20:])
    distance = np.linalg.norm(places[20:, None] - places[:20], axis=2)
    own_side = np.where(side[20:, None] == side[:20], distance, np.inf)
    expected = np.where(own_side.min(axis=1) < 0.04, own_side.argmin(axis=1), -1)
    assert ((expected >= 0) & (expected != distance.argmin(axis=1))).any()  # some have a nearer hunter behind the wall
    assert caught_by(simulation)[20:] == expected.tolist()


@pytest.mark.parametrize("passes, eaten", [(("blue",), 0), (("red",), 1)])
def test_food_is_eaten_through_a_gate_only_by_those_that_may_pass(backend, passes, eaten):
    gate = Gate((0.5, 0.5), 0.002, half=UPRIGHT, passes=passes)
    food = one_particle((0.5045, 0.5), effect="food", speed=0)
    simulation = world(entities=[gate, food], gravity=0, max_speed=0)
    add(simulation, "red", [(0.4935, 0.5)])
    simulation.step(5)
    assert simulation.state.eaten == eaten


@pytest.mark.parametrize("version, hens", [(1, 0), (2, 0), (3, 1)])
def test_only_a_run_that_began_under_older_rules_still_catches_through_a_wall(version, hens):
    scenario = world(catch_radius=0.02, avoid=0, evade=0).scenario
    simulation = Simulation(scenario, origin=scenario.start(0, version))
    simulation.do(Place(Wall((0.5, 0.5), 0.005, half=UPRIGHT)))
    add(simulation, "blue", [(0.48, 0.5)], 0)
    add(simulation, "red", [(0.52, 0.5)], np.pi)
    simulation.step(30)
    assert simulation.state.counts()["blue"] == hens
