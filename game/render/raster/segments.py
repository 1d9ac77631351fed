"""Draws the bug problem's strokes, anti-aliased and round-ended.

`_paint_compiled` is the fast form of `_paint_with_numpy`.

A stroke only ever lightens a pixel, or only ever darkens it. So the order of strokes does not matter, their joints do
not show, and a picture built up over many frames is the same as one drawn at once.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from game.pursuit.course import Points
from game.render.palette import Colour
from game.sim.base import kernels
from game.sim.base.kernels import Bytes3, Floats1, Floats2, Numeric, formula, kernel

SHARP = 1.2  # the pixels over which an edge fades; a little over 1 keeps slanted lines from looking like rope
BATCH_AREA = 30_000  # the pixels in one batch: a millisecond or two of numpy's work


@dataclass(frozen=True)
class Segments:
    """Straight strokes of one width, in pixels from the top left. Points are complex numbers, x + iy."""

    starts: Points
    ends: Points
    colours: NDArray[np.float64]  # (strokes, 3)
    width: float
    ground: Colour  # what an edge fades to: on a dark ground the strokes lighten, on a light one they darken
    fade: float = SHARP

    @property
    def reach(self) -> float:
        """How far from its middle line a stroke touches pixels."""
        return (self.width + self.fade) / 2

    def only(self, chosen: slice | NDArray[np.bool_]) -> "Segments":
        return replace(self, starts=self.starts[chosen], ends=self.ends[chosen], colours=self.colours[chosen])


def blank(size: tuple[int, int], ground: Colour) -> Bytes3:
    """Pixels of one colour, shaped (height, width, 4): red, green, blue and an opaque alpha."""
    pixel = np.array([*ground, 255], np.uint8).view(np.uint32)[0]
    return np.full((size[1], size[0], 1), pixel).view(np.uint8)


def draw(pixels: Bytes3, strokes: Segments) -> None:
    for _ in draw_in_batches(pixels, strokes):
        pass


def draw_in_batches(pixels: Bytes3, strokes: Segments) -> Iterator[None]:
    """Draw the strokes, pausing after each batch so that the caller can spread a large job over several frames."""
    strokes = _clipped(strokes, pixels.shape[1], pixels.shape[0])
    areas = np.cumsum(np.abs(strokes.ends - strokes.starts) + 2 * strokes.reach) * (2 * strokes.reach + 1)
    first = 0
    while first < len(areas):
        last = int(np.searchsorted(areas, areas[first] + BATCH_AREA))
        _draw_batch(pixels, strokes.only(slice(first, last)))
        first = last
        yield


def _clipped(strokes: Segments, width: int, height: int) -> Segments:
    """Cut the strokes to the picture (Liang and Barsky 1984). Zoomed in, one may be a thousand screens long."""
    margin = strokes.reach + 1
    enter, leave = np.zeros(len(strokes.starts)), np.ones(len(strokes.starts))
    spans = strokes.ends - strokes.starts
    for start, span, extent in ((strokes.starts.real, spans.real, width), (strokes.starts.imag, spans.imag, height)):
        rate = 1 / np.where(np.abs(span) < 1e-9, 1e-9, span)
        near, far = (-margin - start) * rate, (extent + margin - start) * rate
        enter, leave = np.maximum(enter, np.minimum(near, far)), np.minimum(leave, np.maximum(near, far))
    cut = replace(strokes, starts=strokes.starts + enter * spans, ends=strokes.starts + leave * spans)
    return cut.only(enter <= leave)


def _draw_batch(pixels: Bytes3, strokes: Segments) -> None:
    """Turn strokes into plain arrays for either back end."""
    # Darkening is lightening in the negative picture, and an exclusive or with 255 takes the negative.
    flip = 0 if sum(strokes.ground) < 384 else 255
    ground = np.abs(flip - np.array(strokes.ground, np.float32))
    contrasts = (np.abs(flip - strokes.colours) - ground).astype(np.float32)
    starts = strokes.starts - (0.5 + 0.5j)  # measured from pixel centres
    spans = strokes.ends - strokes.starts
    lines = np.column_stack([starts.real, starts.imag, spans.real, spans.imag]).astype(np.float32)
    paint = _paint_compiled if kernels.fast(_paint_compiled) else _paint_with_numpy
    paint(pixels, lines, contrasts, ground, flip, np.float32(strokes.reach), np.float32(strokes.fade))


@formula
def _coverage(along: Numeric, across: Numeric, run: Numeric, rise: Numeric, reach: Numeric, fade: Numeric) -> Numeric:
    """How much ink, from 0 to 1, a pixel gets at (along, across) from the start of a stroke that spans (run, rise)."""
    zero, one = np.float32(0), np.float32(1)
    share = (along * run + across * rise) / (run * run + rise * rise + np.float32(1e-12))
    share = np.minimum(np.maximum(share, zero), one)
    x, y = along - share * run, across - share * rise
    return np.minimum(np.maximum((reach - np.sqrt(x * x + y * y)) / fade, zero), one)


@kernel
def _paint_compiled(
    pixels: Bytes3, lines: Floats2, contrasts: Floats2, ground: Floats1, flip: int, reach: np.float32, fade: np.float32
) -> None:
    """Walk along each line's longer axis, and at each pixel of it ink a short column across the line."""
    height, width = pixels.shape[0], pixels.shape[1]
    for line in range(len(lines)):
        steep = abs(lines[line, 3]) > abs(lines[line, 2])
        axis = 1 if steep else 0
        start, side, run, rise = lines[line, axis], lines[line, 1 - axis], lines[line, 2 + axis], lines[line, 3 - axis]
        length, breadth = (height, width) if steep else (width, height)
        slope = rise / run if run else np.float32(0)
        half = reach * math.sqrt(1 + slope * slope)
        first, last = math.ceil(start + min(run, 0) - reach), math.floor(start + max(run, 0) + reach)
        for major in range(max(first, 0), min(last + 1, length)):
            along = np.float32(major) - start
            middle = side + slope * along
            for minor in range(max(math.ceil(middle - half), 0), min(math.floor(middle + half) + 1, breadth)):
                ink = _coverage(along, np.float32(minor) - side, run, rise, reach, fade)
                if ink > 0:
                    row, column = (major, minor) if steep else (minor, major)
                    for channel in range(3):
                        level = int(ground[channel] + ink * contrasts[line, channel])
                        pixels[row, column, channel] = max(pixels[row, column, channel] ^ flip, level) ^ flip


