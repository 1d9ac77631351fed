"""How the layers look in the 2D view, on both back ends."""

import itertools

import numpy as np
import pygame
import pytest

from game.compute import accelerator
from game.render.appearance import SAFE_COLOURS
from game.render.flat import FlatView
from game.render.flat.field import OUTSIDE
from game.render.flat.layers import SOIL_COLOUR, _samples, _tile_pixels
from game.render.flat.tufts import blade_heights
from game.render.palette import FIELD
from game.sim.editing.layer_commands import AddLayer, Paint, RemoveLayer
from game.sim.model.layer import BrushStroke, Layer, new_layer
from tests.pictures import SCALE, add_boid, blank_view, changed, distances, picture, zoom

LOOKS = "plain", "grass", "glow"


def view_with(look, fill=0.0, **world):
    view = blank_view(**world)
    view.simulation.do(AddLayer(Layer("ground", fill=fill, look=look, colour="#40C060")))
    return view


def paint(view, *path, radius=0.1, value=1.0):
    view.simulation.do(Paint(BrushStroke("ground", path, radius, value)))


def values(view):
    return view.simulation.state.cells["ground"].values


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("notches", [0, 4])
def test_a_dab_is_drawn_where_it_was_painted(backend, look, notches):
    view = view_with(look)
    zoom(view, notches, (200, 200))
    before = picture(view)
    paint(view, (1 / 3, 0.5), radius=0.15)
    spots = changed(before, picture(view), 12)
    assert spots.mean(axis=0) == pytest.approx((200, 200), abs=1.5)
    assert np.sqrt(len(spots) / np.pi) == pytest.approx(0.15 * view.camera.scale, rel=0.06)


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("edges", ["wrap", "field"])
def test_an_empty_layer_leaves_the_backdrop_and_its_margins_as_they_were(backend, look, edges):
    view = view_with(look, size=(700, 400), edges=edges)
    with_layer = picture(view)
    view.simulation.do(RemoveLayer("ground"))
    assert (with_layer == picture(view)).all()


@pytest.mark.parametrize("look", LOOKS)
def test_a_layer_stays_inside_a_world_with_edges(backend, look):
    image = picture(view_with(look, 1.0, size=(700, 400), edges="field"))
    assert (image[:50] == OUTSIDE).all()
    assert (image[650:] == OUTSIDE).all()
    assert image[50:650, :, 1].min() > FIELD[1] + 15


@pytest.mark.parametrize("look", LOOKS)
def test_a_dab_on_the_corner_of_a_world_that_wraps_is_one_disc(backend, look):
    view = view_with(look, edges="wrap")
    view.display = view.display.changed({"seam": False})
    view.drag((300, 200))
    before = picture(view)
    paint(view, (0, 0), radius=0.15)
    spots = changed(before, picture(view), 12)
    assert distances(spots, (300, 200)).max() < 0.17 * SCALE
    assert np.sqrt(len(spots) / np.pi) == pytest.approx(0.15 * SCALE, rel=0.06)


def test_grown_cells_are_drawn_in_their_places(backend):
    view = view_with("glow", size=(600, 400), width=30.0, height=20.0)
    assert values(view).shape[1] < 1000
    before = picture(view)
    paint(view, (0.8, 0.25), radius=2)
    assert changed(before, picture(view)).mean(axis=0) == pytest.approx((480, 100), abs=1.5)


def test_the_slanted_edge_of_a_zone_is_straight(backend):
    """The cells are 4 pixels wide, so a staircase would stray by 2 pixels."""
    view = view_with("plain")
    paint(view, (0, 0.4), (1, 0.5))
    greens = picture(view)[100:500, :180, 1]
    edge = (greens > 45).argmax(axis=1)
    x = np.arange(len(edge))
    assert np.abs(edge - np.polyval(np.polyfit(x, edge, 1), x)).max() < 1.1


def test_paint_that_is_added_piece_by_piece_or_undone_looks_as_it_does_in_a_new_view(backend):
    view = view_with("plain")
    for start, end in itertools.pairwise([(0.2, 0.2), (0.5, 0.3), (0.6, 0.7)]):
        paint(view, start, end)
        picture(view)
    paint(view, (0.5, 0.3), radius=0.05, value=0)
    for _ in range(2):
        fresh = FlatView(view.simulation)
        fresh.size = view.size
        fresh.display = view.display
        assert (picture(view) == picture(fresh)).all()
        view.simulation.do(RemoveLayer("ground"))
        view.simulation.do(AddLayer(Layer("ground")))
        paint(view, (0.45, 0.3), (0.5, 0.6))


def test_a_zone_that_has_been_eaten_leaves_no_trace(backend):
    view = view_with("plain")
    before = picture(view)
    paint(view, (0.2, 0.3), (0.8, 0.5))
    values(view)[:] = 0
    assert (picture(view) == before).all()


