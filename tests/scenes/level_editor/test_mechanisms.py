"""No-build zones, the relay goal, open things and the newer tools in the level editor, judged by the saved file."""

import pytest
from pytest import approx

from game.arcade.goals import Herd
from game.scenes.level_editor.scene import LevelEditorScene
from game.scenes.library.scene import LibraryScene
from game.sim.editing.layer_commands import RenameLayer
from game.sim.simulation import Simulation
from game.storage import own_levels
from game.storage.toml import challenges
from game.ui.input import clipboard
from tests.arcade.workshop import WORKSHOP

LEVEL = challenges.from_text(WORKSHOP)
RELAYS = {3: (0.8, 0.85), 4: (0.2, 0.4)}


@pytest.fixture
def game(play):
    """The editor on the workshop's world, with none of its goal, zones or tools."""
    return play(LevelEditorScene(Simulation(LEVEL.scenario), LibraryScene(levels=True)))


def kept():
    (path,) = own_levels.paths()
    return challenges.load(path)


def tool(kind):
    return next(each for each in kept().tools if each.kind == kind)


def corners(zone):
    return [*zone.low, *zone.high, zone.radius]


def test_zones_are_drawn_moved_resized_removed_and_brought_back(game):
    game.press("2")
    game.drag(game.at(1.4, 0.4), game.at(1.0, 0.2))
    game.click("Circle")
    game.drag(game.at(0.5, 0.5), game.at(0.6, 0.5))
    game.click(game.at(1.7, 0.2))  # a click alone makes none
    assert list(map(corners, kept().no_build)) == [
        approx([1.0, 0.2, 1.4, 0.4, 0], abs=0.005),
        approx([0.5, 0.5, 0.5, 0.5, 0.1], abs=0.005),
    ]
    game.drag(game.at(1.2, 0.3), game.at(1.2, 0.05))  # it stops at the top of the world
    game.drag(game.at(1.4, 0.2), game.at(1.6, 0.3))
    game.drag(game.at(0.5, 0.6), game.at(0.5, 0.7))
    zones = kept().no_build
    assert [*corners(zones[0]), zones[1].radius] == approx([1.0, 0.0, 1.6, 0.3, 0, 0.2], abs=0.005)
    game.click(game.at(1.2, 0.1), button=3)
    assert kept().no_build == zones[1:]
    game.press("ctrl+z")
    assert kept().no_build == zones


def test_a_relay_is_marked_and_labelled_and_cannot_also_be_open(game):
    game.click("Relay")
    assert "Nothing can turn the marked relay on" in game.scene.draft.advice
    game.click(game.at(*RELAYS[3]))
    game.enter("Label", "Sand")
    game.enter("Label", "Far too many words for the bar")
    assert (kept().goal.relay, kept().goal.label) == (3, "Sand") and "at most 20" in game.toasts()[-1]
    game.press("3")
    for place in (*RELAYS.values(), (1.65, 0.5)):
        game.click(game.at(*place))
    assert tool("wire").open == (4, 5, 6) and "cannot be open" in game.toasts()[-1]
    game.click(game.at(1.75, 0.55))
    assert tool("wire").open == (4,)
    game.press("1")
    game.click(game.at(*RELAYS[4]))
    assert (kept().goal.relay, tool("wire").open) == (4, ())


def test_only_a_source_can_be_sealed(game):
    game.press("3")
    game.click("Seal")
    for place in (*RELAYS.values(), RELAYS[4], (1.65, 0.5)):
        game.click(game.at(*place))
    assert (tool("wire").sealed, tool("wire").open) == ((3,), ()) and "needs no seal" in game.toasts()[-1]


def test_the_level_follows_the_removal_of_its_relays_and_its_open_things(game):
    game.click("Relay")
    game.press("3")
    game.click(game.at(0.55, 0.4))
    game.click("Build")
    for place in ((0.55, 0.4), RELAYS[4]):
        game.click(game.at(*place), button=3)
    assert (kept().goal.relay, tool("wire").open) == (3, ())
    game.click(game.at(*RELAYS[3]), button=3)
    assert type(kept().goal) is Herd and "now Herd" in game.toasts()[-1]
    game.press("ctrl+z", "ctrl+z", "ctrl+z")
    assert (kept().goal.relay, tool("wire").open) == (4, (1,))


def test_paint_and_taps_are_handed_out_and_paint_follows_its_layer(game):
    for label in ("Tools", "Paint", "Tap", "Fire"):
        game.click(label)
    assert [each.variant for each in kept().tools[1:]] == ["grass", "water", "fire"]
    game.scene.workspace.do(RenameLayer("grass", "moss"))
    game.send()
    assert tool("paint").layer == "moss"


def test_the_relay_goal_and_paint_say_what_they_lack(play):
    game = play(LevelEditorScene(Simulation(challenges.built_in()[0].scenario), LibraryScene(levels=True)))
    game.click("Relay")
    assert "needs a relay" in game.toasts()[-1]
    game.click("Tools")
    game.click("Paint")
    assert "no layer to paint" in game.toasts()[-1]


def test_a_level_is_whole_after_an_edit_a_copy_and_reopening(play):
    path = own_levels.keep(WORKSHOP, "Workshop", None)
    game = play(LevelEditorScene.of_file(path, LibraryScene(levels=True)))
    game.click("Words")
    assert not [label for label in game.labels() if label.startswith("Until")]
    game.enter("Title", "Sandpit")
    game.press("ctrl+c")
    for level in (kept(), challenges.from_text(clipboard.get())):
        assert (level.scenario.title, level.hints) == ("Sandpit", LEVEL.hints)
        assert level.begin().state_hash() == LEVEL.begin().state_hash()
