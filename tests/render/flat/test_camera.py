"""The 2D camera's gestures, and picking."""

import numpy as np
import pytest

from game.sim.editing.commands import EraseBoids, Place
from game.sim.entities import Lure, Obstacle, Wall
from tests.pictures import SCALE, add_boid, blank_view, lit, picture, zoom


@pytest.mark.parametrize("edges", ["wrap", "field"])
def test_screen_and_world_make_a_round_trip_after_any_gestures(edges):
    view, rng = blank_view(edges=edges), np.random.default_rng(1)
    for _ in range(50):
        zoom(view, rng.uniform(-4, 5), tuple(rng.uniform(0, 400, 2)))
        view.drag(tuple(rng.uniform(-300, 300, 2)))
        pixel = tuple(rng.uniform(1, 399, 2))
        assert view.to_screen(view.to_world(pixel)) == pytest.approx(pixel, abs=0.01)


def test_zooming_keeps_the_place_under_the_cursor_while_it_glides():
    view = blank_view()
    place = view.to_world((100, 300))
    view.zoom(5, (100, 300))
    for _ in range(20):
        view.update(1 / 60)
        assert view.to_world((100, 300)) == pytest.approx(place, abs=1e-5)
    assert view.to_world((200, 300))[0] - place[0] < 50 / SCALE


def test_the_world_follows_a_drag_and_fit_puts_it_back():
    view = blank_view()
    view.drag((30, -20))
    assert view.to_screen((0.75, 0.5)) == pytest.approx((330, 180))
    zoom(view, 3, (0, 0))
    view.fit()
    assert view.to_screen((0.25, 0.25)) == pytest.approx((100, 100))


def test_the_camera_cannot_leave_a_world_with_edges():
    view = blank_view(edges="field")
    zoom(view, 4, (300, 200))
    view.drag((1e6, 1e6))
    assert view.to_screen((0, 0)) == pytest.approx((0, 0))
    zoom(view, -99, (0, 0))
    assert view.to_screen((1.5, 1)) == pytest.approx((600, 400))


def test_a_followed_boid_stays_in_the_middle_across_the_seam_until_it_is_gone():
    view = blank_view()
    view.display = view.display.changed({"seam": False})
    add_boid(view, (1.47, 0.3))
    view.following = 0
    picture(view)
    view.update(10)
    for _ in range(5):
        view.simulation.step(10)
        assert lit(picture(view, 0.5)).mean(axis=0) == pytest.approx((300, 200), abs=1.5)
    assert view.simulation.state.boids.position[0, 0] < 0.5
    view.simulation.do(EraseBoids((0, 0), 9))
    picture(view)
    assert view.following is None


def test_the_nearest_boid_is_picked_even_across_the_seam():
    view = blank_view()
    add_boid(view, (1.495, 0.5))
    add_boid(view, (0.04, 0.5))
    assert [view.boid_at((x, 200)) for x in (2, 12, 60)] == [0, 1, None]


def test_entities_are_picked_by_their_shapes_and_a_small_one_inside_a_large_one():
    view = blank_view()
    for entity in (Obstacle((0.5, 0.5), 0.2), Lure((0.5, 0.5)), Wall.between((1, 0.2), (1.4, 0.6))):
        view.simulation.do(Place(entity))
    assert [view.entity_at(at) for at in ((200, 200), (250, 200), (480, 160), (480, 100), (295, 200))] == [
        1,
        0,
        2,
        None,
        None,
    ]
    assert view.handle_of(view.simulation.state.entities[0]) == pytest.approx((280, 200))
