"""Saving, opening and autosaving from inside the scene."""

import re
import threading

import pygame
import pytest

from game.app.crashes import report_crash
from game.scenes.sandbox.opening import open_scene
from game.scenes.sandbox.scene import SandboxScene
from game.storage.flock import saves, shelf
from game.storage.toml import scenarios
from game.ui.picker import Picker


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
    game.slide("Timeline", 0)
    assert (game.state.tick, len(game.state.entities), game.simulation.scenario.title) == (0, 2, "mine")


@pytest.mark.slow
def test_saving_asks_before_it_overwrites(game, tmp_path):
    path = tmp_path / "old.flock"
    path.write_text("precious")
    game.click("Share")
    game.click("Save")
    name_the_file(game, path)
    assert (game.ui.dialog.title, path.read_text()) == ("Replace the file?", "precious")
    game.click("Replace")
    assert hash_of(path) == game.simulation.state_hash()


@pytest.mark.slow
def test_a_save_that_fails_says_so_and_leaves_the_world(game, tmp_path):
    before = game.simulation.state_hash()
    game.press("ctrl+s")
    name_the_file(game, tmp_path / "nowhere" / "run.flock")
    assert "Cannot write 'run.flock'" in game.toasts()[-1]
    assert game.simulation.state_hash() == before


@pytest.mark.slow
def test_the_set_up_is_exported_as_a_scenario_that_opens_when_dropped(game, tmp_path):
    game.enter("Evade", "2")
    game.click("Share")
    game.click("Export")
    name_the_file(game, tmp_path / "mine")
    assert len(scenarios.load(tmp_path / "mine.toml").entities) == 2
    game.drop(tmp_path / "mine.toml")
    assert (game.state.tick, len(game.state.entities), game.state.species[0].evade) == (0, 2, 2)


@pytest.mark.parametrize("name", ["junk.flock", "junk.toml", "junk.png"])
@pytest.mark.slow
def test_a_bad_file_dropped_on_the_window_leaves_the_world(game, tmp_path, name):
    scene = game.scene
    before = game.simulation.state_hash()
    (tmp_path / name).write_bytes(b"\x89 not a world")
    game.drop(tmp_path / name)
    assert name in game.toasts()[-1]
    assert (game.scene, game.simulation.state_hash()) == (scene, before)


def test_notices_from_loading_are_shown(play):
    game = play(SandboxScene(open_scene("empty").simulation, ["Its past cannot be replayed."]))
    assert game.toasts() == ["Its past cannot be replayed."]


@pytest.mark.parametrize("how", ["menu", "quit"])
@pytest.mark.slow
def test_leaving_autosaves_without_the_lure_that_was_held(game, how):
    game.take("Lure")
    game.down(game.at(0.3, 0.3))
    simulation = game.simulation
    game.press("esc", "esc") if how == "menu" else game.send(pygame.Event(pygame.QUIT))
    assert hash_of(shelf.entries()[0].path) == simulation.state_hash()
    assert not simulation.state.forces


def test_it_autosaves_soon_after_an_edit_and_then_once_a_minute(game):
    def saved_after(seconds):
        others = set(threading.enumerate())
        game.frames(1, seconds)
        for writer in set(threading.enumerate()) - others:
            writer.join()
        return [hash_of(each.path) for each in shelf.entries()] == [game.simulation.state_hash()]

    assert (saved_after(3), saved_after(1.5)) == (False, True)
    game.run(5)
    assert (saved_after(59), saved_after(1.5)) == (False, True)


def test_an_unexpected_error_saves_the_world_and_says_where(game, home):
    message = report_crash(game.scene)
    (path,) = home.glob("*.flock")
    assert str(path) in message
    assert hash_of(path) == game.simulation.state_hash()


@pytest.mark.slow
def test_a_world_copied_as_text_opens_when_pasted_and_runs_as_its_reset(game):
    game.click("Share")
    game.click("Copy as text")
    game.press("r")
    expected = game.simulation.state_hash()
    game.press("esc", "ctrl+v")
    assert game.simulation.state_hash() == expected


@pytest.mark.parametrize(
    ("button", "columns", "first_column"),
    [
        ("Chart as CSV", "tick,seconds", [7, 22, 37]),
        ("Boids as CSV", "id,species,x,y", list(range(30))),
    ],
)
def test_tables_are_exported_with_a_byte_order_mark(game, tmp_path, button, columns, first_column):
    """There is a row for each boid. The chart has one in every 15 ticks: ticks 7, 22 and 37 of these 40."""
    game.run(20)
    game.click("Share")
    game.click(button)
    name_the_file(game, tmp_path / "table")
    text = (tmp_path / "table.csv").read_text(encoding="utf-8")
    assert text.startswith(f"\ufeff{columns}")
    assert [int(row.split(",")[0]) for row in text.splitlines()[1:]] == first_column
    assert text.count("\n") == 1 + len(first_column)
    assert not re.search(r"[1-9]\d{9}", text)  # a float32 has nine digits at the most


def test_the_picker_starts_among_the_players_documents(game, home, monkeypatch):
    monkeypatch.setattr(Picker, "last_folder", None)
    game.press("ctrl+s", "enter")
    assert hash_of(home / "Flockyard" / "Boids arena.flock") == game.simulation.state_hash()
