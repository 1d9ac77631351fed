"""Live play and building puzzles differ in their scoring and in the tools that they can hand out."""

from game.arcade.budget import FlyBudget, ForceBudget, PlaceBudget, SpawnBudget
from game.arcade.goals import Herd, Survive
from game.arcade.modes import BUILDING_PUZZLE, LIVE_PLAY

ROCK = PlaceBudget("rock")
HELD_LURE = ForceBudget("lure", held=True)
TOOLS = (ROCK, HELD_LURE, FlyBudget("fly"), SpawnBudget("spawn"))


def test_live_play_allows_every_tool():
    assert all(LIVE_PLAY.allows(tool) for tool in TOOLS)


def test_a_building_puzzle_allows_only_tools_that_place_something_that_stays():
    assert [tool for tool in TOOLS if BUILDING_PUZZLE.allows(tool)] == [ROCK]
    assert BUILDING_PUZZLE.adapted(HELD_LURE) == ForceBudget("lure", held=False)


def test_the_mode_and_the_goal_together_choose_the_scoring():
    goals = (Herd("red"), Survive(), Herd("red", by_parts=True), Survive(by_parts=True))
    marks = [goal.scoring.mark(seconds=7.5, points=12, parts=1) for goal in goals]
    words = [goal.scoring.threshold_in_words(mark) for goal, mark in zip(goals, marks, strict=True)]
    assert words == ["within 7.5 s", "none under 12", "1 part", "1 part"]
