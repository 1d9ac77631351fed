"""The panel does each thing in one way, and keeps its technical terms one click deeper."""

import pytest

from game.sim.editing.commands import Place
from game.sim.entities import Nest
from game.sim.entities.emitter_settings import ENDLESS

JARGON = {"Polarisation", "Rotation", "Phase plot"}


def test_the_jargon_is_behind_the_charts_title_with_a_line_on_each(play):
    game = play("arena", boids=30)
    assert not JARGON & set(game.labels())
    game.click("Chart")
    labels = game.labels()
    assert set(labels) >= JARGON
    assert any(each.startswith("1 when all head the same way") for each in labels)
    game.click("Polarisation")
    assert (game.ui.dialog, game.scene.chart.title) == (None, "Heading the same way")


def test_the_species_editor_stays_when_an_emitter_comes_before_any_boid(play):
    game = play("empty")
    game.take("Emitter")
    game.click(game.at(0.5, 0.5))
    game.click("Species")
    game.click("Edit species")
    game.click("Add species")
    assert len(game.state.species) == 4
    assert "Scene" not in game.labels()


@pytest.mark.parametrize("size", [(960, 600), (1280, 720)])
def test_the_chart_and_the_species_stay_in_sight_while_the_panel_scrolls(play, size):
    game = play("arena", size, boids=30)

    def tops():
        tops = {each.control.label: each.rect.top for panel in game.ui.panels for each in panel.elements}
        return tops["Chart"], tops["All"], tops["Cohesion"]

    chart, species, slider = tops()
    game.wheel("Evade", -5)
    game.frames(20)
    assert tops()[:2] == (chart, species)
    assert tops()[2] < slider


def test_a_things_own_settings_come_before_its_editing_buttons(play):
    game = play("arena", boids=30)
    game.click(game.at(*game.state.entities[0].position))
    assert game.find("Radius").rect.top < game.find("Copy").rect.top


def test_no_limit_is_the_right_end_of_a_slider_whichever_value_is_stored_for_it(play):
    game = play("arena", boids=30, birth_rate=1, capacity=20)
    game.slide("Capacity of a flock", 0)
    assert game.state.species[0].capacity == 1
    game.slide("Capacity of a flock", 1)
    assert (game.state.species[0].capacity, game.find("Capacity of a flock").control.shown()) == (0, "No limit")

    game.given(Place(Nest((0.3, 0.3), species="red")))
    game.click(game.at(0.3, 0.3))
    game.slide("Supply", 1)
    assert (game.state.entities[1].limit, game.find("Supply").control.shown()) == (ENDLESS, "No limit")
    game.enter("Supply", "0")
    assert (game.state.entities[1].limit, game.find("Supply").control.shown()) == (0, "0")
    game.enter("Supply", "no limit")
    assert game.state.entities[1].limit == ENDLESS
