"""In Wormhole no portal may end in the cup or over it."""

import pytest

from game.arcade.bots.pieces import Piece
from game.arcade.players_build import PlayersBuild
from game.storage import puzzle_builds
from tests.scenes.arcade.games import LEVELS, built

CUP = LEVELS["wormhole"].goal.places[0]


@pytest.mark.parametrize("height", [CUP[1], 0.2])
def test_an_exit_cannot_be_dragged_into_the_cup_or_over_it(level, height):
    game = level("wormhole")
    game.drag(game.at(1.03, height), game.at(CUP[0], height))
    assert all(x + portal.radius < CUP[0] - 0.2 for portal in built(game) for x, _ in portal.places())
    assert built(game) or "Nothing may be built in a hatched zone." in game.toasts()


def test_a_kept_build_with_an_exit_in_the_cup_opens_without_that_portal(level):
    (tool,) = LEVELS["wormhole"].tools
    fair, unfair = (piece.made_with(tool) for piece in (Piece(0.24, 0.57, -42), Piece(1.03, 0.5, 3)))
    puzzle_builds.keep("wormhole", PlayersBuild((fair, unfair)))
    game = level("wormhole")
    assert built(game) == [fair]
    assert game.toasts() == ["This level no longer allows 1 of the parts that you had placed."]
