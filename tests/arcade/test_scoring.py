"""A win always earns three stars by the marks that it suggests, and the marks stay in order."""

import pytest

from game.arcade.budget import PlaceBudget
from game.arcade.challenge import ChallengeReferee
from game.arcade.goals import Herd, Lead

ROCKS = (PlaceBudget("rock", 4),)


@pytest.mark.parametrize(
    ("goal", "wins"),
    [(Herd("red"), (1 / 60, 7.3, 59.9, 60)), (Lead("red"), (0, 1, 2, 185)), (Herd("red", by_parts=True), (0, 1, 4))],
)
def test_a_win_suggests_marks_by_which_it_earns_three_stars(goal, wins):
    for win in wins:
        suggested = goal.scoring.suggested(ROCKS, win)
        assert ChallengeReferee(goal, ROCKS, suggested, 0).stars_for(win) == 3
        assert list(suggested) == sorted(suggested, reverse=not goal.by_points)


def test_a_mark_pushes_the_others_along():
    assert Herd("red").scoring.moved((60, 30, 15), 0, 20) == (20, 20, 15)
    assert Lead("red").scoring.moved((10, 20, 30), 2, 15) == (10, 15, 15)
