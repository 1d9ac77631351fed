"""The Parts tool, the page of each part, and the tool for one part that levels use."""

import dataclasses
import math

import pytest
from pytest import approx

from game.editing.tools import PartTool
from game.scenes.common.world import WorldScene
from game.sim.editing.commands import Move, Place, Remove, Replace
from game.sim.entities import Drain, Fan, Gate, Nest, Portal, Vortex
from game.sim.simulation import Simulation
from game.storage.toml import scenarios

PIXEL = 2 / 640  # world units: the rounding of a press and a release


def holding(play, kind, *opening, **values):
    game = play(*opening, **values)
    game.take("Parts")
    game.pick(kind)
    return game


def only(game):
    (entity,) = game.state.entities.values()
    return entity


@pytest.mark.parametrize(
    ("label", "kind"),
    [*((kind.__name__, kind) for kind in (Fan, Drain, Portal, Gate, Nest, Vortex))],
)
def test_a_click_places_what_its_ghost_showed_and_undo_takes_it_back(play, label, kind):
    game = holding(play, label)
    game.move(game.at(0.5, 0.4))
    ghost = game.scene.highlights().ghost
    game.click(game.at(0.5, 0.4))
    assert (type(ghost), only(game)) == (kind, ghost)
    assert ghost.position == approx((0.5, 0.4), abs=PIXEL)
    game.press("ctrl+z")
    assert not game.state.entities


@pytest.mark.parametrize("what", ["arena", "particles", "terrarium"])
def test_every_world_has_the_arenas_keys(play, what):
    keys = ["1 Select", "2 Spawn", "3 Lure", "4 Scare", "5 Rock", "6 Wall", "7 Emitter", "8 Erase", "9 Parts"]
    game = play(what, size=(960, 600), boids=0)
    numbered = [label for label in game.labels() if label[0].isdigit() and label[1:2] == " "]
    assert numbered == [each for each in keys if what != "terrarium" or each not in ("6 Wall", "9 Parts")]
    game.press("8")
    assert game.scene.toolbox.tool.name == "Erase"


def test_an_emitter_and_a_reset_do_not_change_the_tools(play):
    game = play()
    game.take("Emitter")
    game.click(game.at(0.5, 0.4))
    game.press("r")
    assert "2 Spawn" in game.labels()


def test_a_drag_aims_a_fan_and_so_does_its_handle(play):
    game = holding(play, "Fan")
    game.drag(game.at(0.5, 0.5), game.at(0.5, 0.3))
    assert (only(game).direction, only(game).radius) == approx((-90, 0.2), abs=PIXEL)
    game.drag(game.at(0.5, 0.3), game.at(0.8, 0.5))
    assert (*only(game).position, only(game).direction, only(game).radius) == approx((0.5, 0.5, 0, 0.3), abs=PIXEL)


def test_a_portal_is_dragged_from_mouth_to_mouth_and_then_each_moves_alone(play):
    game = holding(play, "Portal")
    game.drag(game.at(0.2, 0.2), game.at(1.2, 0.6))
    game.drag(game.at(1.2, 0.6), game.at(1.0, 0.3))
    assert (*only(game).position, *only(game).exit) == approx((0.2, 0.2, 1.0, 0.3), abs=PIXEL)
    game.take("Select")
    game.drag(game.at(0.2, 0.2), game.at(0.4, 0.6))
    assert (*only(game).position, *only(game).exit) == approx((0.4, 0.6, 1.0, 0.3), abs=PIXEL)


def test_a_gate_is_drawn_opened_to_species_flipped_and_reshaped(play):
    game = holding(play, "Gate")
    game.drag(game.at(0.4, 0.4), game.at(0.8, 0.4))
    assert (only(game).forward, only(game).admits(None)) == ((0, 1), True)
    for label in ("Blue", "Green", "Red", "Green", "Flip"):
        game.click(label)
    assert (only(game).passes, only(game).forward) == (("blue", "red"), (0, -1))
    assert "Blue, Red may pass, the way it points." in game.labels()
    game.drag(game.at(0.4, 0.4), game.at(0.8, 0.2))
    assert (*only(game).position, *only(game).half) == approx((0.8, 0.3, 0, -0.1), abs=PIXEL)


def test_the_pages_of_a_nest_and_a_drain_show_their_counts(play):
    game = holding(play, "Nest")
    game.click(game.at(0.4, 0.4))
    game.click("Green")
    game.enter("Supply", "40")
    assert (only(game).species, only(game).limit, game.figure("Released")) == ("green", 40, "0")
    game.pick("Drain")
    game.drag(game.at(0.9, 0.4), game.at(1.0, 0.4))
    game.state.counters[1] = 1234
    assert (game.state.entities[1].radius, game.figure("Taken")) == (approx(0.1, abs=PIXEL), "1,234")


def with_budget(play, template):
    """A bare scene whose one tool can place one of these."""

    def tools(workspace):
        tool = PartTool(workspace, template)
        tool.left = lambda: 1 - len(workspace.state.entities)
        return [tool]

    return play(WorldScene(Simulation(scenarios.load("empty")), tools))


@pytest.mark.parametrize(
    "template",
    [
        Fan((0, 0), 0.15, 3.0),
        Drain((0, 0), 0.05),
        Portal((0, 0), 0.03, turn=90),
        Gate((0, 0), half=(0.1, 0), passes=("red",)),
        Nest((0, 0), species="blue", limit=7),
    ],
    ids=lambda template: template.kind_name,
)
def test_a_budgeted_part_keeps_to_its_template_and_to_the_commands_a_referee_allows(play, template):
    game = with_budget(play, template)
    game.drag(game.at(0.3, 0.3), game.at(0.7, 0.3))
    game.click(game.at(1.2, 0.7))
    assert "none left" in game.toasts()[-1]
    game.drag(game.at(*only(game).position), game.at(0.5, 0.6))
    part = only(game)
    assert part.position == approx((0.5, 0.6), abs=2 * PIXEL)
    assert (
        dataclasses.replace(part, **{name: getattr(template, name) for name in part.place_fields + part.vector_fields})
        == template
    )
    assert math.hypot(*getattr(part, "half", ())) <= 0.1
    game.click(game.at(0.5, 0.6), button=3)
    assert not game.state.entities
    assert {type(each) for each in game.commands} <= {Place, Move, Replace, Remove}
