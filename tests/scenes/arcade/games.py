"""What the tests of the game scenes share."""

import pytest

from game.scenes.arcade.challenge import challenge_scene
from game.scenes.arcade.levels import LevelsScene
from game.storage.toml import challenges

LEVELS = {each.name: each for each in challenges.built_in()}


@pytest.fixture
def level(play):
    """`level(name)` opens a built-in challenge and clicks Start."""

    def start(name):
        game = play(challenge_scene(LEVELS[name], LevelsScene()))
        game.click("Start")
        return game

    return start


@pytest.fixture
def start(play):
    """`start(scene)` opens a game of score attack, and plays its countdown and its first tick."""

    def start(scene):
        game = play(scene)
        game.scene.playback.paused = False
        game.run(game.scene.time.countdown + 1)
        return game

    return start


def built(game):
    """The parts that the player has placed."""
    return game.scene.mode.referee.own_entities(game.state)
