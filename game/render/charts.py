"""Line charts and phase plots."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pygame
from numpy.typing import ArrayLike, NDArray

from game.render import text
from game.render.boxes import rounded_box
from game.render.palette import ACCENT, CONTROL, DIM, FIELD, RAISED, TEXT, Colour, mix

Span = tuple[float, float]
ChartPoints = NDArray[np.float64]  # (n, 2)

FADES = 6  # steps in which the path of a phase plot dims with age


@dataclass(frozen=True)
class Series:
    """One line. Without `xs` its values are evenly spaced; with a `label` it is listed in the legend."""

    ys: ArrayLike
    colour: Colour
    xs: ArrayLike | None = None
    dashed: bool = False
    label: str = ""

    def points(self, most: int) -> ChartPoints:
        """At most `most` of the finite points, evenly picked, with both ends kept."""
        ys = np.asarray(self.ys, float)
        xs = np.arange(len(ys)) if self.xs is None else np.asarray(self.xs, float)
        picked = np.linspace(0, len(ys) - 1, min(len(ys), most)).round().astype(int)
        points = np.column_stack([xs[picked], ys[picked]])
        return np.asarray(points[np.isfinite(points).all(axis=1)], float)


def line_chart(
    surface: pygame.Surface,
    rect: pygame.Rect,
    series: Sequence[Series],
    x_range: Span | None = None,
    y_range: Span | None = None,
    scale: float = 1.0,
    x_label: str = "",
    y_label: str = "",
    axes: bool = False,
    inset: tuple[int, int] = (0, 0),
) -> None:
    """Draw the lines in a dark rounded box. A range that is not given fits the data, with y reaching zero.

    `inset` is the room, in pixels at the left and the top, that the lines leave for the caller's own words.
    """
    rounded_box(surface, rect, FIELD, round(7 * scale))
    size = round(11 * scale)
    margin = round(7 * scale)
    lines = [each.points(max(round(rect.width / scale / 2), 2)) for each in series]
    every = np.concatenate([np.empty((0, 2)), *lines])
    x_range = _widened(x_range or _extent(every[:, 0]))
    y_range = _widened(y_range or _extent(np.append(every[:, 1], 0)))

    plot = rect.inflate(-2 * margin, -2 * margin)
    above = round(1.7 * size) if y_label or any(each.label for each in series) else 0
    below = round(1.3 * size) * (axes + bool(x_label))
    left = max(text.width(_figure(y), size) for y in ticks(*y_range)) + margin if axes else 0
    left = left + inset[0]
    above = above + inset[1]
    _captions(surface, plot, series, x_label, y_label, size)
    plot = pygame.Rect(plot.x + left, plot.y + above, plot.width - left, plot.height - above - below)
    if axes:
        _grid(surface, plot, x_range, y_range, size)
    low, high = np.transpose([x_range, y_range])
    for each, points in zip(series, lines, strict=True):
        shares = np.clip((points - low) / (high - low), 0, 1)
        _line(surface, plot.bottomleft + shares * (plot.width, -plot.height), each, scale)


def phase_plot(surface: pygame.Surface, rect: pygame.Rect, axes: Sequence[Series], scale: float = 1.0) -> None:
    """Plot the path of two series against each other, or of three as shares in a triangle (a ternary plot).

    A dot marks the end of the path.
    """
    rounded_box(surface, rect, FIELD, round(7 * scale))
    size = round(10 * scale)
    values = np.column_stack([np.asarray(each.ys, float) for each in axes])
    plot = rect.inflate(-round(16 * scale), -round(38 * scale))
    if len(axes) == 3:
        half = plot.height / math.sqrt(3)
        frame = np.array([plot.midtop, (plot.centerx + half, plot.bottom), (plot.centerx - half, plot.bottom)])
        values = values[values.any(axis=1)]
        path = values / values.sum(axis=1, keepdims=True) @ frame
        places = zip(frame.tolist(), ("midbottom", "midtop", "midtop"), strict=True)
        captions = [each.label for each in axes]
    else:
        frame = np.array([plot.topleft, plot.bottomleft, plot.bottomright])
        most = values.max(axis=0, initial=1)
        path = plot.bottomleft + values / most * (plot.width, -plot.height)
        places = zip([plot.bottomright, plot.topleft], ("topright", "bottomleft"), strict=True)
        captions = [f"{each.label}, 0 to {top:,.0f}" for each, top in zip(axes, most, strict=True)]
    pygame.draw.aalines(surface, RAISED, len(axes) == 3, frame.tolist())
    for each, caption, ((x, y), anchor) in zip(axes, captions, places, strict=True):
        words = text.shorten(caption, size, rect.width // 2)
        text.draw(surface, words, (x, y + (2 if "top" in anchor else -2) * scale), size, each.colour, anchor=anchor)
    for step in range(FADES):
        piece = path[len(path) * step // FADES : len(path) * (step + 1) // FADES + 1]
        _line(surface, piece, Series((), mix(FIELD, ACCENT, 0.25 + 0.75 * (step + 1) / FADES)), scale)
    if len(path):
        pygame.draw.aacircle(surface, TEXT, path[-1].tolist(), 3 * scale)


def ticks(low: float, high: float, most: int = 5) -> list[float]:
    """Round numbers from `low` to `high`, in steps of 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(power * each for each in (1, 2, 5, 10) if (high - low) / (power * each) <= most + 1e-9)
    return [count * step for count in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def _extent(values: NDArray[np.float64]) -> Span:
    return (float(values.min()), float(values.max())) if len(values) else (0, 1)


def _widened(span: Span) -> Span:
    return span if span[1] - span[0] > 1e-9 * abs(span[0]) else (span[0], span[0] + max(abs(span[0]), 1))


def _figure(value: float) -> str:
    return f"{value / 1000:g}k" if abs(value) >= 10_000 else f"{value:g}"


def _captions(
    surface: pygame.Surface, area: pygame.Rect, series: Sequence[Series], x_label: str, y_label: str, size: int
) -> None:
    """Write the names of the axes, and the legend at the top right."""
    text.draw(surface, y_label, (area.left, area.top - size // 4), size, DIM)
    text.draw(surface, x_label, (area.right, area.bottom + size // 3), size, DIM, anchor="bottomright")
    right = area.right
    for each in reversed([each for each in series if each.label]):
        right = text.draw(surface, each.label, (right, area.top - size // 4), size, each.colour, anchor="topright").x
        right -= size


def _grid(surface: pygame.Surface, plot: pygame.Rect, x_range: Span, y_range: Span, size: int) -> None:
    for value in ticks(*y_range):
        y = float(np.interp(value, y_range, (plot.bottom, plot.top)))
        pygame.draw.line(surface, CONTROL, (plot.left, y), (plot.right, y))
        text.draw(surface, _figure(value), (plot.left - size // 2, y), size, DIM, anchor="midright")
    for value in ticks(*x_range):
        x = min(float(np.interp(value, x_range, (plot.left, plot.right))), plot.right - size // 2)
        text.draw(surface, _figure(value), (x, plot.bottom + size // 5), size, DIM, anchor="midtop")


def _line(surface: pygame.Surface, pixels: ChartPoints, series: Series, scale: float) -> None:
    """Draw one series. pygame smooths only hairlines, so a thicker line is several of them side by side."""
    if len(pixels) < 2:
        return
    pieces = pixels[np.newaxis]
    if series.dashed:
        along = np.append(0, np.cumsum(np.hypot(*np.diff(pixels, axis=0).T)))
        ends = (np.arange(0, along[-1], 9 * scale)[:, np.newaxis] + (0, 5 * scale)).ravel()
        pieces = np.column_stack([np.interp(ends, along, axis) for axis in pixels.T]).reshape(-1, 2, 2)
    for shift in np.arange(-0.3 * scale, 0.6 * scale, 0.6):
        for piece in (pieces + np.array([shift / 2, shift])).tolist():
            pygame.draw.aalines(surface, series.colour, False, piece)
