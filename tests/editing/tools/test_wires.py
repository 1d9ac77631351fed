"""Laying wires, pressing buttons and copying circuits, with the mouse and the keys."""

import dataclasses

import pytest

from game.editing.tools.wires import NO_SOURCE, NO_TARGET
from game.scenes.common.panel.selection_page import WIRING_HINT
from game.sim.editing.commands import Place, Press, Remove
from game.sim.entities import Clock, Drain, Emitter, Obstacle, PushButton, Relay, Sensor, Wall
from game.storage.toml.kinds import KeptKinds
from game.ui.input import clipboard

SOURCE = 0.4, 0.4
TARGET = 1.0, 0.4
BETWEEN = 0.7, 0.4


def built(play, *entities, tool="Select", option=""):
    game = play()
    game.given(*map(Place, entities))
    game.take(tool)
    if option:
        game.pick(option)
    return game


def wiring(play, *entities):
    return built(play, *entities, tool="Parts", option="Wire")


def door(play, **tool):
    """A button, and a rock that is there only while the button is up."""
    return built(play, PushButton(SOURCE), Obstacle(TARGET, 0.05, inverted_wires=(0,)), **tool)


def wires(game):
    entities = game.state.entities
    return {id: (each.wires, each.inverted_wires) for id, each in entities.items() if each.wired_from}


def presses(game):
    return [each for each in game.commands if isinstance(each, Press)]


@pytest.mark.parametrize(
    ("label", "kind"), [("Sensor", Sensor), ("Clock", Clock), ("Button", PushButton), ("Relay", Relay)]
)
def test_the_parts_tool_places_a_source_and_its_page_says_how_to_wire_it(play, label, kind):
    game = built(play, tool="Parts", option=label)
    game.click(game.at(*SOURCE))
    (part,) = game.state.entities.values()
    assert (type(part), part.species_named) == (kind, ())
    assert game.scene.panel.selection.name == label
    assert WIRING_HINT in game.labels()


def test_every_part_is_in_reach_in_a_small_window(play):
    game = play("arena", (960, 600))
    game.take("Parts")
    for label in ("Fan", "Wire", "Vortex"):
        game.pick(label)
        assert game.scene.toolbox.tool.kind == label


@pytest.mark.parametrize("kind", [Sensor, Drain, Clock, PushButton, Relay])
def test_a_drag_lays_a_wire_and_undo_takes_it_back(play, kind):
    game = wiring(play, kind(SOURCE), Obstacle(TARGET))
    game.drag(game.at(*SOURCE), game.at(*TARGET))
    assert wires(game) == {1: ((0,), ())}
    assert game.state.entities[0].position == SOURCE
    assert game.toasts()[-1].startswith("The rock now works only while the ")
    assert game.scene.workspace.edits.done[-1].label == "wiring the rock"
    game.press("ctrl+z")
    assert not wires(game)


def test_a_drawn_wall_is_wired_inverted_and_unwired_whole(play):
    corners = (1.0, 0.2), (1.1, 0.3), (1.1, 0.5), (1.0, 0.6)
    pieces = [Wall.between(*corners[k : k + 2]).with_stroke_id(1) for k in range(3)]
    game = wiring(play, Clock(SOURCE), *pieces)
    game.drag(game.at(*SOURCE), game.at(1.05, 0.25))
    assert wires(game) == dict.fromkeys((1, 2, 3), ((0,), ()))
    game.click(game.at(*BETWEEN))
    assert wires(game) == dict.fromkeys((1, 2, 3), ((), (0,)))
    game.click(game.at(*BETWEEN), button=3)
    assert (wires(game), len(game.state.entities)) == ({}, 4)


@pytest.mark.parametrize(("start", "end", "advice"), [(TARGET, SOURCE, NO_SOURCE), (SOURCE, BETWEEN, NO_TARGET)])
def test_a_drag_that_lays_no_wire_says_why(play, start, end, advice):
    game = wiring(play, Clock(SOURCE), Obstacle(TARGET))
    game.drag(game.at(*start), game.at(*end))
    assert (wires(game), game.toasts()) == ({}, [advice])


def test_select_inverts_a_wire_and_erase_removes_it(play):
    game = door(play)
    game.click(game.at(*BETWEEN))
    assert wires(game) == {1: ((0,), ())}
    game.take("Erase")
    game.drag(game.at(0.7, 0.2), game.at(0.7, 0.6))
    assert (wires(game), len(game.state.entities)) == ({}, 2)


def test_a_wire_laid_while_rewound_joins_those_laid_later(play):
    game = wiring(play, Clock(SOURCE), Clock((0.4, 0.7)), Obstacle(TARGET))
    game.run(10)
    game.drag(game.at(*SOURCE), game.at(*TARGET))
    game.simulation.seek(5)
    game.drag(game.at(0.4, 0.7), game.at(*TARGET))
    assert wires(game) == {2: ((0, 1), ())}


