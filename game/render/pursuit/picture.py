"""Keeps the bug problem's picture up to date from frame to frame, without ever making a frame wait for it."""

import itertools
import time
from collections.abc import Iterator

import numpy as np

from game.render.pursuit.drawing import Drawing, View
from game.render.pursuit.raster import Strokes, blank, draw, draw_in_batches
from game.sim.base.kernels import Bytes3

FRAME_BUDGET = 0.007  # seconds of inking in one frame; what is left over waits for the next


class _Sheet:
    """The lasting part of one drawing. Ink is only ever added, so a running frame pays for its new steps alone."""

    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self.pixels = blank(drawing.view.size, drawing.look.inks.ground)
        self.steps = 0  # how far the ink reaches once the work in hand is done
        self._work = self._inking(drawing.backdrop(), drawing.chase_lines(0, 0))

    def extend(self, steps: int) -> None:
        """Add the ink up to `steps` to the work in hand."""
        if steps > self.steps:
            new = self._inking(self.drawing.paths(self.steps, steps), self.drawing.chase_lines(self.steps + 1, steps))
            self.steps, self._work = steps, itertools.chain(self._work, new)

    def work_until(self, deadline: float) -> bool:
        """Ink until the clock reads `deadline`, and tell whether all is done."""
        if any(time.perf_counter() > deadline for _ in self._work):
            return False
        self._work = iter(())
        return True

    def _inking(self, *layers: Iterator[Strokes]) -> Iterator[None]:
        for strokes in itertools.chain(*layers):
            yield from draw_in_batches(self.pixels, strokes)
            yield  # even strokes that are all out of view took time to reject


class Picture:
    """Draws a run for the window.

    A zoom, a resize or a step back needs a fresh sheet. If that takes more than a frame, the old one stands in,
    stretched to fit, until the new one is ready.
    """

    def __init__(self, budget: float = FRAME_BUDGET) -> None:
        self.settled = False  # whether the last frame was complete and sharp
        self._budget = budget
        self._shown: _Sheet | None = None
        self._draft: _Sheet | None = None

    def frame(self, drawing: Drawing, progress: float) -> Bytes3:
        """The pixels of `drawing` when `progress` steps have been walked, shaped (height, width, 4)."""
        sheet = self._best_sheet(drawing, int(progress))
        if sheet.drawing == drawing:
            drawing = sheet.drawing  # the same, with its bends already worked out
        pixels = sheet.pixels.copy() if sheet.drawing.view == drawing.view else _stretched(sheet, drawing.view)
        for strokes in drawing.moving_parts(progress):
            draw(pixels, strokes)
        return pixels

    def _best_sheet(self, drawing: Drawing, steps: int) -> _Sheet:
        """Spend this frame's budget, and return the nearest thing there is to what was asked for."""
        deadline = time.perf_counter() + self._budget
        if self._shown is None or self._shown.drawing.course is not drawing.course:
            self._shown, self._draft = _Sheet(drawing), None

        def suits(sheet: _Sheet) -> bool:
            return sheet.drawing == drawing and sheet.steps <= steps

        self.settled = False
        if suits(self._shown):
            self._draft = None
            self._shown.extend(steps)
            self.settled = self._shown.work_until(deadline)
            return self._shown
        # A draft that a pan or a scrub has overtaken is still finished, or a long drag would never see a new picture.
        if self._draft is None or steps == 0 or not _alike(self._draft.drawing, drawing):
            self._draft = _Sheet(drawing)
            self._draft.extend(steps)
        if self._draft.work_until(deadline):
            self._shown, self._draft = self._draft, None
            self.settled = suits(self._shown) and self._shown.steps == steps
        return self._shown


def _alike(one: Drawing, other: Drawing) -> bool:
    """Whether two drawings of a course differ by no more than a pan."""
    return (one.look, one.view.size, one.view.zoom) == (other.look, other.view.size, other.view.zoom)


def _stretched(sheet: _Sheet, view: View) -> Bytes3:
    """A sheet's pixels as they would lie in another view."""
    old = sheet.drawing.view
    ratio = old.scale / view.scale
    shift = old.origin - view.origin * ratio
    columns = np.floor((np.arange(view.size[0]) + 0.5) * ratio + shift.real).astype(np.intp)
    rows = np.floor((np.arange(view.size[1]) + 0.5) * ratio + shift.imag).astype(np.intp)
    left, right = np.searchsorted(columns, [0, old.size[0]])
    top, bottom = np.searchsorted(rows, [0, old.size[1]])
    pixels = blank(view.size, sheet.drawing.look.inks.ground)
    source = sheet.pixels.view(np.uint32)[..., 0]
    pixels.view(np.uint32)[top:bottom, left:right, 0] = source[rows[top:bottom]].take(columns[left:right], axis=1)
    return pixels
