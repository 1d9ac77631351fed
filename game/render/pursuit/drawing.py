"""The bug problem's picture as strokes, which the window, PNG files and SVG files all draw from."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.pursuit.course import CANVAS, RADIUS, Course, Points
from game.pursuit.theory import Theory
from game.render.pursuit.look import PursuitLook
from game.render.raster.segments import Segments

MAX_ZOOM = 400.0  # enough to fill the view with the last step of the finest run
STROKES_AT_ONCE = 4000
FEW_BUGS = 12  # up to this many, paths have room for a glow and each bug gets its own spiral

# A bug faces along the real axis and is two units long. Each part is strokes from one point to another, on one side.
_SHELL = np.array([(-0.32, 0.02)])
_HEAD = np.array([(0.66, 0.76)])
_SEAM = np.array([(-0.9, 0.3)])
_SPOTS = np.array([(-0.45 + 0.28j,) * 2, (0.03 + 0.3j,) * 2])
_FEELERS = np.array([(0.8 + 0.1j, 1.15 + 0.2j), (1.15 + 0.2j, 1.32 + 0.45j)])
_LEGS = np.array(  # hip, knee, foot
    [
        (0.2 + 0.3j, 0.42 + 0.72j, 0.75 + 0.85j),
        (-0.1 + 0.3j, -0.08 + 0.82j, -0.25 + 1.08j),
        (-0.4 + 0.3j, -0.65 + 0.72j, -1 + 0.85j),
    ]
)


@dataclass(frozen=True)
class Viewport:
    """The one transform from canvas to pixels. Unzoomed, the polygon spans 90% of the shorter side."""

    size: tuple[int, int]
    zoom: float = 1.0
    focus: complex = 0j  # the point of the canvas that is in the middle

    @property
    def scale(self) -> float:
        """Pixels to a canvas unit."""
        return self.zoom * min(self.size) / CANVAS

    @property
    def origin(self) -> complex:
        """The pixel at which the polygon's centre lies."""
        return complex(*self.size) / 2 - self.focus * self.scale

    def to_pixels(self, points: Points) -> Points:
        return points * self.scale + self.origin

    def to_canvas(self, pixel: complex) -> complex:
        return (pixel - self.origin) / self.scale

    def panned(self, pixels: complex) -> "Viewport":
        """The view after dragging the picture by `pixels`. Its middle never leaves the canvas."""
        return replace(self, focus=within_canvas(self.focus - pixels / self.scale))

    def zoomed(self, factor: float, pixel: complex) -> "Viewport":
        """The view magnified about `pixel`."""
        zoom = min(max(self.zoom * factor, 0.5), MAX_ZOOM)
        anchor = self.to_canvas(pixel)
        return replace(self, zoom=zoom, focus=within_canvas(anchor + (self.focus - anchor) * self.zoom / zoom))


def within_canvas(point: complex) -> complex:
    return complex(*np.clip([point.real, point.imag], -CANVAS / 2, CANVAS / 2))


