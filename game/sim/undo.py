"""The list of a player's edits, which can be taken back and done again.

An edit is undone by commands that put the build back as it was. They are logged like any other, so time is left alone
and replays still hold. Where no command can do that (boids were erased, the run was replaced, or its future was
dropped), the step keeps the run as it was before, and returns to it.
"""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from game.sim.base import serialise
from game.sim.base.units import Indices
from game.sim.editing.commands import (
    AddBoids,
    Command,
    Edit,
    EraseBoids,
    RemoveBoids,
    Spawn,
    Steer,
    TakeControl,
)
from game.sim.editing.species_commands import RemoveSpecies, Retune
from game.sim.entities import Entity
from game.sim.model.state import State
from game.sim.simulation import Simulation

MOST_STEPS = 500
RUNS_BUDGET = 512 * 2**20  # bytes for the runs that steps keep; past it the oldest steps are forgotten
_LOSE_BOIDS = EraseBoids, RemoveBoids, RemoveSpecies
_NOBODY: Indices = np.zeros(0, np.int32)


@dataclass(eq=False)
class Step:
    """The way back from one edit, or forward again."""

    label: str
    tuning: Retune
    entities: Mapping[int, Entity]
    run: Simulation | None = None  # to return to first
    added: Indices = field(default_factory=_NOBODY.copy)  # the ids of the boids to take away
    releases: Sequence[Command] = ()  # what added those boids; with none to take away, what adds them again

    @classmethod
    def back_to(cls, state: State, label: str = "") -> "Step":
        return cls(label, Retune.of(state), state.built_entities)

    def commands(self, state: State) -> list[Command]:
        """Those that give this state the build that the step leads to."""
        now = state.built_entities
        changes = {id: self.entities.get(id) for id in {*now, *self.entities} if now.get(id) != self.entities.get(id)}
        retune = [self.tuning] if self.tuning.would_change(state) else []
        return [*retune, *([Edit(dict(sorted(changes.items())))] if changes else [])]


class UndoList:
    """Every change to `simulation` goes through here. Commands belong to one step until `end_step`."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._open: Step | None = None

    def do(self, command: Command, same_gesture: bool = False) -> None:
        simulation = self.simulation
        state = self.simulation.state
        step = self._open or Step.back_to(state)
        # A level's referee allows only the level's tools, and gives a spent one back only to an earlier run.
        judged = state.referee is not None and not isinstance(command, Steer | TakeControl)
        lossy = judged or simulation.has_future or isinstance(command, _LOSE_BOIDS)
        before = simulation.fork() if lossy and step.run is None else None
        first_id = state.next_boid
        count = len(state.boids)
        simulation.do(command, same_gesture or self._open is not None)
        self._open = step
        step.run = step.run or before
        if isinstance(command, Spawn | AddBoids):
            step.label = f"releasing {state.next_boid - first_id:,} {command.species.capitalize()}"
            if step.run is None:
                step.added = _since(first_id, state, step.added)
                step.releases = [*step.releases, command]
        elif len(state.boids) < count:
            step.label = "erasing boids"

    def end_step(self) -> None:
        """Close the step that is open. If it changed nothing that lasts, as a held lure does not, it is dropped."""
        step = self._open
        self._open = None
        if step is None:
            return
        state = self.simulation.state
        change = _describe(step, state)
        if change or step.run or len(step.added):
            step.label = change or step.label or ("the last move" if state.referee else "the new future")
            self.simulation.lineage.edits += 1
            self._push(step)

    def replace(self, simulation: Simulation, label: str) -> None:
        """Take up another run, as Reset and Clear do."""
        self.end_step()
        step = dataclasses.replace(Step.back_to(self.simulation.state, label), run=self.simulation)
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
        if not source:
            return None
        step = source.pop()
        left = self.simulation
        opposite = Step.back_to(left.state, step.label)
        if step.run:
            opposite.run = left
            self.simulation = step.run
        elif left.has_future or len(step.tuning.species) < len(left.state.species):
            opposite.run = left.fork()
            left.timeline.drop_future(left.tick)
        self._take(step, opposite)
        destination.append(opposite)
        self.simulation.lineage.edits += bool(self.simulation.lineage.edits)
        if opposite.run:
            self._fit_budget()
        return step.label

    def _take(self, step: Step, opposite: Step) -> None:
        """Carry out a step's commands, and note in its opposite what they did to the boids."""
        simulation = self.simulation
        state = self.simulation.state
        if len(step.added):
            simulation.do(RemoveBoids(step.added))
        elif step.releases:
            first_id = state.next_boid
            for command in (*step.commands(state), *step.releases):  # their species may have to come back first
                simulation.do(command)
            if not opposite.run:
                opposite.added = _since(first_id, state)
        if not opposite.run:
            opposite.releases = step.releases
        if state.referee is None:
            for command in step.commands(state):
                simulation.do(command)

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


def _describe(step: Step, state: State) -> str:
    """What has changed in the build since a step began, in a player's words."""
    before, after = step.entities, state.built_entities
    changed = [id for id in after if id in before and before[id] != after[id]]
    moved = all(before[id].moved_to(after[id].position) == after[id] for id in changed)
    for verb, entities in (
        ("adding", [after[id] for id in after if id not in before]),
        ("removing", [before[id] for id in before if id not in after]),
        ("moving" if moved else "changing", [after[id] for id in changed]),
    ):
        kinds = {each.kind_name for each in entities}
        strokes = [each.stroke_id for each in entities if each.stroke_id]
        if count := len(entities) - len(strokes) + len(set(strokes)):  # a drawn wall is one thing
            return f"{verb} the {kinds.pop()}" if count == 1 else f"{verb} {count} things"
    return step.tuning.difference_from(state)
