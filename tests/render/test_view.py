"""What the 2D and the 3D view both promise."""

import dataclasses
import json
import math

import numpy as np
import pygame
import pytest

from game.render.view import Display, Highlights, Marker
from game.render.views import view_for
from game.sim.analysis.inspection import inspect
from game.sim.editing.commands import Place
from game.sim.entities import Lure, Obstacle
from game.sim.simulation import Simulation
from game.storage.toml import scenarios
from game.storage.toml.entities import emitter_kinds
from tests.pictures import SIZE, changed, distances, picture, zoom


@pytest.fixture(params=["arena", "terrarium"])
def view(request):
    """Of a world with nothing in it."""
    scenario = dataclasses.replace(scenarios.load(request.param), flocks=(), entities=()).tuned({"boids": 0})
    view = view_for(Simulation(scenario))
    view.size = SIZE
    return view


def rocks_at(view, *pixels):
    return tuple(Obstacle(view.to_world(pixel), 0.05) for pixel in pixels)


def nearest(spots, pixel):
    return distances(spots, pixel).min()


def test_each_selected_entity_is_outlined_and_no_other(backend, view):
    pixels = (220, 260), (300, 270), (380, 260)
    for rock in rocks_at(view, *pixels):
        view.simulation.do(Place(rock))
    outlined = changed(picture(view, highlights=Highlights(selected=frozenset({0, 2, 99}))), picture(view))
    assert [nearest(outlined, pixel) < 25 for pixel in pixels] == [True, False, True]


def test_every_ghost_is_shown(backend, view):
    pixels = (220, 260), (300, 270), (380, 260)
    first, *rest = rocks_at(view, *pixels)
    shown = changed(picture(view, highlights=Highlights(ghost=first, ghosts=tuple(rest))), picture(view))
    assert all(nearest(shown, pixel) < 25 for pixel in pixels)


@pytest.mark.parametrize(
    ("box", "first", "last"),
    [(((300, 50), (100, 200)), (100, 50), (300, 200)), (((-900, 120), (40, 9000)), (0, 120), (40, 399))],
)
def test_a_rubber_band_covers_the_box_between_its_corners(view, box, first, last):
    tinted = changed(picture(view, highlights=Highlights(box=box)), picture(view), 2) - 0.5
    assert (tuple(tinted.min(axis=0)), tuple(tinted.max(axis=0))) == (first, last)


def test_the_snapping_grid_runs_through_the_multiples_of_its_spacing(backend, view):
    view.drag((0, 100))  # in 3D, to look down on the ground
    lines = changed(picture(view, highlights=Highlights(grid=0.4)), picture(view), 4)
    space = view.simulation.state.space

    def pixel(x, y):
        return view.to_screen((x, y, space.ground_height(x, y))[: space.dimensions])

    assert max(nearest(lines, pixel(*place)) for place in ((0.8, 0.6), (1.0, 0.4), (1.2, 0.2))) < 2.5
    assert nearest(lines, pixel(1.0, 0.6)) > 8


def test_a_grid_finer_than_the_pixels_does_not_cover_the_world(view):
    assert 0 < len(changed(picture(view, highlights=Highlights(grid=1e-6)), picture(view), 4)) < 0.4 * math.prod(SIZE)


def test_a_stored_pose_brings_the_camera_back_at_once(view):
    view.drag((70, 30))
    zoom(view, 4, (200, 250))
    other = view_for(view.simulation)
    other.size = SIZE
    other.update(1)
    assert len(changed(picture(other), picture(view))) > 100
    other.restore(json.loads(json.dumps(view.pose)))
    assert len(changed(picture(other), picture(view))) == 0


def test_an_unusable_pose_is_ignored_and_a_wild_one_is_brought_into_range(view):
    before = view.pose
    count = len(before)
    for pose in (None, "abc", 3, (), [1] * 4, *([each] * count for each in (math.nan, math.inf, "1", None, 10**400))):
        view.restore(pose)
        assert view.pose == before
    for number in (0, -9999, 9999):
        view.restore([number] * count)
        picture(view)
        assert np.isfinite(view.to_world((10, 10))).all()


def test_a_surface_of_another_format_gets_the_same_picture(backend, view):
    surface = pygame.Surface(SIZE, depth=24)
    view.draw(surface, view.simulation.state)
    assert np.array_equal(pygame.surfarray.array3d(surface), picture(view))


@pytest.mark.parametrize("name", ["arena", "terrarium"])
def test_a_surface_with_alpha_gets_the_same_picture_and_is_left_opaque(backend, name):
    simulation = Simulation(scenarios.load(name).tuned({"boids": 60}))
    middle = tuple(extent / 2 for extent in simulation.state.size)
    for entity in (emitter_kinds()["smoke"].moved_to(middle), Lure(middle)):
        simulation.do(Place(entity))
    simulation.step(20)
    view, surface = view_for(simulation), pygame.Surface(SIZE, pygame.SRCALPHA)
    view.display = Display(hash_cells=True)
    marker, box = Marker(middle, 0.3, label="Here"), ((9, 9), (200, 200))
    highlights = Highlights(0, inspect(simulation, 0), 0, markers=(marker,), box=box, grid=0.1)
    view.draw(surface, view.simulation.state, 1, highlights)
    assert pygame.surfarray.array_alpha(surface).min() == 255
    assert len(changed(pygame.surfarray.array3d(surface), picture(view, 1, highlights), 4)) == 0


@pytest.mark.parametrize("name", ["arena", "terrarium"])
def test_a_view_draws_the_state_that_it_is_handed_and_still_picks_in_its_own(name):
    present = Simulation(scenarios.load(name))
    forecast = present.fork()
    forecast.step(5)
    forecast.do(Place(Obstacle(tuple(side / 2 for side in present.state.size), 0.1)))
    view = view_for(present)
    handed, expected = pygame.Surface((300, 200)), pygame.Surface((300, 200))
    view.draw(handed, forecast.state)
    view_for(forecast).draw(expected, forecast.state)
    assert pygame.image.tobytes(handed, "RGB") == pygame.image.tobytes(expected, "RGB")
    assert view.entity_at(view.to_screen(forecast.state.obstacles[-1].position)) in (None, *present.state.entities)
