"""The list of a player's edits, which can be taken back and done again.

Each step remembers the build as it was before the edit. There are three ways back to it:

- Usually, commands put the build back. They are logged like any other, so time is left alone and replays still hold.
- If the run has been rewound to before the edit, the edit is cut out of the future. Nothing on screen changes.
- Where no command can do it (boids were erased, the run was replaced, or its future was dropped), the step keeps the
  whole run as it was, and returns to that.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from game.sim.base import serialise
from game.sim.base.units import Indices
from game.sim.editing.commands import AddBoids, Command, EraseBoids, EraseWater, RemoveBoids, Spawn, Steer, TakeControl
from game.sim.editing.differences import commands_to, describe, differ
from game.sim.editing.later_edits import rebased
from game.sim.editing.layer_commands import RemoveLayer
from game.sim.editing.species_commands import RemoveSpecies
from game.sim.model.build import Build
from game.sim.model.state import State
from game.sim.simulation import Simulation
from game.sim.timeline import LogEntry

MOST_STEPS = 500
RUNS_BUDGET = 512 * 2**20  # bytes for the runs that steps keep; past it the oldest steps are forgotten
_IRREVERSIBLE = EraseBoids, EraseWater, RemoveBoids, RemoveSpecies, RemoveLayer  # they destroy part of the run
_NOBODY: Indices = np.zeros(0, np.int32)


@dataclass(eq=False)
class Step:
    """The way back from one edit, or forward again."""

    label: str
    build: Build  # the one that it leads to
    run: Simulation | None = None  # to return to first
    first_entry: LogEntry | None = None  # where the edit begins in the log
    added: Indices = field(default_factory=_NOBODY.copy)  # the ids of the boids to take away
    releases: Sequence[Command] = ()  # what added those boids; with none to take away, what adds them again


class UndoList:
    """Every change that a player makes to `simulation` goes through here. Commands form one step until `end_step`.

    `on_catch_up` is called when an edit made while rewound has brought along what was built later.
    """

    def __init__(self, simulation: Simulation, on_catch_up: Callable[[], object] = lambda: None) -> None:
        self.simulation = simulation
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._on_catch_up = on_catch_up
        self._open: Step | None = None

    @property
    def is_in_step(self) -> bool:
        """Whether an edit has begun and not yet ended."""
        return self._open is not None

    def do(self, command: Command, same_gesture: bool = False) -> None:
        """Carry out a command that the player gave while looking at the present state."""
        if not self.simulation.has_later_edits:
            self._record(command, same_gesture)
            return
        seen = Build.of(self.simulation.state)
        self.catch_up()
        if suited := rebased(command, seen, self.simulation.latest_build):
            self._record(suited, same_gesture)

    def catch_up(self) -> None:
        """If the run is rewound, bring along what was built later. That is part of the step that follows."""
        simulation = self.simulation
        if simulation.has_later_edits:
            self._open = step = self._open or Step("", simulation.latest_build)
            step.run = step.run or simulation.fork()
            simulation.catch_up()
            self._on_catch_up()

    def _record(self, command: Command, same_gesture: bool) -> None:
        simulation = self.simulation
        state = simulation.state
        step = self._open or Step("", Build.of(state))
        # A level's referee allows only the level's tools, and gives a spent one back only to an earlier run.
        judged = state.referee is not None and not isinstance(command, Steer | TakeControl)
        lossy = judged or simulation.has_future or isinstance(command, _IRREVERSIBLE)
        before = simulation.fork() if lossy and step.run is None else None
        first_id = state.next_boid
        count = len(state.boids)
        entry = simulation.do(command, same_gesture or self._open is not None)
        self._open = step
        step.run = step.run or before
        step.first_entry = step.first_entry or entry
        if isinstance(command, Spawn | AddBoids):
            step.label = f"releasing {state.next_boid - first_id:,} {command.species.capitalize()}"
            if step.run is None:
                step.added = _since(first_id, state, step.added)
                step.releases = [*step.releases, command]
        elif len(state.boids) < count:
            step.label = "erasing boids"
        elif isinstance(command, EraseWater):
            step.label = step.label or "erasing water"

    def end_step(self) -> None:
        """Close the step that is open. If it changed nothing that lasts, as a held lure does not, it is dropped."""
        step = self._open
        self._open = None
        if step is None:
            return
        state = self.simulation.state
        change = describe(step.build, Build.of(state))
        if change or step.run or len(step.added):
            step.label = change or step.label or ("the last move" if state.referee else "the new future")
            self.simulation.lineage.edits += 1
            self._push(step)

    def replace(self, simulation: Simulation, label: str) -> None:
        """Take up another run, as Reset and Clear do."""
        self.end_step()
        step = Step(label, self.simulation.latest_build, run=self.simulation)
        self.simulation = simulation
        self._push(step)

    def undo(self) -> str | None:
        """Take back the last edit and return its label, or None if there is none."""
        self.end_step()
        return self._move(self.done, self.undone)

    def redo(self) -> str | None:
        self.end_step()
        return self._move(self.undone, self.done)

    def _push(self, step: Step) -> None:
        self.done = [*self.done, step][-MOST_STEPS:]
        self.undone = []
        if step.run:
            self._fit_budget()

    def _move(self, source: list[Step], destination: list[Step]) -> str | None:
        """Take the last step of `source`, and put the way back from it on `destination`."""
        if not source:
            return None
        step = source.pop()
        left = self.simulation
        opposite = Step(step.label, left.latest_build)
        if step.run:
            opposite.run = left
            self.simulation = step.run
            if step.run.state.referee is None and (step.releases or differ(step.build, step.run.latest_build)):
                # The run was kept part of the way through the edit, so the first part is still to be taken back.
                self._take(step, opposite)
        elif source is self.done and step.first_entry and left.timeline.is_ahead(step.first_entry):
            opposite.run = left.fork()
            left.cut_future_before(step.first_entry)
        else:
            if left.has_future or len(step.build.species) < len(left.state.species):
                opposite.run = left.fork()
            self._take(step, opposite)
        destination.append(opposite)
        self.simulation.lineage.edits += bool(self.simulation.lineage.edits)
        if opposite.run:
            self._fit_budget()
        return step.label

    def _take(self, step: Step, opposite: Step) -> None:
        """Give the commands that lead to a step's build, and note in its opposite what they did to the boids."""
        simulation = self.simulation
        state = simulation.state
        if simulation.catch_up():
            self._on_catch_up()
        simulation.timeline.drop_future(state.tick)

        def do(commands: Sequence[Command]) -> None:
            for command in commands:
                entry = simulation.do(command)
                opposite.first_entry = opposite.first_entry or entry

        if len(step.added):
            do([RemoveBoids(step.added)])
        elif step.releases:
            first_id = state.next_boid
            do([*commands_to(step.build, state), *step.releases])  # their species may have to come back first
            if not opposite.run:
                opposite.added = _since(first_id, state)
        if not opposite.run:
            opposite.releases = step.releases
        if state.referee is None:
            do(commands_to(step.build, state))

    def _fit_budget(self) -> None:
        """Older runs keep only their origin and their present, from which any other moment can be replayed."""
        for steps in (self.done, self.undone):
            spent = 0
            runs = [(place, step.run) for place, step in enumerate(steps) if step.run]
            for age, (place, run) in enumerate(reversed(runs)):
                if age:
                    del run.timeline.keyframes[2:]
                    spent += serialise.nbytes(run.state) + sum(each.nbytes for each in run.timeline.keyframes)
                if spent > RUNS_BUDGET:
                    del steps[: place + 1]
                    break


def _since(first_id: int, state: State, earlier: Indices = _NOBODY) -> Indices:
    return np.concatenate([earlier, np.arange(first_id, state.next_boid, dtype=np.int32)])
