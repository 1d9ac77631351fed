"""What the 2D view draws where, on both back ends."""

import itertools
import math

import numpy as np
import pygame
import pytest

from game.compute import accelerator
from game.render.appearance import OUTLINES, PREY, SAFE_COLOURS, THREAT, rule_colour
from game.render.flat import FlatView
from game.render.palette import FIELD
from game.render.raster.boids.bodies import Bodies, without_buried
from game.render.raster.boids.outlines import draw_bodies
from game.render.raster.level_of_detail import LONG_TRAIL
from game.render.view import Display, Highlights, Marker
from game.render.views import view_for
from game.sim.analysis.inspection import inspect
from game.sim.editing.commands import AddBoids, EraseBoids, Place, Spawn, TakeControl
from game.sim.entities import Lure, Obstacle, Portal, Scare, Vortex, Wall
from game.sim.model.species import SHAPES, Species
from game.sim.simulation import Simulation
from game.storage.toml import scenarios
from game.storage.toml.entities import emitter_kinds
from tests.pictures import SCALE, add_boid, blank_view, changed, distances, lit, picture, zoom

RED, BLUE = Species("red", ("blue",), colour="#FF0000"), Species("blue", colour="#0000FF")


def near_colour(image, colour, within=70):
    return np.argwhere(np.abs(image - colour).max(axis=2) < within) + 0.5


@pytest.mark.parametrize("heading", [0, 1, 2.5, -math.pi / 2])
@pytest.mark.parametrize("notches", [0, 5, 12])
def test_a_boid_is_drawn_at_its_place_pointing_its_way(backend, heading, notches):
    view = blank_view(Species("white", shape="drop"))
    add_boid(view, (0.5, 0.25), heading)
    zoom(view, notches, (200, 100))
    offsets = lit(picture(view), 110) - (200, 100)
    along, across = offsets @ (math.cos(heading), math.sin(heading)), offsets @ (-math.sin(heading), math.cos(heading))
    assert np.ptp(along) > 1.3 * np.ptp(across)
    assert abs(across.mean()) < 0.8
    assert along.min() < 0 < along.mean()  # a drop is fat at the front


def test_between_ticks_a_boid_is_drawn_part_of_the_way(backend):
    view = blank_view(Species("white", min_speed=1.5, max_speed=1.5))
    add_boid(view, (0.5, 0.5))
    view.simulation.step()
    early, middle, late = (lit(picture(view, blend))[:, 0].mean() for blend in (0, 0.5, 1))
    assert (middle - early, late - early) == pytest.approx((5, 10), abs=0.6)


@pytest.mark.parametrize(("edges", "corners"), [("wrap", 4), ("field", 1)])
def test_a_boid_on_a_corner_shows_in_all_four_only_if_the_world_wraps(backend, edges, corners):
    view = blank_view(Species("white", shape="diamond"), edges=edges)
    view.display = Display(boid_size=3)
    add_boid(view, (0.001, 0.001))
    assert len({tuple(spot > 100) for spot in lit(picture(view), 200)}) == corners


def test_a_view_wider_than_a_wrapping_world_repeats_it(backend):
    view = FlatView(Simulation(scenarios.load("arena")))
    view.simulation.do(Place(emitter_kinds()["sparks"].moved_to((0.02, 0.5))))
    view.simulation.step(40)
    view.size, view.display = (800, 400), Display(glow=False, seam=False)
    image = picture(view)
    assert len(lit(image[:200])) > 1000
    assert len(changed(image[2:198], image[602:798], 40)) < 30


def test_every_shape_differs_from_the_others_in_greyscale(backend):
    masks = []
    for shape in SHAPES:
        view = blank_view(Species("white", shape=shape), size=(984, 640))
        add_boid(view, (0.75, 0.5))
        masks.append(picture(view).mean(axis=2) > 110)
    assert max((a & b).sum() / (a | b).sum() for a, b in itertools.combinations(masks, 2)) < 0.8


def test_a_tired_boid_is_dimmer(backend):
    view = blank_view()
    add_boid(view, (0.75, 0.5))
    rested = picture(view).max()
    view.simulation.state.boids.stamina[:] = 0.1
    assert 70 < picture(view).max() < 0.75 * rested


