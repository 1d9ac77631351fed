"""Colouring boids by their energy and by their inherited speed."""

import numpy as np
import pytest

from game.render.appearance import boid_colours
from game.render.life.colour_scale import RAMP, scale_of
from game.scenes.common.panel.view_page import colourings
from game.sim.model.population import PACE
from game.sim.model.species import Species
from tests.pictures import add_boid, blank_view, picture, zoom


@pytest.mark.parametrize("colour_by", ["energy", "pace"])
def test_the_lowest_and_the_highest_boid_get_the_ends_of_the_ramp(backend, colour_by):
    view = blank_view(Species("white", shape="drop", hunger=0.1, speed_mutation=0.1))
    view.display = view.display.changed({"colour_by": colour_by})
    zoom(view, 4, (300, 200))
    places = (0.7, 0.5), (0.8, 0.5)
    for place in places:
        add_boid(view, place)
    boids = view.simulation.state.boids
    boids.set_energy(np.array([0.01, 1], np.float32))
    boids.extra[PACE] = np.array([-0.5, 1], np.float32)
    scale = scale_of(view.simulation.state, colour_by)
    assert (scale.low, scale.high) == {"energy": (0, 1), "pace": (0.5, 2)}[colour_by]
    image = picture(view)
    for place, colour in zip(places, (RAMP[0], RAMP[-1]), strict=True):
        x, y = map(round, view.to_screen(place))
        assert image[x + 3, y - 2] == pytest.approx(colour, abs=30)


@pytest.mark.parametrize(
    ("settings", "offered"),
    [
        ({}, set()),
        ({"hunger": 0.1}, {"energy", "generation"}),
        ({"birth_rate": 0.1, "speed_mutation": 0.1}, {"pace", "generation"}),
    ],
)
def test_each_is_offered_and_has_a_legend_only_where_it_applies(settings, offered):
    view = blank_view(Species("white", **settings))
    add_boid(view, (0.5, 0.5))
    state = view.simulation.state
    assert set(colourings(state)) & {"energy", "pace", "generation"} == offered
    for name in ("energy", "pace"):
        assert (scale_of(state, name) is not None) == (name in offered)


def test_speed_runs_from_the_slowest_that_a_boid_may_fly_to_the_fastest():
    view = blank_view(Species("white", min_speed=0.2, max_speed=0.6))
    for x in (0.3, 0.6, 0.9):
        add_boid(view, (x, 0.5))
    state = view.simulation.state
    state.boids.speed[:] = 0.2, 0.4, 0.6
    colours, which = boid_colours(state, "speed", colour_blind=False)
    assert [colours[each] for each in which] == [RAMP[0], RAMP[len(RAMP) // 2], RAMP[-1]]


def test_the_colour_of_a_heading_has_no_jump_all_the_way_round():
    view = blank_view()
    for degrees in range(2, 360, 5):
        add_boid(view, (0.5, 0.5), np.radians(degrees))
    colours, which = boid_colours(view.simulation.state, "heading", colour_blind=False)
    wheel = np.array(colours)[which]
    assert np.abs(wheel - np.roll(wheel, 1, axis=0)).max() < 50
    assert np.abs(wheel - np.roll(wheel, len(wheel) // 2, axis=0)).max(axis=1).min() > 150
