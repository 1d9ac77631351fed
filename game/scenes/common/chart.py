"""Records figures of a run as it goes, and charts them."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pygame

from game.editing.tools import Workspace
from game.render import text
from game.render.charts import Series, line_chart, phase_plot
from game.render.palette import ACCENT, DIM, TEXT
from game.scenes.common.panel.species.measures import (
    CATCHES,
    MEASURES,
    PARTICLES,
    POPULATION,
    TRAITS,
    WHOLE,
    Figures,
    Measure,
    cheap,
    phase_axes,
    usual,
)
from game.scenes.common.panel.species.measures import OF_BOIDS as OF_BOIDS
from game.sim.base.units import TICKS_PER_SECOND
from game.ui import Button, Clickable, Control, Element, Row
from game.ui.widgets.control import now
from game.ui.widgets.manager import font_of
from game.ui.widgets.pen import Pen, Ruler

MOST_SAMPLES = 256  # of one measure; past this, every other one goes and the spacing doubles
FIRST_SPACING = 15  # ticks
DELAY = 7  # samples are taken this many ticks after each multiple of the spacing, never in the frame of a keyframe
BACKFILL = 4000  # about how many boids' worth of keyframes are measured in one frame
SHORTEST_SPAN = 10 * TICKS_PER_SECOND
LARGEST_FIGURE = 1e12
CORNER_WORDS = 11  # points of height that the lines leave for what the plot says in its corner


class Sample(NamedTuple):
    tick: int
    figures: Figures


class Chart:
    """Cheap measures are always recorded. A costly one is only while it is shown, and its past comes from keyframes."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.shown = self._usual = usual(workspace.state)
        self._wants_phase = False
        self.clear()

    def clear(self) -> None:
        """Start on the workspace's present run."""
        self._spacing = FIRST_SPACING
        self._samples: dict[Measure, dict[int, Sample]] = {each: {} for each in MEASURES.values()}  # by tick // spacing
        self._end = self._workspace.simulation.timeline.end
        self._names = [each.name for each in self._workspace.state.species]
        self._version = 0
        before, self._usual = self._usual, usual(self._workspace.state)
        self.show(self.shown if before is self._usual else self._usual)

    def show(self, measure: Measure) -> None:
        self.shown = measure
        self._unread = [each.state.tick for each in self._workspace.simulation.timeline.keyframes]
        self._version += 1

    @property
    def has_phase(self) -> bool:
        return self.shown is POPULATION and bool(phase_axes(self._workspace.state))

    @property
    def in_phase(self) -> bool:
        """Whether the populations are drawn against one another, and not against time."""
        return self._wants_phase and self.has_phase

    def toggle_phase(self) -> None:
        self._wants_phase = not self._wants_phase

    def forget_lost_future(self) -> None:
        """Drop the samples of a future that an action has replaced. Call it before the new one is simulated."""
        self._follow_names()
        end, known = self._workspace.simulation.timeline.end, self._end
        self._end = end
        if end < known:
            for measure, samples in self._samples.items():
                self._samples[measure] = {slot: each for slot, each in samples.items() if each.tick <= end}
            self._version += 1

    def note(self) -> None:
        """A tick has been simulated."""
        state = self._workspace.state
        self._follow_names()
        self._end = max(self._end, state.tick)
        if state.tick % self._spacing == DELAY:
            for measure in {*cheap(state), self.shown}:
                self._take(measure, Sample(state.tick, measure.read(state)))

    def backfill(self) -> None:
        """Measure a few of the keyframes that lie in gaps of the record."""
        timeline, effort = self._workspace.simulation.timeline, 0
        while self._unread and effort < BACKFILL:
            state = timeline.latest_before(max(self._unread.pop(), timeline.start), len(timeline.log)).state
            effort += 20
            if state.tick // self._spacing not in self._samples[self.shown]:
                figures = _renamed(self.shown.read(state), _renames([each.name for each in state.species], self._names))
                self._take(self.shown, Sample(state.tick, figures))
                effort += len(state.boids) + 200

    def _follow_names(self) -> None:
        """A species that is renamed keeps its past."""
        names = [each.name for each in self._workspace.state.species]
        if names != self._names:
            renames, self._names = _renames(self._names, names), names
            for samples in self._samples.values():
                samples |= {slot: Sample(tick, _renamed(figures, renames)) for slot, (tick, figures) in samples.items()}
            self._version += 1

    def _take(self, measure: Measure, sample: Sample) -> None:
        while (self._end - self._workspace.simulation.timeline.start) // self._spacing > MOST_SAMPLES:
            self._spacing *= 2
            self._samples = {
                each: {slot // 2: kept for slot, kept in samples.items()} for each, samples in self._samples.items()
            }
        self._samples[measure][sample.tick // self._spacing] = sample
        self._version += 1

    def lines(self, measure: Measure | None = None) -> tuple[Sequence[int], list[Sequence[float]]]:
        """The ticks up to the present at which a measure, or the shown one, is known, and its figures for each line.

        A species that was not there counts 0, and its means are NaN.
        """
        measure, state = measure or self.shown, self._workspace.state
        past = [each for _, each in sorted(self._samples[measure].items()) if each.tick <= state.tick]
        ticks, absent = [each.tick for each in past], 0 if measure is POPULATION else math.nan
        keys = [each.name for each in state.species] if measure.by_species else [WHOLE]
        lines: list[Sequence[float]] = [[each.figures.get(key, absent) for each in past] for key in keys if past]
        if measure is CATCHES and past:
            span = max(TICKS_PER_SECOND, 2 * self._spacing)
            earlier = np.interp(np.subtract(ticks, span), ticks, lines[0])
            return ticks, [((lines[0] - earlier) * TICKS_PER_SECOND / span).tolist()]
        return ticks, lines

    def table(self) -> list[dict[str, object]]:
        """A row for each tick that was measured. All have the same columns, with "" for what was not measured."""
        self._follow_names()
        columns: dict[str, dict[int, float]] = {}
        for measure in MEASURES.values():
            ticks, lines = self.lines(measure)
            for name, line in zip(self._names, lines, strict=False):
                if measure not in (CATCHES, PARTICLES) or any(line):
                    known = {tick: figure for tick, figure in zip(ticks, line, strict=True) if not math.isnan(figure)}
                    columns[_column(measure, name)] = known
        return [
            {"tick": tick, "seconds": round(tick / TICKS_PER_SECOND, 3)}
            | {name: column.get(tick, "") for name, column in columns.items()}
            for tick in sorted({tick for column in columns.values() for tick in column})
        ]

    def memento(self) -> dict[str, Any]:
        """What is shown and all the samples, as plain data that JSON can hold."""
        self._follow_names()
        samples = {
            measure.key: [[tick, dict(figures)] for _, (tick, figures) in sorted(samples.items())]
            for measure, samples in self._samples.items()
            if samples
        }
        return {"shown": self.shown.key, "phase": self._wants_phase, "samples": samples}

    def restore(self, memento: object) -> None:
        """Take up a `memento` of this run. Anything else in it is ignored, since it may come from a file."""
        if not isinstance(memento, dict):
            return
        timeline, stored = self._workspace.simulation.timeline, memento.get("samples")
        self._wants_phase = memento.get("phase") is True
        for key, measure in MEASURES.items():
            if memento.get("shown") == key:
                self.show(measure)
            entries = stored.get(key) if isinstance(stored, dict) else None
            for entry in entries if isinstance(entries, list) else ():
                if (sample := _sample_in(entry, measure)) and timeline.start <= sample.tick <= timeline.end:
                    self._take(measure, sample)

    def rows(self, offered: Sequence[Measure]) -> list[Control]:
        """The chart, and buttons to choose among these measures. Inherited traits have a line of their own."""
        if self.shown not in offered:
            self.show(offered[0])

        def word(measure: Measure) -> _Word:
            return _Word(measure.label, lambda: self.show(measure), measure.tip, selected=lambda: self.shown is measure)

        lines = itertools.groupby(offered, lambda each: each in TRAITS.values())
        return [*(_Words(*map(word, line)) for _, line in lines), _Plot(self)]

    def looks(self) -> object:
        """Everything that its picture depends on."""
        workspace = self._workspace
        colours = [workspace.colour_of(k) for k in range(len(workspace.state.species))]
        axes = self.in_phase and phase_axes(workspace.state)
        return self._version, (workspace.state.tick - DELAY) // self._spacing, colours, self.has_phase, axes

    def paint(self, surface: pygame.Surface, scale: float) -> None:
        workspace, (ticks, lines) = self._workspace, self.lines()
        if self.in_phase:
            names = [each.name.capitalize() for each in workspace.state.species]
            axes = [
                Series(lines[k] if lines else (), workspace.colour_of(k), label=names[k])
                for k in phase_axes(workspace.state)
            ]
            phase_plot(surface, surface.get_rect(), axes, scale)
        else:
            self._paint_lines(surface, scale, ticks, lines)

    def _paint_lines(
        self, surface: pygame.Surface, scale: float, ticks: Sequence[int], lines: Sequence[Sequence[float]]
    ) -> None:
        """The axis spans the whole run, so after a rewind the lines stop short of the right edge."""
        workspace, measure = self._workspace, self.shown
        # A loaded run has a past that was never measured, and no line is drawn across it.
        gaps = np.flatnonzero(np.diff(ticks) > 3 * max(self._spacing, workspace.simulation.timeline.spacing)) + 1
        series = [
            Series(ys[first:end], workspace.colour_of(k) if measure.by_species else ACCENT, ticks[first:end])
            for k, ys in enumerate(lines)
            for first, end in itertools.pairwise([0, *gaps, len(ticks)])
        ]
        start, is_trait = workspace.simulation.timeline.start, measure in TRAITS.values()
        span = start, max(self._end, start + SHORTEST_SPAN)
        figures = [each for line in lines for each in line if not math.isnan(each)]
        low = min(figures, default=0) if measure.by_species else 0
        high = measure.top or max([low + (0.1 if is_trait else 1), *figures])
        top, bottom = (f"{figure:.2f}" if is_trait else f"{figure:,.0f}" for figure in (high, low))
        size = round(10 * scale)
        left = max(text.width(top, size), text.width(bottom, size))
        above = round(CORNER_WORDS * scale) if self.has_phase or is_trait else 0
        line_chart(surface, surface.get_rect(), series, span, (low, high), scale, inset=(left + size // 3, above))
        for words, y in ((top, above + 8 * scale), (bottom, surface.height - 9 * scale)):
            text.draw(surface, words, (6 * scale + left, y), size, DIM, anchor="midright")


def _renames(before: Sequence[str], after: Sequence[str]) -> dict[str, str]:
    """New names by old. Adding or removing a species renames none."""
    pairs = zip(before, after, strict=True) if len(before) == len(after) else ()
    return {old: new for old, new in pairs if old not in after and new not in before}


def _renamed(figures: Figures, renames: dict[str, str]) -> Figures:
    return {renames.get(name, name): figure for name, figure in figures.items()}


def _column(measure: Measure, species: str) -> str:
    """A count goes under the name of its species, unless another column may have that name."""
    if measure is POPULATION:
        return f"{species}.count" if species in ("tick", "seconds", "catches_per_second", *MEASURES) else species
    if measure is CATCHES:
        return "catches_per_second"
    return f"{species}.{measure.key}" if measure.by_species else measure.key


def _sample_in(entry: object, measure: Measure) -> Sample | None:
    match entry:
        case [int(tick), dict(figures)] if measure.by_species or WHOLE in figures:
            if all(isinstance(each, int | float) and 0 <= each < LARGEST_FIGURE for each in figures.values()):
                return Sample(tick, figures)
    return None


class _Word(Button):
    """A button that is only a small word, underlined when selected."""

    styles = ("@word", "@selected_word")

    @property
    def _word(self) -> str:
        return self.label.split()[-1].capitalize()

    def width(self, ruler: Ruler, squeeze: int) -> float:
        return ruler.measure(self._word, *font_of("@word")) + 2

    def show(self, element: Element) -> None:
        style = self.styles[bool(now(self.selected))]
        element.button(self._word, element.area, style, lambda: self.activate(element), margin=0)


class _Words(Row):
    """Words spread evenly over a line."""

    def height(self, ruler: Ruler, width: float) -> float:
        self._widths = [each.width(ruler, 0) for each in self.controls]
        return 18

    def parts(self, area: pygame.FRect) -> Iterator[tuple[Control, pygame.FRect]]:
        gap, x = (area.width - sum(self._widths)) / max(len(self.controls) - 1, 1), area.x
        for control, width in zip(self.controls, self._widths, strict=True):
            yield control, pygame.FRect(x, area.y, width, area.height)
            x += width + gap


class _Plot(Clickable):
    """The picture. Where there is a phase plot, a click turns to that and back, as a word in its corner says."""

    def __init__(self, chart: Chart) -> None:
        super().__init__("Chart", chart.toggle_phase, enabled=lambda: chart.has_phase)
        self._chart = chart

    def height(self, ruler: Ruler, width: float) -> float:
        return 170 if self._chart.in_phase else 90

    def state(self) -> object:
        return self._chart.looks()

    def paint(self, pen: Pen) -> None:
        chart, colour = self._chart, ACCENT if pen.focused else TEXT if pen.hovered else DIM
        chart.paint(pen.surface, pen.scale)
        self.tip = "Click to draw the populations against one another, or against time" if chart.has_phase else ""
        corner = pen.area.right - 7, 10
        if chart.has_phase:
            pen.text("Over time" if chart.in_phase else "Phase plot", corner, colour, 10, anchor="midright")
        elif chart.shown in TRAITS.values():
            pen.text(chart.shown.label, corner, DIM, 10, anchor="midright")