def test_colours_follow_the_species_the_flock_or_the_safe_palette(backend):
    view = blank_view(RED, BLUE, size=(1200, 800))
    for x in (0.3, 1.2):
        view.simulation.do(Spawn("blue", (x, 0.5), 3, 0.05))
    assert np.ptp(near_colour(picture(view), (0, 0, 255), 10)[:, 0]) > 500
    view.colour_blind = True
    assert np.ptp(near_colour(picture(view), SAFE_COLOURS[1], 10)[:, 0]) > 500
    view.display = Display(colour_by="flock")
    first_flock = SAFE_COLOURS[view.simulation.state.boids.flock[0]]
    assert np.ptp(near_colour(picture(view), first_flock, 10)[:, 0]) < 150


def test_a_disc_and_a_wall_cover_what_they_make_solid_across_the_seam(backend):
    view = blank_view()
    bare = picture(view)
    for entity in (Obstacle((0.05, 0.5), 0.2), Wall.between((0.6, 0.9), (0.9, 1.05)).changed({"radius": 0.02})):
        view.simulation.do(Place(entity))
    drawn = changed(picture(view), bare, 2)
    assert view.simulation.state.surfaces.clearance(drawn / SCALE).max() < 2.5 / SCALE
    assert len(drawn) == pytest.approx(math.pi * 80**2 + 16 * math.hypot(120, 60) + math.pi * 8**2, rel=0.04)


@pytest.mark.parametrize("kind", [Lure, Scare, Vortex])
def test_a_force_moves_with_the_world_unless_the_view_is_calm(backend, kind):
    view = blank_view()
    view.simulation.do(Place(kind((0.75, 0.5))))
    for view.calm in (False, True):
        before = picture(view)
        view.simulation.step(15)
        assert (len(changed(picture(view), before)) == 0) == view.calm


def test_a_catch_flashes_in_the_catchers_colour_and_fades(backend):
    view = blank_view(RED, BLUE)
    add_boid(view, (0.5, 0.5), species="red")
    add_boid(view, (0.501, 0.5), species="blue")
    rings = []
    for ticks in (9, 30):
        view.simulation.step(ticks)
        view.display = Display(trails=False)
        flashing = picture(view)
        view.display = Display(trails=False, flashes=False)
        rings.append((flashing - picture(view)).sum(axis=(0, 1)))
    assert rings[0][0] > 2000 > 0 > rings[0][2]
    assert not rings[1].any()


def test_the_hash_cell_that_holds_a_boid_is_lit(backend):
    view = blank_view(Species("white", sensing_range=0.24))  # cells of a quarter unit
    view.display = Display(hash_cells=True)
    bare = picture(view)
    add_boid(view, (0.6, 0.3))
    cell = changed(picture(view), bare, 3)
    assert (*cell.min(axis=0), *cell.max(axis=0)) == pytest.approx((200, 100, 300, 200), abs=2)


def test_the_inspector_points_each_rules_arrow_its_way(backend):
    view = blank_view(RED, BLUE)
    add_boid(view, (0.75, 0.5), species="red")
    add_boid(view, (0.75, 0.55), species="blue")
    image = picture(view, highlights=Highlights(0, inspect(view.simulation, 0)))
    arrow = near_colour(image, rule_colour("chase"), 25) - (300, 200)
    assert len(arrow) > 20
    assert np.abs(arrow[:, 0]).max() < 8 < arrow[:, 1].min()


def test_the_pilots_prey_and_threats_are_marked(backend):
    view = blank_view(Species("white", ("blue",)), BLUE, Species("green", ("white",), colour="#00FF00"))
    for x, species in ((0.75, "white"), (0.85, "blue"), (0.65, "green")):
        add_boid(view, (x, 0.5), species=species)
    view.simulation.do(TakeControl(0))
    image = picture(view)
    assert distances(near_colour(image, PREY), (340, 200)).max() < 12
    assert distances(near_colour(image, THREAT), (260, 200)).max() < 16


