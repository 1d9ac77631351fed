"""Records figures of a run as it goes, and charts them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pygame

from game.render import text
from game.render.charts import Series, line_chart
from game.render.palette import ACCENT, DIM
from game.sim import measures
from game.sim.state import State
from game.sim.units import TICKS_PER_SECOND
from game.ui import Canvas, Control, choices
from game.ui.tools import Stage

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


POPULATION = Measure("Count", "How many there are of each species", lambda state: list(state.counts().values()))
CATCHES = Measure("Catches", "Catches a second", lambda state: [state.catches])
POLARISATION = Measure("Align", "Polarisation: 1 when all fly one way", lambda s: [measures.polarisation(s)], 1)
ROTATION = Measure("Spin", "Rotation: 1 for a ring that turns one way", lambda s: [measures.rotation(s)], 1)
FLOCKS = Measure("Flocks", "Flocks: connected groups of one species", lambda s: [measures.flock_count(s)])
PARTICLES = Measure("Particles", "Live particles", lambda state: [len(state.particles)])
OF_BOIDS = (POPULATION, CATCHES, POLARISATION, ROTATION, FLOCKS)
CHEAP = (POPULATION, CATCHES, PARTICLES)


class Chart:
    """Cheap measures are always recorded. A costly one is only while it is shown, and its past comes from keyframes."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self.shown = POPULATION
        self.clear()

    def clear(self) -> None:
        """Start on the stage's present run."""
        self._spacing = FIRST_SPACING
        # For each measure, by tick // spacing: the tick of the sample and then its figures.
        self._samples: dict[Measure, dict[int, tuple[float, ...]]] = {each: {} for each in (*OF_BOIDS, PARTICLES)}
        self._end = self._stage.simulation.timeline.end
        self._version = 0
        self.show(self.shown)

    def show(self, measure: Measure) -> None:
        self.shown = measure
        self._unread = [each.state.tick for each in self._stage.simulation.timeline.keyframes]
        self._version += 1

    def forget_lost_future(self) -> None:
        """Drop the samples of a future that an action has replaced. Call it before the new one is simulated."""
        end, known = self._stage.simulation.timeline.end, self._end
        self._end = end
        if end < known:
            for measure, samples in self._samples.items():
                self._samples[measure] = {slot: each for slot, each in samples.items() if each[0] <= end}
            self._version += 1

    def note(self) -> None:
        """A tick has been simulated."""
        state = self._stage.state
        self._end = max(self._end, state.tick)
        if state.tick % self._spacing == PHASE:
            for measure in {*CHEAP, self.shown}:
                self._take(measure, state)

    def backfill(self) -> None:
        """Measure a few of the keyframes that lie in gaps of the record."""
        timeline, effort = self._stage.simulation.timeline, 0
        while self._unread and effort < BACKFILL:
            state = timeline.latest_before(max(self._unread.pop(), timeline.start), len(timeline.log)).state
            effort += 20
            if state.tick // self._spacing not in self._samples[self.shown]:
                self._take(self.shown, state)
                effort += len(state.boids) + 200

    def _take(self, measure: Measure, state: State) -> None:
        while (self._end - self._stage.simulation.timeline.start) // self._spacing > MOST_SAMPLES:
            self._spacing *= 2
            self._samples = {
                each: {slot // 2: sample for slot, sample in samples.items()} for each, samples in self._samples.items()
            }
        self._samples[measure][state.tick // self._spacing] = (state.tick, *measure.read(state))
        self._version += 1

    def lines(self) -> tuple[Sequence[float], list[Sequence[float]]]:
        """The ticks up to the present at which the shown measure is known, and its figures for each line."""
        present = self._stage.state.tick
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
        buttons = choices(
            [each.label for each in offered],
            lambda: offered.index(self.shown) if self.shown in offered else 0,
            lambda index: self.show(offered[index]),
            [each.tip for each in offered],
            per_row=5,
        )
        return [Canvas(96, self._paint, self._looks, "Chart"), *(buttons if len(offered) > 1 else [])]

    def _looks(self) -> object:
        stage = self._stage
        colours = [stage.colour_of(k) for k in range(len(stage.state.species))]
        return self._version, (stage.state.tick - PHASE) // self._spacing, colours

    def _paint(self, surface: pygame.Surface, scale: float) -> None:
        """The axis spans the whole run, so after a rewind the lines stop short of the right edge."""
        stage, measure = self._stage, self.shown
        ticks, lines = self.lines()
        by_species = measure is POPULATION
        series = [Series(ys, stage.colour_of(k) if by_species else ACCENT, ticks) for k, ys in enumerate(lines)]
        start = stage.simulation.timeline.start
        span = start, max(self._end, start + SHORTEST_SPAN)
        top = measure.top or 1.05 * max([1, *map(max, lines)])
        caption = "Population" if by_species else measure.tip.partition(":")[0]
        line_chart(surface, surface.get_rect(), series, span, (0, top), scale, y_label=caption)
        if lines:
            latest = sum(each[-1] for each in lines)
            figure = f"{latest:.2f}" if measure.top else f"{latest:,.0f}"
            corner = surface.width - 7 * scale, 5 * scale
            text.draw(surface, figure, corner, round(11 * scale), DIM, anchor="topright")