def test_wires_show_in_full_only_while_building(play):
    game = door(play, tool="Rock")
    assert game.scene.highlights().wiring
    game.press("space")
    assert not game.scene.highlights().wiring
    game.take("Parts")
    assert game.scene.highlights().wiring


@pytest.mark.parametrize("tool", ["Select", "Parts", "Rock", "Lure"])
def test_a_click_in_play_presses_a_button_and_is_no_edit(play, tool):
    game = door(play, tool=tool)
    before = dict(game.state.entities)
    game.press("space")
    game.click(game.at(*SOURCE))
    assert (presses(game), game.state.off) == ([Press(0)], (1,))
    assert (game.state.entities, game.scene.workspace.edits.done) == (before, [])


def test_a_button_is_not_pressed_by_moving_it_erasing_it_or_selecting_it_in_a_pause(play):
    game = door(play)
    game.click(game.at(*SOURCE))
    assert game.scene.workspace.selection.ids == {0}
    game.press("space")
    game.drag(game.at(*SOURCE), game.at(0.4, 0.6))
    assert game.state.entities[0].position == pytest.approx((0.4, 0.6), abs=0.01)
    game.take("Erase")
    game.click(game.at(0.4, 0.6))
    assert (presses(game), list(game.state.entities), game.toasts()) == ([], [1], [])


def test_a_press_while_rewound_keeps_what_was_built_later_and_undo_brings_the_old_future_back(play):
    game = door(play)
    game.run(20)
    game.given(Place(Obstacle((1.2, 0.7))))
    game.simulation.seek(5)
    game.press("space")
    game.click(game.at(*SOURCE))
    assert (game.simulation.timeline.end, list(game.state.entities), game.state.off) == (5, [0, 1, 2], (1,))
    game.press("ctrl+z")
    assert (game.simulation.timeline.end, presses(game)) == (20, [])


def test_a_button_that_was_removed_later_cannot_be_pressed(play):
    game = door(play)
    game.run(20)
    game.given(Remove(0))
    game.simulation.seek(5)
    game.press("space")
    game.click(game.at(*SOURCE))
    assert (game.simulation.timeline.end, presses(game)) == (20, [])


def test_a_sensor_counts_one_species_or_none(play):
    game = built(play, Sensor(SOURCE))
    game.click(game.at(*SOURCE))
    game.click("Blue")
    assert game.state.entities[0].species == "blue"
    game.click("Any")
    assert game.state.entities[0].species == ""


def test_all_or_any_is_offered_from_the_second_wire_on(play):
    game = wiring(play, Clock(SOURCE), PushButton((0.4, 0.7)), Obstacle(TARGET, wires=(0,)))
    game.click(game.at(*TARGET))
    assert "Any wire" not in game.labels()
    game.drag(game.at(0.4, 0.7), game.at(*TARGET))
    assert game.figure("Now") == "Off"
    game.click("Any wire")
    assert (game.state.entities[2].needs, game.figure("Now")) == ("any", "On")


@pytest.mark.parametrize("keys", [("ctrl+d",), ("ctrl+c", "ctrl+v"), ("v", "e", "ctrl+d")])
def test_a_copied_circuit_is_wired_to_its_own_copies(play, keys):
    rock = Obstacle(TARGET, wires=(0,), inverted_wires=(1,), needs="any")
    game = built(play, Clock(SOURCE), Relay((0.5, 0.6), wires=(0,)), rock)
    originals = wires(game)
    game.press("ctrl+a", *keys)
    copy = {type(each): id for id, each in game.state.entities.items() if id > 2}
    clock = (copy[Clock],)
    assert wires(game) == originals | {copy[Relay]: (clock, ()), copy[Obstacle]: (clock, (copy[Relay],))}
    assert game.state.entities[copy[Obstacle]].needs == "any"


def test_a_thing_copied_without_its_source_has_no_wire(play):
    game = door(play)
    game.click(game.at(*TARGET))
    game.press("ctrl+c", "ctrl+v", "ctrl+d")
    assert "wires" not in clipboard.get()
    assert (list(wires(game)), len(game.state.entities)) == ([1], 4)


def test_pasted_text_may_give_its_things_ids(play):
    game = door(play)
    game.press("ctrl+a", "ctrl+c")
    clipboard.put(clipboard.get().replace("[1]", "[9]").replace("[[parts]]", "[[parts]]\nid = 9"))
    game.press("ctrl+v")
    assert wires(game) == {1: ((), (0,)), 2: ((), (3,))}


def test_a_kept_kind_has_no_wires(play):
    emitter = Emitter(TARGET, wires=(0,))
    game = built(play, Clock(SOURCE), emitter)
    game.click(game.at(*TARGET))
    game.click("Keep for later")
    game.type("tap")
    game.press("enter")
    assert game.state.entities[1] == dataclasses.replace(emitter, kind="tap")
    assert not KeptKinds().kinds["tap"].wired_from
