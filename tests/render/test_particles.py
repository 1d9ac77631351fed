"""How particles look, and the built-in kinds and scenes."""

import itertools
import math

import numpy as np
import pygame
import pytest

from game.compute import accelerator
from game.render.particles import ParticlePainter, work_cap_for
from game.render.raster.particles.transform import ScreenTransform
from game.render.view import Display
from game.sim.base.particle_pool import SIZE
from game.sim.editing.commands import Place, Remove
from game.sim.entities import Emitter
from game.sim.simulation import Simulation
from game.storage.toml import scenarios
from game.storage.toml.entities import emitter_kinds
from tests.pictures import SCALE, blank_view, changed, distances, lit, picture

STILL = {"radius": 0, "rate": 0.01, "speed": 0, "cone": 0, "size": 0.03, "end_opacity": 1}


def coloured(code):
    return dict.fromkeys(("colour", "middle_colour", "end_colour"), code)


def view_of(position=(0.75, 0.5), ticks=1, **settings):
    """One burst in a world without gravity, with its emitter taken away."""
    view = blank_view(gravity=0)
    view.simulation.do(Place(Emitter(position).changed(STILL | settings)))
    view.simulation.step()
    view.simulation.do(Remove(0))
    view.simulation.step(ticks - 1)
    return view


def test_a_dot_has_its_place_and_radius(backend):
    spots = lit(picture(view_of((0.5, 0.25))), 135)
    assert spots.mean(axis=0) == pytest.approx((200, 100), abs=0.6)
    assert math.sqrt(len(spots) / math.pi) == pytest.approx(0.03 * SCALE, rel=0.1)


def test_a_particle_on_a_corner_shows_in_all_four(backend):
    assert len({tuple(spot > 100) for spot in lit(picture(view_of((0.001, 0.999))))}) == 4


def test_a_puff_fades_from_its_middle(backend):
    profile = picture(view_of(shape="puff", size=0.08))[300:334:6, 200, 0]
    assert profile[0] > 240
    assert (np.diff(profile) < 0).all()
    assert profile[-1] < 30


def test_a_streak_lies_behind_its_particle(backend):
    view = view_of(ticks=10, shape="streak", size=0.003, speed=1.5, direction=0)
    offsets = lit(picture(view)) - (300 + 1.5 * SCALE / 6, 200)
    assert offsets[:, 0].min() < -15 < 0 < offsets[:, 0].max() < 4
    assert np.abs(offsets[:, 1]).max() < 3


def test_size_colour_and_opacity_change_through_life(backend):
    look = {"lifetime": 1, "growth": 3, "colour": "#FF0000", "middle_colour": "#00FF00", "end_colour": "#0000FF"}
    birth, middle, end = (picture(view_of(ticks=ticks, end_opacity=0.5, **look)) for ticks in (1, 30, 59))
    assert birth[300, 200] == pytest.approx((255, 0, 0), abs=20)
    assert middle[300, 200] == pytest.approx((0, 255, 0), abs=20)
    assert end[300, 200] == pytest.approx((5, 7, 140), abs=20)
    assert distances(lit(middle), (300, 200)).max() == pytest.approx(24, rel=0.1)


@pytest.mark.parametrize(("glow", "red"), [(False, 100), (True, 255)])
def test_hot_particles_add_their_light_and_others_cover(backend, glow, red):
    image = picture(view_of(burst=3, glow=glow, **coloured("#640000")))
    assert image[300, 200] == pytest.approx((red, 14 * glow, 26 * glow), abs=3)


def test_a_halo_surrounds_only_hot_particles(needs_numba):
    for glow in (False, True):
        view = view_of(burst=5, glow=glow)
        plain = picture(view)
        view.display = Display()
        halo = changed(picture(view), plain)
        assert len(halo) > 2000 if glow else len(halo) == 0
    assert halo.mean(axis=0) == pytest.approx((300, 200), abs=5)


