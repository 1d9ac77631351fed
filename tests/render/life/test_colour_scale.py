"""Colouring boids by their energy and by their inherited speed."""

import numpy as np
import pytest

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
