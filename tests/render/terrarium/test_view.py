"""The 3D view, judged by the pixels that it draws and by where it says entities are."""

import dataclasses
import itertools
import math

import numpy as np
import pygame
import pytest

from game.render.raster.level_of_detail import PLANE_CROWD
from game.render.terrarium import TerrariumView, culling, planes
from game.render.terrarium.terrain import rock
from game.render.view import NO_HIGHLIGHTS, Highlights, Marker
from game.render.views import view_for
from game.sim.analysis.inspection import inspect
from game.sim.editing.commands import AddBoids, EraseBoids, Place, Spawn, TakeControl
from game.sim.entities import Emitter, Lure, Obstacle, Scare, Vortex, Wall
from game.sim.simulation import Simulation
from game.storage.toml import scenarios
from game.storage.toml.entities import emitter_kinds

SIZE = (492, 320)
CENTRE = (246, 160)
ALOFT = np.array([1.0, 1.0, 0.6])


def bare_view(**values):
    """Of the terrarium with no planes or rocks. Planes added to it are magenta, which nothing else is."""
    scenario = dataclasses.replace(scenarios.load("terrarium"), flocks=(), entities=())
    view = TerrariumView(Simulation(scenario.tuned({"boids": 0, "colour": "#FF00FF", **values})))
    view.size = SIZE
    view.display = view.display.changed({"trails": False})
    return view


def add_plane(view, position, heading=0.0):
    view.simulation.do(AddBoids("paper", np.array([position], np.float32), np.array([heading], np.float32)))


def picture(view, highlights=NO_HIGHLIGHTS, blend=1.0):
    """(columns, rows, 3) colours."""
    surface = pygame.Surface(view.size, depth=32)
    view.draw(surface, view.simulation.state, blend, highlights)
    return pygame.surfarray.array3d(surface).astype(int)


def magenta(colours):
    return np.argwhere(np.minimum(colours[..., 0], colours[..., 2]) > 2 * colours[..., 1] + 30)


def toward_eye(view, point, distance):
    way = view.projection.eye - np.array(point)
    return point + way * distance / np.linalg.norm(way)


def test_a_3d_world_gets_this_view_and_drawing_leaves_the_world_alone(backend):
    simulation = Simulation(scenarios.load("skywar"))
    simulation.step(3)
    before, view = simulation.state_hash(), view_for(simulation)
    picture(view, Highlights(boid=0, inspection=inspect(simulation, 0)))
    assert isinstance(view, TerrariumView)
    assert simulation.state_hash() == before


def test_a_plane_is_drawn_where_it_is_said_to_be_and_a_click_there_finds_it(backend):
    view = bare_view()
    add_plane(view, (0.5, 1.2, 0.7))
    pixel = view.to_screen((0.5, 1.2, 0.7))
    assert math.dist(magenta(picture(view)).mean(axis=0), pixel) < 3
    assert view.boid_at(pixel) == 0
    assert view.boid_at((pixel[0] + 40, pixel[1])) is None


def test_a_nearer_plane_is_larger(backend):
    areas = []
    for distance in (0, 1):
        view = bare_view()
        view.display = view.display.changed({"boid_size": 3})
        add_plane(view, toward_eye(view, np.array([0.7, 0.5, 0.5]), distance))
        areas.append(len(magenta(picture(view))))
    assert areas[1] > 1.2 * areas[0]


@pytest.mark.parametrize(("distance", "shows"), [(0.35, True), (-0.35, False)])
def test_a_rock_hides_a_plane_behind_it_from_eye_and_cursor(backend, distance, shows):
    view = bare_view()
    view.simulation.do(Place(Obstacle(tuple(ALOFT), radius=0.2)))
    add_plane(view, toward_eye(view, ALOFT, distance))
    assert bool(len(magenta(picture(view)))) == shows
    assert (view.boid_at(view.to_screen(tuple(ALOFT))) == 0) == shows


def test_a_hill_hides_a_plane_in_the_valley_behind_it(backend):
    view = bare_view(ground=0.3)
    ground = view.simulation.state.space.ground_height
    x, y = min(itertools.product(np.linspace(0.3, 1.7, 15), repeat=2), key=lambda place: ground(*place))
    add_plane(view, (x, y, ground(x, y) + 0.03))
    assert len(magenta(picture(view)))
    view.drag((0, -1000))
    assert not len(magenta(picture(view)))


