"""Pouring, tuning and erasing water in the window."""

import pytest

from game.arcade.forecast import forecasting
from game.scenes.common.counters import WATER_NOTICE
from game.sim.editing.commands import EraseWater
from game.sim.entities import Emitter
from game.sim.entities.emitter_settings import ENDLESS
from game.sim.water import drops
from game.sim.water.drops import drops_of

TAP = 0.8, 0.3


def pouring(play, *opening, kind="Water"):
    game = play(*opening)
    game.take("Emitter")
    game.pick(kind)
    game.click(game.at(*TAP))
    return game


def tap(game):
    return game.scene.workspace.selection.single


def test_water_is_in_reach_in_a_small_window(play):
    assert tap(pouring(play, "empty", (960, 600))).liquid


@pytest.mark.slow
def test_a_3d_world_offers_no_water(play):
    game = play("terrarium")
    game.take("Emitter")
    assert ("Fire" in game.labels(), "Water" in game.labels()) == (True, False)


def test_the_page_shows_the_settings_that_matter(play):
    game = pouring(play)
    game.unfold()
    of_flight = {"Lifetime", "Bounce", "Final colour"}
    assert (of_flight | {"Viscosity"}) & set(game.labels()) == {"Viscosity"}
    game.click("Liquid")
    game.unfold()
    assert (of_flight | {"Viscosity"}) & set(game.labels()) == of_flight
    game.click("Defaults")
    assert tap(game).liquid


def test_the_supply_slider_covers_useful_amounts_and_then_has_no_end(play):
    game = pouring(play)
    assert game.find("Supply").control.shown() == "No limit"
    game.slide("Supply", 0.3)
    assert 2000 < tap(game).supply < 4000
    game.slide("Supply", 1)
    assert tap(game).supply == ENDLESS


@pytest.mark.parametrize(("kind", "is_offered"), [("Water", True), ("Fountain", False)])
def test_a_species_can_mind_water_only_where_there_is_some(play, kind, is_offered):
    game = pouring(play, "arena", kind=kind)
    game.click("Species")
    game.unfold()
    assert ("Keep out" in game.labels()) == is_offered


def test_the_counter_says_when_the_taps_have_stopped(play, monkeypatch):
    monkeypatch.setattr(drops, "MAX_DROPS", 20)
    game = pouring(play)
    game.run(1)
    assert game.figure("Particles") != "At limit"
    game.run(20)
    assert (game.figure("Particles"), game.scene.hint()) == ("At limit", WATER_NOTICE)


def test_erase_takes_the_water_under_its_brush(play):
    game = pouring(play)
    game.run(40)
    before = len(drops_of(game.state))
    game.take("Erase")
    game.click(game.at(0.2, 0.3))
    assert not any(isinstance(each, EraseWater) for each in game.commands)
    game.click(game.at(0.8, 0.45))
    assert 0 < len(drops_of(game.state)) < before
    game.press("ctrl+z")
    assert len(drops_of(game.state)) == before


def test_the_forecast_has_no_path_for_water(play):
    game = pouring(play)
    *_, (path,) = forecasting(game.state, [tap(game), Emitter((0.2, 0.5))])
    assert path[0] == pytest.approx((0.2, 0.5), abs=0.02)
