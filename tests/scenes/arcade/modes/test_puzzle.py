"""Building puzzles, played through real events."""

from dataclasses import replace
from unittest import mock

import pygame
import pytest

from game.arcade.players_build import PlayersBuild
from game.scenes.library.scene import open_level
from game.sim.entities import Obstacle
from game.storage import puzzle_builds
from game.storage.toml import challenges
from game.storage.trophies import Trophies
from tests.arcade.workshop import WORKSHOP
from tests.sandbox import to_the_end
from tests.scenes.arcade.games import LEVELS, built


@pytest.mark.slow
def test_a_puzzle_is_won_with_the_mouse_and_its_stars_are_kept(level):
    game = level("bank-shot")
    game.drag(game.at(0.446, 0.443), game.at(0.632, 0.517))
    assert to_the_end(game) == "Perfect"
    assert Trophies.load().stars == {"bank-shot": 3}
    game.click("Next")
    assert game.ui.dialog.title == LEVELS["the-hunt"].scenario.title


def test_a_change_starts_a_building_puzzle_again_and_can_be_undone(level):
    game = level("bank-shot")
    game.run(30)
    game.drag(game.at(1.2, 0.2), game.at(1.4, 0.2))
    assert (game.state.tick, len(built(game))) == (0, 1)
    game.run(10)
    game.drag(game.at(1.4, 0.2), game.at(1.2, 0.7))
    assert (game.state.tick, built(game)[0].half) == (0, pytest.approx((0, 0.125), abs=0.002))
    game.press("ctrl+z")
    assert (game.state.tick, built(game)[0].half) == (10, pytest.approx((0.1, 0), abs=0.002))
    game.press("ctrl+z")
    assert (game.state.tick, built(game)) == (30, [])


@pytest.mark.slow
def test_a_failed_build_opens_no_card_and_is_still_there_after_the_solution(level):
    game = level("rendezvous")
    game.click(game.at(0.2, 0.7))
    game.run(400)
    mine = built(game)
    assert not game.scene.mode.referee.verdict.stars and not game.ui.dialog
    game.click("Solution")
    assert game.scene.mode.replay and built(game) != mine
    game.press("esc")
    assert not game.scene.mode.replay and built(game) == mine


def test_a_failed_run_goes_back_to_where_the_hawks_sat_and_waits_for_a_change(level):
    game = level("smokescreen")
    game.scene.playback.paused = False
    while not game.scene.playback.paused:
        game.scene.tick()
    assert (game.state.tick, game.state.counts()["geese"]) == (0, 24)
    game.click(game.at(0.6, 0.4))
    assert not game.scene.playback.paused


def draw_a_wall(game):
    game.drag(game.at(1.2, 0.2), game.at(1.4, 0.2))
    (wall,) = built(game)
    return wall


@pytest.mark.parametrize("quitting", [False, True])
def test_a_build_is_kept_when_the_puzzle_is_left_while_rewound(level, quitting):
    game = level("bank-shot")
    game.run(10)
    wall = draw_a_wall(game)
    game.run(10)
    game.slide("Timeline", 0)
    if quitting:
        game.send(pygame.Event(pygame.QUIT))
    else:
        game.press("esc")
    game = level("bank-shot")
    assert built(game) == [wall]
    game.click(game.at(1.3, 0.2), button=3)
    assert not game.scene.playback.paused
    assert built(level("bank-shot")) == []


@pytest.mark.slow
def test_a_solved_puzzle_waits_when_it_is_opened_again(level):
    game = level("bank-shot")
    game.drag(game.at(0.446, 0.443), game.at(0.632, 0.517))
    to_the_end(game)
    game.press("esc")
    game.click(next(label for label in game.labels() if label.endswith("Bank shot")))
    game.click("Start")
    game.frames(5)
    assert (game.state.tick, len(built(game)), game.ui.dialog) == (0, 1, None)
    game.press("space")
    game.frames(5)
    assert game.state.tick > 0 and to_the_end(game) == "Perfect"


