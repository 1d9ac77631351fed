"""No single key press or click can lose the player's work. The tests send real events."""

import shutil
from pathlib import Path

import pygame
import pytest

from game.app.scene_switcher import NOT_KEPT
from game.scenes.menu import MenuScene
from game.storage.flock import saves, shelf
from tests.sandbox import Player
from tests.scenes.sandbox.test_share import name_the_file


@pytest.fixture
def game(play):
    game = play("arena", boids=30)
    game.run(10)
    game.take("Wall")
    game.drag(game.at(0.1, 0.2), game.at(0.4, 0.2))
    game.take("Emitter")
    game.click(game.at(0.3, 0.8))
    game.run(30)
    return game


def kinds(game):
    return [each.kind_name for each in game.state.entities.values()]


BUILT = ["rock", "wall", "fountain"]


@pytest.mark.parametrize("how", ["r", "shift+r", "typed"])
@pytest.mark.slow
def test_a_reset_keeps_the_build_and_can_be_undone(game, how):
    before = game.simulation.state_hash()
    if how == "typed":
        game.click("World")
        game.enter("Seed", "77")
    else:
        game.press(how)
    assert (game.state.tick, kinds(game), game.simulation.seed == 1) == (0, BUILT, how == "r")
    game.press("ctrl+z")
    assert game.simulation.state_hash() == before


@pytest.mark.slow
def test_clear_goes_back_to_the_world_as_it_was_opened_and_what_was_built_stays_on_the_shelf(game):
    before = game.simulation.state_hash()
    game.click("World")
    game.click("Clear")
    assert (game.state.tick, kinds(game)) == (0, ["rock"])
    game.press("ctrl+z")
    assert game.simulation.state_hash() == before
    game.press("ctrl+y", "esc")
    assert [saves.load(each.path).simulation.state_hash() for each in shelf.entries()] == [before]


@pytest.mark.slow
def test_a_surprise_is_another_world_and_the_one_before_stays_on_the_shelf(game):
    before = game.simulation.state_hash()
    game.click("Species")
    for _ in range(2):
        game.click("Surprise me")
        assert game.ui.frame.layout.title == game.simulation.scenario.title
        assert f"seed {game.simulation.seed}" in [each.strip() for each in game.labels()]
    game.click(game.in_view())
    surprise = game.simulation.state_hash()
    game.click("Menu")
    assert [saves.load(each.path).simulation.state_hash() for each in shelf.entries()] == [surprise, before]


@pytest.mark.parametrize("redo", ["ctrl+shift+z", "ctrl+y", "Redo"])
@pytest.mark.slow
def test_undo_takes_back_one_edit_leaves_time_alone_and_says_what_changed(game, redo):
    game.click("Undo")
    assert (game.state.tick, kinds(game), game.toasts()) == (40, BUILT[:2], ["Undid adding the fountain"])
    game.click(redo) if redo == "Redo" else game.press(redo)
    assert (game.state.tick, kinds(game), game.toasts()[-1]) == (40, BUILT, "Redid adding the fountain")
    game.press("ctrl+shift+z", "ctrl+alt+z", "ctrl+shift+s")
    assert (kinds(game), game.ui.dialog, game.toasts()[-1]) == (BUILT, None, "There is nothing to redo.")


@pytest.mark.slow
def test_a_rock_placed_in_the_past_does_not_cost_the_later_work(game):
    end = game.simulation.state_hash()
    game.slide("Timeline", 0.1)
    game.take("Rock")
    game.click(game.at(1.2, 0.2))
    assert kinds(game) == [*BUILT, "rock"]
    game.press("ctrl+z", "end")
    assert game.simulation.state_hash() == end


@pytest.mark.slow
def test_a_rewind_into_a_held_lure_does_not_leave_it_there(game):
    game.take("Lure")
    game.down(game.at(1.2, 0.2))
    game.run(10)
    game.up(game.at(1.2, 0.2))
    game.press(",", ",")
    assert game.state.forces
    game.take("Rock")
    game.click(game.at(1.2, 0.8))
    game.run(20)
    assert not game.state.forces


@pytest.mark.slow
def test_a_glance_at_another_world_replaces_nothing_and_continue_can_still_undo(game):
    built = game.simulation.state_hash()
    game.click("Menu")
    game.click("Terrarium")
    game.frames(2)
    game.press("r", "esc")
    assert [each.title for each in shelf.entries()] == ["Boids arena"]
    game.click("Continue")
    assert game.simulation.state_hash() == built
    game.press("ctrl+z")
    assert kinds(game) == BUILT[:2]


@pytest.mark.slow
def test_continue_comes_back_tomorrow_paused_with_its_camera_and_chart(game):
    game.wheel(game.at(0.3, 0.3), 5)
    game.frames(90)
    left = game.simulation.state_hash(), game.view.pose, game.scene.chart.recording.table()
    game.send(pygame.Event(pygame.QUIT))
    with Player() as again:
        again.click("Continue")
        again.frames(2)
        assert again.scene.playback.paused and again.view.pose == pytest.approx(left[1])
        assert (again.simulation.state_hash(), again.scene.chart.recording.table()[: len(left[2])]) == (
            left[0],
            left[2],
        ) and left[2]
        again.press("esc")
    assert len(shelf.entries()) == 1


@pytest.mark.parametrize("way", ["Stay", "Save elsewhere", "Leave anyway"])
@pytest.mark.slow
def test_if_the_world_cannot_be_kept_the_player_is_asked(game, home, tmp_path, way):
    home.mkdir(exist_ok=True)
    (home / "worlds").write_text("a file where the folder should be")
    game.send(pygame.Event(pygame.QUIT))
    assert game.app.scenes.running and game.ui.dialog.title == NOT_KEPT
    game.click(way)
    assert game.app.scenes.running == (way != "Leave anyway")
    if way == "Save elsewhere":
        name_the_file(game, tmp_path / "safe")
        game.click("Menu")
        assert isinstance(game.scene, MenuScene) and (tmp_path / "safe.flock").exists()


def test_worlds_on_the_shelf_are_renamed_duplicated_deleted_brought_back_and_opened(game):
    built = game.simulation.state_hash()
    game.click("Menu")
    game.click("Library")
    game.click("Rename")
    game.type("Mill race")
    game.press("enter")
    game.click("Duplicate")
    game.click("Delete")
    assert [each.title for each in shelf.entries()] == ["Mill race"]
    game.press("ctrl+z")
    game.frames(2)
    assert game.find("Mill race copy").control.picture.size == (480, 320)
    game.click("Mill race copy")
    assert (game.simulation.state_hash(), game.simulation.scenario.title) == (built, "Mill race copy")


@pytest.mark.slow
def test_the_first_releases_autosave_is_on_the_shelf(home):
    shutil.copytree(Path(__file__).parents[2] / "storage" / "release-052daec" / "home", home)
    with Player() as game:
        game.click("Library")
        game.frames()
        assert game.find("Autosave").control.picture
        game.click("Autosave")
        assert (game.state.tick, game.toasts(), game.simulation.scenario.title) == (364, [], "Particles")
        game.press("esc")
    assert [each.title for each in shelf.entries()] == ["Particles"]
