"""Help opens with things to try, and has the keys one click further."""

import pytest

from game.scenes.arcade.challenge import challenge_scene
from game.scenes.arcade.modes.classic import classic_scene
from game.scenes.arcade.modes.onslaught import onslaught_scene
from game.scenes.arcade.versus.round import VersusScene
from game.scenes.arcade.versus.seats import empty_seats
from game.scenes.catalogue import scene_for
from game.scenes.sandbox.opening import open_new_world
from game.scenes.sandbox.things_to_try import things_to_try
from game.scenes.scene import Exit
from game.sim.simulation import Simulation
from game.storage.toml import challenges, scenarios
from tests.driver import Driver

SCENES = {
    "Red hunts Blue": lambda: scene_for("arena", values={"boids": 9}),
    "Anything can be made": open_new_world,
    "Drag one bug": lambda: scene_for("bugs"),
    "each star": lambda: challenge_scene(challenges.built_in()[0], Exit.MENU),
    "raises the combo": classic_scene,
    "turquoise ring": onslaught_scene,
    "large ring": lambda: VersusScene(empty_seats(), 1),
}


@pytest.mark.parametrize("words", SCENES)
def test_help_opens_with_things_to_try_and_one_click_shows_the_keys(words):
    with Driver(SCENES[words](), (960, 600)) as game:
        game.press("f1")
        assert game.ui.dialog.title == "Things to try" and any(words in label for label in game.labels())
        assert "M: Sound off or on" not in game.labels()
        game.click("Keys")
        assert "M: Sound off or on" in game.labels()
        game.press("f1")
        assert "M: Sound off or on" not in game.labels() and "Keys" not in game.labels()


@pytest.mark.parametrize(
    ("world", "has", "lacks"),
    [
        ("meadow", "Paint more grass", "wires"),
        ("waterworks", "Dam the water", "right button"),
        ("clockwork", "wires", "Dam the water"),
        ("terrarium", "right button", "hunts"),
        ("particles", "Click an emitter", "boid"),
    ],
)
def test_the_things_to_try_come_from_the_world(world, has, lacks):
    scenario = scenarios.load(world)
    hint, *ideas = things_to_try(Simulation(scenario, 1))
    assert hint == scenario.hint and 2 <= len(ideas) <= 5
    assert has in " ".join(ideas) and lacks not in " ".join(ideas)
