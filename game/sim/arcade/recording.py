"""A run as nothing but what the player did: enough to play it again from the same start."""

from dataclasses import dataclass
from typing import Self

from game.sim import records
from game.sim.commands import Command
from game.sim.errors import InputError
from game.sim.simulation import Simulation
from game.sim.tick import RULES_VERSION
from game.sim.timeline import Entry


@dataclass(frozen=True)
class Recording:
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
        return cls(RULES_VERSION, records.digest(timeline.origin), simulation.tick, moves)

    def cue(self, fresh: Simulation) -> Simulation:
        """Make this the future of a simulation that has only just begun, so that stepping it replays the run."""
        if (self.rules, self.start) != (RULES_VERSION, fresh.state_hash()):
            raise InputError("This was recorded under other rules or settings, so it can no longer be replayed.")
        log = [Entry(tick, gesture, command) for gesture, (tick, command) in enumerate(self.moves)]
        fresh.resume(log, fresh.state, 0, self.ticks)
        fresh.seek(0)
        return fresh
