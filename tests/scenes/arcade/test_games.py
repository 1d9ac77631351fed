"""Challenges, played through real events."""

import pytest

from game.scenes.arcade.challenge import ChallengeScene
from game.scenes.arcade.levels import LevelsScene
from game.sim.space.obstacles import Wall
from game.storage.toml import challenges
from game.storage.trophies import Trophies
from tests.sandbox import play  # noqa: F401

LEVELS = {each.name: each for each in challenges.built_in()}


@pytest.fixture
def level(play):  # noqa: F811
    def start(name):
        game = play(ChallengeScene(LEVELS[name], LevelsScene()))
        game.click("Start")
        return game

    return start


def to_the_end(game):
    while not game.ui.dialog:
        game.scene.tick()
    game.send()
    return game.ui.dialog.title


def test_a_puzzle_is_won_with_the_mouse_and_its_stars_are_kept(level):
    game = level("bank-shot")
    game.drag(game.at(0.446, 0.443), game.at(0.632, 0.517))
    assert to_the_end(game) == "Perfect"
    assert Trophies.load().stars == {"bank-shot": 3}
    game.click("Next")
    assert game.ui.dialog.title == LEVELS["the-hunt"].scenario.title


def test_after_a_loss_the_solution_can_be_watched_and_earns_nothing(level):
    game = level("less-haste")
    assert to_the_end(game) == "Not this time"
    game.click("Watch solution")
    assert to_the_end(game) == "That is one way" and game.scene.referee.verdict.stars == 3
    assert Trophies.load().stars == {}
    game.click("My turn")
    assert not game.scene.replay and game.state.tick == 0


def test_a_tool_runs_out_with_a_message_and_a_retry_keeps_what_was_built(level):
    game = level("bank-shot")
    for y in (0.1, 0.3, 0.5):
        game.drag(game.at(1.2, y), game.at(1.4, y))
    assert "none left" in game.toasts()[-1]
    game.run(5)
    game.press("r")
    placed = game.scene.referee.own_entities(game.state)
    assert game.state.tick == 0 and [type(each) for each in placed] == [Wall, Wall]


def test_a_puzzle_can_be_rewound_and_a_flight_cannot(level):
    for name, tick in (("round-up", 4), ("first-flight", 5)):
        game = level(name)
        while game.state.tick < 5:
            game.scene.tick()
        game.press(",")
        assert (game.state.tick, "Timeline" in game.labels()) == (tick, tick == 4)
