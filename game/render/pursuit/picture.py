"""Keeps the bug problem's picture up to date from frame to frame, without ever making a frame wait for it."""

import itertools
import time
from collections.abc import Iterator

import numpy as np

from game.render.pursuit.drawing import Drawing, Viewport
from game.render.pursuit.raster import Segments, blank, draw, draw_in_batches
from game.sim.base.kernels import Bytes3

FRAME_BUDGET = 0.007  # seconds of inking in one frame; what is left over waits for the next


class _Layer:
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

    def _inking(self, *groups: Iterator[Segments]) -> Iterator[None]:
        for strokes in itertools.chain(*groups):
            yield from draw_in_batches(self.pixels, strokes)
            yield  # even strokes that are all out of view took time to reject


class Picture:
    """Draws a run for the window.

    A zoom, a resize or a step back needs a fresh layer. If that takes more than a frame, the old one stands in,
    stretched to fit, until the new one is ready.
    """

    def __init__(self, budget: float = FRAME_BUDGET) -> None:
        self.settled = False  # whether the last frame was complete and sharp
        self._budget = budget
        self._shown: _Layer | None = None
        self._draft: _Layer | None = None

    def frame(self, drawing: Drawing, progress: float) -> Bytes3:
        """The pixels of `drawing` when `progress` steps have been walked, shaped (height, width, 4)."""
        layer = self._best_layer(drawing, int(progress))
        if layer.drawing == drawing:
            drawing = layer.drawing  # the same, with its bends already worked out
        pixels = layer.pixels.copy() if layer.drawing.view == drawing.view else _stretched(layer, drawing.view)
        for strokes in drawing.moving_parts(progress):
            draw(pixels, strokes)
        return pixels

    def _best_layer(self, drawing: Drawing, steps: int) -> _Layer:
        """Spend this frame's budget, and return the nearest entity there is to what was asked for."""
        deadline = time.perf_counter() + self._budget
        if self._shown is None or self._shown.drawing.course is not drawing.course:
            self._shown, self._draft = _Layer(drawing), None

        def suits(layer: _Layer) -> bool:
            return layer.drawing == drawing and layer.steps <= steps

        self.settled = False
        if suits(self._shown):
            self._draft = None
            self._shown.extend(steps)
            self.settled = self._shown.work_until(deadline)
            return self._shown
        # A draft that a pan or a scrub has overtaken is still finished, or a long drag would never see a new picture.
        if self._draft is None or steps == 0 or not _alike(self._draft.drawing, drawing):
            self._draft = _Layer(drawing)
            self._draft.extend(steps)
        if self._draft.work_until(deadline):
            self._shown, self._draft = self._draft, None
            self.settled = suits(self._shown) and self._shown.steps == steps
        return self._shown


def _alike(one: Drawing, other: Drawing) -> bool:
    """Whether two drawings of a course differ by no more than a pan."""
    return (one.look, one.view.size, one.view.zoom) == (other.look, other.view.size, other.view.zoom)


def _stretched(layer: _Layer, view: Viewport) -> Bytes3:
    """A layer's pixels as they would lie in another view."""
    old = layer.drawing.view
    ratio = old.scale / view.scale
    shift = old.origin - view.origin * ratio
    columns = np.floor((np.arange(view.size[0]) + 0.5) * ratio + shift.real).astype(np.intp)
    rows = np.floor((np.arange(view.size[1]) + 0.5) * ratio + shift.imag).astype(np.intp)
    left, right = np.searchsorted(columns, [0, old.size[0]])
    top, bottom = np.searchsorted(rows, [0, old.size[1]])
    pixels = blank(view.size, layer.drawing.look.inks.ground)
    source = layer.pixels.view(np.uint32)[..., 0]
    pixels.view(np.uint32)[top:bottom, left:right, 0] = source[rows[top:bottom]].take(columns[left:right], axis=1)
    return pixels
