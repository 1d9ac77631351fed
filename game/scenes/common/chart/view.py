"""The chart in the side panel: it draws a `ChartRecording`, and has buttons that choose the measure."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pygame

from game.editing.tools import Workspace
from game.render import text
from game.render.charts import Series, line_chart, phase_plot
from game.render.palette import ACCENT, DIM, TEXT, Colour, rgb
from game.scenes.common.chart.measures import (
    LAYERS,
    OF_BOIDS,
    POPULATION,
    SPEED,
    TRAITS,
    Measure,
    measure_named,
    phase_axes,
)
from game.scenes.common.chart.recording import SAMPLE_DELAY, ChartRecording
from game.sim.base.units import TICKS_PER_SECOND
from game.ui import Button, Clickable, Control, Element, Row
from game.ui.widgets.control import now
from game.ui.widgets.manager import font_of
from game.ui.widgets.pen import Pen, Ruler

SHORTEST_SPAN = 10 * TICKS_PER_SECOND  # ticks that the time axis covers at the least
RECORDS_IN_A_ROW = 3
LONGEST_WORD = 14  # characters on a button
CORNER_LABEL = 15  # points of height that the lines leave free for the words along the top


class Chart:
    """Plots one measure against time, or the populations against one another (a phase plot).

    Add its `recording` to the workspace's observers.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.recording = ChartRecording(workspace)
        self._wants_phase_plot = False

    @property
    def shown(self) -> Measure:
        return self.recording.shown

    @property
    def offers_phase_plot(self) -> bool:
        return self.shown is POPULATION and bool(phase_axes(self._workspace.state))

    @property
    def shows_phase_plot(self) -> bool:
        return self._wants_phase_plot and self.offers_phase_plot

    def toggle_phase_plot(self) -> None:
        self._wants_phase_plot = not self._wants_phase_plot

    def memento(self) -> dict[str, Any]:
        """What is shown and all the samples, as plain data that JSON can hold."""
        return {"shown": self.shown.key, "phase": self._wants_phase_plot, "samples": self.recording.stored_samples()}

    def restore(self, memento: object) -> None:
        """Load a `memento` of this run. It may come from a file, so anything invalid in it is ignored."""
        if not isinstance(memento, dict):
            return
        self._wants_phase_plot = memento.get("phase") is True
        if measure := measure_named(memento.get("shown")):
            self.recording.show(measure)
        self.recording.restore_samples(memento.get("samples"))

    def rows(self, offered: Sequence[Measure]) -> list[Control]:
        """Buttons to choose among these measures, and the plot. Each family of measures has a row of buttons."""
        # A record stays chosen while its rule is there, for it has no value just after a reset.
        state = self._workspace.state
        awaited = not state.records and self.shown.record.partition(".")[0] in state.custom_weights
        if self.shown not in offered and not awaited:
            self.recording.show(offered[0])

        def button(measure: Measure) -> _WordButton:
            return _WordButton(
                measure.label, lambda: self.recording.show(measure), measure.tip, selected=lambda: self.shown is measure
            )

        built_in = [each for each in offered if not each.record]
        records = [each for each in offered if each.record]
        families = itertools.groupby(built_in, lambda each: (each in OF_BOIDS, each in TRAITS.values()))
        rows = [list(family) for _, family in families]
        rows += [records[k : k + RECORDS_IN_A_ROW] for k in range(0, len(records), RECORDS_IN_A_ROW)]
        return [*(_WordRow(*map(button, row)) for row in rows), _Plot(self)]

    def picture_key(self) -> object:
        """Everything that the plot depends on. It is painted again when this changes."""
        workspace = self._workspace
        colours = [workspace.colour_of(k) for k in range(len(workspace.state.species))]
        layers = [(each.name, each.colour) for each in workspace.state.layers]
        axes = self.shows_phase_plot and phase_axes(workspace.state)
        latest_sample = (workspace.state.tick - SAMPLE_DELAY) // self.recording.spacing
        return self.recording.version, latest_sample, colours, self.offers_phase_plot, axes, layers

    def paint(self, surface: pygame.Surface, scale: float) -> None:
        workspace = self._workspace
        ticks, lines = self.recording.lines()
        if self.shows_phase_plot:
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
        """The time axis spans the whole run, so after a rewind the lines stop short of the right edge."""
        workspace = self._workspace
        timeline = workspace.simulation.timeline
        measure = self.shown
        series = self._series(measure, ticks, lines)
        is_trait = measure in (*TRAITS.values(), SPEED)
        has_layers = LAYERS in self.recording.drawn
        span = timeline.start, max(self.recording.end, timeline.start + SHORTEST_SPAN)
        figures = [each for line in lines for each in line if not math.isnan(each)]
        low = min(figures, default=0) if measure.by_species and not has_layers else 0
        least_range = 0.1 if is_trait else 0.01 if measure is LAYERS else 1
        high = measure.top or max([low + least_range, *figures])
        decimals = 2 if is_trait or measure is LAYERS else 0
        top, bottom = (f"{figure:,.{decimals}f}" for figure in (high, low))
        if measure.record:  # it may be of any size, and negative
            low, high = _range_of(figures)
            top, bottom = f"{high:.3g}", f"{low:.3g}"
        if has_layers and measure is not LAYERS:
            series = self._layers_scaled_to(high) + series
        size = round(10 * scale)
        left = max(text.width(top, size), text.width(bottom, size))
        above = round(CORNER_LABEL * scale) if self.offers_phase_plot or is_trait or has_layers or measure.record else 0
        line_chart(surface, surface.get_rect(), series, span, (low, high), scale, inset=(left + size // 3, above))
        for label, y in ((top, above + 8 * scale), (bottom, surface.height - 9 * scale)):
            text.draw(surface, label, (6 * scale + left, y), size, DIM, anchor="midright")
        if has_layers:
            self._paint_legend(surface, scale, left + 10 * scale)

    def _colour(self, measure: Measure, line: int) -> Colour:
        if measure.by_layer:
            return rgb(self._workspace.state.layers[line].colour)
        return self._workspace.colour_of(line) if measure.by_species else ACCENT

    def _series(
        self, measure: Measure, ticks: Sequence[int], lines: Sequence[Sequence[float]], dashed: bool = False
    ) -> list[Series]:
        """Parts of a loaded run's past were never measured, and no line is drawn across such a gap."""
        spacing = max(self.recording.spacing, self._workspace.simulation.timeline.spacing)
        gaps = np.flatnonzero(np.diff(ticks) > 3 * spacing) + 1
        return [
            Series(ys[first:end], self._colour(measure, k), ticks[first:end], dashed)
            for k, ys in enumerate(lines)
            for first, end in itertools.pairwise([0, *gaps, len(ticks)])
        ]

    def _layers_scaled_to(self, top: float) -> list[Series]:
        """A dashed line for each layer, to go behind the populations. Its highest value is drawn at `top`."""
        ticks, lines = self.recording.lines(LAYERS)
        peaks = [max((mean for mean in line if mean > 0), default=1) for line in lines]
        scaled = [[top * mean / peak for mean in line] for line, peak in zip(lines, peaks, strict=True)]
        return self._series(LAYERS, ticks, scaled, dashed=True)

    def _paint_legend(self, surface: pygame.Surface, scale: float, x: float) -> None:
        """Write each layer's name and its latest mean along the top from `x`, in its colour."""
        layers = self._workspace.state.layers
        size = round(10 * scale)
        room = surface.width - (70 if self.offers_phase_plot else 7) * scale
        for k, (layer, line) in enumerate(zip(layers, self.recording.lines(LAYERS)[1], strict=False)):
            mean = "" if math.isnan(line[-1]) else f" {line[-1]:.2g}"
            words = text.shorten(layer.name.capitalize() + mean, size, int((room - x) / (len(layers) - k)))
            x = text.draw(surface, words, (x, 10 * scale), size, self._colour(LAYERS, k), anchor="midleft").right
            x += size / 2


def _range_of(figures: Sequence[float]) -> tuple[float, float]:
    """The ends of an axis for these figures. They are never equal."""
    low, high = min(figures, default=0), max(figures, default=1)
    return (low, high) if high > low else (min(low, 0), max(high, 0) if high else 1)


class _WordButton(Button):
    """A button that is only a small word, underlined when selected."""

    styles = ("@word", "@selected_word")

    @property
    def _word(self) -> str:
        word = self.label.split()[-1].replace("_", " ").capitalize()
        return word if len(word) <= LONGEST_WORD else f"{word[: LONGEST_WORD - 1]}…"

    def width(self, ruler: Ruler, squeeze: int) -> float:
        return ruler.measure(self._word, *font_of("@word")) + 2

    def show(self, element: Element) -> None:
        style = self.styles[bool(now(self.selected))]
        element.button(self._word, element.area, style, lambda: self.activate(element), margin=0)


class _WordRow(Row):
    """Word buttons, spread evenly along a row."""

    def height(self, ruler: Ruler, width: float) -> float:
        self._widths = [each.width(ruler, 0) for each in self.controls]
        return 18

    def parts(self, area: pygame.FRect) -> Iterator[tuple[Control, pygame.FRect]]:
        gap = (area.width - sum(self._widths)) / max(len(self.controls) - 1, 1)
        x = area.x
        for control, width in zip(self.controls, self._widths, strict=True):
            yield control, pygame.FRect(x, area.y, width, area.height)
            x += width + gap


class _Plot(Clickable):
    """The plot itself. If a phase plot is offered, a click switches to it and back, as a label in the corner says."""

    def __init__(self, chart: Chart) -> None:
        super().__init__("Chart", chart.toggle_phase_plot, enabled=lambda: chart.offers_phase_plot)
        self._chart = chart

    def height(self, ruler: Ruler, width: float) -> float:
        return 170 if self._chart.shows_phase_plot else 90

    def state(self) -> object:
        return self._chart.picture_key()

    def paint(self, pen: Pen) -> None:
        chart = self._chart
        colour = ACCENT if pen.focused else TEXT if pen.hovered else DIM
        chart.paint(pen.surface, pen.scale)
        tip = "Click to draw the populations against one another, or against time"
        self.tip = tip if chart.offers_phase_plot else ""
        corner = pen.area.right - 7, 10
        if chart.offers_phase_plot:
            pen.text("Over time" if chart.shows_phase_plot else "Phase plot", corner, colour, 10, anchor="midright")
        elif chart.shown in (*TRAITS.values(), SPEED) or chart.shown.record:
            pen.text(chart.shown.label, corner, DIM, 10, anchor="midright")
