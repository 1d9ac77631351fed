"""The mouse tools of a challenge keep within its budget."""

import math

import pytest

from game.arcade.bots.builds import build_of
from game.sim.build import ends_of
from game.sim.entities import Barrier, Fan, Portal, Wall
from tests.driver import reachable_controls
from tests.scenes.arcade.games import LEVELS, built


def test_a_tool_runs_out_with_a_message_and_a_retry_keeps_what_was_built(level):
    game = level("bank-shot")
    for y in (0.1, 0.2, 0.3, 0.5):
        game.drag(game.at(1.2, y), game.at(1.4, y))
    assert "none left" in game.toasts()[-1]
    game.run(5)
    game.press("r")
    placed = game.scene.mode.referee.own_entities(game.state)
    assert game.state.tick == 0 and [type(each) for each in placed] == [Wall] * 3


@pytest.mark.parametrize("name", ["updraft", "clean-water", "wormhole", "rendezvous", "sorting-office", "smokescreen"])
def test_every_kind_of_part_is_laid_with_the_mouse_as_the_solution_has_it(level, name):
    game = level(name)
    for piece in build_of(LEVELS[name]).parts:
        game.press(str(1 + [tool.is_for(piece) for tool in LEVELS[name].tools].index(True)))
        start = end = piece.position
        if isinstance(piece, Barrier):
            start, end = ends_of(piece)
        elif isinstance(piece, Portal):
            end = piece.exit
        elif isinstance(piece, Fan):
            end = tuple(x + wind / 20 for x, wind in zip(start, piece.wind, strict=True))
        game.drag(game.at(*start), game.at(*end))
        laid = built(game)[-1]
        for key in {"position", "half", "exit", "wind", "radius"} & {*dir(piece)}:
            assert getattr(laid, key) == pytest.approx(getattr(piece, key), abs=0.05 if key == "wind" else 0.002)


def test_a_portals_mouths_stay_within_the_budget(level):
    game = level("wormhole")
    game.drag(game.at(0.6, 0.3), game.at(1.5, 0.3))
    game.drag(game.at(0.6, 0.3), game.at(0.1, 0.3))
    (portal,) = built(game)
    assert math.dist(portal.position, portal.exit) == pytest.approx(0.4) and not game.toasts()


def test_dragging_the_end_of_a_gate_turns_it_and_keeps_it_within_the_budget(level):
    game = level("sorting-office")
    budgets = LEVELS["sorting-office"].tools
    index = [each.kind for each in budgets].index("gate")
    game.press(str(index + 1))
    game.drag(game.at(0.5, 0.2), game.at(0.6, 0.2))
    game.drag(game.at(0.6, 0.2), game.at(0.5, 0.95))
    (gate,) = built(game)
    start, end = gate.anchors()
    assert start == pytest.approx((0.5, 0.2), abs=0.003)
    assert end == pytest.approx((0.5, 0.2 + budgets[index].length), abs=0.003)


@pytest.mark.parametrize("size", [(960, 600), (1280, 720)])
def test_no_tool_or_option_lies_over_a_level(level, size):
    game = level("fair-shares")
    game.resize(*size)
    game.press("2")
    game.click(game.in_view(0.3, 0.3))
    places = [element.rect for _, element in reachable_controls(game.ui)]
    assert "Toggle" in game.labels() and game.ui.view.collidelist(places) == -1
