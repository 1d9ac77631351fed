"""A challenge, and the referee that keeps the player within its budget and decides the result."""

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from game.arcade.budget import Budget, FlyBudget, PlaceBudget, SpawnBudget
from game.arcade.goal import Goal, Progress
from game.arcade.replay import Replay
from game.sim.base import serialise
from game.sim.base.errors import InputError
from game.sim.base.rules_version import RULES_VERSION
from game.sim.base.serialise import stored
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.editing.commands import Command, Move, Place, Press, Remove, Replace, Spawn, Steer, TakeControl
from game.sim.entities import Entity
from game.sim.model.state import Catches, Referee, State
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation

MOST_STARS = 3


@stored("Verdict")
@dataclass(frozen=True)
class Verdict:
    """How a run ended. A run with no stars was lost."""

    tick: int
    stars: int
    mark: float  # the parts used, the goal's points or the seconds taken
    reason: str = ""  # why it was lost


@stored("Contest", progress="tally")
@dataclass
class ChallengeReferee(Referee):
    """Checks each command against the budget, and measures the goal after each tick.

    The first verdict is final, whatever happens in the world afterwards.
    """

    goal: Goal
    tools: tuple[Budget, ...]
    thresholds: tuple[float, ...]  # the marks that earn one, two and three stars
    fixed: int  # entities with lower ids are the level's own
    progress: Progress = field(default_factory=Progress)
    released: int = 0  # how many flocks the player has released
    used: list[str] = field(default_factory=list)  # the kinds of tool tried so far, and "boost"
    verdict: Verdict | None = None
    rebuilt: bool = False  # a building puzzle was changed while it ran, so this run no longer counts

    def own_entities(self, state: State) -> list[Entity]:
        """The entities that the player has placed."""
        return [entity for id, entity in state.entities.items() if id >= self.fixed]

    def left(self, state: State, tool: Budget) -> int:
        """How many more times a tool can be used now."""
        if isinstance(tool, PlaceBudget):
            return tool.count - sum(map(tool.is_for, self.own_entities(state)))
        return tool.count - self.released if isinstance(tool, SpawnBudget) else 1

    def permit(self, state: State, command: Command) -> None:
        if isinstance(command, Move | Remove | Replace) and command.id < self.fixed:
            raise InputError("That is part of the challenge, and stays as it is.")
        if isinstance(command, Move | Remove | Press):
            return
        if isinstance(command, Place | Replace) and command.entity.wired_from:
            raise InputError("A challenge hands out no wires.")
        tool = self._tool_for(command)
        if tool is None:
            kinds = ", ".join(each.kind for each in self.tools) or "none"
            raise InputError(f"That is outside this challenge's budget. Its tools are: {kinds}.")
        if isinstance(command, Replace) and not tool.covers(Place(state.entities.get(command.id, command.entity))):
            raise InputError(f"That was placed with another tool than the {tool.kind} tool.")
        if isinstance(command, Place | Spawn) and self.left(state, tool) < 1:
            raise InputError(f"The budget for the {tool.kind} tool is used up.")

    def record(self, state: State, command: Command) -> None:
        if isinstance(command, Press):  # it uses no tool, and leaves the build as it is
            return
        self.released += isinstance(command, Spawn)
        self.rebuilt |= state.tick > 0 and not self.goal.mode.acts_during_run
        if tool := self._tool_for(command):
            tried = "boost" if isinstance(command, Steer) and command.boosting else tool.kind
            self.used += [kind for kind in dict.fromkeys((tool.kind, tried)) if kind not in self.used]

    def judge(self, state: State, catches: Catches) -> None:
        if self.verdict is None:
            self._keep_pilot_on_side(state)
            self.update_progress(state)
            self.verdict = None if self.rebuilt else self._decide(state)
        else:  # the progress is final, but a cup still removes particles and the bugs are still steered
            self.goal.act(state, self.progress)

    def update_progress(self, state: State) -> None:
        """Let the goal act on the world, and then measure it."""
        self.progress = self.goal.act(state, self.progress)
        self.progress = self.goal.measure(state, self.progress)

    def mark(self, state: State) -> float:
        """The mark that the run would score if the goal were met now."""
        if self.verdict:
            return self.verdict.mark
        parts = len(self.own_entities(state))
        return self.goal.scoring.mark(state.tick / TICKS_PER_SECOND, self.progress.points, parts)

    def stars_for(self, mark: float) -> int:
        return self.goal.stars_for(mark, self.thresholds)

    def _tool_for(self, command: Command) -> Budget | None:
        return next((tool for tool in self.tools if tool.covers(command)), None)

    def _decide(self, state: State) -> Verdict | None:
        mark = self.mark(state)
        if failure_reason := self.goal.failure_reason(state):
            return Verdict(state.tick, 0, mark, failure_reason)
        if self.goal.met(state, self.progress):
            stars = self.stars_for(mark)
            return Verdict(state.tick, stars, mark, "" if stars else self.goal.scoring.no_star_reason)
        if state.tick >= self.goal.seconds * TICKS_PER_SECOND:
            return Verdict(state.tick, 0, mark, "The time ran out.")
        return None

    def _keep_pilot_on_side(self, state: State) -> None:
        """Keep the player flying a boid of their own species.

        If the pilot has been caught, control passes to the nearest boid of that species. If the pilot has been
        removed from the world, it passes to the oldest.
        """
        if not self.goal.species or not any(isinstance(tool, FlyBudget) for tool in self.tools):
            return
        row = state.pilot_row
        boids = state.boids
        own = np.flatnonzero(self.goal.own(state))
        if not len(own):
            return
        if state.pilot is None or row is None:
            TakeControl(int(boids.id[own[0]])).apply(state)
        elif row not in own:
            gaps = state.distances_from(row)[own]
            state.pilot.id = int(boids.id[own[gaps.argmin()]])


