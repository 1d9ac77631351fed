"""Wherever the timeline stands, the window works on the latest build."""

import pytest

from game.editing.workspace import CAUGHT_UP
from game.scenes.sandbox.opening import open_entry, open_scene
from game.scenes.sandbox.scene import LOST_FLOCKS
from game.storage.flock import shelf
from game.storage.toml import scenarios
from game.ui.input import clipboard


@pytest.fixture
def game(play):
    """Three rocks, placed half a second apart, and the timeline dragged back to the start."""
    game = play("empty")
    game.take("Rock")
    for x in (0.3, 0.7, 1.1):
        game.run(30)
        game.click(game.at(x, 0.4))
    game.run(30)
    rewind(game)
    assert not game.state.entities
    return game


def rewind(game):
    game.slide("Timeline", 0)
    assert game.state.tick == 0


def rocks(game):
    return [round(each.position[0], 1) for each in game.state.obstacles]


def test_reset_keeps_what_was_built_later(game):
    game.press("r")
    assert rocks(game) == [0.3, 0.7, 1.1]


def test_copy_as_text_and_make_a_level_have_it(game):
    game.click("Share")
    game.click("Copy as text")
    assert len(scenarios.from_text(clipboard.get()).entities) == 3
    game.click("Make a level")
    game.frames(2)
    assert type(game.scene).__name__ == "LevelEditorScene" and rocks(game) == [0.3, 0.7, 1.1]


def test_the_shelf_has_it(game, play):
    game.press("esc")
    game = play(open_entry(shelf.entries()[0]))
    game.press("r")
    assert rocks(game) == [0.3, 0.7, 1.1]


def test_an_edit_brings_it_along_and_says_so_and_undo_returns_to_the_old_future(game):
    game.drag(game.at(0.5, 0.7), game.at(0.6, 0.7))
    assert rocks(game) == [0.3, 0.7, 1.1, 0.5] and CAUGHT_UP in game.toasts()
    assert [each.radius > 0.07 for each in game.state.obstacles] == [False, False, False, True]  # the drag sized it
    game.press("ctrl+z")
    assert (rocks(game), game.simulation.timeline.end) == ([], 120)


def test_undo_takes_back_one_rock_and_shows_no_other(game):
    game.press("ctrl+z")
    assert rocks(game) == [] and "Undid adding the rock" in game.toasts()
    game.press("r")
    assert rocks(game) == [0.3, 0.7]


def test_undo_before_the_removal_of_a_species_renames_nobody(play):
    game = play("arena", boids=30)
    game.run(30)
    game.scene.panel.tuning._roster.remove("red")
    game.frames()
    game.take("Rock")
    game.run(30)
    game.click(game.at(1.2, 0.8))
    rewind(game)
    game.press("ctrl+z")
    assert game.state.counts() == {"red": 10, "blue": 10, "green": 10}
    game.press("r")
    assert list(game.state.counts()) == ["blue", "green"]


def test_flocks_that_are_released_or_erased_while_paused_are_part_of_the_build(play):
    game = play("empty")
    game.run(30)
    game.take("Spawn")
    game.click(game.at(0.3, 0.3))
    game.pick("×1")
    game.click(game.at(1.0, 0.6))
    game.click(game.at(1.2, 0.3))
    game.take("Erase")
    game.click(game.at(1.2, 0.3))
    game.run(30)
    game.click(game.at_boid(0))  # these have flown since, so this belongs to the run
    game.press("r")
    assert len(game.state.boids) == 26 and LOST_FLOCKS not in game.toasts()


def test_a_flock_that_is_released_while_the_world_runs_belongs_to_the_run(play):
    game = play("empty")
    game.run(30)
    game.take("Spawn")
    game.press("space")
    game.click(game.at(0.3, 0.3))
    game.press("r")
    assert not len(game.state.boids) and LOST_FLOCKS in game.toasts()


def test_make_a_level_gets_the_same_boids_as_reset(play):
    game = play("empty")
    game.take("Spawn")
    game.run(30)
    game.click(game.at(0.3, 0.3))
    game.scene.panel.tuning._roster.rename("red", "fox")
    game.frames()
    game.click(game.at(0.7, 0.3))
    game.press("ctrl+z", "ctrl+y")
    game.click(game.at(1.1, 0.3))
    game.press("ctrl+z")
    game.click("Share")
    game.click("Make a level")
    game.frames(2)
    assert type(game.scene).__name__ == "LevelEditorScene"
    assert game.state.counts() == {"fox": 50, "blue": 0, "green": 0}


def test_only_an_empty_world_opens_paused():
    assert [open_scene(name).playback.paused for name in ("empty", "arena", "particles")] == [True, False, False]
