"""Records the measures of a run as it goes, for the chart and for its CSV export. It draws nothing."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from game.editing.tools import Workspace
from game.scenes.common.chart.measures import (
    CATCHES,
    LAYERS,
    MEASURES,
    PARTICLES,
    POPULATION,
    SPEED,
    WHOLE_WORLD,
    Figures,
    Measure,
    cheap_measures,
    default_measure,
    measure_named,
    record_measure,
)
from game.sim.analysis.figures import layer_column
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.model.state import State

MOST_SAMPLES = 256  # of one measure; beyond this, every second sample is dropped and the spacing doubles
FIRST_SPACING = 15  # ticks between samples at the start of a run
SAMPLE_DELAY = 7  # ticks after each multiple of the spacing, so that no frame takes both a sample and a keyframe
BACKFILL_BUDGET = 4000  # roughly the number of boids, over all keyframes, that `backfill` measures in one frame
LARGEST_FIGURE = 1e12  # a stored figure must be below this

# A species or a layer that has one of these names gets a longer heading in the CSV file.
_OTHER_COLUMNS = (
    "tick", "seconds", "catches_per_second", *(key for key, each in MEASURES.items() if each not in (LAYERS, SPEED))
)  # fmt: skip


class Sample(NamedTuple):
    tick: int
    figures: Figures


class LineNames(NamedTuple):
    """The names of a world's species and layers, in order."""

    species: list[str]
    layers: list[str]

    @classmethod
    def of(cls, state: State) -> "LineNames":
        return cls([each.name for each in state.species], [each.name for each in state.layers])

    def for_measure(self, measure: Measure) -> list[str]:
        """The key of each line of a measure."""
        return self.species if measure.by_species else self.layers if measure.by_layer else [WHOLE_WORLD]


