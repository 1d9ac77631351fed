"""Building puzzles, played through real events."""

import pytest

from game.storage.trophies import Trophies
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
