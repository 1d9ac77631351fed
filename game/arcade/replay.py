"""A run as nothing but what the player did: enough to play it again from the same start."""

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
        """The run so far."""
        timeline = simulation.timeline
        moves = tuple((entry.tick, entry.command) for entry in timeline.log[: timeline.applied])
        return cls(timeline.origin.rules_version, serialise.digest(timeline.origin), simulation.tick, moves)

    def fits(self, begin: Callable[[int], Simulation]) -> bool:
        """Whether `cue` would take it."""
        return 1 <= self.rules <= RULES_VERSION and begin(self.rules).state_hash() == self.start

    def cue(self, begin: Callable[[int], Simulation]) -> Simulation:
        """A simulation whose future is this run. `begin` starts one under a given version of the rules."""
        if not 1 <= self.rules <= RULES_VERSION:
            raise InputError("This was recorded by a newer Flockyard. Update to replay it.")
        fresh = begin(self.rules)
        if fresh.state_hash() != self.start:
            raise InputError("This was recorded with other settings, so it can no longer be replayed.")
        log = [LogEntry(tick, gesture, command) for gesture, (tick, command) in enumerate(self.moves)]
        fresh.resume(log, fresh.state, 0, self.ticks)
        fresh.seek(0)
        return fresh