@dataclass(frozen=True)
class Drawing:
    """The strokes of one course, with one look, through one viewport.

    Widths follow the view's size, but not its zoom.
    """

    course: Course
    look: PursuitLook
    view: Viewport
    tolerance: float = 0.25  # the most pixels by which a drawn path may stray from the true one

    def backdrop(self) -> Iterator[Segments]:
        """What is there before the first step: the polygon, the starting places and the theory's spiral."""
        neutral = self.look.inks.neutral
        if self.look.polygon:
            corners = self.course.settings.corners
            yield self._strokes(corners, np.roll(corners, -1), self._faded(neutral, 0.36), 1.5 * self._pen)
            yield self._strokes(corners, corners, self._faded(neutral, 0.6), 5.5 * self._pen)
        if self.look.paths:
            yield self._strokes(self.course.points[0], self.course.points[0], self._colours, 7.5 * self._pen)
        if self.look.spiral and self.look.theory and (theory := Theory.of(self.course)):
            # Dashes shrink with the radius, so the spiral looks the same at every zoom.
            shrink = 0.02 * math.sin(theory.pitch)
            radii = RADIUS * np.exp(-np.arange(0, math.log(RADIUS * self.view.scale), shrink))
            starts = self.course.points[0, : None if self.course.settings.bugs <= FEW_BUGS else 1]
            points = theory.spiral(radii)[:, None] * starts
            yield self._strokes(points[:-1:2], points[1::2], neutral, 1.4 * self._pen)

    def chase_lines(self, first: int, last: int) -> Iterator[Segments]:
        """The lines from bug to target that belong to steps `first` to `last`, both included."""
        if self.look.chase_lines:
            every = self.look.lines_every or self._suitable_spacing()
            rows = self.course.points[math.ceil(first / every) * every : last + 1 : every]
            for top in range(0, len(rows), self._rows_at_once):
                starts = rows[top : top + self._rows_at_once]
                ends = starts[:, self.course.settings.targets]
                yield self._strokes(starts, ends, self._faded(self._colours, 0.55), self._pen)

    def paths(self, first: int, last: int) -> Iterator[Segments]:
        """The bugs' paths, from the last bend before step `first` to the last bend before step `last`.

        The piece after the last bend is still growing, so `moving_parts` draws it.
        """
        bends = self._bends[self._bend_before(first) : self._bend_before(last) + 1]
        for top in range(0, len(bends) - 1, self._rows_at_once):
            points = self.course.points[bends[top : top + self._rows_at_once + 1]]
            yield from self._path_strokes(points[:-1], points[1:])

    def moving_parts(self, progress: float) -> Iterator[Segments]:
        """The bugs, their lines of sight and the newest piece of each path. `progress` may end within a step."""
        steps = int(progress)
        places = self.course.places(progress)
        if self.look.chase_lines:
            yield self._strokes(
                places, places[self.course.settings.targets], self._faded(self._colours, 0.8), self._pen
            )
        if progress > 0:
            yield from self._path_strokes(self.course.points[self._bends[self._bend_before(steps)]], places)
        if self.look.show_bugs:
            yield from self._bugs(places, progress)

    def whole(self, steps: int) -> Iterator[Segments]:
        """Everything there is to see after this many steps, from back to front."""
        yield from self.chase_lines(0, steps)
        yield from self.paths(0, steps)
        yield from self.backdrop()
        yield from self.moving_parts(steps)

    def _bugs(self, places: Points, progress: float) -> Iterator[Segments]:
        """Beetles that face their targets.

        They shrink as they come together, so as not to hide the middle of the spiral.
        """
        spacing = float(np.abs(np.roll(places, 1) - places).mean()) * self.view.scale
        size = min(max(0.4 * spacing, 4 * self._pen), 14 * self._pen)  # half a bug's length, in pixels
        frames = self._headings(int(progress)) * size / self.view.scale
        inks = self.look.inks

        def part(shape: Points, colours: ArrayLike, width: float) -> Segments:
            points = places + shape[:, :, None] * frames
            return self._strokes(points[:, 0], points[:, 1], colours, width * size)

        def cut(shape: Points, width: float) -> Segments:
            return replace(part(shape, inks.ground, width), ground=(255, 255, 255) if inks.dark else (0, 0, 0))

        stride = 0.22 * math.sin(progress * self.course.settings.step / 4)
        yield cut(np.vstack([_SHELL, _HEAD]), 1.2)  # clears the paths from under the bug
        yield part(_limbs(stride), 0.5 * (self._colours + inks.neutral), 0.1)
        yield part(_HEAD, inks.neutral, 0.62)
        yield cut(_SHELL, 1.26)
        yield part(_SHELL, self._colours, 1.16)
        yield cut(_SEAM, 0.09)
        yield cut(np.vstack([_SPOTS, _SPOTS.conj()]), 0.24)

    def _headings(self, steps: int) -> Points:
        """Unit vectors to the targets.

        At the end a bug keeps its last heading, since it may have met or passed its target.
        """
        here = self.course.points[max(min(steps, self.course.last_step - 1), 0)]
        return np.asarray(np.exp(1j * np.angle(here[self.course.settings.targets] - here)))

    def _suitable_spacing(self) -> int:
        """Steps between chase lines that show a whirl without filling it in. Many bugs need fewer lines."""
        settings = self.course.settings
        return max(1, round((10 + self.course.last_step * settings.step / 120) / settings.step))

    def _path_strokes(self, starts: Points, ends: Points) -> Iterator[Segments]:
        if self.look.paths:
            bugs = self.course.settings.bugs
            width = self._pen * float(np.interp(bugs, [6, 36], [2.8, 2.1]))  # any thinner, and crowded paths make moiré
            if bugs <= FEW_BUGS and self.look.inks.dark:
                glow = self._strokes(starts, ends, self._faded(self._colours, 0.26), 2.2 * width)
                yield replace(glow, fade=glow.width)
            yield self._strokes(starts, ends, self._colours, width)

    def _strokes(self, starts: Points, ends: Points, colours: ArrayLike, width: float) -> Segments:
        """Segments between points of the canvas. `colours` is one colour, or one for each column of points."""
        each = np.broadcast_to(np.asarray(colours, np.float64), (*starts.shape, 3)).reshape(-1, 3)
        to_pixels = self.view.to_pixels
        return Segments(to_pixels(starts).ravel(), to_pixels(ends).ravel(), each, width, self.look.inks.ground)

    def _faded(self, colours: ArrayLike, strength: float) -> NDArray[np.float64]:
        return np.asarray(np.multiply(colours, strength) + np.multiply(self.look.inks.ground, 1 - strength))

    def _bend_before(self, steps: int) -> int:
        return int(np.searchsorted(self._bends, steps, side="right")) - 1

    @cached_property
    def _bends(self) -> NDArray[np.intp]:
        """The steps at which the drawn paths bend: as few as keep within the tolerance, and all when zoomed far in.

        A chord across m steps that each swerve by d strays from the path by m²·d/8. Rounding to whole steps can
        double a chord, so each aims at a quarter of the tolerance.
        """
        chords = np.cumsum(np.sqrt(self.course.swerves * self.view.scale / (2 * self.tolerance))).astype(np.intp)
        return np.unique([0, *(np.flatnonzero(np.diff(chords, prepend=0)) + 1), self.course.last_step])

    @cached_property
    def _colours(self) -> NDArray[np.float64]:
        return self.look.inks.colours(self.course.settings.bugs)

    @property
    def _pen(self) -> float:
        """The width of a thin line, in pixels."""
        return max(min(self.view.size) / 700, 1.0)

    @property
    def _rows_at_once(self) -> int:
        return STROKES_AT_ONCE // self.course.settings.bugs


def _limbs(stride: float) -> Points:
    """Six jointed legs and two feelers. An insect swings three legs forward while the other three push back."""
    swing = stride * np.outer([1, -1, 1], [0, 0.6, 1])
    legs = np.vstack([_LEGS + swing, _LEGS.conj() - swing])
    return np.vstack([legs[:, :2], legs[:, 1:], _FEELERS, _FEELERS.conj()])
