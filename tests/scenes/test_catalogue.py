"""Every kind of file opens in its own scene, from anywhere, and the map of the scenes names real files."""

import inspect
import re

import pytest

import game
from game import scenes
from game.scenes import catalogue
from game.scenes.arcade.game import GameScene
from game.scenes.bugs.scene import BugScene
from game.scenes.catalogue import scene_for
from game.scenes.level_editor.scene import LevelEditorScene
from game.scenes.library.scene import LibraryScene
from game.scenes.sandbox.scene import SandboxScene
from game.storage.toml import bug_problem, scenarios
from game.ui.input import clipboard
from tests.commands import ROOT
from tests.sandbox import play  # noqa: F401 (a fixture)

LEVEL = """seed = 4
[world]
boids = 9
[goal]
kind = "grow"
species = "red"
stars = [60, 30, 15]
"""


@pytest.mark.parametrize("module", [scenes, catalogue], ids=["package", "catalogue"])
def test_the_files_that_a_reader_is_sent_to_exist(module):
    named = re.findall(r"\b(?:assets|game)/[\w/]+\.\w+", inspect.getsource(module))
    assert "game/scenes/bugs/scene.py" in named
    assert [name for name in named if not (ROOT / name).is_file()] == []


@pytest.mark.parametrize(
    ("title", "name"), [("Boids arena", "arena"), ("Particles", "particles"), ("Terrarium", "terrarium")]
)
def test_a_menu_entry_plays_the_scenario_file_that_is_named_for_it(title, name):
    file = f"assets/scenarios/{name}.toml"
    assert file in scenes.__doc__ and file in inspect.getsource(catalogue)
    scene = next(entry for entry in catalogue.ENTRIES if entry.title == title).make()
    assert isinstance(scene, SandboxScene)
    assert scene.simulation.scenario.about == scenarios.load(ROOT / file).about


@pytest.mark.parametrize("how", ["play", "drop", "paste"])
@pytest.mark.slow
def test_a_level_opens_by_play_drop_and_paste(play, tmp_path, how):  # noqa: F811
    (path := tmp_path / "homework.toml").write_text(LEVEL)
    player = play()
    if how == "play":
        player.scene.go(scene_for(str(path)))
    elif how == "drop":
        player.drop(path)
    else:
        clipboard.put(LEVEL)
        player.press("esc", "ctrl+v")
    player.frames()
    assert isinstance(player.scene, GameScene) and player.simulation.seed == 4
    with pytest.raises(game.InputError, match="as it was made"):
        scene_for(path, seed=1)


@pytest.mark.slow
def test_a_copied_world_opens_from_a_reply_and_says_when_it_is_cut_short(play):  # noqa: F811
    player = play("machine")
    build = player.simulation.build()
    player.click("Share")
    player.click("Copy as text")
    message = f"Hi!\n```\n{clipboard.get()}```\nAl"
    reply = "Al wrote:\r\n> " + message.replace('"', "”").replace("\n", "\r\n> ")
    player = play()
    clipboard.put(reply[:700])
    player.press("ctrl+v")
    assert "cut short" in player.toasts()[-1]
    clipboard.put(reply)
    player.press("ctrl+v")
    assert (player.simulation.scenario.title, player.simulation.build().entities) == (build.title, build.entities)


def test_a_saved_start_of_the_bug_problem_opens_there(tmp_path):
    bug_problem.save_start(tmp_path / "start.toml", BugScene({"sides": 5}).lab.course)
    assert scene_for(tmp_path / "start.toml").lab.inputs.sides == 5


def test_the_file_tab_leads_to_the_level_editor(play):  # noqa: F811
    player = play("arena", boids=9)
    player.click("Share")
    player.click("Make a level")
    assert isinstance(player.scene, LevelEditorScene) and len(player.state.boids) == 9


@pytest.mark.slow
def test_the_library_leads_to_a_new_level_and_back_to_its_levels(play):  # noqa: F811
    player = play()
    player.press("esc")
    player.click("Library")
    player.click("Levels")
    player.click("New level")
    assert isinstance(player.scene, LevelEditorScene)
    player.press("esc")
    assert isinstance(player.scene, LibraryScene) and "New level" in player.labels()