@dataclass(frozen=True)
class Hint:
    """A line of advice that is shown during play."""

    text: str
    until: str | float = 1.0  # shown until this kind of tool has been tried, or this fraction of the goal is done

    def is_followed(self, referee: ChallengeReferee) -> bool:
        """Whether the player has done what the hint says, so that it need not be shown any more."""
        if isinstance(self.until, str):
            return self.until in referee.used
        return referee.progress.done >= self.until * referee.goal.needed


@dataclass(frozen=True)
class Challenge:
    """A level. Its title and its briefing are the scenario's `title` and `about`."""

    name: str
    scenario: Scenario
    seed: int
    goal: Goal
    tools: tuple[Budget, ...]
    thresholds: tuple[float, ...]
    hints: tuple[Hint, ...] = ()
    solution: Replay | None = None
    chapter: str = ""

    @property
    def is_flown(self) -> bool:
        """Whether the player flies a boid. Such a level tests skill, so unlike the others it cannot be rewound."""
        return any(isinstance(tool, FlyBudget) for tool in self.tools)

    def begin(self, rules_version: int = RULES_VERSION) -> Simulation:
        """A new attempt. It starts the same way every time."""
        state = self.scenario.start(self.seed, rules_version)
        state.referee = referee = ChallengeReferee(self.goal, self.tools, self.thresholds, state.next_entity)
        if self.is_flown:
            TakeControl(0).apply(state)
        referee.update_progress(state)
        return Simulation(self.scenario, origin=state)

    def built_with(self, entities: Iterable[Entity]) -> Simulation:
        """A new attempt in which these entities are placed from the start."""
        simulation = self.begin()
        for entity in entities:
            simulation.do(Place(entity))
        return simulation

    def can_show_solution(self) -> bool:
        """Whether the level has a solution that still replays. Editing the file by hand can make it out of date."""
        return self.solution is not None and self.solution.fits(self.begin)

    def proved_by(self, win: Replay) -> Self:
        """The level with this win as its solution. The win may have been played with other star thresholds."""
        return dataclasses.replace(self, solution=dataclasses.replace(win, start=self.begin(win.rules).state_hash()))


def players_build(simulation: Simulation) -> list[Entity]:
    """The player's entities as they are at the end of the run's log, even if the run has been rewound."""
    state = serialise.copy(simulation.timeline.origin)
    for entry in simulation.timeline.log:
        if isinstance(entry.command, Place | Move | Replace | Remove):
            entry.command.apply(state)
    return [entity for id, entity in state.built_entities.items() if id >= referee_in(state).fixed]


def referee_in(state: State) -> ChallengeReferee:
    """The referee of a world that a `Challenge` began."""
    assert isinstance(state.referee, ChallengeReferee)
    return state.referee
