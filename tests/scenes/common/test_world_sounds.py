"""Boosts, switches and water are heard in any world, are never a nuisance, and are silent in a rewind."""

import numpy as np
import pytest

from game.scenes.arcade.challenge import challenge_scene
from game.scenes.arcade.levels import LevelsScene
from game.scenes.sandbox.scene import SandboxScene
from game.sim.simulation import Simulation
from game.storage.toml import challenges
from tests.listening import Ear

SECOND = 60
LEVEL = """
title = "Sounds"
world = { edges = "field", boids = 0, gravity = 1.0 }
goal = { kind = "fill", count = 9999, seconds = 120, stars = [100, 50, 20] }
places = [{ position = [0.9, 0.1] }]
tools = [{ kind = "wall" }]
[[walls]]
id = 1
start = [0.3, 0.4]
end = [0.7, 0.4]
"""
CLOCK = 'wires = [7]\n[[parts]]\nid = 7\nkind = "clock"\nposition = [0.2, 0.4]\nperiod = 0.2\n'
BUTTON = 'wires = [7]\n[[parts]]\nid = 7\nkind = "button"\nposition = [0.2, 0.4]\nduration = 0.5\n'
TAP = '[[emitters]]\nkind = "water"\nposition = [0.1, 0.1]\nrate = 60\n'


@pytest.fixture(params=["sandbox", "level"])
def world(request, play):
    """`world(parts)` opens a world with a wall and these parts, and returns the player and an ear."""

    def start(parts):
        level = challenges.from_text(LEVEL + parts)
        if request.param == "sandbox":
            game = play(SandboxScene(Simulation(level.scenario, seed=1)))
        else:
            game = play(challenge_scene(level, LevelsScene()))
            game.click("Start")
        return game, Ear(game)

    return start


def test_a_fast_clock_clicks_a_few_times_and_then_no_more(world):
    _, ear = world(CLOCK)
    ear.listen(15 * SECOND)
    clicks = ear.times_of("switch")
    assert len(clicks) > 5 and np.diff(clicks).min() >= 0.15 and clicks[-1] < 5


def test_every_press_of_a_button_is_heard(world):
    game, ear = world(BUTTON)
    game.scene.playback.paused = False
    ear.listen(1)
    for _ in range(8):
        pressed_at = ear.seconds
        game.click(game.at(*game.state.entities[7].position))
        ear.listen(SECOND)
        assert any(0 < each - pressed_at < 0.05 for each in ear.times_of("switch"))


@pytest.mark.slow
def test_a_tap_is_heard_when_it_starts_and_then_fades(world):
    _, ear = world(TAP)
    ear.listen(12 * SECOND)
    splashes = ear.times_of("water")
    assert len(splashes) > 3 and splashes[0] < 1 and splashes[-1] < 4


def test_a_rewind_is_silent_and_so_is_what_it_undid(world):
    game, ear = world(BUTTON + TAP)
    game.scene.playback.paused = False
    game.run(30)
    game.click(game.at(*game.state.entities[7].position))
    game.run(20)
    ear = Ear(game)
    for _ in range(25):
        game.press(",")
    assert game.state.tick == 25 and not ear.times_of("water")
    ear.listen(1)
    assert not ear.times_of("switch")


def test_a_boost_is_heard_once_as_it_begins(play):
    game = play("arena", boids=30)
    game.scene.pilot.take(0)
    ear = Ear(game)
    ear.listen(10)
    for _ in range(2):
        game.hold("lshift")
        ear.listen(40)
        game.release("lshift")
        ear.listen(40)
    assert ear.times_of("boost") == pytest.approx([11 / SECOND, 91 / SECOND])