def _paint_with_numpy(
    pixels: Bytes3, lines: Floats2, contrasts: Floats2, ground: Floats1, flip: int, reach: np.float32, fade: np.float32
) -> None:
    """The same walk as the kernel's, with the columns of all lines side by side."""
    height, width = int(pixels.shape[0]), int(pixels.shape[1])
    steep = np.abs(lines[:, 3]) > np.abs(lines[:, 2])
    start, side, run, rise = np.where(steep[:, None], lines[:, [1, 0, 3, 2]], lines).T
    length, breadth = np.where(steep, height, width), np.where(steep, width, height).astype(np.float32)
    first = np.maximum(np.ceil(start + np.minimum(run, 0) - reach), 0)
    last = np.minimum(np.floor(start + np.maximum(run, 0) + reach), length - 1)
    counts = np.maximum(last - first + 1, 0).astype(np.intp)

    line = np.repeat(np.arange(len(lines)), counts)  # from here on, one entry for each column
    major = (np.arange(len(line)) - (counts.cumsum() - counts - first)[line]).astype(np.float32)
    start = start[line]
    side = side[line]
    run = run[line]
    rise = rise[line]
    steep = steep[line]
    along = major - start
    slope = rise / np.where(run == 0, 1, run)
    lowest = np.ceil(side + slope * along - reach * np.sqrt(1 + slope * slope))
    minor = lowest + np.arange(math.ceil(2 * math.sqrt(2) * reach), dtype=np.float32)[:, None]  # (across, columns)
    ink = _coverage(along, minor - side, run, rise, reach, fade)

    inked = (ink > 0) & (minor >= 0) & (minor < breadth[line])
    minor_stride, major_stride = np.where(steep, 4, 4 * width), np.where(steep, 4 * width, 4)
    places = minor.astype(np.intp) * minor_stride + major.astype(np.intp) * major_stride
    places = places[inked]
    ink = ink[inked]
    line = np.broadcast_to(line, inked.shape)[inked]
    for channel in range(3):
        levels = (ground[channel] + ink * contrasts[:, channel].take(line)).astype(np.uint8)
        (np.minimum if flip else np.maximum).at(pixels.reshape(-1)[channel:], places, levels ^ flip)