def test_a_crowd_of_specks_fills_the_disk_that_it_was_born_on(backend):
    view = view_of((0.1, 0.5), radius=0.3, rate=200_000, burst=5000, size=0.001)
    view.simulation.state.particles.add(np.tile(view.simulation.state.particles.live, 7))
    spots = lit(picture(view))
    assert len(spots) > 4000
    assert np.hypot(*view.simulation.state.space.offset((0.1, 0.5), spots / SCALE).T).max() < 0.305
    assert spots[:, 0].max() > 590


def test_a_transform_gives_perspective_and_solids_hide_what_is_behind_them(backend):
    state = view_of((0.4, 0.2), size=0.04).simulation.state
    projection = ScreenTransform.of([[500, 0, 0, 0], [0, 500, 0, 0], [0, 0, 0, 2]], 500)
    for inverse_depth, radius in ((0.4, 10), (0.6, 0)):
        surface = pygame.Surface((200, 100), depth=32)
        ParticlePainter().paint(surface, state, 1, projection, False, np.full((4, 4), inverse_depth, np.float32))
        spots = lit(pygame.surfarray.array3d(surface), 127)
        assert distances(spots, (100, 50)).max(initial=0) == pytest.approx(radius, abs=1)


def test_solids_hide_the_same_particles_on_any_number_of_threads(needs_numba):
    state = view_of(radius=0.5, rate=60_000, burst=900, size=0.012).simulation.state
    transform = ScreenTransform.of([[100, 0, 0, 0], [0, 100, 0, 0], [0, 0, 0, 1]], 100)
    hiding_the_lower_half, images = np.array([[0], [2]], np.float32), []
    for threads in (1, 2):
        accelerator.switch_to("numba", threads)
        surface = pygame.Surface((150, 100), depth=32)
        ParticlePainter().paint(surface, state, 1, transform, False, hiding_the_lower_half)
        images.append(pygame.surfarray.array3d(surface))
    assert np.array_equal(*images)
    assert 45 < lit(images[0])[:, 1].max() < 53


def flat(scale, periods=(0, 0)):
    return ScreenTransform.of([[scale, 0, 0, 0], [0, scale, 0, 0], [0, 0, 0, 1]], scale, periods)


def painted(state, transform, size, clip=None, ground=(0, 0, 0), glow=False):
    surface = pygame.Surface(size, depth=32)
    surface.fill(ground)
    surface.set_clip(clip)
    ParticlePainter().paint(surface, state, 1, transform, glow)
    return pygame.surfarray.array3d(surface).astype(int)


def crowd(**settings):
    """40,000 particles, anywhere in a world of 1.5 by 1."""
    state = view_of(rate=200_000, burst=5000, **settings).simulation.state
    state.particles.add(np.tile(state.particles.live, 7))
    state.particles.live[:2] = np.random.default_rng(1).random((2, len(state.particles))) * [[1.5], [1]]
    return state


@pytest.mark.parametrize("threads", [1, 3])
def test_every_speck_adds_its_light_to_its_pixel_in_every_repeat(needs_numba, threads):
    accelerator.switch_to("numba", threads)
    state = crowd(size=0.006, glow=True, **coloured("#040200"))
    image = painted(state, flat(128, (192, 128)), (300, 200), clip=(10, 5, 280, 190))
    counts = np.histogram2d(*state.particles.live[:2] * 128, [np.arange(193), np.arange(129)])[0]
    expected = np.zeros((300, 200))
    expected[10:290, 5:195] = np.tile(counts, (2, 2))[10:290, 5:195]
    assert np.abs(image[..., 0] / 4 - expected).sum() < 10  # a few lie within rounding of a pixel's edge


def test_a_large_particle_in_a_crowd_of_specks_is_drawn_whole(needs_numba):
    state = crowd(size=0.002, glow=True, **coloured("#FF0000"))
    state.particles.live[[0, 1, SIZE], 777] = 0.75, 0.5, 0.05
    image = painted(state, flat(400), (600, 400))[..., 0]
    assert image[287:313, 187:213].min() == 255
    assert np.median(image) == 0


