"""Seeded mixes of the most extreme settings, sizes and zooms. Run these with NUMBA_BOUNDSCHECK=1 as well."""

import random

import numpy as np
import pygame
import pytest

from game.render.flat import FlatView
from game.render.view import Display, Highlights, Marker
from game.sim.analysis.inspection import inspect
from game.sim.editing.commands import Place, TakeControl
from game.sim.entities import Emitter, Lure, Obstacle, Scare, Vortex, Wall
from game.sim.model.species import Species
from game.sim.model.world_settings import WorldSettings
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation
from tests.pictures import zoom

BORDER = (1, 2, 3)
SLOW_SEEDS = {4, 6, 7, 9, 12, 13, 15}
SEEDS = [pytest.param(seed, marks=pytest.mark.slow) if seed in SLOW_SEEDS else seed for seed in range(16)]


def extreme(settings, rng):
    """A copy with each setting at its lowest, its highest or its default."""
    values = {}
    for name, each in settings.declared().items():
        options = {"switch": (False, True), "choice": each.choices, "colour": (each.default,)}
        values[name] = rng.choice(options.get(each.kind, (each.low, each.high, each.default)))
    return settings.changed(values)


def extreme_world(rng):
    settings = extreme(WorldSettings(), rng).changed({"boids": rng.choice([0, 1, 60, 3500])})
    species = extreme(Species("a", ("b",)), rng), extreme(Species("b", ("a",)), rng)
    simulation = Simulation(Scenario("extreme", species, settings))
    width, height = simulation.state.size
    for kind in (Emitter, Emitter, *rng.sample([Lure, Scare, Vortex, Obstacle], 2)):
        place = rng.choice([0, 0.5, 0.999]) * width, rng.choice([0, 0.5, 0.999]) * height
        entity = extreme(kind(place), rng)
        simulation.do(Place(entity.changed({"stars": min(entity.stars, 3)}) if kind is Emitter else entity))
    simulation.do(Place(Wall.between((0, 0), (width / 2, height / 3))))
    if settings.boids:
        simulation.do(TakeControl(0))
    simulation.step(rng.choice([0, 2, 7]))
    return simulation


@pytest.mark.parametrize("seed", SEEDS)
def test_all_of_the_view_is_painted_and_nothing_outside_it(backend, seed):
    rng = random.Random(seed)
    view = FlatView(simulation := extreme_world(rng))
    view.display, view.scale = extreme(Display(), rng), rng.choice([0.75, 1, 3])
    highlights = Highlights(
        boid=0,
        inspection=inspect(simulation, 0) if len(simulation.state.boids) else None,
        entity=rng.randrange(6),
        ghost=rng.choice(list(simulation.state.entities.values())),
        aim=((0, 0), rng.choice([(0, 0), (900, 900)])),
        markers=(Marker((0, 0), rng.choice([0, 50]), progress=0.5), Marker((0, 0), 50, label="a")),
    )
    for size, notches in (((1, 1), 0), ((301, 3), 2), ((240, 161), -9), ((161, 240), 7), ((240, 161), 99)):
        window = pygame.Surface((size[0] + 20, size[1] + 20), depth=32)
        window.fill(BORDER)
        zoom(view, notches, (rng.choice([0, size[0] / 2]), size[1] / 2))
        view.draw(window.subsurface((10, 10), size), view.simulation.state, rng.choice([0, 0.5, 1]), highlights)
        untouched = (pygame.surfarray.array3d(window) == BORDER).all(axis=2)
        assert np.array_equal(untouched, np.pad(np.zeros(size, bool), 10, constant_values=True))
