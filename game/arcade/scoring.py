"""The three ways of scoring a challenge: by time, by points and by parts.

A *mark* is the number that a run scores. A level has three *thresholds*: the marks that earn one, two and three stars.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from game.arcade.budget import Budget, PartBudget
from game.sim.base.settings import Setting

Marks = tuple[float, ...]  # the thresholds for one, two and three stars

TIME_FACTORS = (1.6, 1.15)  # times the author's seconds, for two and three stars
POINT_FACTORS = (0.3, 0.6, 0.9)  # times the author's points, for one, two and three stars


class Scoring(ABC):
    """What a mark measures, how it is written, and which thresholds suit it."""

    higher_is_better: ClassVar[bool] = False
    order: ClassVar[str]  # how a level file must list its thresholds, for an error message
    no_star_reason: ClassVar[str] = "That was not enough for a star."

    @abstractmethod
    def mark(self, seconds: float, points: int, parts: int) -> float:
        """The mark of a run that took these seconds, scored these points and used these parts."""

    @abstractmethod
    def in_words(self, mark: float) -> str:
        """A mark with its unit, such as "3 parts"."""

    def threshold_in_words(self, mark: float) -> str:
        """What a star asks for, such as "within 20 s"."""
        return self.in_words(mark)

    @abstractmethod
    def suggested(self, tools: Sequence[Budget], win: float | None) -> Marks:
        """Thresholds that give three stars for matching the author's `win`, or nearly.

        Until the author has won the level, any win earns a star.
        """

    @abstractmethod
    def threshold_setting(self, tools: Sequence[Budget], win: float | None, marks: Marks) -> Setting:
        """The range, the unit and the help of a slider that sets one threshold."""

    def moved(self, marks: Marks, index: int, mark: float) -> Marks:
        """The thresholds with one changed. It pushes the others along, so that more stars are never easier."""
        easier, harder = (min, max) if self.higher_is_better else (max, min)
        before = [easier(each, mark) for each in marks[:index]]
        after = [harder(each, mark) for each in marks[index + 1 :]]
        return *before, mark, *after


@dataclass(frozen=True)
class ByTime(Scoring):
    """The sooner the goal is met, the more stars it earns."""

    limit: int  # seconds

    order = "seconds, falling"

    def mark(self, seconds: float, points: int, parts: int) -> float:
        return seconds

    def in_words(self, mark: float) -> str:
        return f"{math.ceil(10 * mark - 1e-6) / 10:g} s"

    def threshold_in_words(self, mark: float) -> str:
        return f"within {self.in_words(mark)}"

    def suggested(self, tools: Sequence[Budget], win: float | None) -> Marks:
        win = self.limit / 3 if win is None else win
        return self.limit, *(min(math.ceil(win * factor), self.limit) for factor in TIME_FACTORS)

    def threshold_setting(self, tools: Sequence[Budget], win: float | None, marks: Marks) -> Setting:
        return Setting("mark", 0, "The longest time that earns it.", 1, self.limit, "s")


@dataclass(frozen=True)
class ByPoints(Scoring):
    """The more of the goal's points a run scores, the more stars it earns."""

    unit: str  # what the points count
    wording: Callable[[float], str]  # writes a number of points as the goal words it

    higher_is_better = True
    order = "points, rising"

    def mark(self, seconds: float, points: int, parts: int) -> float:
        return float(points)

    def in_words(self, mark: float) -> str:
        return self.wording(mark)

    def suggested(self, tools: Sequence[Budget], win: float | None) -> Marks:
        if win is None:
            return 1, 5, 10
        return tuple(min(max(math.floor(win * factor), 1), win) for factor in POINT_FACTORS)

    def threshold_setting(self, tools: Sequence[Budget], win: float | None, marks: Marks) -> Setting:
        most = max(100, 2 * (win or 0), 2 * max(marks))
        return Setting("mark", 0, "The least that earns it.", 0, most, self.unit, curved=True)


@dataclass(frozen=True)
class ByParts(Scoring):
    """The fewer parts the player places, the more stars the run earns."""

    order = "parts, falling"
    no_star_reason = "That took too many parts for a star."

    def mark(self, seconds: float, points: int, parts: int) -> float:
        return float(parts)

    def in_words(self, mark: float) -> str:
        return "1 part" if mark == 1 else f"{mark:.0f} parts"

    def suggested(self, tools: Sequence[Budget], win: float | None) -> Marks:
        most = _parts_allowed(tools)
        return (most, most, most) if win is None else (most, min(win + 1, most), win)

    def threshold_setting(self, tools: Sequence[Budget], win: float | None, marks: Marks) -> Setting:
        return Setting("mark", 0, "The most parts that earn it.", 0, _parts_allowed(tools), "parts")


def _parts_allowed(tools: Sequence[Budget]) -> int:
    return sum(tool.count for tool in tools if isinstance(tool, PartBudget))
