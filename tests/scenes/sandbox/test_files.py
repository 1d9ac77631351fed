"""Saving, opening and autosaving from inside the scene."""

import threading

import pygame
import pytest

from game.app.loop import report_crash
from game.scenes.sandbox import SandboxScene, open_scene
from game.storage.flock import autosave, saves
from game.storage.toml import scenarios


@pytest.fixture
def game(play):
    game = play("arena", boids=30)
    game.take("Rock")
    game.click(game.at(0.2, 0.2))
    game.run(20)
    return game


def name_the_file(game, path):
    if not game.ui.editor.is_open:
        game.click("Name")
    game.type(str(path))
    game.press("enter")


def hash_of(path):
    return saves.load(path).simulation.state_hash()


def test_a_run_is_saved_and_opened_with_its_past(game, tmp_path):
    saved = game.simulation.state_hash()
    game.press("ctrl+s")
    name_the_file(game, tmp_path / "mine")
    game.press("shift+r", "ctrl+o")
    assert game.state.tick == 0
    name_the_file(game, tmp_path / "mine.flock")
    assert game.simulation.state_hash() == saved
    game.press("ctrl+z")
    assert (game.state.tick, len(game.state.entities)) == (0, 1)


def test_saving_asks_before_it_overwrites(game, tmp_path):
    path = tmp_path / "old.flock"
    path.write_text("precious")
    game.click("File")
    game.click("Save")
    name_the_file(game, path)
    assert (game.ui.dialog.title, path.read_text()) == ("Replace the file?", "precious")
    game.click("Replace")
    assert hash_of(path) == game.simulation.state_hash()


def test_a_save_that_fails_says_so_and_leaves_the_world(game, tmp_path):
    before = game.simulation.state_hash()
    game.press("ctrl+s")
    name_the_file(game, tmp_path / "nowhere" / "run.flock")
    assert "Cannot write 'run.flock'" in game.toasts()[-1]
    assert game.simulation.state_hash() == before


def test_the_set_up_is_exported_as_a_scenario_that_opens_when_dropped(game, tmp_path):
    game.enter("Evade", "2")
    game.click("File")
    game.click("Export scenario")
    name_the_file(game, tmp_path / "mine")
    assert len(scenarios.load(tmp_path / "mine.toml").entities) == 2
    game.drop(tmp_path / "mine.toml")
    assert (game.state.tick, len(game.state.entities), game.state.species[0].evade) == (0, 2, 2)


@pytest.mark.parametrize("name", ["junk.flock", "junk.toml", "junk.png"])
def test_a_bad_file_dropped_on_the_window_leaves_the_world(game, tmp_path, name):
    scene, before = game.scene, game.simulation.state_hash()
    (tmp_path / name).write_bytes(b"\x89 not a world")
    game.drop(tmp_path / name)
    assert name in game.toasts()[-1]
    assert (game.scene, game.simulation.state_hash()) == (scene, before)


def test_notices_from_loading_are_shown(play):
    game = play(SandboxScene(open_scene("empty").simulation, ["Its past cannot be replayed."]))
    assert game.toasts() == ["Its past cannot be replayed."]


@pytest.mark.parametrize("how", ["menu", "quit"])
def test_leaving_autosaves_without_the_lure_that_was_held(game, how):
    game.take("Lure")
    game.down(game.at(0.3, 0.3))
    simulation = game.simulation
    game.press("esc") if how == "menu" else game.send(pygame.Event(pygame.QUIT))
    assert hash_of(autosave.path()) == simulation.state_hash()
    assert not simulation.state.forces


def test_it_autosaves_once_a_minute(game):
    def saved_after(seconds):
        others = set(threading.enumerate())
        game.frames(1, seconds)
        for writer in set(threading.enumerate()) - others:
            writer.join()
        return autosave.exists()

    assert (saved_after(59), saved_after(1.5)) == (False, True)
    assert hash_of(autosave.path()) == game.simulation.state_hash()


def test_an_unexpected_error_saves_the_world_and_says_where(game, home):
    message = report_crash(game.scene)
    (path,) = home.glob("*.flock")
    assert str(path) in message
    assert hash_of(path) == game.simulation.state_hash()