def test_a_very_rare_species_is_ringed(backend):
    reaches = []
    for crowd in (10, 400):
        view = blank_view(RED, BLUE)
        view.simulation.do(Spawn("blue", (0.2, 0.5), crowd, 0.1))
        add_boid(view, (1.0, 0.5), species="red")
        reaches.append(distances(near_colour(picture(view), (255, 0, 0), 120), (400, 200)).max())
    assert reaches[0] < 6 < 9 < reaches[1]


def test_markers_have_their_size(backend):
    view = blank_view()
    for marker, corners in (
        (Marker((0.5, 0.5), 0.1), (160, 160, 240, 240)),
        (Marker((1, 0.5), 0.2, label="<b>"), (320, 120, 480, 280)),
    ):
        rim = lit(picture(view, highlights=Highlights(markers=(marker,))))
        assert (*rim.min(axis=0), *rim.max(axis=0)) == pytest.approx(corners, abs=2)


def circling(ticks, every):
    """A boid in a lure's orbit across the seam, watched every few ticks. Returns the view and its path in pixels."""
    view = blank_view(Species("white", min_speed=0.5, max_speed=0.5, drift=5), trails=True)
    view.simulation.do(Place(Lure((0, 0.5), 0.6)))
    add_boid(view, (0.0, 0.4))
    path = []
    for tick in range(1, ticks + 1):
        view.simulation.step()
        path.append(view.simulation.state.boids.position[0].copy())
        if tick % every == 0:
            view.watch()
    return view, np.array(path)


def trail_of(view):
    """(n, 2): the places that the trail covers."""
    view.display = Display()
    with_trail = picture(view)
    view.display = Display(trails=False)
    return np.array([view.to_world(spot) for spot in changed(with_trail, picture(view)).tolist()])


@pytest.mark.parametrize("every", [1, 8])
def test_a_trail_lies_on_the_path_flown_under_pan_zoom_and_fast_forward(backend, every):
    view, path = circling(48, every)
    view.drag((290, 0))
    zoom(view, 2, (300, 200))
    trail, space = trail_of(view), view.simulation.state.space
    strays = [np.hypot(*space.offset(place, path[-26:]).T).min() for place in trail]
    assert len(trail) > 60
    assert max(strays) < 0.009
    assert np.ptp(trail[:, 0]) > 1  # it crosses the seam


def test_a_paused_world_keeps_its_picture(backend):
    view, _ = circling(40, 1)
    assert np.array_equal(picture(view), picture(view))


def test_after_a_seek_the_trail_is_the_one_that_a_fresh_view_draws(backend):
    view, path = circling(90, 1)
    view.simulation.seek(45)
    fresh = FlatView(view.simulation)
    fresh.size = view.size
    trail = trail_of(view)
    assert len(trail) > 30
    assert np.array_equal(trail, trail_of(fresh))
    assert np.hypot(*view.simulation.state.space.offset(path[44], trail).T).max() < 0.25


def test_trails_stay_with_their_boids_when_others_come_and_go(backend):
    view = blank_view(trails=True)
    add_boid(view, (0.3, 0.2))
    add_boid(view, (0.9, 0.8))
    for _ in range(30):
        view.simulation.step()
        view.watch()
    view.simulation.do(EraseBoids((0.3, 0.2), 0.3))
    add_boid(view, (0.3, 0.5))
    assert trail_of(view)[:, 1] == pytest.approx(0.8, abs=0.005)


@pytest.mark.parametrize("edges", ["wrap", "field"])
@pytest.mark.parametrize("count", [5000, pytest.param(40_000, marks=pytest.mark.slow)])  # curved trails, and dots
def test_a_crowd_looks_the_same_however_its_strips_are_shared_out(needs_numba, edges, count):
    view = view_for(Simulation(scenarios.load("arena").tuned({"boids": count, "edges": edges})))
    view.simulation.step(25)
    images = []
    for threads in (1, 2, 5):
        accelerator.switch_to("numba", threads)
        images.append(picture(view))
    assert len(lit(images[0])) > count / 2 and not len(changed(*images[:2], by=0)) and np.array_equal(*images[1:])