@pytest.mark.parametrize(("distance", "shows"), [(0.35, True), (-0.35, False)])
def test_a_rock_hides_the_particles_behind_it(backend, distance, shows):
    view = bare_view(gravity=0)
    colours = dict.fromkeys(("colour", "middle_colour", "end_colour"), "#FF00FF")
    view.simulation.do(Place(Obstacle(tuple(ALOFT), radius=0.2)))
    view.simulation.do(Place(Emitter(tuple(toward_eye(view, ALOFT, distance)), speed=0.1, size=0.02, **colours)))
    view.simulation.step(30)
    assert (len(magenta(picture(view))) > 30) if shows else not len(magenta(picture(view)))


def test_a_plane_casts_a_shadow_on_the_ground_below(backend):
    view = bare_view()
    view.drag((0, 60))
    before = picture(view)
    add_plane(view, ALOFT)
    darker = np.argwhere((picture(view) - before).max(axis=2) < -15)
    x, y, _ = view.to_world(tuple(darker.mean(axis=0)))
    assert math.dist((x, y), ALOFT[:2]) < 0.3


def test_a_plane_turning_right_dips_its_right_wing():
    view = bare_view()
    add_plane(view, ALOFT)
    view.simulation.state.boids.bank[:] = 0.7
    view.following = 0
    paper = magenta(picture(view))
    assert paper[paper[:, 0].argmax(), 1] > paper[paper[:, 0].argmin(), 1] + 15
    assert view.to_screen((1.0, 1.1, 0.6))[0] > CENTRE[0]  # a rising heading leads to the right


def test_a_plane_flying_straight_up_is_still_drawn(backend):
    view = bare_view()
    add_plane(view, ALOFT)
    view.simulation.state.boids.direction[:] = 0, 0, 1
    assert len(magenta(picture(view)))


def test_colouring_by_flock_tells_two_flocks_of_one_species_apart():
    view = bare_view()
    places = (0.5, 1.0, 0.7), (1.5, 1.0, 0.7)
    for place in places:
        view.simulation.do(Spawn("paper", place, 80, 0.04, 0.0))
    view.display = view.display.changed({"colour_by": "flock"})
    colours = picture(view)
    first, second = (colours[tuple(map(int, view.to_screen(place)))] for place in places)
    assert first.argmax() != second.argmax()
    assert min(np.ptp(first), np.ptp(second)) > 50


def test_a_crowd_from_afar_covers_what_it_does_with_every_plane_drawn_whole(backend, monkeypatch):
    view = bare_view()
    view.simulation.do(Spawn("paper", tuple(ALOFT), 2 * PLANE_CROWD, 0.3, 0.0))
    spared = len(magenta(picture(view)))
    rows = np.arange(2 * PLANE_CROWD)
    monkeypatch.setattr(culling, "visible", lambda *_: (rows[:0], rows, rows))
    assert spared == pytest.approx(len(magenta(picture(view))), rel=0.02)


def test_a_catch_flashes_unless_flashes_are_off(backend):
    view = bare_view()
    add_plane(view, ALOFT)
    quiet = picture(view)
    view.simulation.state.boids.caught_at[:] = -8
    assert (picture(view) != quiet).any(axis=2).sum() > 30
    view.display = view.display.changed({"flashes": False})
    assert (picture(view) == quiet).all()


def test_a_trail_lies_behind_its_plane_even_across_a_seam(backend):
    view = bare_view(edges="wrap", wander=0)
    add_plane(view, (1.95, 1.0, 0.7))
    for _ in range(30):
        view.simulation.step()
        view.watch()
    without = picture(view)
    view.display = view.display.changed({"trails": True})
    trail = np.argwhere((picture(view) != without).any(axis=2))
    x, _ = view.to_screen(tuple(view.simulation.state.boids.position[0]))
    assert x - 25 < trail[:, 0].min() <= trail[:, 0].max() <= x


@pytest.mark.parametrize(
    "entity", [Obstacle((1, 1, 0.2), r) for r in (0.02, 0.2, 0.5)] + [Wall((1, 1, 0.5), 0.05, (0.4, 0.2, 0.1))]
)
def test_no_rock_reaches_into_the_air_where_a_plane_may_be(entity):
    space = bare_view().simulation.state.space
    for id in range(5):
        corners = rock(id, entity, space).corners.reshape(3, -1)
        in_the_air = corners[:, corners[2] > space.ground_height(corners[0], corners[1])]
        gaps, _ = entity.signed_distance(tuple(in_the_air - np.array(entity.position)[:, None]))
        assert -0.25 * entity.radius < gaps.min() <= gaps.max() < 1e-6


