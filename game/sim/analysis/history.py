"""A run's counts at every tick. They are noted as it goes, and whatever was missed is found by replaying it."""

from array import array
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from game.sim.analysis.figures import DIGITS, species_column
from game.sim.base.units import DT
from game.sim.editing.species_commands import ReplaceSpecies
from game.sim.model.state import State
from game.sim.simulation import Simulation
from game.sim.timeline import LogEntry, Timeline

Column = NDArray[np.int64]


@dataclass
class _Span:
    """Ticks in a row with the same species. For each it has their counts, the particles and the catches."""

    first: int
    names: tuple[str, ...]
    numbers: "array[int]" = field(default_factory=lambda: array("q"))

    @property
    def width(self) -> int:
        return len(self.names) + 2

    @property
    def end(self) -> int:
        return self.first + len(self.numbers) // self.width


class History:
    """A tick counts as it was once everything done during it had been done, which is how a seek finds it."""

    def __init__(self) -> None:
        self._spans: list[_Span] = []  # each begins where the one before it ends
        self._timeline: Timeline | None = None
        self._log: list[LogEntry] = []  # the past that the spans tell of

    def note(self, simulation: Simulation) -> None:
        """Call before each tick."""
        self._follow(simulation.timeline)
        state = simulation.state
        if self._spans and state.tick > self._spans[-1].end:
            self._spans.clear()
        if not self._spans or state.tick == self._spans[-1].end:
            _add(self._spans, state)

    def counts(self, simulation: Simulation) -> dict[str, Column]:
        """By species, from the start to the present. One has its latest name, and counts 0 where it did not exist."""
        return self._columns(simulation)[0]

    def table(self, simulation: Simulation) -> dict[str, NDArray[Any]]:
        """With the headings of `figures`."""
        counts, others = self._columns(simulation)
        ticks = np.arange(simulation.timeline.start, simulation.tick + 1)
        species = {species_column(name): column for name, column in counts.items()}
        return {"tick": ticks, "seconds": (ticks * DT).round(DIGITS), **species, **others}

    def _columns(self, simulation: Simulation) -> tuple[dict[str, Column], dict[str, Column]]:
        self._complete(simulation)
        start, length = simulation.timeline.start, simulation.tick + 1 - simulation.timeline.start
        counts = {name: np.zeros(length, np.int64) for name in simulation.state.counts()}
        others = np.zeros((2, length), np.int64)
        done = simulation.timeline.log[: simulation.timeline.applied]
        changes = [(each.tick, each.command) for each in done if isinstance(each.command, ReplaceSpecies)]
        for span in (each for each in self._spans if each.first <= simulation.tick):
            place = slice(span.first - start, min(span.end - start, length))
            rows = np.array(span.numbers).reshape(-1, span.width)[: place.stop - place.start].T
            others[:, place] = rows[-2:]
            for name, column in zip(span.names, rows, strict=False):
                for tick, change in changes:
                    name = change.species.name if tick > span.first and change.name == name else name
                counts.setdefault(name, np.zeros(length, np.int64))[place] += column
        return counts, {"particles": others[0], "catches": others[1]}

    def _complete(self, simulation: Simulation) -> None:
        """Cover every tick from the start to the present, as after a load."""
        self._follow(simulation.timeline)
        start, now = simulation.timeline.start, simulation.tick
        if not self._spans or not start <= self._spans[0].first <= now:
            self._spans = _replayed(simulation, start, now)
        else:
            before = _replayed(simulation, start, self._spans[0].first)
            self._spans = before + self._spans + _replayed(simulation, self._spans[-1].end, now)
        self.note(simulation)

    def _follow(self, timeline: Timeline) -> None:
        """Forget the ticks that a change to the log has touched. A log is only ever cut short and added to."""
        if timeline is not self._timeline:
            self._spans, self._timeline, self._log = [], timeline, list(timeline.log)
        old, new = self._log, timeline.log
        same = min(len(old), len(new))
        while same and old[same - 1] is not new[same - 1]:
            same -= 1
        if same < len(old) or same < len(new):
            tick = min(log[same].tick for log in (old, new) if same < len(log))
            old[same:] = new[same:]
            self._spans = [span for span in self._spans if span.first < tick]
            for span in self._spans[-1:]:
                del span.numbers[(tick - span.first) * span.width :]


def _add(spans: list[_Span], state: State) -> None:
    counts = state.counts()
    if not spans or spans[-1].names != tuple(counts):
        spans.append(_Span(state.tick, tuple(counts)))
    spans[-1].numbers.extend((*counts.values(), len(state.particles), state.catches))


def _replayed(simulation: Simulation, first: int, end: int) -> list[_Span]:
    spans: list[_Span] = []
    if first < end:
        twin = simulation.fork()
        twin.seek(first)
        for _ in range(first, end):
            _add(spans, twin.state)
            twin.step()
    return spans


def first_extinction(counts: dict[str, Column]) -> int | None:
    """The first row in which a species that had boids has none."""
    losses = (np.flatnonzero((column[:-1] > 0) & (column[1:] == 0)) for column in counts.values())
    return min((int(rows[0]) + 1 for rows in losses if len(rows)), default=None)
