"""Records figures of a run as it goes, and charts them."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pygame

from game.render import text
from game.render.charts import Series, line_chart
from game.render.palette import ACCENT, DIM
from game.sim.analysis import measures
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.model.state import State
from game.ui import Button, Canvas, Control, Row
from game.ui.tools import Workspace
from game.ui.widgets.manager import font_of
from game.ui.widgets.pen import Ruler

MOST_SAMPLES = 256  # of one measure; past this, every other one goes and the spacing doubles
FIRST_SPACING = 15  # ticks
PHASE = 7  # samples are taken this many ticks after each multiple of the spacing, never in the frame of a keyframe
BACKFILL = 4000  # about how many boids' worth of keyframes are measured in one frame
SHORTEST_SPAN = 10 * TICKS_PER_SECOND


@dataclass(frozen=True)
class Measure:
    label: str
    tip: str
    read: Callable[[State], Sequence[float]]  # a figure for each line
    top: float | None = None  # of the chart, if it is fixed


POPULATION = Measure("Population", "How many there are of each species", lambda state: list(state.counts().values()))
CATCHES = Measure("Catches", "Catches a second", lambda state: [state.catches])
POLARISATION = Measure("Polarisation", "1 when all fly one way", lambda state: [measures.polarisation(state)], 1)
ROTATION = Measure("Rotation", "1 for a ring that turns one way", lambda state: [measures.rotation(state)], 1)
FLOCKS = Measure("Flocks", "Connected groups of one species", lambda state: [measures.flock_count(state)])
PARTICLES = Measure("Particles", "Live particles", lambda state: [len(state.particles)])
OF_BOIDS = (POPULATION, CATCHES, POLARISATION, ROTATION, FLOCKS)
CHEAP = (POPULATION, CATCHES, PARTICLES)


class _Word(Button):
    """A button that is only a small word, underlined when selected."""

    styles = ("@word", "@selected_word")

    def width(self, ruler: Ruler, squeeze: int) -> float:
        return ruler.measure(self.label, *font_of("@word")) + 2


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


class Chart:
    """Cheap measures are always recorded. A costly one is only while it is shown, and its past comes from keyframes."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        hunting = workspace.state.settings.catch_radius and any(each.hunts for each in workspace.state.species)
        self.shown = POPULATION if hunting else POLARISATION  # without catches, the population is a flat line
        self.clear()

    def clear(self) -> None:
        """Start on the stage's present run."""
        self._spacing = FIRST_SPACING
        # For each measure, by tick // spacing: the tick of the sample and then its figures.
        self._samples: dict[Measure, dict[int, tuple[float, ...]]] = {each: {} for each in (*OF_BOIDS, PARTICLES)}
        self._end = self._workspace.simulation.timeline.end
        self._version = 0
        self.show(self.shown)

    def show(self, measure: Measure) -> None:
        self.shown = measure
        self._unread = [each.state.tick for each in self._workspace.simulation.timeline.keyframes]
        self._version += 1

    def forget_lost_future(self) -> None:
        """Drop the samples of a future that an action has replaced. Call it before the new one is simulated."""
        end, known = self._workspace.simulation.timeline.end, self._end
        self._end = end
        if end < known:
            for measure, samples in self._samples.items():
                self._samples[measure] = {slot: each for slot, each in samples.items() if each[0] <= end}
            self._version += 1

    def note(self) -> None:
        """A tick has been simulated."""
        state = self._workspace.state
        self._end = max(self._end, state.tick)
        if state.tick % self._spacing == PHASE:
            for measure in {*CHEAP, self.shown}:
                self._take(measure, state)

    def backfill(self) -> None:
        """Measure a few of the keyframes that lie in gaps of the record."""
        timeline, effort = self._workspace.simulation.timeline, 0
        while self._unread and effort < BACKFILL:
            state = timeline.latest_before(max(self._unread.pop(), timeline.start), len(timeline.log)).state
            effort += 20
            if state.tick // self._spacing not in self._samples[self.shown]:
                self._take(self.shown, state)
                effort += len(state.boids) + 200

    def _take(self, measure: Measure, state: State) -> None:
        while (self._end - self._workspace.simulation.timeline.start) // self._spacing > MOST_SAMPLES:
            self._spacing *= 2
            self._samples = {
                each: {slot // 2: sample for slot, sample in samples.items()} for each, samples in self._samples.items()
            }
        self._samples[measure][state.tick // self._spacing] = (state.tick, *measure.read(state))
        self._version += 1

    def lines(self) -> tuple[Sequence[float], list[Sequence[float]]]:
        """The ticks up to the present at which the shown measure is known, and its figures for each line."""
        present = self._workspace.state.tick
        past = sorted(sample for sample in self._samples[self.shown].values() if sample[0] <= present)
        ticks, *lines = zip(*past, strict=True) if past else [()]
        if self.shown is CATCHES and past:
            span = max(TICKS_PER_SECOND, 2 * self._spacing)
            earlier = np.interp(np.subtract(ticks, span), ticks, lines[0])
            return ticks, [((lines[0] - earlier) * TICKS_PER_SECOND / span).tolist()]
        return ticks, list(lines)

    def rows(self, offered: Sequence[Measure]) -> list[Control]:
        """The chart, and buttons to choose among these measures."""
        if self.shown not in offered:
            self.show(offered[0])

        def word(measure: Measure) -> _Word:
            return _Word(measure.label, lambda: self.show(measure), measure.tip, selected=lambda: self.shown is measure)

        return [_Words(*map(word, offered)), Canvas(90, self._paint, self._looks, "Chart")]

    def _looks(self) -> object:
        workspace = self._workspace
        colours = [workspace.colour_of(k) for k in range(len(workspace.state.species))]
        return self._version, (workspace.state.tick - PHASE) // self._spacing, colours

    def _paint(self, surface: pygame.Surface, scale: float) -> None:
        """The axis spans the whole run, so after a rewind the lines stop short of the right edge."""
        workspace, measure = self._workspace, self.shown
        ticks, lines = self.lines()
        by_species = measure is POPULATION
        # A loaded run has a past that was never measured, and no line is drawn across it.
        gaps = np.flatnonzero(np.diff(ticks) > 3 * max(self._spacing, workspace.simulation.timeline.spacing)) + 1
        series = [
            Series(ys[first:end], workspace.colour_of(k) if by_species else ACCENT, ticks[first:end])
            for k, ys in enumerate(lines)
            for first, end in itertools.pairwise([0, *gaps, len(ticks)])
        ]
        start = workspace.simulation.timeline.start
        span = start, max(self._end, start + SHORTEST_SPAN)
        low = min(map(min, lines), default=0) if by_species else 0
        high = measure.top or max([low + 1, *map(max, lines)])
        line_chart(surface, surface.get_rect(), series, span, (low, high), scale)
        for figure, y, anchor in ((high, 3 * scale, "topleft"), (low, surface.height - 3 * scale, "bottomleft")):
            text.draw(surface, f"{figure:,.0f}", (6 * scale, y), round(10 * scale), DIM, anchor=anchor)
