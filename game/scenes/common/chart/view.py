"""The chart in the side panel: it draws a `ChartRecording`, and its title opens a card that chooses what it shows."""

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pygame

from game.editing.tools import Workspace
from game.render import text
from game.render.charts import Series, line_chart, phase_plot
from game.render.palette import ACCENT, DIM, TEXT, Colour, rgb
from game.scenes.common.chart.measures import (
    LAYERS,
    POPULATION,
    SPEED,
    TRAITS,
    Measure,
    measure_named,
    phase_axes,
)
from game.scenes.common.chart.recording import SAMPLE_DELAY, ChartRecording
from game.sim.base.units import TICKS_PER_SECOND
from game.ui import Button, Clickable, Control, Dialog, Element, Heading, Interface, Row, Text
from game.ui.widgets.pen import GAP, Pen, Ruler

SHORTEST_SPAN = 10 * TICKS_PER_SECOND  # ticks that the time axis covers at the least
PHASE_PLOT = "One population against another, so that a cycle shows as a loop"
CORNER_LABEL = 15  # points of height that the lines leave free for the layers' names along the top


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
    def shows_phase_plot(self) -> bool:
        return self._wants_phase_plot and self.shown is POPULATION and bool(phase_axes(self._workspace.state))

    @property
    def title(self) -> str:
        return "Phase plot" if self.shows_phase_plot else self.shown.plain_title or self.shown.label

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

    def rows(self, offered: Sequence[Measure], ui: Callable[[], Interface]) -> list[Control]:
        """The title and the plot. If there is a choice among these measures, a click on the title offers it."""
        # A record stays chosen while its rule is there, for it has no value just after a reset.
        state = self._workspace.state
        awaited = not state.records and self.shown.record.partition(".")[0] in state.custom_weights
        if self.shown not in offered and not awaited:
            self.recording.show(offered[0])
        views = [(each, False) for each in offered]  # each is a measure, and whether it is drawn as a phase plot
        if POPULATION in offered and phase_axes(state):
            views.insert(offered.index(POPULATION) + 1, (POPULATION, True))
        if len(views) == 1:
            return [Heading(self.title), _Plot(self)]
        return [_Title(self, lambda: self._offer(views, ui())), _Plot(self)]

    def _offer(self, views: Sequence[tuple[Measure, bool]], ui: Interface) -> None:
        """Open a card with a button, and a line of explanation, for each thing that the chart can show."""

        def choose(measure: Measure, as_phase_plot: bool) -> None:
            ui.close(card)
            self._wants_phase_plot = as_phase_plot
            self.recording.show(measure)

        def row(measure: Measure, as_phase_plot: bool) -> Control:
            label, about = ("Phase plot", PHASE_PLOT) if as_phase_plot else (measure.label, measure.about)
            is_shown = measure is self.shown and as_phase_plot == self.shows_phase_plot
            button = Button(label, functools.partial(choose, measure, as_phase_plot), selected=is_shown)
            return _ExplainedButton(button, Text(f"{about}."))

        cancel = Button("Cancel", lambda: None, key="Esc")
        card = Dialog("What the chart shows", [row(*each) for each in views], [cancel], width=720)
        ui.open(card)

    def picture_key(self) -> object:
        """Everything that the plot depends on. It is painted again when this changes."""
        workspace = self._workspace
        colours = [workspace.colour_of(k) for k in range(len(workspace.state.species))]
        layers = [(each.name, each.colour) for each in workspace.state.layers]
        axes = self.shows_phase_plot and phase_axes(workspace.state)
        latest_sample = (workspace.state.tick - SAMPLE_DELAY) // self.recording.spacing
        return self.recording.version, latest_sample, colours, axes, layers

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
        above = round(CORNER_LABEL * scale) if has_layers else 0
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
        room = surface.width - 7 * scale
        for k, (layer, line) in enumerate(zip(layers, self.recording.lines(LAYERS)[1], strict=False)):
            mean = "" if math.isnan(line[-1]) else f" {line[-1]:.2g}"
            words = text.shorten(layer.name.capitalize() + mean, size, int((room - x) / (len(layers) - k)))
            x = text.draw(surface, words, (x, 10 * scale), size, self._colour(LAYERS, k), anchor="midleft").right
            x += size / 2


def _range_of(figures: Sequence[float]) -> tuple[float, float]:
    """The ends of an axis for these figures. They are never equal."""
    low, high = min(figures, default=0), max(figures, default=1)
    return (low, high) if high > low else (min(low, 0), max(high, 0) if high else 1)


class _ExplainedButton(Row):
    """A button, with a line of text to its right."""

    BUTTON_WIDTH = 140

    def height(self, ruler: Ruler, width: float) -> float:
        button, line = self.controls
        return max(button.height(ruler, self.BUTTON_WIDTH), line.height(ruler, width - self.BUTTON_WIDTH - 2 * GAP))

    def parts(self, area: pygame.FRect) -> Iterator[tuple[Control, pygame.FRect]]:
        button, line = self.controls
        indent = self.BUTTON_WIDTH + 2 * GAP
        yield button, area.move_to(width=self.BUTTON_WIDTH)
        yield line, pygame.FRect(area.x + indent, area.y, area.width - indent, area.height)


class _Title(Clickable):
    """The chart's heading, with a chevron to say that it can be clicked."""

    def __init__(self, chart: Chart, on_click: Callable[[], object]) -> None:
        super().__init__("Chart", on_click, "Choose what the chart shows")
        self._chart = chart

    def height(self, ruler: Ruler, width: float) -> float:
        return 22

    def state(self) -> object:
        return self._chart.title

    def show(self, element: Element) -> None:
        colour = ACCENT if element.focused else TEXT if element.hovered else DIM
        y = element.size.y - 7
        width = element.label(self._chart.title.upper(), (0, y), "@heading", colour, room=element.size.x - 20)
        element.picture(lambda pen: pen.icon("chevron", (7, 7), colour, 14), (width + 4, y - 7, 14, 14))


class _Plot(Control):
    def __init__(self, chart: Chart) -> None:
        self._chart = chart

    def height(self, ruler: Ruler, width: float) -> float:
        return 170 if self._chart.shows_phase_plot else 90

    def state(self) -> object:
        return self._chart.picture_key()

    def paint(self, pen: Pen) -> None:
        self._chart.paint(pen.surface, pen.scale)
