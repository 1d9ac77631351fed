"""The colours of rules, and of the dots that show whom a force acts on."""

import math

import numpy as np
import pytest

from game.render.appearance import OWN_RULE_COLOUR, SAFE_COLOURS, rule_colour
from game.render.view import Highlights
from game.render.views import view_for
from game.sim.analysis.inspection import inspect
from game.sim.boids.rules import RULES
from game.sim.editing.commands import Place
from game.sim.editing.layer_commands import AddLayer
from game.sim.editing.species_commands import ReplaceSpecies
from game.sim.entities import Fan, Lure, Scare, Vortex
from game.sim.model.layer import Layer
from game.sim.model.species import Species
from game.sim.model.world_settings import WorldSettings
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation
from tests.pictures import add_boid, blank_view, picture


def pixels_of(image, colour):
    return np.argwhere(np.abs(image - colour).max(axis=2) < 8) + 0.5


def test_sniff_has_a_colour_of_its_own():
    others = [OWN_RULE_COLOUR, *(rule_colour(name) for name in RULES if name != "sniff")]
    assert min(math.dist(rule_colour("sniff"), each) for each in others) > 70


@pytest.mark.parametrize(("kind", "dimensions"), [(Lure, 2), (Scare, 2), (Vortex, 2), (Fan, 2), (Lure, 3)])
@pytest.mark.parametrize("acts_on", [(), ("b",), ("a", "b")])
def test_a_force_has_a_dot_for_each_species_that_it_is_limited_to(backend, kind, dimensions, acts_on):
    scenario = Scenario("two", (Species("a"), Species("b")), WorldSettings(boids=0), dimensions=dimensions)
    view = view_for(Simulation(scenario))
    view.colour_blind = True
    view.simulation.do(Place(kind(tuple(side / 2 for side in view.simulation.state.size), acts_on=acts_on)))
    image = picture(view)
    for name, colour in zip("ab", SAFE_COLOURS, strict=False):
        assert (len(pixels_of(image, colour)) > 10) == (name in acts_on)


@pytest.mark.parametrize("seeks", [(), (("scent", 1.0),)])
def test_the_inspected_boid_shows_three_feelers_if_it_seeks_a_layer(backend, seeks):
    view = blank_view()
    view.simulation.do(AddLayer(Layer("scent")))
    view.simulation.do(ReplaceSpecies("white", Species("white", sensing_range=0.1, seeks=seeks)))
    add_boid(view, (0.75, 0.5))
    state = view.simulation.state
    image = picture(view, highlights=Highlights(inspection=inspect(view.simulation, int(state.boids.id[0]))))
    dots = pixels_of(image, rule_colour("sniff")) - (300, 200)
    assert set(np.round(np.degrees(np.arctan2(dots[:, 1], dots[:, 0])) / 45)) == ({-1, 0, 1} if seeks else set())
    assert np.hypot(*dots.T) == pytest.approx(40, abs=3)
