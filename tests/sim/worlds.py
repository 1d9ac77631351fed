"""The smallest worlds that show a behaviour, in world units and without any file."""

import numpy as np

from game.sim.base.particle_pool import POSITION, VELOCITY
from game.sim.editing.commands import AddBoids, Place
from game.sim.entities import Emitter
from game.sim.model.species import Species
from game.sim.model.world_settings import WorldSettings
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation

CYCLE = (Species("red", ("blue",)), Species("blue", ("green",)), Species("green", ("red",)))
NO_RULES = dict.fromkeys(["cohesion", "alignment", "separation", "chase", "evade", "avoid", "level"], 0)


def world(dimensions=2, seed=0, entities=(), **settings):
    """An empty, wrapping world of three equal species. Write `red__agility` for `red.agility`."""
    scenario = Scenario("test", CYCLE, WorldSettings(boids=0), dimensions)
    simulation = Simulation(scenario.tuned({name.replace("__", "."): value for name, value in settings.items()}), seed)
    for entity in entities:
        simulation.do(Place(entity))
    return simulation


def add(simulation, species, positions, headings=0.0):
    positions = np.array(positions, np.float32)
    simulation.do(AddBoids(species, positions, np.full(len(positions), headings, np.float32)))


def headings(simulation):
    x, y = simulation.state.boids.direction.T[:2].astype(float)
    return np.arctan2(y, x)


def one_particle(position, **settings):
    """An emitter that gives off a single particle at once, and the next only after 100 s."""
    return Emitter(position, **{"radius": 0, "cone": 0, "rate": 0.01, "lifetime": 60} | settings)


def particle_positions(simulation):
    return simulation.state.particles.live[POSITION][: simulation.state.space.dimensions].T.astype(float)


def particle_velocities(simulation):
    return simulation.state.particles.live[VELOCITY][: simulation.state.space.dimensions].T.astype(float)