def test_the_dots_of_a_huge_crowd_lie_where_its_trails_would(needs_numba, monkeypatch):
    view = blank_view(Species("white", cohesion=0, separation=0, min_speed=0.5, max_speed=0.5), width=6, height=4)
    view.simulation.do(Spawn("white", (3, 2), 4000, 0.2, 0.0))
    view.simulation.step(40)
    curves = trail_of(view)
    monkeypatch.setattr("game.render.flat.view.CROWD_TRAIL_PIXELS", 1000)
    dots = trail_of(view)
    assert 0.3 * len(curves) < len(dots) < len(curves)
    assert curves[:, 0].min() < dots[:, 0].min() < view.simulation.state.boids.position[:, 0].min() - 0.05


def test_a_crowd_has_trails_behind_it(needs_numba):
    view = blank_view(Species("white", cohesion=0, separation=0), width=6, height=4)
    view.simulation.do(Spawn("white", (3, 2), 4000, 0.5, 0.0))
    view.simulation.step(40)
    trail, boids = trail_of(view), view.simulation.state.boids.position
    assert trail[:, 0].min() < boids[:, 0].min() - 0.02
    assert trail[:, 0].max() < boids[:, 0].max() + 0.01


@pytest.mark.parametrize("count", [600, 1200, 3000, 10_000])
@pytest.mark.slow
def test_long_trails_are_unbroken_lines_in_any_crowd(backend, count):
    """The boids all fly to the right, so each pixel of a trail should have another on its right."""
    straight = Species("white", cohesion=0, separation=0, alignment=0, wander=0, min_speed=0.3, max_speed=0.3)
    view = blank_view(straight, width=3, height=2)
    places = np.random.default_rng(1).uniform((0, 0), (0.3, 2), (count, 2)).astype(np.float32)
    view.simulation.do(AddBoids("white", places, np.zeros(count, np.float32)))
    view.simulation.step(120)
    bare = picture(view)
    view.display = Display(trail_length=2, glow=False)
    inked = np.abs(picture(view) - bare).max(axis=2) > 4
    inked = inked[50:110]  # behind the hindmost boid, where every trail passes
    assert inked.mean() > 0.3
    assert (inked[:-1] & inked[1:]).sum() > 0.9 * inked[:-1].sum()


def test_the_default_trails_are_not_long_ones():
    assert Display().trail_length <= LONG_TRAIL


def busy_view():
    simulation = Simulation(scenarios.load("arena"), 3)
    for k, emitter in enumerate(emitter_kinds().values()):
        simulation.do(Place(emitter.moved_to((0.2 * k, 0.8))))
    simulation.do(TakeControl(0))
    simulation.step(20)
    return view_for(simulation)


@pytest.mark.slow
def test_drawing_never_changes_the_world(backend):
    view, unseen = busy_view(), busy_view().simulation
    view.display = Display(hash_cells=True)
    for _ in range(3):
        picture(view, 0.3, Highlights(1, inspect(view.simulation, 1), entity=0))
        view.simulation.step()
    unseen.step(3)
    assert view.simulation.state_hash() == unseen.state_hash()


@pytest.mark.slow
def test_the_picture_is_the_same_on_any_number_of_threads(needs_numba):
    view, images = busy_view(), []
    for threads in (1, 3):
        accelerator.switch_to("numba", threads)
        images.append(picture(view))
    assert len(changed(*images, by=2)) == 0


def test_a_surface_of_another_format_gets_the_same_picture(backend):
    view = busy_view()
    other = pygame.Surface(view.size, depth=24)
    view.draw(other, view.simulation.state)
    assert np.array_equal(pygame.surfarray.array3d(other), picture(view))


def test_the_repeats_are_dimmed_beyond_a_marked_seam_unless_that_is_switched_off(backend):
    view = blank_view(Species("white", shape="diamond"), size=(800, 400))  # the world lies from 100 to 700
    add_boid(view, (0.1, 0.5))
    marked = picture(view)
    view.display = view.display.changed({"seam": False})
    plain = picture(view)
    assert marked[140, 200].tolist() == plain[140, 200].tolist() == plain[740, 200].tolist()
    assert 0.3 < marked[740, 200, 0] / plain[740, 200, 0] < 0.6
    assert np.array_equal(marked[101:700], plain[101:700])
    assert set(np.argwhere(marked[..., 2] > plain[..., 2] + 30)[:, 0]) == {100, 700}


