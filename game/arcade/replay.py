"""A replay stores only the player's commands. The simulation is deterministic, so they are enough to repeat a run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from game.sim.base import serialise
from game.sim.base.errors import InputError
from game.sim.base.rules_version import RULES_VERSION
from game.sim.base.serialise import stored
from game.sim.editing.commands import Command
from game.sim.simulation import Simulation
from game.sim.timeline import LogEntry


@stored("Recording")
@dataclass(frozen=True)
class Replay:
    """The commands of a run with their ticks, in order."""

    rules: int  # the `RULES_VERSION` that it was made under
    start: str  # the hash of the state that it began from
    ticks: int
    moves: tuple[tuple[int, Command], ...]

    @classmethod
    def of(cls, simulation: Simulation) -> Self:
        """A replay of the simulation's run so far."""
        timeline = simulation.timeline
        moves = tuple((entry.tick, entry.command) for entry in timeline.log[: timeline.applied])
        return cls(timeline.origin.rules_version, serialise.digest(timeline.origin), simulation.tick, moves)

    def fits(self, begin: Callable[[int], Simulation]) -> bool:
        """Whether `cue` would accept this replay: its rules are known, and it starts from the same state."""
        return 1 <= self.rules <= RULES_VERSION and begin(self.rules).state_hash() == self.start

    def cue(self, begin: Callable[[int], Simulation]) -> Simulation:
        """A simulation at tick 0 that repeats this run as it is stepped.

        `begin` must start a simulation under the version of the rules that it is given.
        """
        if not 1 <= self.rules <= RULES_VERSION:
            raise InputError("This was recorded by a newer Flockyard. Update to replay it.")
        fresh = begin(self.rules)
        if fresh.state_hash() != self.start:
            raise InputError("This was recorded with other settings, so it can no longer be replayed.")
        log = [LogEntry(tick, gesture, command) for gesture, (tick, command) in enumerate(self.moves)]
        fresh.resume(log, fresh.state, 0, self.ticks)
        fresh.seek(0)
        return fresh
