"""Small 2D worlds, and ways to measure what a view draws of them."""

import numpy as np
import pygame

from game.render.flat import FlatView
from game.render.view import NO_HIGHLIGHTS, Display
from game.sim.editing.commands import AddBoids
from game.sim.model.species import Species
from game.sim.model.world_settings import WorldSettings
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation

SIZE = (600, 400)  # the usual world of 1.5 by 1 fills it exactly
SCALE = 400  # pixels to a unit


def blank_view(*species, size=SIZE, trails=False, **settings):
    """A view of a world with nothing in it."""
    scenario = Scenario("blank", species or (Species("white"),), WorldSettings(**{"boids": 0, **settings}))
    view = FlatView(Simulation(scenario))
    view.size, view.display = size, Display(trails=trails, glow=False)
    return view


def add_boid(view, position, heading=0.0, species="white"):
    view.simulation.do(AddBoids(species, np.array([position], np.float32), np.array([heading], np.float32)))


def zoom(view, notches, at):
    view.zoom(notches, at)
    view.update(10)


def picture(view, blend=1.0, highlights=NO_HIGHLIGHTS):
    """(width, height, 3) whole numbers."""
    surface = pygame.Surface(view.size, depth=32)
    view.draw(surface, view.simulation.state, blend, highlights)
    return pygame.surfarray.array3d(surface).astype(int)


def lit(image, above=70):
    """(n, 2): the centres of the pixels that are clearly brighter than the field and its dots."""
    return np.argwhere(image.max(axis=2) > above) + 0.5


def changed(first, second, by=8):
    """(n, 2): the centres of the pixels that differ."""
    return np.argwhere(np.abs(first - second).max(axis=2) > by) + 0.5


def distances(spots, to):
    return np.hypot(*(spots - to).T)