def test_a_pan_across_the_seam_never_makes_the_brightness_jump():
    view, levels = blank_view(), []
    view.simulation.do(Place(Obstacle((0.2, 0.5), 0.1)))
    view.restore((0.85, 0.5, 1))
    for _ in range(25):
        view.drag((-4, 0))
        x, y = view.to_screen((0.2, 0.5))
        levels.append(picture(view)[round(x), round(y), 2])
    assert levels[-1] > 1.8 * levels[0]
    assert np.abs(np.diff(levels)).max() <= 3


def test_nothing_is_dimmed_ahead_of_a_boid_that_is_followed():
    view = blank_view(size=(800, 400))
    add_boid(view, (1.4, 0.5))
    view.following = 0
    assert picture(view).min(axis=(0, 1)).tolist() == list(FIELD)


def test_the_cells_that_the_selected_boid_searches_are_outlined_across_the_seam():
    view = blank_view(Species("white", sensing_range=0.24))  # six cells by four, of 100 pixels
    view.display = Display(hash_cells=True, trails=False)
    add_boid(view, (0.1, 0.4))
    outlined = changed(picture(view, highlights=Highlights(boid=0)), picture(view), 40)
    upright_lines = {int(x) for x, y in outlined if int(y) == 250}
    assert upright_lines == {0, 100, 200, 500}
    assert int(outlined[:, 1].max()) == 300


@pytest.mark.parametrize("shape", SHAPES)
def test_a_large_boid_covers_what_its_outline_encloses(needs_numba, shape):
    surface, cos, sin = pygame.Surface((101, 90), depth=32), math.cos(0.7), math.sin(0.7)
    columns = [[50.3], [40.6]], [[cos], [sin]]
    spots, directions = (np.array(each, np.float32) for each in columns)
    first = np.zeros(1, np.int32)
    draw_bodies(surface, Bodies(first, spots, 36.0, directions, first, np.array([0xFFFFFFFF], np.uint32)), (shape,))
    large = pygame.Surface((8 * 101, 8 * 90))
    pygame.draw.polygon(large, "white", (8 * (36.25 * OUTLINES[shape] @ [[cos, sin], [-sin, cos]] + spots.T)).tolist())
    expected = pygame.surfarray.array_red(large).reshape(101, 8, 90, 8).mean(axis=(1, 3))
    drawn = pygame.surfarray.array_red(surface)
    assert drawn[expected == 255].min() > 170  # one half is shaded
    assert drawn[expected == 0].max() < 50


def test_a_heap_is_drawn_at_a_bounded_cost_and_looks_the_same(needs_numba):
    rng, count = np.random.default_rng(1), 20_000
    spots = np.concatenate([rng.uniform(40, 160, (2, count - 1)), [[260], [100]]], axis=1).astype(np.float32)[:, ::-1]
    headings, rows = rng.uniform(0, math.tau, count), np.arange(count, dtype=np.int32)
    directions = np.array([np.cos(headings), np.sin(headings)], np.float32)
    heap = Bodies(rows, spots.copy(), 16.0, directions, 0 * rows, rng.integers(0, 2**24, count, np.uint32))
    images = []
    for bodies in (heap, top := without_buried(heap, pygame.Rect(0, 0, 300, 200))):
        draw_bodies(surface := pygame.Surface((300, 200), depth=32), bodies, ("arrow",))
        images.append(pygame.surfarray.array3d(surface).astype(int))
    assert len(top.rows) < 600
    assert top.rows[0] == 0  # the one that is by itself, though it is drawn first
    assert len(changed(*(image[45:155, 45:155] for image in images), by=40)) < 0.05 * 110**2


def test_a_trail_does_not_follow_its_boid_through_a_portal(backend):
    view = blank_view(trails=True)
    add_boid(view, (0.2, 0.2))
    view.simulation.do(Place(Portal((0.3, 0.2), exit=(0.8, 0.7))))
    while view.simulation.state.boids.position[0, 0] < 0.87:
        view.simulation.step()
        view.watch()
        assert view.simulation.tick < 200
    trail = trail_of(view)
    assert len(trail) > 10 and trail[:, 1] == pytest.approx(0.7, abs=0.01)
