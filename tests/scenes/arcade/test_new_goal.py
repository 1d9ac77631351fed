"""A goal that is one new class can be read from a level file, shown, heard and won."""

from dataclasses import dataclass, replace
from unittest import mock

import pytest

from game.arcade.goal import GOALS, Goal, Zone, within
from game.scenes.arcade.challenge import challenge_scene
from game.scenes.arcade.levels import LevelsScene
from game.sim.base import serialise
from game.sim.base.errors import InputError
from game.sim.base.settings import setting
from game.storage.toml import challenges

LEVEL = """
version = 1
seed = 1
goal = { kind = "vacate", clearance = 0.1, stars = [9, 6, 3] }
places = [{ position = [0.5, 0.5] }]
flocks = [{ species = "red", position = [0.5, 0.5], count = 5, spread = 0.02 }]
world = { width = 2.0, height = 1.0 }
"""


@pytest.fixture
def level_file(tmp_path):
    with mock.patch.dict(GOALS), mock.patch.dict(serialise._CLASSES), mock.patch.dict(serialise.RECORD_FORMATS):

        @serialise.stored("Vacate")
        @dataclass(frozen=True)
        class Vacate(Goal, kind="vacate"):
            clearance: float = setting(0.3, "The radius to be cleared.", 0.01, 1)

            counted = "Outside"
            needed = 5
            has_species = False
            least_places = 1

            def measure(self, state, progress):
                outside = ~within(state, state.boids.position, self.places[0], self.clearance)
                return replace(progress, done=int(outside.sum()))

            def zones(self, state, progress, origin):
                return [Zone(self.places[0], self.clearance, "KEEP OUT")]

            def chime(self, before, done):
                return 7 if before < done == self.needed else None

        (tmp_path / "mine.toml").write_text(LEVEL)
        yield tmp_path / "mine.toml"


def test_a_new_goal_is_played_from_a_level_file(level_file, play):
    game = play(challenge_scene(challenges.load(level_file), LevelsScene()))
    game.click("Start")
    (marker,) = game.scene.highlights().markers
    assert (marker.centre, marker.radius, marker.label) == ((1.0, 0.5), 0.1, "KEEP OUT")
    assert game.figure("Outside") == "0/5"
    with mock.patch.object(game.ui, "speaker") as speaker:
        while not game.ui.dialog:
            game.scene.tick()
    assert (game.ui.dialog.title, game.figure("Outside")) == ("Perfect", "5/5")
    assert speaker.play.call_args_list[:2] == [mock.call("score", 7), mock.call("win")]


def test_its_keys_are_checked_like_any_others(level_file):
    level_file.write_text(LEVEL.replace("clearance", "species"))
    with pytest.raises(InputError, match=r"species.*clearance"):
        challenges.load(level_file)
