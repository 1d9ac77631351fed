"""Keeps the bug problem's picture up to date from frame to frame, without ever making a frame wait for it."""

import itertools
import time
from collections.abc import Iterator

import numpy as np

from game.render.pursuit.drawing import Drawing, Viewport
from game.render.raster.segments import Segments, blank, draw, draw_in_batches
from game.sim.base.kernels import Bytes3

FRAME_BUDGET = 0.007  # seconds of drawing in one frame; what is left over waits for the next


class _Sheet:
    """The part of a drawing that stays from frame to frame.

    Strokes are only added, so a frame draws only its new steps.
    """

    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self.pixels = blank(drawing.view.size, drawing.look.inks.ground)
        self.steps = 0  # the last step that is drawn or queued
        self._work = self._inking(drawing.backdrop(), drawing.chase_lines(0, 0))

    def extend(self, steps: int) -> None:
        """Queue the strokes up to step number `steps`."""
        if steps > self.steps:
            new = self._inking(self.drawing.paths(self.steps, steps), self.drawing.chase_lines(self.steps + 1, steps))
            self.steps = steps
            self._work = itertools.chain(self._work, new)

    def work_until(self, deadline: float) -> bool:
        """Draw queued strokes until the clock reads `deadline`, and return whether all are done."""
        if any(time.perf_counter() > deadline for _ in self._work):
            return False
        self._work = iter(())
        return True

    def _inking(self, *groups: Iterator[Segments]) -> Iterator[None]:
        for strokes in itertools.chain(*groups):
            yield from draw_in_batches(self.pixels, strokes)
            yield  # even strokes that are all out of view took time to reject


class PursuitPicture:
    """Draws a run for the window.

    A zoom, a resize or a step back needs a fresh sheet. If drawing that takes more than a frame, the old sheet is
    shown, stretched to fit, until the new one is ready.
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
        """Spend this frame's time on drawing, and return the sheet that is closest to what was asked for."""
        deadline = time.perf_counter() + self._budget
        if self._shown is None or self._shown.drawing.course is not drawing.course:
            self._shown = _Sheet(drawing)
            self._draft = None

        def suits(sheet: _Sheet) -> bool:
            return sheet.drawing == drawing and sheet.steps <= steps

        self.settled = False
        if suits(self._shown):
            self._draft = None
            self._shown.extend(steps)
            self.settled = self._shown.work_until(deadline)
            return self._shown
        # Finish a draft even if a pan or a seek has made it stale, or a long drag would never show a new picture.
        if self._draft is None or steps == 0 or not _alike(self._draft.drawing, drawing):
            self._draft = _Sheet(drawing)
            self._draft.extend(steps)
        if self._draft.work_until(deadline):
            self._shown = self._draft
            self._draft = None
            self.settled = suits(self._shown) and self._shown.steps == steps
        return self._shown


def _alike(one: Drawing, other: Drawing) -> bool:
    """Whether two drawings of a course differ by no more than a pan."""
    return (one.look, one.view.size, one.view.zoom) == (other.look, other.view.size, other.view.zoom)


def _stretched(sheet: _Sheet, view: Viewport) -> Bytes3:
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