def test_the_ground_under_a_pixel_is_drawn_at_that_pixel():
    view = bare_view()
    view.drag((130, 50))
    space = view.simulation.state.space
    for x, y in np.random.default_rng(1).uniform(0.05, 1.95, (20, 2)):
        place = (x, y, space.ground_height(x, y))
        assert view.to_world(view.to_screen(place)) == pytest.approx(place, abs=1e-3)


@pytest.mark.parametrize("tilt", [-1000, 0, 1000])
def test_any_pixel_points_at_somewhere_inside_the_world(tilt):
    view = bare_view()
    view.drag((0, tilt))
    for pixel in itertools.product((-500, 0, CENTRE[0], 5000), (-500, 0, CENTRE[1], 5000)):
        assert all(0 <= x < extent for x, extent in zip(view.to_world(pixel), (2, 2, 1), strict=True))


def test_a_click_picks_the_nearest_thing_under_it():
    view = bare_view()
    entities = (
        Obstacle(tuple(ALOFT), 0.2),
        Lure(tuple(toward_eye(view, ALOFT, 0.4))),
        Wall((0.4, 1.6, 0.5), 0.01, (0.3, 0, 0)),
    )
    for entity in entities:
        view.simulation.do(Place(entity))
    x, y = view.to_screen(tuple(ALOFT))
    assert [view.entity_at(at) for at in ((x, y), (x + 20, y), view.to_screen((0.15, 1.6, 0.5)), (2, 2))] == [
        1,
        0,
        2,
        None,
    ]


@pytest.mark.parametrize("size", [(984, 640), (400, 700), (1900, 500)])
def test_the_whole_box_stays_in_view_all_through_a_tour(size):
    view = bare_view(width=3, depth=1, height=2)
    view.size, eyes = size, set()
    for _ in range(24):
        for _ in range(75):
            view.tour()
        eyes.add(view.projection.eye)
        for corner in itertools.product((0, 3), (0, 1), (0, 2)):
            assert pygame.Rect((0, 0), size).collidepoint(view.to_screen(corner))
    assert len(eyes) == 24


def test_zooming_in_keeps_to_the_cursor_and_zooming_out_returns_to_the_whole_box():
    view = bare_view()
    home, place = view.projection.eye, view.to_world((300, 230))
    view.zoom(5, (300, 230))
    assert math.dist(view.projection.eye, place) < 0.5 * math.dist(home, place)
    assert math.dist(view.to_screen(place), (300, 230)) < 5
    view.zoom(-5, (10, 10))
    assert view.projection.eye == pytest.approx(home)


def test_the_chase_camera_glides_in_stays_behind_its_plane_and_keeps_out_of_what_is_solid():
    simulation = Simulation(scenarios.load("terrarium").tuned({"boids": 40}), 2)
    view, state, eyes, behind = TerrariumView(simulation), simulation.state, [], []
    view.update(1 / 60)
    view.following = 3
    for frame in range(1200):
        simulation.step()
        view.update(1 / 60)
        x, y, z = eye = np.array(view.projection.eye)
        eyes.append(eye)
        assert z > state.space.ground_height(*np.clip((x, y), 0, 2))
        assert all(math.dist(eye, each.position) > each.radius for each in state.obstacles)
        if frame > 120:
            behind.append((state.boids.position[3] - eye) @ state.boids.direction[3] > 0)
            assert math.dist(view.to_screen(tuple(state.boids.position[3])), (492, 320)) < 100
    moves = np.linalg.norm(np.diff(eyes, axis=0), axis=1)
    assert moves[:120].max() < 0.2 * math.dist(eyes[0], eyes[120])
    assert moves[120:].max() < 0.025
    assert np.mean(behind) > 0.95


def test_the_chase_camera_cannot_be_dragged_under_the_ground_and_lets_go_of_an_erased_plane():
    view = bare_view()
    ground = view.simulation.state.space.ground_height
    add_plane(view, (1, 1, ground(1, 1) + 0.015))
    view.following = 0
    view.update(1)
    view.drag((0, -1000))
    view.update(10)
    x, y, z = view.projection.eye
    assert z > ground(x, y)
    view.simulation.do(EraseBoids((1, 1, 0.2), 1))
    view.update(1)
    assert view.following is None


def test_planes_keep_their_shape_in_a_world_grown_for_five_thousand():
    view = bare_view(width=4.3, depth=4.3, height=2.15)
    view.size = (984, 640)
    add_plane(view, (2.15, 2.15, 1.5), heading=0.5)
    assert np.ptp(magenta(picture(view))[:, 0]) >= 0.6 * planes.SHORTEST_PLANE


