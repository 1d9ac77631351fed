"""The marks for a level's stars: those that a win suggests, and keeping them in order."""

import math
from collections.abc import Sequence

from game.arcade.budget import Budget, PlaceBudget
from game.arcade.goal import Goal

Marks = tuple[float, ...]  # for one, two and three stars

SLOWER = (1.6, 1.15)  # times the author's seconds, for two and three stars
FEWER = (0.3, 0.6, 0.9)  # times the author's points, for one, two and three


def suggested(goal: Goal, tools: Sequence[Budget], win: float | None) -> Marks:
    """Three stars for matching the author's win, or nearly. Until there is one, any win earns a star."""
    if goal.by_points:
        return (1, 5, 10) if win is None else tuple(min(max(math.floor(win * share), 1), win) for share in FEWER)
    most = worst(goal, tools)
    if goal.by_parts:
        return (most, most, most) if win is None else (most, min(win + 1, most), win)
    win = most / 3 if win is None else win
    return most, *(min(math.ceil(win * factor), most) for factor in SLOWER)


def worst(goal: Goal, tools: Sequence[Budget]) -> int:
    """The most parts, or the most seconds, that a win can take."""
    return sum(tool.count for tool in tools if isinstance(tool, PlaceBudget)) if goal.by_parts else goal.seconds


def moved(goal: Goal, marks: Marks, index: int, mark: float) -> Marks:
    """With one mark changed. It pushes the others along, so that more stars are never easier."""
    easier, harder = (min, max) if goal.by_points else (max, min)
    return *(easier(each, mark) for each in marks[:index]), mark, *(harder(each, mark) for each in marks[index + 1 :])
