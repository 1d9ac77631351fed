"""The two ways of playing a challenge: live, or as a building puzzle.

A goal stores which one it is as its `by_parts` setting. Other code asks `Goal.mode` what follows from that.
"""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import ClassVar, Literal, Protocol

from game.arcade.budget import Budget, ButtonBudget, ForceBudget, PartBudget
from game.arcade.scoring import ByParts, ByPoints, ByTime, Scoring

CounterName = Literal["done", "points", "species"]


class GoalFacts(Protocol):
    """What a mode needs to know about a `Goal`."""

    points: ClassVar[str]
    counters: ClassVar[tuple[CounterName, ...]]

    @property
    def seconds(self) -> int: ...

    def points_in_words(self, points: float) -> str: ...


class PlayMode(ABC):
    """The rules of play that do not depend on the kind of goal."""

    acts_during_run: ClassVar[bool]  # whether the player may act as the world runs; if not, a change voids the run
    can_be_lost: ClassVar[bool]  # whether a failed run ends the attempt, so that running short of time is a danger
    counts_parts: ClassVar[bool]  # whether the top bar shows how many parts the player has placed
    locked_settings: ClassVar[tuple[str, ...]]  # the settings of a budget that a level's author cannot change

    @abstractmethod
    def scoring(self, goal: GoalFacts) -> Scoring:
        """How runs at this goal earn their stars."""

    @abstractmethod
    def adapted(self, tool: Budget) -> Budget | None:
        """The tool in a form that this mode can hand out, or None if it has no such form."""

    def allows(self, tool: Budget) -> bool:
        """Whether the tool can be handed out just as it is."""
        return self.adapted(tool) == tool

    @abstractmethod
    def counters(self, goal: GoalFacts) -> tuple[CounterName, ...]:
        """Which of the goal's counters the top bar shows."""

    @abstractmethod
    def instructions(self, goal: GoalFacts) -> list[str]:
        """The lines that explain this mode in a level's briefing."""


class LivePlay(PlayMode):
    """The player acts while the world runs, and is scored by the goal's points or, if it has none, by time."""

    acts_during_run = True
    can_be_lost = True
    counts_parts = False
    locked_settings = ()

    def scoring(self, goal: GoalFacts) -> Scoring:
        return ByPoints(goal.points, goal.points_in_words) if goal.points else ByTime(goal.seconds)

    def adapted(self, tool: Budget) -> Budget | None:
        return tool

    def counters(self, goal: GoalFacts) -> tuple[CounterName, ...]:
        return goal.counters

    def instructions(self, goal: GoalFacts) -> list[str]:
        return []


class BuildingPuzzle(PlayMode):
    """The player places parts, and the world then runs by itself. Each change starts the run again."""

    acts_during_run = False
    can_be_lost = False
    counts_parts = True
    locked_settings = ("held",)

    def scoring(self, goal: GoalFacts) -> Scoring:
        return ByParts()

    def adapted(self, tool: Budget) -> Budget | None:
        """Every tool must add something that stays and works by itself. So no force is held, and no button pressed."""
        if isinstance(tool, ForceBudget):
            return replace(tool, held=False)
        return tool if isinstance(tool, PartBudget) and not isinstance(tool, ButtonBudget) else None

    def counters(self, goal: GoalFacts) -> tuple[CounterName, ...]:
        return tuple(name for name in goal.counters if name != "points")

    def instructions(self, goal: GoalFacts) -> list[str]:
        return [
            "Drag a part to move it; right-click removes it. Fewer parts earn more stars.",
            f"Take your time: each change starts the run again, and a run has {goal.seconds} s.",
        ]


LIVE_PLAY = LivePlay()
BUILDING_PUZZLE = BuildingPuzzle()
