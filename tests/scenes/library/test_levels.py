"""The list of a player's levels, and levels that arrive from elsewhere."""

import pytest

from game.arcade.goal import GOALS
from game.scenes.arcade.markers import markers_for
from game.scenes.level_editor.draft import Draft
from game.scenes.level_editor.scene import LevelEditorScene
from game.scenes.library.scene import LibraryScene, open_level
from game.sim.base.errors import InputError
from game.storage import own_levels
from game.storage.toml import challenges
from game.ui.input import clipboard
from tests.driver import Driver

LEVEL = """
title = "{}"
[species.sheep]
[[flocks]]
position = [0.2, 0.5]
count = 5
[goal]
kind = "herd"
species = "sheep"
stars = [60, 30, 15]
[[places]]
position = [0.8, 0.5]
"""


def test_a_level_is_listed_once_however_it_arrives(tmp_path):
    file = tmp_path / "from-a-friend.toml"
    file.write_text(text := LEVEL.format("Pen"))
    for what in (file, str(file), text, challenges.load(file)):
        assert open_level(what).mode.challenge.scenario.title == "Pen"
    with Driver(LibraryScene(levels=True)) as game:
        clipboard.put(text)
        game.press("ctrl+v")
        game.click("Library")
        game.drop(own_levels.paths()[0])
        assert game.ui.dialog.title == "Pen"
    assert len(own_levels.paths()) == 1 and file.read_text() == text


def test_a_bad_level_is_refused_and_not_listed():
    with pytest.raises(InputError, match="stras"):
        open_level(LEVEL.format("Pen").replace("stars", "stras"))
    assert not own_levels.paths()


def test_a_level_plays_where_it_cannot_be_listed(home):
    home.mkdir()
    (home / "levels").write_text("in the way")
    with Driver(open_level(LEVEL.format("Pen"))) as game:
        assert game.ui.dialog.title == "Pen" and "could not be listed" in game.toasts()[0]


def test_every_level_is_reached_by_turning_pages_and_a_bad_file_is_a_message():
    titles = {f"Level {number}" for number in range(19)}
    for title in titles:
        own_levels.keep(LEVEL.format(title), title)
    own_levels.keep(LEVEL.format("Bad").replace("stars", "stras"), "Bad")
    (own_levels.folder() / "noise.toml").write_bytes(bytes(range(256)))
    with Driver(LibraryScene(levels=True)) as game:
        seen = set()
        for _ in range(3):
            game.frames(2)
            seen |= set(game.labels())
            game.click("Older")
    assert titles <= seen
    assert any(each.startswith("bad.toml") and "stras" in each for each in seen)
    assert any(each.startswith("noise.toml") for each in seen)


def test_a_deleted_level_is_brought_back_even_after_a_restart():
    path = own_levels.keep(text := LEVEL.format("Pen"), "Pen")
    with Driver(LibraryScene(levels=True)) as game:
        game.click("Delete")
        assert "Pen" not in game.labels() and not own_levels.paths()
    with Driver(LibraryScene(levels=True)) as game:
        game.click("Bring back")
        assert "Pen" in game.labels() and "Bring back" not in game.labels()
        game.click("Edit")
        assert isinstance(game.scene, LevelEditorScene)
        game.press("esc")
    assert path.read_text() == text


@pytest.mark.parametrize("level", challenges.built_in(), ids=lambda level: level.name)
def test_the_editor_takes_any_built_in_level_as_it_is(level):
    draft = Draft.of(level).mended(level.begin().state)
    assert draft.level.begin().state_hash() == level.begin().state_hash()
    assert draft.advice == ""


@pytest.mark.parametrize("dimensions", [2, 3])
def test_every_goal_can_be_pictured_and_played_in_a_world_without_boids(dimensions):
    for name, kind in GOALS.items():
        species, height = 'species = "red",' * kind.has_species, ", 0.5" * (dimensions - 2)
        relay = "relay = 0," if name == "relay" else ""
        if relay and dimensions == 3:  # a relay works in 2D only
            continue
        parts = '{ kind = "relay", position = [0.5, 0.5] }' if relay else ""
        stars = [1, 2, 3] if kind.points else [3, 2, 1]
        level = f"""
            dimensions = {dimensions}
            world = {{ boids = 0 }}
            goal = {{ kind = "{name}", {species} {relay} stars = {stars} }}
            parts = [{parts}]
            places = [{{ position = [0.2, 0.5{height}] }}, {{ position = [0.8, 0.5{height}] }}]
        """
        with Driver(open_level(level)) as game:
            game.press("enter")
            game.frames(3)
            assert game.scene.state.tick and len(markers_for(game.scene.simulation)) >= kind.least_places
