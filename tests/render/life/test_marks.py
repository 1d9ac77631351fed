"""Births, deaths and the colours of traits, as both views draw them, and trails among boids that come and go."""

import functools

import numpy as np
import pygame
import pytest

from game.render.appearance import boid_colours
from game.render.life import marks
from game.render.life.colour_scale import RAMP, scale_of
from game.render.trail_history import Trails, vanished
from game.render.view import Display
from game.render.views import view_for
from game.sim.editing.commands import RemoveBoids
from game.sim.model.species import Species
from game.sim.model.world_settings import WorldSettings
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation

both_views = pytest.mark.parametrize("dimensions", [2, 3])


def living(boids, dimensions=2, **values):
    return Simulation(Scenario("life", (Species("a", **values),), WorldSettings(boids=boids), dimensions), 1)


def picture(view):
    surface = pygame.Surface((600, 400))
    view.draw(surface, view.simulation.state)
    return pygame.surfarray.array3d(surface).astype(int)


def marked(view):
    """How much each pixel differs from what a view without flashes shows."""
    plain = view_for(view.simulation)
    plain.display, plain.calm = view.display.changed({"flashes": False}), view.calm
    return abs(picture(view) - picture(plain)).sum(axis=2)


def watching(simulation):
    view = view_for(simulation)
    view.display = Display(trails=False)
    picture(view)
    return view


def middle_of(difference):
    return np.average(np.argwhere(difference), axis=0, weights=difference[difference > 0])


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 1])
@pytest.mark.parametrize("count", [0, 1, 16, 1000])
def test_vanished_ids_are_those_that_a_set_misses(count, share):
    rng = np.random.default_rng(count)
    before = np.sort(rng.choice(5000, count, replace=False)).astype(np.int32)
    after = np.append(before[rng.random(count) >= share], range(5000, 5000 + count % 7)).astype(np.int32)
    assert before[vanished(before, after)].tolist() == sorted(set(before.tolist()) - set(after.tolist()))


@pytest.mark.parametrize("dimensions", [2, pytest.param(3, marks=pytest.mark.slow)])
def test_a_death_is_marked_where_it_happened_and_then_fades(dimensions):
    simulation = living(1, dimensions, death_rate=5)
    view = watching(simulation)
    while len(simulation.state.boids):
        assert not marked(view).any()
        place = view.to_screen(tuple(simulation.state.boids.position[0].tolist()))
        simulation.step()
    bold = marked(view)
    assert middle_of(bold) == pytest.approx(place, abs=2)
    view.calm = True
    assert 0 < marked(view).sum() < 0.7 * bold.sum()
    for _ in range(2):
        simulation.step(marks.DEATH_TICKS // 2)
        faded = marked(view)
    assert not faded.any()


@both_views
def test_a_birth_is_marked_round_the_child(dimensions):
    simulation = living(1, dimensions, birth_rate=5)
    while len(simulation.state.boids) == 1:
        simulation.step()
    view = watching(simulation)
    child = view.to_screen(tuple(simulation.state.boids.position[1].tolist()))
    assert middle_of(marked(view)) == pytest.approx(child, abs=2.5)


def test_neither_a_seek_nor_an_edit_is_taken_for_deaths():
    simulation = living(60, death_rate=2)
    simulation.step(30)
    view = watching(simulation)
    for tick in (5, 20):
        simulation.seek(tick)
        assert not marked(view).any()
    simulation.do(RemoveBoids(simulation.state.boids.id[:5]))
    assert not marked(view).any()
    simulation.step(10)
    assert marked(view).any()


def test_boids_that_are_erased_while_time_passes_have_not_died():
    simulation = living(60, death_rate=1e-6)
    view = watching(simulation)
    simulation.do(RemoveBoids(simulation.state.boids.id[:30]))
    simulation.step()
    assert not marked(view).any()


@pytest.mark.slow
def test_every_trail_keeps_to_its_own_boid_while_others_come_and_go():
    simulation, trails, past = living(200, birth_rate=3, death_rate=3), Trails(), {}
    for _ in range(90):
        state = simulation.state
        past[state.tick] = dict(zip(state.boids.id.tolist(), state.boids.position.tolist(), strict=True))
        trails.watch(state, 0.4)
        simulation.step()
    trails.watch(state, 0.4)
    past[90] = dict(zip(state.boids.id.tolist(), state.boids.position.tolist(), strict=True))
    assert state.next_boid > 3 * len(state.boids) > 0
    for slot, age in zip(*trails.recent(), strict=True):
        ticks = range(90 - int(age), 91)  # before its birth, a boid's trail is where it was born
        expected = [next(past[tick][id] for tick in ticks if id in past[tick]) for id in state.boids.id.tolist()]
        assert trails.sample(slot).T.tolist() == expected


@functools.cache
def evolved_state():
    simulation = living(50, birth_rate=2, death_rate=1, mutation=0.3)
    simulation.step(120)
    return simulation.state


@pytest.mark.parametrize("way", ["age", "generation", "evade"])
def test_a_higher_number_never_gets_a_lower_colour(way):
    state = evolved_state()
    values = state.weights(way) if way == "evade" else state.boids.extra[way]
    colours, which = boid_colours(state, way, False)
    scale = scale_of(state, way)
    assert (colours, (np.diff(which[np.argsort(values)]) >= 0).all(), np.ptp(which) >= 5) == (RAMP, True, True)
    assert scale.low <= scale.values.min() < scale.values.max() <= scale.high


@both_views
def test_the_legend_shows_the_ramp_and_a_memory_that_has_gone_falls_back_on_species(dimensions):
    simulation = living(5, dimensions)
    view = watching(simulation)
    plain = picture(view)
    view.display = view.display.changed({"colour_by": "memory.heat.level"})
    assert (picture(view) == plain).all()
    simulation.state.boids.extra["memory.heat.level"] = np.float32([-1e30, 0, 0, 1, 1e30])
    assert set(RAMP) <= set(map(tuple, picture(view)[:170, :70].reshape(-1, 3).tolist()))
