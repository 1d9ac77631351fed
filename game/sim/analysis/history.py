"""A run's counts, layers and records at every tick. They are noted as it runs. Missed ticks are replayed."""

from array import array
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.analysis.figures import DIGITS, layer_column, layer_means, species_column
from game.sim.base.units import DT
from game.sim.editing.commands import Command
from game.sim.editing.layer_commands import RenameLayer
from game.sim.editing.species_commands import ReplaceSpecies
from game.sim.model.state import State
from game.sim.simulation import Simulation
from game.sim.timeline import LogEntry, Timeline

Series = NDArray[np.int64]


@dataclass
class _TickRange:
    """Consecutive ticks in which the world has the same species, layers and records.

    For each tick, `numbers` holds each species' count, the number of particles, the catches, each layer's mean,
    and each of the records of users' rules.
    """

    first: int
    species: tuple[str, ...]
    layers: tuple[str, ...]
    records: tuple[str, ...]
    numbers: "array[float]" = field(default_factory=lambda: array("d"))

    @property
    def width(self) -> int:
        return len(self.species) + 2 + len(self.layers) + len(self.records)

    @property
    def end(self) -> int:
        return self.first + len(self.numbers) // self.width


class _Columns(NamedTuple):
    counts: dict[str, Series]  # by species
    particles: Series
    catches: Series
    means: dict[str, NDArray[np.float64]]  # by layer
    records: dict[str, NDArray[np.float64]]  # NaN where there was no value


class History:
    """The counts of one run. A tick's counts are taken after all its commands, which is also how a seek finds it."""

    def __init__(self) -> None:
        self._ranges: list[_TickRange] = []  # each begins where the one before it ends
        self._timeline: Timeline | None = None
        self._log: list[LogEntry] = []  # the commands that the recorded counts resulted from

    def note(self, simulation: Simulation) -> None:
        """Record the present counts. Call this before each tick."""
        self._follow(simulation.timeline)
        state = simulation.state
        if self._ranges and state.tick > self._ranges[-1].end:
            self._ranges.clear()
        if not self._ranges or state.tick == self._ranges[-1].end:
            _add(self._ranges, state)

    def counts(self, simulation: Simulation) -> dict[str, Series]:
        """Each species' count from the start to the present, under its latest name. It is 0 while it did not exist."""
        return self._columns(simulation).counts

    def table(self, simulation: Simulation) -> dict[str, NDArray[Any]]:
        """The counts, the layers' means and the records as a table, with the same headings as `figures`."""
        counts, particles, catches, means, records = self._columns(simulation)
        ticks = np.arange(simulation.timeline.start, simulation.tick + 1)
        return {
            "tick": ticks,
            "seconds": (ticks * DT).round(DIGITS),
            **{species_column(name): column for name, column in counts.items()},
            "particles": particles,
            "catches": catches,
            **{layer_column(name, taken=counts): column for name, column in means.items()},
            **records,
        }

    def _columns(self, simulation: Simulation) -> _Columns:
        self._complete(simulation)
        start = simulation.timeline.start
        length = simulation.tick + 1 - start
        counts = {name: np.zeros(length, np.int64) for name in simulation.state.counts()}
        means = {name: np.zeros(length) for name in simulation.state.cells}
        records: dict[str, NDArray[np.float64]] = {}
        others = np.zeros((2, length), np.int64)
        done = simulation.timeline.log[: simulation.timeline.applied]
        renamings = [each for each in done if isinstance(each.command, ReplaceSpecies | RenameLayer)]
        for tick_range in (each for each in self._ranges if each.first <= simulation.tick):
            place = slice(tick_range.first - start, min(tick_range.end - start, length))
            rows = np.array(tick_range.numbers).reshape(-1, tick_range.width)[: place.stop - place.start].T
            ends = np.cumsum([len(tick_range.species), 2, len(tick_range.layers)])
            by_species, others[:, place], by_layer, by_record = np.split(rows, ends)
            later = [each.command for each in renamings if each.tick > tick_range.first]
            for name, column in zip(tick_range.species, by_species.astype(np.int64), strict=True):
                counts.setdefault(_latest_name(name, later), np.zeros(length, np.int64))[place] += column
            for name, column in zip(tick_range.layers, by_layer, strict=True):
                means.setdefault(_latest_name(name, later), np.zeros(length))[place] += column
            for name, column in zip(tick_range.records, by_record, strict=True):
                records.setdefault(name, np.full(length, np.nan))[place] = column
        return _Columns(counts, others[0], others[1], means, records)

    def _complete(self, simulation: Simulation) -> None:
        """Fill in any ticks that are missing between the start and the present, as they are after loading a save."""
        self._follow(simulation.timeline)
        start, now = simulation.timeline.start, simulation.tick
        if not self._ranges or not start <= self._ranges[0].first <= now:
            self._ranges = _replayed(simulation, start, now)
        else:
            before = _replayed(simulation, start, self._ranges[0].first)
            self._ranges = before + self._ranges + _replayed(simulation, self._ranges[-1].end, now)
        self.note(simulation)

    def _follow(self, timeline: Timeline) -> None:
        """Forget the ticks that a change to the log affects. A log only changes at its end."""
        if timeline is not self._timeline:
            self._ranges = []
            self._timeline = timeline
            self._log = list(timeline.log)
        old, new = self._log, timeline.log
        same = min(len(old), len(new))
        while same and old[same - 1] is not new[same - 1]:
            same -= 1
        if same < len(old) or same < len(new):
            tick = min(log[same].tick for log in (old, new) if same < len(log))
            old[same:] = new[same:]
            self._ranges = [tick_range for tick_range in self._ranges if tick_range.first < tick]
            for tick_range in self._ranges[-1:]:
                del tick_range.numbers[(tick - tick_range.first) * tick_range.width :]


def _latest_name(name: str, later: list[Command]) -> str:
    """What a species or a layer is called after these commands."""
    for command in later:
        if isinstance(command, ReplaceSpecies) and command.name == name:
            name = command.species.name
        elif isinstance(command, RenameLayer) and command.name == name:
            name = command.new_name
    return name


def _add(ranges: list[_TickRange], state: State) -> None:
    counts = state.counts()
    means = layer_means(state)
    records = [np.nan if value is None else value for value in state.records.values()]
    names = tuple(counts), tuple(means), tuple(state.records)
    if not ranges or (ranges[-1].species, ranges[-1].layers, ranges[-1].records) != names:
        ranges.append(_TickRange(state.tick, *names))
    ranges[-1].numbers.extend((*counts.values(), len(state.particles), state.catches, *means.values(), *records))


def _replayed(simulation: Simulation, first: int, end: int) -> list[_TickRange]:
    ranges: list[_TickRange] = []
    if first < end:
        twin = simulation.fork()
        twin.seek(first)
        for _ in range(first, end):
            _add(ranges, twin.state)
            twin.step()
    return ranges


def first_extinction(counts: dict[str, Series]) -> int | None:
    """The first row in which a species that had boids has none."""
    losses = (np.flatnonzero((column[:-1] > 0) & (column[1:] == 0)) for column in counts.values())
    return min((int(rows[0]) + 1 for rows in losses if len(rows)), default=None)