@pytest.mark.parametrize("diffusion", [0, 0.001])
@pytest.mark.parametrize("width", [1.5, 15.0])
def test_a_plain_layer_is_brighter_the_more_it_holds(backend, diffusion, width):
    view = blank_view(width=width, height=width / 1.5)
    view.simulation.do(AddLayer(Layer("ground", diffusion=diffusion)))
    lights = []
    for value in (0, 0.1, 0.3, 0.5, 0.7, 1):
        values(view)[:] = value
        lights.append(np.median(picture(view).sum(axis=2)))
    assert np.diff(lights).min() > 0


def test_eaten_grass_shows_bare_soil(backend):
    view = view_with("grass", 1.0)
    values(view)[:, :75] = 0
    image = picture(view)
    assert image[50:250, 50:350].mean(axis=(0, 1)) == pytest.approx(SOIL_COLOUR, abs=8)
    red, green, _ = image[350:550, 50:350].mean(axis=(0, 1))
    assert green > 2 * red


def test_the_blades_of_grass_move_with_the_world(backend):
    view = view_with("grass", 1.0, edges="wrap")
    view.display = view.display.changed({"seam": False})
    before = picture(view)[..., 1]
    view.drag((37, 21))
    after = picture(view)[..., 1]
    assert np.abs(np.roll(before, (37, 21), axis=(0, 1)) - after).mean() < 0.5
    if accelerator.backend() == "numba":
        assert np.abs(before - after).mean() > 5


def test_a_glow_brightens_all_the_way_from_a_faint_trail_to_a_strong_one(backend):
    view = view_with("glow")
    lights = []
    for value in (0, 0.01, 0.1, 1, 10, 50):
        values(view)[:] = value
        lights.append(np.median(picture(view).sum(axis=2)))
    assert np.diff(lights).min() >= 4
    values(view)[:] = 1e30
    assert np.median(picture(view).sum(axis=2)) == lights[-1]


@pytest.mark.parametrize("name", ["grass", "food", "scent", "zone"])
def test_a_full_layer_is_much_darker_than_any_colour_of_the_colour_blind_palette(backend, name):
    view = blank_view()
    view.simulation.do(AddLayer(new_layer(name, ()).changed({"fill": 1.0})))

    def luminance(colours):
        return (np.array(colours) / 255) ** 2.2 @ (0.2126, 0.7152, 0.0722)

    assert luminance(picture(view)).mean() < luminance(SAFE_COLOURS).min() / 1.5


@pytest.mark.parametrize("look", LOOKS)
def test_a_boid_is_drawn_over_a_layer(backend, look):
    view = view_with(look, 1.0)
    view.colour_blind = True
    zoom(view, 6, (300, 200))
    add_boid(view, (0.75, 0.5))
    assert picture(view)[300, 197] == pytest.approx(SAFE_COLOURS[0], abs=50)


@pytest.mark.parametrize("size", [(1, 1), (3, 200), (40, 27)])
@pytest.mark.parametrize("notches", [0, 45])
def test_layers_fill_a_tiny_picture_at_any_zoom(backend, size, notches):
    view = view_with("grass", 1.0, size=size)
    zoom(view, notches, (0, 0))
    surface = pygame.Surface(size, depth=32)
    view.draw(surface, view.simulation.state)
    assert surface.get_at(view.camera.viewport.center).g > 40


@pytest.mark.parametrize("look", LOOKS)
def test_hash_cells_let_a_layer_show_through_and_are_still_brighter_for_a_boid(backend, look):
    view = view_with(look, 1.0)
    add_boid(view, (0.76, 0.52))
    without = picture(view)
    view.display = view.display.changed({"hash_cells": True})
    added = picture(view) - without
    assert np.median(np.abs(added)) == 0
    assert np.median(added[298:310, 202:214, 2]) > 8


@pytest.mark.parametrize("notches", [0, 3, 12])
@pytest.mark.parametrize("size", [(600, 400), (611, 333)])
def test_the_blades_are_their_tile_repeated_over_the_world(needs_numba, size, notches):
    """The tile is copied in runs, or pixel by pixel where it is stretched."""
    view = view_with("grass", 1.0, size=size)
    view.display = view.display.changed({"seam": False})
    zoom(view, notches, (200, 200))
    across, down = (_samples(view.camera, axis) for axis in range(2))
    tile = blade_heights((_tile_pixels(view.camera, 0), _tile_pixels(view.camera, 1)))
    area = view.camera.viewport
    greens = picture(view)[area.left : area.right, area.top : area.bottom, 1]
    assert np.corrcoef(greens.ravel(), tile[np.ix_(down.texels, across.texels)].T.ravel())[0, 1] > 0.85
