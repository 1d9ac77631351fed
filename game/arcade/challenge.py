"""A challenge, and the referee that keeps the player within its budget and decides the result."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from game.arcade import no_build
from game.arcade.budget import Budget, FlyBudget, PaintBudget, PlaceBudget, SpawnBudget, WireBudget
from game.arcade.goal import Goal, Progress
from game.arcade.no_build import NoBuildZone
from game.arcade.players_build import Connection, PlayersBuild, own_part, pieces_of
from game.arcade.replay import Replay
from game.sim.base.errors import InputError
from game.sim.base.rules_version import RULES_VERSION
from game.sim.base.serialise import stored
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.editing import placement
from game.sim.editing.commands import Command, Edit, Move, Place, Press, Remove, Replace, Spawn, Steer, TakeControl
from game.sim.editing.differences import unwired
from game.sim.editing.layer_commands import Paint, RemoveStroke
from game.sim.entities import Entity
from game.sim.model.build import Build
from game.sim.model.layer import BrushStroke
from game.sim.model.state import Catches, Referee, State
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation

MOST_STARS = 3
FIXED = "That is part of the challenge, and stays as it is."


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
    no_build: tuple[NoBuildZone, ...] = ()
    opened: dict[int, Entity] = field(default_factory=dict)  # the things that take wires, as the level has them
    fixed_strokes: int | None = None  # how many strokes of paint are the level's own; None if it hands out no paint

    def own_entities(self, state: State) -> list[Entity]:
        """The entities that the player has placed."""
        return [entity for id, entity in state.entities.items() if id >= self.fixed]

    def own_strokes(self, world: State | Build) -> tuple[BrushStroke, ...]:
        """The strokes that the player has painted."""
        return () if self.fixed_strokes is None else world.strokes[self.fixed_strokes :]

    def players_build(self, world: State | Build) -> PlayersBuild:
        """What the player has added to the level, without any force that they are only holding."""
        entities = world.built_entities if isinstance(world, State) else world.entities
        own = [id for id in entities if id >= self.fixed]
        names = {id: own_part(index) for index, id in enumerate(own)}
        wires = (
            Connection(names.get(source, source), names.get(target, target), source in entities[target].inverted_wires)
            for source, target in self._own_wires(entities)
        )
        return PlayersBuild(tuple(entities[id].rewired({}) for id in own), tuple(wires), self.own_strokes(world))

    def parts_used(self, state: State) -> int:
        """Each placed thing, each wire and each stroke of paint is one part."""
        return len(self.own_entities(state)) + len(self._own_wires(state.entities)) + len(self.own_strokes(state))

    def is_own_wire(self, source: int, target: int) -> bool:
        """Whether a wire between these two things is, or would be, one of the player's."""
        return target >= self.fixed or (target in self.opened and source not in self.opened[target].wired_from)

    def _own_wires(self, entities: Mapping[int, Entity]) -> list[tuple[int, int]]:
        """The source and the target of each of the player's wires. A drawn wall counts once, as its first piece."""
        wires = (
            (source, pieces_of(target, entities)[0] if target < self.fixed else target)
            for target, entity in entities.items()
            for source in entity.wired_from
            if self.is_own_wire(source, target)
        )
        return sorted(set(wires))

    def left(self, state: State, tool: Budget) -> int:
        """How many more times a tool can be used now."""
        match tool:
            case PlaceBudget():
                return tool.count - sum(map(tool.is_for, self.own_entities(state)))
            case WireBudget():
                return tool.count - len(self._own_wires(state.entities))
            case PaintBudget():
                return tool.count - sum(each.layer == tool.layer for each in self.own_strokes(state))
            case SpawnBudget():
                return tool.count - self.released
        return 1

    def permit(self, state: State, command: Command) -> None:
        match command:
            case Press():
                pass
            case Move() | Remove() if command.id < self.fixed:
                raise InputError(FIXED)
            case Remove():
                pass
            case Move():
                if command.id in state.entities:  # otherwise the command itself says what is wrong
                    self._check_place(state, state.entities[command.id].moved_to(command.position))
            case Place():
                self._permit_entities(state, {state.next_entity: command.entity})
            case Replace():
                self._permit_entities(state, {command.id: command.entity})
            case Edit():
                changes = {id: each for id, each in command.changes.items() if each and id in state.entities}
                if len(changes) < len(command.changes):
                    raise self._outside_budget()
                self._permit_entities(state, changes)
            case Paint():
                self._permit_paint(state, command)
            case RemoveStroke():
                if self.fixed_strokes is None or command.index < self.fixed_strokes:
                    raise InputError(FIXED)
            case Spawn():
                self._check_left(state, self._needed_for(command))
                no_build.check_path(self.no_build, [command.position], command.spread, state.space)
            case _:
                self._needed_for(command)

    def _permit_entities(self, state: State, changes: Mapping[int, Entity]) -> None:
        """Check one entity that is added, or some that are replaced."""
        for id, entity in changes.items():
            if id < self.fixed:
                self._check_only_wires_change(state, id, entity)
                continue
            tool = self._needed_for(Place(unwired(entity)))
            if id not in state.entities:
                self._check_left(state, tool)
            elif not tool.covers(Place(unwired(state.entities[id]))):
                raise InputError(f"That was placed with another tool than the {tool.kind} tool.")
            self._check_place(state, entity)
        after = {**state.entities, **changes}
        wires = self._own_wires(after)
        allowed = sum(tool.count for tool in self.tools if isinstance(tool, WireBudget))
        if len(wires) > allowed:
            raise InputError("The budget for the wire tool is used up." if allowed else "This level has no wires.")
        if not all(source in after and after[source].sends_signal for source, _ in wires):
            raise InputError("A wire starts at a sensor, a drain, a clock, a button or a relay.")
        sealed = {id for tool in self.tools if isinstance(tool, WireBudget) for id in tool.sealed}
        if any(source in sealed for source, _ in wires):
            raise InputError("That is part of the challenge, and no wire of yours can start there.")

    def _check_only_wires_change(self, state: State, id: int, entity: Entity) -> None:
        """One of the level's things may gain and lose the player's wires, if it is open to them, and nothing else."""
        if id not in self.opened:
            is_wiring = id in state.entities and set(entity.wired_from) > set(state.entities[id].wired_from)
            raise InputError("That is part of the challenge, and takes no wires." if is_wiring else FIXED)
        original = self.opened[id]
        if entity.rewired({source: source for source in original.wired_from}) != original:
            raise InputError(FIXED)

    def _permit_paint(self, state: State, command: Paint) -> None:
        tool = self._needed_for(command)
        assert isinstance(tool, PaintBudget)
        strokes = command.added_to(state.strokes)
        if len(strokes) > len(state.strokes):
            self._check_left(state, tool)
        elif len(strokes) == self.fixed_strokes:  # it would lengthen the level's own last stroke
            raise InputError(FIXED)
        if tool.length_left(strokes[-1], state.size) < 0:
            raise InputError("That stroke is longer than the budget allows.")
        no_build.check_stroke(self.no_build, command.stroke, state.space)

    def _check_place(self, state: State, entity: Entity) -> None:
        """Judge an entity where it will end up: one that is put outside the world is moved inside."""
        if self.no_build:
            no_build.check_entity(self.no_build, placement.fitted(state, entity), state.space)

    def _check_left(self, state: State, tool: Budget) -> None:
        if self.left(state, tool) < 1:
            raise InputError(f"The budget for the {tool.kind} tool is used up.")

    def _needed_for(self, command: Command) -> Budget:
        """The tool that allows a command. If there is none, the command is refused."""
        if tool := self._tool_for(command):
            return tool
        raise self._outside_budget()

    def _outside_budget(self) -> InputError:
        kinds = ", ".join(each.kind for each in self.tools) or "none"
        return InputError(f"That is outside this challenge's budget. Its tools are: {kinds}.")

    def record(self, state: State, command: Command) -> None:
        if isinstance(command, Press):  # it uses no tool, and leaves the build as it is
            return
        self.released += isinstance(command, Spawn)
        self.rebuilt |= state.tick > 0 and not self.goal.mode.acts_during_run
        if tool := self._tool_for(command):
            tried = "boost" if isinstance(command, Steer) and command.boosting else tool.kind
            self.used += [kind for kind in dict.fromkeys((tool.kind, tried)) if kind not in self.used]
        if "wire" not in self.used and self._own_wires(state.entities):
            self.used.append("wire")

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
        parts = self.parts_used(state)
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
    """A line of advice. A live level shows it during play. A puzzle gives it on request, and ignores `until`."""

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
    no_build: tuple[NoBuildZone, ...] = ()

    @property
    def is_flown(self) -> bool:
        """Whether the player flies a boid. Such a level tests skill, so unlike the others it cannot be rewound."""
        return any(isinstance(tool, FlyBudget) for tool in self.tools)

    def begin(self, rules_version: int = RULES_VERSION) -> Simulation:
        """A new attempt. It starts the same way every time."""
        state = self.scenario.start(self.seed, rules_version)
        referee = ChallengeReferee(self.goal, self.tools, self.thresholds, state.next_entity, no_build=self.no_build)
        state.referee = referee
        for tool in self.tools:
            if isinstance(tool, WireBudget):
                pieces = (piece for id in tool.open for piece in pieces_of(id, state.entities))
                referee.opened = {id: state.entities[id] for id in sorted(pieces)}
            elif isinstance(tool, PaintBudget):
                referee.fixed_strokes = len(state.strokes)
        if self.is_flown:
            TakeControl(0).apply(state)
        referee.update_progress(state)
        return Simulation(self.scenario, origin=state)

    def built_with(self, build: PlayersBuild) -> Simulation:
        """A new attempt in which this build is in place from the start."""
        simulation = self.begin()
        if refusals := build.add_to(simulation):
            raise refusals[0]
        return simulation

    def can_show_solution(self) -> bool:
        """Whether the level has a solution that still replays. Editing the file by hand can make it out of date."""
        return self.solution is not None and self.solution.fits(self.begin)

    def proved_by(self, win: Replay) -> Self:
        """The level with this win as its solution. The win may have been played with other star thresholds."""
        return dataclasses.replace(self, solution=dataclasses.replace(win, start=self.begin(win.rules).state_hash()))


def players_build(simulation: Simulation) -> PlayersBuild:
    """What the player has built by the end of the run's log, even if the run has been rewound."""
    return referee_in(simulation.state).players_build(simulation.latest_build)


def things_of(scenario: Scenario) -> dict[int, Entity]:
    """A level's own things, by the ids that its goal and its wires use."""
    return dict(zip(scenario.ids or range(len(scenario.entities)), scenario.entities, strict=True))


def referee_in(state: State) -> ChallengeReferee:
    """The referee of a world that a `Challenge` began."""
    assert isinstance(state.referee, ChallengeReferee)
    return state.referee