def test_a_level_of_ones_own_keeps_a_build_of_its_own(play):
    own = replace(LEVELS["bank-shot"], seed=2, solution=None)
    game = play(open_level(own))
    game.click("Start")
    wall = draw_a_wall(game)
    assert built(play(open_level(own))) == [wall]
    assert puzzle_builds.load("bank-shot") == PlayersBuild()


def test_a_damaged_build_is_set_aside(level):
    draw_a_wall(game := level("bank-shot"))
    game.press("esc")
    (path := puzzle_builds.path_of("bank-shot")).write_text("{")
    game = level("bank-shot")
    assert built(game) == [] and "set aside" in game.toasts()[-1]
    assert path.with_name(f"{path.name}.damaged").read_text() == "{"


def test_the_parts_that_a_level_no_longer_allows_are_left_out(level):
    wall = draw_a_wall(game := level("bank-shot"))
    game.press("esc")
    misfits = [Obstacle((0.5, 0.5)), replace(wall, position=(0.5, 0.5, 0.5)), replace(wall, half=(0.4, 0.0))]
    puzzle_builds.keep("bank-shot", PlayersBuild((*misfits, wall, wall, wall, wall)))
    game = level("bank-shot")
    assert built(game) == [wall] * 3 and "no longer allows 4" in game.toasts()[-1]


def test_a_build_that_cannot_be_kept_is_not_left_without_asking(level, home):
    game = level("bank-shot")
    wall = draw_a_wall(game)
    home.mkdir(exist_ok=True)
    (home / "builds").write_text("in the way")
    game.press("esc")
    assert "Leave anyway" in game.labels() and "Save elsewhere" not in game.labels()
    game.click("Stay")
    assert built(game) == [wall]


def advice(game):
    """The lines that the mode draws over the world."""
    hud = mock.Mock()
    game.scene.mode.draw_hud(hud)
    return [call.args[0] for call in hud.line.call_args_list]


def hints_on_show(game):
    return [row.label.partition(". ")[2] for row in game.ui.dialog.rows]


def test_a_puzzle_gives_its_hints_only_on_request_and_one_at_a_time(play):
    """An older file says `until` when a hint is shown. That still loads, and a puzzle ignores it."""
    old = WORKSHOP.replace('is on."', 'is on."\nuntil = "clock"')
    first, second = (hint.text for hint in challenges.from_text(old).hints)
    game = play(open_level(old))
    game.click("Start")
    assert advice(game) == []
    for ask in (lambda: game.click("Hint"), lambda: game.press("t")):
        ask()
        assert hints_on_show(game) == [first]
        game.press("esc")
    game.press("t")
    game.click("Next hint")
    assert hints_on_show(game) == [first, second] and "Next hint" not in game.labels()
    game.click("Carry on")
    game.press("r", "t")
    assert hints_on_show(game) == [first, second]


def test_a_puzzle_without_hints_has_no_button_and_a_live_level_still_coaches(play, level):
    game = play(open_level(replace(LEVELS["bank-shot"], hints=())))
    game.click("Start")
    assert "Hint" not in game.labels()
    game = level("round-up")
    assert "Hint" not in game.labels() and advice(game) == [LEVELS["round-up"].hints[0].text]


def test_a_part_that_is_dragged_through_a_flock_before_the_start_leaves_it_where_it_was(play):
    game = play(open_level(WORKSHOP.replace("boids = 0", "boids = 100")))
    game.click("Start")
    game.scene.playback.paused = True
    before = game.state.boids.position.copy()
    x, y = 0.8, 0.2
    game.drag(game.at(x, y - 0.1), game.at(x, y + 0.1))
    game.drag(game.at(x, y), game.at(x + 0.2, y), steps=40)
    game.click(game.at(x + 0.2, y), button=3)
    assert built(game) == [] and (game.state.boids.position == before).all()
