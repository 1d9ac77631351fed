"""Classic score attack, played through real events."""

import numpy as np
import pygame
import pytest

from game.arcade.score_attack import FLOCK, HUNTERS, PREY
from game.scenes.arcade.game import AFTERMATH
from game.scenes.arcade.modes.classic import classic_scene
from game.scenes.common.time_controls import COUNT
from game.storage.trophies import Trophies
from tests.listening import Ear
from tests.sandbox import to_the_end


@pytest.fixture
def attack(play):
    game = play(classic_scene(seed=3))
    game.scene.playback.paused = False
    return game


def test_score_attack_counts_down_and_allows_no_tricks_with_time(attack):
    attack.run(COUNT * attack.scene.mode.countdown_beat)
    assert attack.state.tick == 0
    attack.run(10)
    attack.press(",", ".", "[", "ctrl+z")
    assert (attack.state.tick, attack.scene.playback.speed) == (10, 1)


def test_timed_play_pauses_when_the_window_loses_the_focus(attack):
    attack.send(pygame.Event(pygame.WINDOWFOCUSLOST))
    assert attack.scene.playback.paused


@pytest.mark.slow
def test_a_score_is_kept_with_a_replay_that_ends_the_same_way_and_r_plays_again(attack):
    while not (attack.scene.mode.game.score or attack.ui.dialog):
        boids = attack.state.boids
        prey = boids.position[boids.species == PREY]
        attack.move(attack.at(*prey[attack.state.space.distances(boids.position[0], prey).argmin()].tolist()))
        attack.run(10)
    assert to_the_end(attack) == "A new best!"
    (best,) = Trophies.load().scores
    ended = attack.state.tick - AFTERMATH
    assert best.score == attack.scene.mode.game.score > 0
    attack.press("r")
    assert (attack.ui.dialog, attack.state.tick, attack.scene.mode.game.score) == (None, 0, 0)
    attack.click("Best scores")
    attack.click("Watch")
    assert to_the_end(attack) == "End of the replay"
    assert (attack.scene.mode.game.score, attack.state.tick - AFTERMATH) == (best.score, ended)
    assert Trophies.load().scores == [best]


def test_a_lost_follower_is_heard(start):
    game = start(classic_scene(seed=3))
    ear = Ear(game)
    ear.listen(1)
    assert not ear.times_of("lost")
    boids = game.state.boids
    follower = max(np.flatnonzero(boids.species == FLOCK), key=game.state.distances_from(game.state.pilot_row).item)
    boids.position[(boids.species == HUNTERS).argmax()] = boids.position[follower]
    ear.listen(1)
    assert ear.times_of("lost") == [ear.seconds]
