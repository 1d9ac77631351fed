"""The menu, the flock behind it and the Presets screen."""

import itertools

import numpy as np
import pygame
import pytest

from game.scenes.arcade.versus.round import VersusScene
from game.scenes.catalogue import ARCADE, SCENES, WORLDS
from game.scenes.common import backdrop
from game.scenes.common.cards import card as card_module
from game.scenes.common.cards import grid
from game.scenes.menu import MenuScene
from game.scenes.sandbox.opening import WELCOME
from game.scenes.sandbox.presets import GROUPS
from game.storage.assets import asset
from game.storage.toml import scenario_export, scenarios
from game.ui.input.devices import MOUSE
from game.ui.widgets.pen import Pen
from tests.driver import Driver, reachable_controls


@pytest.fixture
def game():
    with Driver(size=(960, 600)) as driver:
        yield driver


ROUTES = [(entry, ["down"] * place) for place, entry in enumerate(SCENES)]
ROUTES += [(entry, ["right", *["down"] * place]) for place, entry in enumerate([*WORLDS, *ARCADE])]
PAD_BUTTONS = {
    "right": pygame.CONTROLLER_BUTTON_DPAD_RIGHT,
    "up": pygame.CONTROLLER_BUTTON_DPAD_UP,
    "down": pygame.CONTROLLER_BUTTON_DPAD_DOWN,
    "a": pygame.CONTROLLER_BUTTON_A,
}


def tap(game, *names):
    for name in names:
        for kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            game.send(pygame.Event(kind, instance_id=0, button=PAD_BUTTONS[name]))


@pytest.mark.parametrize(("entry", "keys"), ROUTES, ids=[entry.title for entry, _ in ROUTES])
def test_every_entry_opens_its_scene_by_keyboard(game, entry, keys):
    game.press(*keys)
    assert game.ui.focused.control.label == entry.title
    game.press("enter")
    game.frames(2)
    assert type(game.scene) is type(entry.make())
    assert game.toasts() == ([WELCOME] if entry.title == "New world" else [])


def test_a_pad_reaches_the_librarys_sections_and_files(game):
    tap(game, "right", "down", "down", "a", "right", "a")
    assert "New level" in game.labels()
    tap(game, "right", "right", "a")
    assert game.ui.dialog.title == "Open a save, a scenario or a level"


def test_a_pad_turns_to_another_group_of_presets(game):
    tap(game, "right", "down", "a", "up", "right", "a")
    assert "Meadow" in game.labels()


def test_two_clicks_in_one_place_start_a_round_of_versus(game):
    game.click("Versus")
    lobby = game.scene
    place = game.place("Play with the mouse")
    game.click(place)
    game.click(place)
    assert isinstance(game.scene, VersusScene) and lobby.seats[0].device == MOUSE


@pytest.mark.slow
def test_continue_appears_once_there_is_a_world_to_go_back_to_and_all_still_fits(game):
    assert "Continue" not in game.labels()
    game.click("Boids arena")
    game.frames(7)
    game.enter("Evade", "2")
    left = game.scene.simulation.state_hash()
    game.click("Menu")
    rects = [element.rect for _, element in reachable_controls(game.ui)]
    assert all(game.app.shell.screen.get_rect().contains(rect) for rect in rects)
    assert not any(a.colliderect(b) for a, b in itertools.combinations(rects, 2))
    game.click("Continue")
    assert game.scene.simulation.state_hash() == left


def test_escape_asks_before_it_quits(game):
    game.press("esc", "esc")
    assert game.app.scenes.running
    game.press("esc", "enter")
    assert not game.app.scenes.running


def test_a_dropped_file_opens_and_a_bad_one_is_a_toast(game, tmp_path):
    (tmp_path / "bad.flock").write_bytes(b"no save")
    game.drop(tmp_path / "bad.flock")
    assert isinstance(game.scene, MenuScene)
    assert "bad.flock" in game.toasts()[0]
    (tmp_path / "mine.toml").write_text("version = 1\n[world]\nboids = 12\n")
    game.drop(tmp_path / "mine.toml")
    assert len(game.scene.simulation.state.boids) == 12


def test_the_flock_flies_and_has_a_lure_only_under_a_moving_pointer(game):
    simulation = game.scene.backdrop.view.simulation
    game.move((800, 300))
    game.frames(3)
    assert (simulation.tick, len(simulation.state.forces)) == (3, 1)
    game.frames(backdrop.LURE_LASTS)
    assert simulation.state.forces == ()
    game.move((810, 300))
    game.frames()
    assert len(simulation.state.forces) == 1
    game.move("Options")
    game.frames()
    assert simulation.state.forces == ()


def test_a_new_world_is_empty_and_takes_no_words_about_that_into_an_export(game):
    game.click("New world")
    assert not len(game.scene.state.boids) and "Anything can be made" in game.toasts()[0]
    text = scenario_export.text(game.scene.simulation)
    assert "about =" not in text and "hint =" not in text


def test_every_preset_says_all_of_what_it_is_on_its_card_in_a_small_window(game, monkeypatch):
    written = []
    monkeypatch.setattr(Pen, "text", lambda pen, words, *rest, **options: written.append(words))
    game.click("Presets")
    cards = cards_of_every_group(game)
    assert [card.label for card in cards if card.about not in " ".join(written)] == []


def cards_of_every_group(game):
    cards = []
    for group in GROUPS:
        game.click(group)
        game.frames()
        cards += game.scene.cards
    return cards


def test_pictures_that_are_shipped_wait_for_no_world_to_run(game, monkeypatch):
    monkeypatch.setattr(grid, "PICTURE_SLICE", -1)
    monkeypatch.setattr(grid, "_built_in_pictures", {})
    game.click("Presets")
    cards = cards_of_every_group(game)
    shipped = {scenarios.load(path.stem).title for path in asset("thumbnails").iterdir()}
    assert {card.label for card in cards if card.picture} == shipped != set()


@pytest.mark.slow
def test_every_preset_has_a_card_with_a_picture_of_its_own(game, monkeypatch):
    monkeypatch.setattr(grid, "PICTURE_SLICE", np.inf)
    monkeypatch.setattr(grid, "_built_in_pictures", {})
    monkeypatch.setattr(card_module, "PREVIEW_TICKS", 1)
    monkeypatch.setattr(card_module.ScenarioCard, "picture_tick", 2)
    game.click("Presets")
    cards = cards_of_every_group(game)
    presets = set(scenarios.built_in()) - {"blank", "empty"}  # one needs a rule in Python, and one is New world
    assert sorted(card.label for card in cards) == sorted(scenarios.load(name).title for name in presets)
    assert len({pygame.image.tobytes(card.picture, "RGB") for card in cards}) == len(cards)
    game.click(cards[-1].label)
    assert game.scene.simulation.scenario.title == cards[-1].label


def test_a_worlds_toast_does_not_follow_the_player_out_but_a_warning_does():
    with Driver(MenuScene()) as game:
        game.click("New world")
        game.ui.toast("The disk is full.", bad=True)
        game.frames(2)
        assert len(game.toasts()) == 2
        game.click("Menu")
        assert game.toasts() == ["The disk is full."]
