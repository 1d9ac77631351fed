"""Runs in which every tool is used, for the tests of saves."""

import numpy as np

import game
from game.sim.editing.commands import EraseBoids, Move, Place, Spawn, Steer, TakeControl
from game.sim.entities import Lure, Wall

ACTS = 5
TICKS_AN_ACT = 12


class Eastward(game.Rule):
    def apply(self, boids, perception):
        return np.eye(boids.position.shape[1])[[0] * len(boids)]


def act(world, number, ticks=TICKS_AN_ACT):
    """Use some tools, and then let a few ticks pass."""
    do, species = world.simulation.do, next(iter(world.counts()))
    middle = tuple(extent / 2 for extent in world.size)
    near = tuple(x + 0.2 for x in middle)
    if number == 0:
        do(Spawn(species, near, 12, 0.1))
        world.add_emitter("fountain", (0.3, 0.8), rate=200)
    elif number == 1:
        do(Place(Lure(middle)))
        do(Move(world.simulation.state.next_entity - 1, near), same_gesture=True)
        world.add_boids(species, [[0.1] * len(world.size)], [1.0])
    elif number == 2:
        do(TakeControl(int(world.simulation.state.boids.id[-1])))
        do(Steer(middle, boosting=True))
        world.set("agility", 0.3)
    elif number == 3:
        do(Place(Wall.between(middle, near)))
        world.remove(world.add_obstacle((0.7, 0.3), 0.05))
    else:
        do(EraseBoids(near, 0.1))
    world.step(ticks)


def played(name, acts=range(ACTS), boids=60):
    world = game.create(name, seed=5, boids=boids)
    for number in acts:
        act(world, number)
    return world