class ChartRecording:
    """Samples of each measure over a run. Add it to the workspace's observers, and it follows rewinds and resets.

    Cheap measures are always recorded. A costly measure is recorded only while it is the `shown` one, and its past is
    then filled in from the timeline's keyframes.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.shown = self._default = default_measure(workspace.state)
        self._has_had_records = bool(workspace.state.records)
        self.clear()

    def clear(self) -> None:
        """Drop all samples, and start to record the workspace's present run."""
        self.spacing = FIRST_SPACING
        self._samples: dict[Measure, dict[int, Sample]] = {each: {} for each in MEASURES.values()}  # by tick // spacing
        self.end = self._workspace.simulation.timeline.end  # the last tick of the run
        self._names = LineNames.of(self._workspace.state)
        self.version = 0  # rises whenever the lines may have changed
        before = self._default
        self._default = default_measure(self._workspace.state)
        self.show(self.shown if before is self._default else self._default)

    def show(self, measure: Measure) -> None:
        self.shown = measure
        self._unmeasured_keyframes = [each.state.tick for each in self._workspace.simulation.timeline.keyframes]
        self.version += 1

    @property
    def drawn(self) -> list[Measure]:
        """The shown measure. The populations are drawn together with the layers that they live on."""
        return [POPULATION, LAYERS] if self.shown is POPULATION and self._workspace.state.layers else [self.shown]

    def forget_lost_future(self) -> None:
        """An edit after a rewind discards the rest of the run, so drop the samples of that part.

        Call this before the new future is simulated.
        """
        self._follow_renames()
        old_end = self.end
        self.end = self._workspace.simulation.timeline.end
        if self.end < old_end:
            for measure, samples in self._samples.items():
                self._samples[measure] = {slot: each for slot, each in samples.items() if each.tick <= self.end}
            self.version += 1

    def note(self) -> None:
        """Take samples if they are due. Call this after each tick."""
        state = self._workspace.state
        self._follow_renames()
        self.end = max(self.end, state.tick)
        if state.records and not self._has_had_records:  # what a rule's author measures is what they want to see
            self._has_had_records = True
            self.show(record_measure(next(iter(state.records))))
        if state.tick % self.spacing == SAMPLE_DELAY:
            for measure in {*cheap_measures(state), self.shown}:
                self._add(measure, Sample(state.tick, measure.read(state)))

    def backfill(self) -> None:
        """Fill gaps in the shown measure's past by measuring a few keyframes. Call this once a frame."""
        timeline = self._workspace.simulation.timeline
        effort = 0
        while self._unmeasured_keyframes and effort < BACKFILL_BUDGET:
            state = timeline.latest_before(
                max(self._unmeasured_keyframes.pop(), timeline.start), len(timeline.log)
            ).state
            effort += 20
            for measure in self.drawn:
                if state.tick // self.spacing not in self._samples.get(measure, ()):
                    figures = _renamed(measure.read(state), _renames(LineNames.of(state), self._names))
                    self._add(measure, Sample(state.tick, figures))
                    effort += len(state.boids) + 200

    def _follow_renames(self) -> None:
        """Move the samples of a renamed species or layer to its new name."""
        names = LineNames.of(self._workspace.state)
        if names != self._names:
            renames = _renames(self._names, names)
            self._names = names
            for samples in self._samples.values():
                samples |= {slot: Sample(tick, _renamed(figures, renames)) for slot, (tick, figures) in samples.items()}
            self.version += 1

    def _add(self, measure: Measure, sample: Sample) -> None:
        """Keep a sample. If the run has grown too long for the spacing, thin out all the samples first."""
        while (self.end - self._workspace.simulation.timeline.start) // self.spacing > MOST_SAMPLES:
            self.spacing *= 2
            self._samples = {
                each: {slot // 2: kept for slot, kept in samples.items()} for each, samples in self._samples.items()
            }
        self._samples.setdefault(measure, {})[sample.tick // self.spacing] = sample
        self.version += 1

    def lines(self, measure: Measure | None = None) -> tuple[Sequence[int], list[Sequence[float]]]:
        """The sampled ticks up to the present, and the figures at those ticks for each line of the chart.

        `measure` defaults to the shown one. Before a species existed, its count is 0 and its means are NaN.
        """
        measure = measure or self.shown
        state = self._workspace.state
        past = [each for _, each in sorted(self._samples.get(measure, {}).items()) if each.tick <= state.tick]
        ticks = [each.tick for each in past]
        absent = 0 if measure is POPULATION else math.nan
        keys = LineNames.of(state).for_measure(measure)
        lines: list[Sequence[float]] = [[each.figures.get(key, absent) for each in past] for key in keys if past]
        if measure is CATCHES and past:  # the samples are running totals, and the chart shows catches per second
            span = max(TICKS_PER_SECOND, 2 * self.spacing)
            earlier = np.interp(np.subtract(ticks, span), ticks, lines[0])
            return ticks, [((lines[0] - earlier) * TICKS_PER_SECOND / span).tolist()]
        return ticks, lines

    def table(self) -> list[dict[str, object]]:
        """A row for each tick that was measured. All rows have the same columns, with "" for what was not measured."""
        self._follow_renames()
        columns: dict[str, dict[int, float]] = {}
        for measure in list(self._samples):
            ticks, lines = self.lines(measure)
            for name, line in zip(self._names.for_measure(measure), lines, strict=False):
                if measure not in (CATCHES, PARTICLES) or any(line):
                    known = {tick: figure for tick, figure in zip(ticks, line, strict=True) if not math.isnan(figure)}
                    columns[_column_name(measure, name)] = known
        return [
            {"tick": tick, "seconds": round(tick / TICKS_PER_SECOND, 3)}
            | {name: column.get(tick, "") for name, column in columns.items()}
            for tick in sorted({tick for column in columns.values() for tick in column})
        ]

    def stored_samples(self) -> dict[str, Any]:
        """All the samples, by the measure's key, as plain data that JSON can hold."""
        self._follow_renames()
        return {
            measure.key: [[tick, dict(figures)] for _, (tick, figures) in sorted(samples.items())]
            for measure, samples in self._samples.items()
            if samples
        }

    def restore_samples(self, stored: object) -> None:
        """Add what `stored_samples` returned for this run. It may come from a file, so anything invalid is ignored."""
        if not isinstance(stored, dict):
            return
        timeline = self._workspace.simulation.timeline
        for key, entries in stored.items():
            if (measure := measure_named(key)) and isinstance(entries, list):
                for entry in entries:
                    if (sample := _parse_sample(entry, measure)) and timeline.start <= sample.tick <= timeline.end:
                        self._add(measure, sample)


def _renames(before: LineNames, after: LineNames) -> dict[str, str]:
    """The new name of each renamed species or layer, by its old name."""
    return _renames_in(before.species, after.species) | _renames_in(before.layers, after.layers)


def _renames_in(before: Sequence[str], after: Sequence[str]) -> dict[str, str]:
    """Adding or removing a name is not a rename."""
    pairs = zip(before, after, strict=True) if len(before) == len(after) else ()
    return {old: new for old, new in pairs if old not in after and new not in before}


def _renamed(figures: Figures, renames: dict[str, str]) -> Figures:
    return {renames.get(name, name): figure for name, figure in figures.items()}


def _column_name(measure: Measure, name: str) -> str:
    """The CSV heading. A count or a layer's mean is headed by its own name, unless another column may have that."""
    if measure is POPULATION:
        return f"{name}.count" if name in _OTHER_COLUMNS else name
    if measure is LAYERS:
        return layer_column(name, _OTHER_COLUMNS)
    if measure is CATCHES:
        return "catches_per_second"
    return f"{name}.{measure.key}" if measure.by_species else measure.key


def _parse_sample(entry: object, measure: Measure) -> Sample | None:
    match entry:
        case [int(tick), dict(figures)] if measure.by_species or measure.by_layer or WHOLE_WORLD in figures:
            lowest = -LARGEST_FIGURE if measure.record else 0
            if all(isinstance(each, int | float) and lowest <= each < LARGEST_FIGURE for each in figures.values()):
                return Sample(tick, figures)
    return None