def test_an_emitter_is_a_disk_that_turns_edge_on_as_it_is_tilted(backend):
    areas, toward = [], math.degrees(bare_view().projection.yaw) + 180
    for direction, tilt in ((toward, 70), (toward, 160)):
        view = bare_view()
        view.simulation.do(
            Place(Emitter(tuple(ALOFT), radius=0.1, direction=direction, tilt=tilt, middle_colour="#FF00FF"))
        )
        areas.append(len(magenta(picture(view))))
    assert areas[0] > 4 * areas[1]


@pytest.mark.parametrize("values", [{}, {"edges": "wrap", "ground": 0}, {"width": 0.05, "depth": 40, "height": 0.05}])
def test_everything_at_once_draws_from_any_angle_and_at_any_size(backend, values):
    simulation = Simulation(scenarios.load("skywar").tuned({"boids": 30, **values}))
    kinds = emitter_kinds()
    entities = [Lure((1, 1, 0.9)), Scare((0, 0, 0)), Vortex((0.5, 1, 0.5), 50), Wall((1, 0.3, 0.3), half=(0, 0.05, 0))]
    entities += [
        Obstacle((1.9, 0.1, 0.1), 0.3),
        kinds["fire"].moved_to((1, 1.5, 0.3)),
        kinds["snow"].moved_to((1, 1, 0.9)),
    ]
    for command in (*map(Place, entities), TakeControl(1)):
        simulation.do(command)
    simulation.step(10)
    view, rng = TerrariumView(simulation), np.random.default_rng(4)
    markers = (
        Marker((1, 1, 0.5), 0.4, facing=(0, 0, 1), label="1", progress=0.5),
        Marker((1, 1, 0.5), 0, facing=(0, 0, 0)),
        Marker((1, 1, 0), 3, filled=False),
        Marker((1, 1, 0.5), 3),
    )
    window = pygame.Surface((200, 140), depth=32)
    for k, size in enumerate([(1, 1), (3, 120), (180, 2)] + [(180, 120)] * 7):
        view.following = 1 if k % 2 else None
        view.drag(tuple(rng.normal(0, 300, 2)))
        view.zoom(rng.normal(6, 10), (90, 60))
        window.fill((1, 2, 3))
        area = pygame.Rect((10, 10), size)
        marks = Highlights(1, inspect(simulation, 1), k, k + 1, entities[k % 7], ((0, 0, 0), (2, 2, 1)), markers)
        view.draw(window.subsurface(area), view.simulation.state, 0.5, marks)
        painted = (pygame.surfarray.array3d(window) != (1, 2, 3)).any(axis=2)
        assert painted[area.left : area.right, area.top : area.bottom].sum() == painted.sum() == area.w * area.h


def test_hash_cells_box_in_each_plane_and_the_27_cells_that_the_selected_one_searches(backend):
    view = bare_view(sensing_range=0.199)  # cells of 0.2 each way
    add_plane(view, (1.1, 0.7, 0.7))
    plain, ringed = picture(view), picture(view, Highlights(boid=0))
    view.display = view.display.changed({"hash_cells": True})
    for before, highlights, half in ((plain, NO_HIGHLIGHTS, 0.1), (ringed, Highlights(boid=0), 0.3)):
        drawn = np.argwhere(np.abs(picture(view, highlights) - before).max(axis=2) > 8)
        corners = itertools.product(*((middle - half, middle + half) for middle in (1.1, 0.7, 0.7)))
        pixels = np.array([view.to_screen(corner) for corner in corners])
        assert drawn.min(axis=0) == pytest.approx(pixels.min(axis=0), abs=2.5)
        assert drawn.max(axis=0) == pytest.approx(pixels.max(axis=0), abs=2.5)


@pytest.mark.parametrize("values", [{}, {"sensing_range": 0.5}, {"edges": "wrap", "ground": 0}])
def test_hash_cells_can_be_shown_with_no_planes_or_with_few_cells(backend, values):
    view = bare_view(**values)
    plain = picture(view)
    view.display = view.display.changed({"hash_cells": True})
    assert np.array_equal(picture(view, Highlights(boid=0)), plain)
    add_plane(view, (0.01, 0.01, 0.99))
    assert (np.abs(picture(view, Highlights(boid=0)) - plain).max(axis=2) > 8).sum() > 500
