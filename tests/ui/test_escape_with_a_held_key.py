"""A key that is held, and so repeats, cannot keep the player in a scene."""

import pytest

from game.scenes import catalogue
from game.scenes.menu import MenuScene
from tests.driver import Driver


@pytest.mark.parametrize("key", ["f6", "k", ".", ","])
def test_two_presses_of_esc_reach_the_menu(key):
    with Driver() as game:
        game.scene.go(catalogue.scene_for("arena", values={"boids": 20}))
        game.frames()
        game.hold(key)
        for _ in range(2):
            game.frames(8, seconds=0.1)
            if not isinstance(game.scene, MenuScene):
                game.press("esc")
        assert isinstance(game.scene, MenuScene)
