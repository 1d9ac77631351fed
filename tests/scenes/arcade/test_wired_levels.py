"""Levels whose worlds have wires and buttons."""

import pytest

from game.arcade.challenge import referee_in
from game.arcade.forecast import forecasting
from game.arcade.replay import Replay
from game.scenes.arcade.challenge import challenge_scene
from game.scenes.arcade.levels import LevelsScene
from game.scenes.level_editor.scene import LevelEditorScene
from game.sim.base.errors import InputError
from game.sim.editing.commands import Place, Press
from game.sim.entities import Wall
from game.sim.simulation import Simulation
from game.storage.toml import challenges, level_export

# A stream falls on a shelf. The cup is under the shelf, which is gone while the button is on.
TRAPDOOR = """
title = "Trapdoor"
[world]
edges = "field"
boids = 0
gravity = 1.0
[goal]
kind = "fill"
by_parts = true
count = 5
stars = [2, 1, 0]
[[places]]
position = [0.5, 0.6]
[[tools]]
kind = "wall"
[[emitters]]
id = 0
position = [0.5, 0.2]
speed = 0
lifetime = 3
[[walls]]
id = 1
start = [0.3, 0.4]
end = [0.7, 0.4]
inverted_wires = [7]
[[parts]]
id = 7
kind = "button"
position = [0.2, 0.4]
duration = 10
"""


@pytest.fixture
def game(play):
    game = play(challenge_scene(challenges.from_text(TRAPDOOR), LevelsScene()))
    game.click("Start")
    return game


def click_the_button(game):
    game.scene.playback.paused = False
    game.click(game.at(*game.state.entities[7].position))


def test_a_press_wins_a_puzzle_and_is_kept_in_its_solution(game):
    game.run(60)
    assert not referee_in(game.state).progress.done
    click_the_button(game)
    assert (game.state.tick, game.commands, game.scene.workspace.edits.done) == (60, [Press(7)], [])
    game.run(60)
    verdict = referee_in(game.state).verdict
    assert verdict.stars == 3
    level = challenges.from_text(level_export.text(game.scene.mode.challenge.proved_by(Replay.of(game.simulation))))
    run = level.solution.cue(level.begin)
    run.step(level.solution.ticks)
    assert referee_in(run.state).verdict == verdict


def test_the_wires_of_a_level_stay_and_the_player_adds_none(game):
    game.click(game.at(0.35 * game.state.size[0], 0.4), button=3)
    game.click(game.at(0.25 * game.state.size[0], 0.4), button=3)
    assert game.state.entities[1].inverted_wires == (7,)
    with pytest.raises(InputError, match="no wires"):
        game.simulation.do(Place(Wall((0.2, 0.2), half=(0.01, 0.0), wires=(7,))))


def test_the_forecast_follows_a_door(game):
    def lowest():
        game.frames(1, 0.0)
        while game.scene.mode._preview._work:
            game.send()
        (path,) = game.scene.mode._preview.paths
        return max(y for _, y in path)

    assert lowest() < 0.4
    click_the_button(game)
    assert lowest() > 0.6


def test_the_forecast_does_not_mix_up_the_sources_of_wires():
    state = challenges.from_text(TRAPDOOR).begin().state
    emitter, _, button = state.entities.values()
    *_, (path,) = forecasting(state, [button, emitter.with_wire(0)])
    assert path


def test_the_editor_keeps_wires_and_presses_no_button_until_the_test(play):
    game = play(LevelEditorScene(Simulation(challenges.from_text(TRAPDOOR).scenario), LevelsScene()))
    game.click("Build")
    click_the_button(game)
    assert not game.commands
    game.click("Test")
    game.click("Start")
    click_the_button(game)
    assert game.state.off == (1,)
