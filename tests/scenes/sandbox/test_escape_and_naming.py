"""Esc lets go before it leaves, and a click on the title names a world."""

import pytest

from game.scenes.menu import MenuScene
from game.scenes.sandbox.opening import open_entry
from game.storage.flock import shelf
from game.storage.toml import scenario_export, scenarios


def test_esc_ends_a_flight_then_drops_a_selection_and_only_then_leaves(play):
    game = play("arena")
    game.press("p", "esc")
    assert game.state.pilot is None
    game.press("ctrl+a")
    assert game.scene.workspace.selection.ids
    game.press("esc")
    assert not game.scene.workspace.selection.ids
    game.press("esc")
    assert isinstance(game.scene, MenuScene)


def test_the_menu_button_leaves_at_once_whatever_is_selected(play):
    game = play("arena")
    game.press("ctrl+a")
    game.click("Menu")
    assert isinstance(game.scene, MenuScene)


@pytest.mark.parametrize("key", ["3", "5", "6", "7", "9", "b"])
def test_esc_in_a_drag_takes_back_that_gesture_and_no_earlier_one(play, key):
    game = play("empty")
    game.press("5")
    game.click(game.at(0.2, 0.2))
    before = game.scene.simulation.latest_build
    game.press(key)
    game.down(game.at(0.6, 0.5))
    game.move(game.at(0.8, 0.6))
    game.press("esc")
    game.move(game.at(0.9, 0.6))
    game.up(game.at(0.9, 0.6))
    assert (game.state.entities, game.state.strokes) == (before.entities, before.strokes)


def test_a_name_and_a_description_outlast_undo_and_go_with_the_world(play):
    game = play("empty")
    game.press("r")
    game.click(game.scene.simulation.scenario.title)
    game.type("Reef")
    game.click(game.find("Description").rect.center)
    game.type("Watch the <b>shark</b>")
    game.press("enter", "ctrl+z")
    game.frames()
    exported = scenarios.from_text(scenario_export.text(game.scene.simulation))
    kept = open_entry(shelf.entries()[0]).simulation.scenario
    assert "Reef" in game.labels()
    assert {(each.title, each.about) for each in (exported, kept)} == {("Reef", "Watch the <b>shark</b>")}


def test_cancel_leaves_the_name_as_it_was(play):
    game = play("arena")
    game.click("Boids arena")
    game.type("Reef")
    game.press("esc")
    assert game.ui.dialog is None and game.scene.simulation.scenario.title == "Boids arena"