def test_a_large_puff_has_its_true_profile_and_hides_what_is_behind_it(needs_numba):
    state = view_of(shape="puff", size=0.075, **coloured("#FF0000")).simulation.state
    image = painted(state, flat(800), (900, 600), clip=(0, 0, 633, 600), ground=(0, 0, 200))
    x, y = np.indices((900, 600)) + 0.5
    cover = np.maximum(1 - ((x - 600) ** 2 + (y - 400) ** 2) / 60**2, 0) ** 3 * (x < 633)
    assert np.abs(image - np.dstack([255 * cover, 0 * cover, 200 * (1 - cover)])).max() < 6


@pytest.mark.parametrize("shape", ["dot", "streak", "puff"])
def test_the_picture_is_the_same_on_any_number_of_threads(needs_numba, shape):
    look = {"shape": shape, "size": 0.03, "size_spread": 0.9, "hue_spread": 1, "opacity": 0.5, "colour": "#FF8000"}
    state, images = view_of(ticks=4, radius=0.5, rate=900, burst=300, speed=1, cone=360, **look).simulation.state, []
    for threads in (1, 3):
        accelerator.switch_to("numba", threads)
        images.append(painted(state, flat(300), (450, 300), clip=(3, 7, 440, 283)))
    assert np.array_equal(*images)
    assert images[0][3:443, 7:290].sum() == images[0].sum() > 0


@pytest.mark.parametrize("direction", [0, 20, 90, 135, 180, -89.9])
def test_a_streak_is_unbroken_at_any_angle(needs_numba, direction):
    state = view_of(ticks=10, shape="streak", size=0.008, speed=1.5, direction=direction).simulation.state
    head, velocity = state.particles.live[:2, 0] * 400, state.particles.live[3:5, 0] * 400
    x, y = (head - np.linspace(0, 0.045, 30)[:, None] * velocity).astype(int).T
    assert painted(state, flat(400), (600, 400))[x, y, 0] == pytest.approx(np.linspace(255, 64, 30), abs=12)


def test_the_work_cap_trims_the_largest_so_that_the_budget_is_just_met():
    work = np.array([1.0, 50, 2, 400, 9])
    assert np.minimum(work, work_cap_for(work, 100)).sum() == pytest.approx(100)
    assert work_cap_for(work, 1000) > work.max()


@pytest.mark.slow
def test_every_kind_is_visible_and_unlike_the_others():
    kinds, images = emitter_kinds(), []
    for emitter in kinds.values():
        view = blank_view(edges="field")
        view.simulation.do(Place(emitter.moved_to((0.75, 0.7))))
        view.simulation.step(130)
        images.append(picture(view))
    assert list(kinds) == ["fountain", "fire", "smoke", "sparks", "snow", "fireworks", "food", "fog", "water"]
    assert all(len(changed(image, picture(blank_view(edges="field")), 30)) > 300 for image in images)
    assert all(len(changed(a, b, 30)) > 600 for a, b in itertools.combinations(images, 2))


def test_food_hangs_about_where_it_is_put():
    view = blank_view()
    view.simulation.do(Place(emitter_kinds()["food"].moved_to((0.75, 0.5))))
    view.simulation.step(600)
    assert distances(view.simulation.state.particles.live[:2].T, (0.75, 0.5)).max() < 0.25


@pytest.mark.slow
def test_the_downpour_sustains_two_hundred_thousand_particles_among_five_obstacles(needs_numba):
    simulation = Simulation(scenarios.load("downpour"))
    simulation.step(150)
    assert len(simulation.state.obstacles) == 5
    for _ in range(8):
        simulation.step(15)
        assert 200_000 < len(simulation.state.particles) < 210_000
