"""The prompts of a first visit to the sandbox."""

import json

import pytest

from game.scenes.sandbox.prompts import FINISHED
from game.storage.preferences import Preferences


@pytest.fixture
def visit(play):
    """Opens a world as a person's window does, with the prompts turned on."""

    def start(what="arena", **values):
        game = play(what, size=(960, 600), **values)
        game.ui.prompt_bar.enabled = True
        game.send()
        return game

    return start


def prompt(game):
    shown = game.ui.prompt_bar.shown
    return f"{shown.progress}: {shown.words}" if shown else ""


@pytest.mark.slow
def test_each_prompt_is_completed_by_doing_what_it_says(visit):
    game = visit(boids=12)
    game.run(5)
    for number, key in enumerate("37B", 1):
        assert prompt(game).startswith(f"{number} of 6: Choose {key} ")
        game.press(key)
        game.click(game.in_view(0.1 * number, 0.5))
    assert prompt(game).startswith("4 of 6: Choose 1 Select")
    game.press("1")
    game.click(game.at_boid(int(abs(game.state.boids.position[:, 1] - 0.5).argmin())))
    assert prompt(game).startswith("5 of 6: Press P")
    game.press("p")
    assert prompt(game) == ""
    game.press("p")
    assert prompt(game).startswith("6 of 6: Drag the timeline")
    game.press(",")
    assert prompt(game) == "" and FINISHED in game.toasts()
    assert prompt(visit(boids=12)) == ""


def test_what_is_done_is_remembered_after_a_restart(visit):
    game = visit(boids=12)
    game.press("3")
    game.click(game.in_view())
    assert "Emitter" in prompt(visit(boids=12))
    assert Preferences().prompts_done == {"lure"}


def test_skipped_prompts_stay_away_until_help_brings_them_back(visit):
    game = visit(boids=12)
    game.click("Skip")
    assert prompt(game) == ""
    game = visit(boids=12)
    assert "Skip" not in game.labels()
    game.press("f1")
    game.click("Show me the basics")
    assert "Lure" in prompt(game)


def test_a_prompt_takes_no_click_and_no_key(visit):
    game = visit(boids=12)
    skip = game.find("Skip").rect
    rocks = len(game.state.obstacles)
    game.press("5")
    game.click((skip.left - 100, skip.centery))
    assert len(game.state.obstacles) == rocks + 1
    game.press("enter", "space")
    assert "Lure" in prompt(game) and not game.scene.playback.paused
    game = visit(boids=12)
    game.press("esc")
    assert "Presets" in game.labels() and prompt(game) == ""


@pytest.mark.parametrize(
    ("world", "done", "words"), [("terrarium", {"lure", "emitter"}, "Select"), ("empty", set(), "Emitter")]
)
def test_a_world_leaves_out_what_cannot_be_done_in_it(visit, world, done, words):
    game = visit(world)
    game.scene.preferences.prompts_done |= done
    game.run(1)
    assert prompt(game).startswith(f"{len(done) + 1} of 6:") and words in prompt(game)


def test_a_prompt_that_needs_motion_says_how_to_play(visit):
    game = visit(boids=12)
    assert prompt(game).endswith("Space plays")
    game.press("space")
    assert prompt(game).endswith("on the world")


def test_a_reset_is_no_rewind(visit):
    game = visit(boids=12)
    game.run(5)
    game.press("r")
    assert game.state.tick == 0 and not game.scene.preferences.prompts_done


def test_a_picture_of_the_whole_window_has_no_prompt(visit, monkeypatch):
    game = visit(boids=12)
    game.scene.preferences.change("capture_interface", True)
    capture = game.app.shell.capture
    take = capture.take
    seen = []

    def watched(*arguments):
        if capture.wants_picture:
            seen.append(prompt(game))
        take(*arguments)

    monkeypatch.setattr(capture, "take", watched)
    assert prompt(game)
    game.press("f12")
    assert seen == [""]


def test_a_game_without_a_window_shows_none_and_stores_nothing(play, home):
    game = play("arena", boids=12)
    game.press("3")
    game.click(game.in_view())
    game.app.scenes.quit()
    assert prompt(game) == "" and not (home / "preferences.json").exists()


def test_preferences_from_before_the_prompts_keep_their_options(visit, home):
    home.mkdir()
    path = home / "preferences.json"
    path.write_text('{"version": 1, "options": {"mute": true}}')
    game = visit(boids=12)
    game.click("Skip")
    game.app.scenes.quit()
    stored = json.loads(path.read_text())
    assert (stored["version"], stored["options"]["mute"]) == (1, True)
    assert stored["prompts_done"] == ["emitter", "fly", "inspect", "lure", "paint", "rewind"]
