"""Rewards: their pictures, who wears them and where, and that they change nothing but the view."""

import itertools

import numpy as np
import pygame
import pytest

from game.arcade.challenge import Verdict
from game.arcade.rewards import REWARDS
from game.scenes.arcade.challenge import challenge_scene
from game.scenes.arcade.levels import LevelsScene
from game.scenes.arcade.modes.classic import classic_scene
from game.scenes.arcade.modes.onslaught import onslaught_scene
from game.storage.trophies import Trophies
from tests.scenes.arcade.games import LEVELS


def earn_and_wear(*names):
    trophies = Trophies.load()
    for level in LEVELS:
        trophies.add_result(level, Verdict(1, 3, 1.0), higher_is_better=False)
    for reward in REWARDS:
        if reward.name in names:
            trophies.equip(reward)


@pytest.mark.parametrize(
    ("make_scene", "shapes"),
    [
        (lambda: challenge_scene(LEVELS["the-hunt"], LevelsScene()), ("star", "diamond", "crescent")),
        (lambda: classic_scene(seed=3), ("star", "diamond", "crescent")),
        (lambda: onslaught_scene(seed=3), ("star", "diamond", "crescent", "star")),  # the last is the flung flock
    ],
)
def test_only_the_players_flock_wears_the_rewards_and_no_hash_changes(play, make_scene, shapes):
    plain = play(make_scene()).simulation.state_hash()
    earn_and_wear("Star shape", "Comet trails")
    game = play(make_scene())
    assert game.view.outfit.shapes(game.state) == shapes
    assert game.view.outfit.has_trail(game.state).tolist() == [shape == "star" for shape in shapes]
    assert (game.view.outfit.trail, game.view.display.trail_length) == (1.6, 0.4)
    assert game.simulation.state_hash() == plain


@pytest.mark.slow
def test_each_reward_has_a_picture_of_its_own_and_a_click_on_it_puts_it_on(play):
    earn_and_wear()
    game = play(LevelsScene())
    game.click("Rewards")
    areas = [game.find(reward.name).rect.move(0, -60) for reward in REWARDS]
    pictures = [pygame.surfarray.array3d(game.app.shell.screen.subsurface(area))[:, :, 0] > 90 for area in areas]
    for first, second in itertools.combinations(pictures, 2):
        assert np.count_nonzero(first[:180] != second[:180]) > 10
    game.click(areas[2].center)
    assert Trophies.load().worn() == [REWARDS[2]]
