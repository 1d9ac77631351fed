"""An outfit changes the picture of its wearers, and of nobody else."""

import numpy as np
import pygame
import pytest

import game
from game.render.outfit import Outfit
from game.render.views import view_for


def picture(what, species, outfit):
    """A world with a single boid, after two seconds."""
    world = game.create(what, seed=1, boids=0)
    for name in {"red", "blue"} - set(world.counts()):
        world.add_species(name)
    flat = len(world.size) == 2
    world.add_boids(species, [(0.5, 0.5) if flat else (0.5, 0.5, 0.7)])
    world.step(120)
    view = view_for(world._simulation)
    view.outfit = outfit
    surface = pygame.Surface((640, 400), depth=32)
    view.draw(surface, view.simulation.state)
    return pygame.surfarray.array3d(surface)


@pytest.mark.parametrize(
    ("what", "look"), [("empty", {"shape": "star"}), ("empty", {"trail": 1.6}), ("terrarium", {"trail": 1.6})]
)
def test_only_the_wearers_look_different(backend, what, look):
    outfit = Outfit(("red",), **look)
    assert not np.array_equal(picture(what, "red", outfit), picture(what, "red", Outfit()))
    assert np.array_equal(picture(what, "blue", outfit), picture(what, "blue", Outfit()))


def test_a_shape_that_a_rival_has_is_left_off():
    state = game.create("empty")._simulation.state
    assert Outfit(("red",), "diamond").shapes(state) == ("arrow", "diamond", "crescent")
