"""Trails with no limit, in 2D and in 3D."""

import dataclasses

import numpy as np
import pygame
import pytest

from game.render.terrarium import TerrariumView
from game.render.view import Display
from game.sim.editing.commands import AddBoids, Place
from game.sim.entities import Portal
from game.sim.model.species import Species
from game.sim.simulation import Simulation
from game.storage.toml import scenarios
from tests.pictures import SCALE, add_boid, blank_view, changed, picture

SPEED = 0.3
EARLY = (0.3, 0.5)  # the boid passes here two seconds before the end of its flight


def fly(view, ticks, each=6):
    picture(view)
    for _ in range(ticks // each):
        view.simulation.step(each)
        picture(view)


def lone_boid(start=(0.2, 0.5)):
    """A red boid that heads east in a straight line."""
    view = blank_view(Species("red", colour="#FF0000", min_speed=SPEED, max_speed=SPEED))
    view.display = Display(trail_length=0)
    add_boid(view, start, species="red")
    return view


@pytest.fixture
def view():
    view = lone_boid()
    fly(view, 144)
    return view


def red(image):
    return np.argwhere(image[..., 0] - image[..., 2] > 8) + 0.5


def is_red_at(view, place):
    return np.hypot(*(red(picture(view)) - view.to_screen(place)).T).min() < 2


def test_the_whole_path_stays_as_one_line_in_the_boids_colour(view):
    x, y = red(picture(view)).T
    end = (0.2 + SPEED * 144 / 60) * SCALE
    assert set(x.astype(int)) >= set(range(round(0.2 * SCALE) + 1, round(end)))
    assert x.min() == pytest.approx(0.2 * SCALE, abs=2)
    assert np.abs(y[x < end - 10] - 0.5 * SCALE).max() < 2


def test_nothing_builds_up_or_fades_during_a_pause(view):
    before = picture(view)
    for _ in range(30):
        after = picture(view)
    assert np.array_equal(before, after)


@pytest.mark.parametrize("size", [(900, 600), (800, 400), (500, 500)])
def test_a_resize_keeps_the_path_in_its_place_in_the_world(view, size):
    view.size = size
    assert is_red_at(view, EARLY)


def test_a_large_picture_shows_the_path_and_leaves_the_exposure_running(view):
    large = pygame.Surface((1800, 1200), depth=32)
    with view.taking_picture(3):
        view.draw(large, view.simulation.state)
    assert np.hypot(*(red(pygame.surfarray.array3d(large).astype(int)) - np.multiply(EARLY, 1200)).T).min() < 2
    assert (view.size, view.scale) == ((600, 400), 1)
    assert is_red_at(view, EARLY)


@pytest.mark.parametrize("event", ["pan", "rewind", "reset", "trails off and on"])
def test_it_starts_again(view, event):
    if event == "pan":
        view.drag((30, 0))
    elif event == "rewind":
        view.simulation.seek(130)
    elif event == "reset":
        view.simulation = view.simulation.restarted()
    else:
        view.display = Display(trail_length=0, trails=False)
        picture(view)
        view.display = Display(trail_length=0)
    assert not is_red_at(view, EARLY)
    start = view.simulation.state.boids.position[0].copy()
    fly(view, 60)
    assert is_red_at(view, (start[0] + 0.02, 0.5))


def test_no_line_joins_the_two_sides_of_a_seam_or_of_a_portal():
    view = lone_boid((1.4, 0.5))
    view.simulation.do(Place(Portal((0.15, 0.5), exit=(0.8, 0.5))))
    fly(view, 96)
    assert [is_red_at(view, (x, 0.5)) for x in (1.45, 0.03, 0.5, 1.3)] == [True, True, False, False]


def test_a_busy_world_does_not_fill_with_light():
    view = blank_view(Species("white", colour="#FFFFFF", min_speed=0.6, max_speed=0.6), boids=1500)
    view.display = Display(trail_length=0, boid_size=0.5)
    fly(view, 600, each=30)
    assert 25 < np.median(picture(view)) < 100


def test_in_3d_the_light_lies_where_a_plane_was_seen():
    scenario = dataclasses.replace(scenarios.load("terrarium"), flocks=(), entities=())
    view = TerrariumView(Simulation(scenario.tuned({"boids": 0})))
    view.size = (600, 400)
    view.display = Display(trail_length=0)
    view.simulation.do(AddBoids("paper", np.array([(0.5, 1.2, 0.7)], np.float32), np.zeros(1, np.float32)))
    seen = []
    for _ in range(40):
        picture(view)
        seen.append(view.to_screen(tuple(view.simulation.state.boids.position[0])))
        view.simulation.step(3)
    exposed = picture(view)
    view.display = Display()
    light = changed(exposed, picture(view), by=4)
    gaps = np.linalg.norm(light[:, None] - seen, axis=2)
    assert gaps.min(axis=0)[:25].max() < 2
    assert gaps.min(axis=1).max() < 8
