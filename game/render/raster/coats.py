"""Enlarges the cells of a world's layers to pixels, and colours them.

A *coat* is a grid of levels from 0 to 1, with a colour and a way to use it. The coats go on one over another.
The levels are enlarged with a quadratic B-spline, which blends the three nearest cells along each axis. They are
coloured only after that, so an edge is a sharp, round curve at any zoom.

`paint_coats` is the fast form of `_draw_with_pygame` in `flat/layers.py`.
"""

from typing import NamedTuple

import numpy as np

from game.render.raster.pixels import CACHE_LINE, OPAQUE, ClipRect, band
from game.sim.base.kernels import Floats1, Floats2, Floats3, Ints1, Numeric, Pixels1, Pixels2, formula, kernel
from game.sim.base.vec3 import larger, smaller

SOIL, GRASS, ZONE, HAZE, GLOW = range(5)  # the kinds of coat, from the bottom to the top

# Constants are float32, because numba would widen `float32 * 0.5` to float64 and halve the loops' speed.
ZERO, ONE, WHITE = np.array([0, 1, 255], np.float32)
GRASS_SHADOW = np.float32(0.36)  # the share of its colour that grass has between the blades
GRASS_LIGHT = np.float32(0.38)  # the share that is added at the tip of a blade
TIP_COVER = np.float32(2.2)  # the opacity that a tip gains for each level
ZONE_EDGE = np.float32(0.4)  # the level at which a zone's outline runs
ZONE_INSIDE = np.float32(0.09)  # the opacity anywhere inside the outline
ZONE_BY_LEVEL = np.float32(0.17)  # the opacity that is added at the highest level
ZONE_RIM = np.float32(0.3)  # the opacity that is added on the rim
RIM_WIDTH = np.float32(2.5)  # pixels
GLOW_WHITENESS = np.float32(110)  # added to every channel at the highest level

Channels = tuple[Numeric, Numeric, Numeric]  # red, green and blue, from 0 to 255


class Coats(NamedTuple):
    kinds: Ints1
    colours: Floats2  # (coats, 3)
    levels: Floats3  # (coats, rows + 2, columns + 2): the cells, and a border of their neighbours


class Samples(NamedTuple):
    """Where each pixel along one axis of the viewport looks."""

    cells: Ints1  # the first of its three cells
    weights: Floats2  # (3, pixels + CACHE_LINE): how much of each it takes. The spare ones are for `_widen`.
    texels: Ints1  # its place in the picture of the blades
    cell_runs: Ints1  # the bounds of the runs of pixels that have the same cells
    texel_runs: Ints1  # the bounds of the runs of pixels whose texels lie side by side


@formula
def _clamped(share: Numeric) -> Numeric:
    return smaller(larger(share, ZERO), ONE)


@formula
def _covered(under: Channels, colour: Channels, shade: Numeric, cover: Numeric) -> Channels:
    """Lay `shade` times a colour over a pixel, with the opacity `cover`."""
    return (
        under[0] + (colour[0] * shade - under[0]) * cover,
        under[1] + (colour[1] * shade - under[1]) * cover,
        under[2] + (colour[2] * shade - under[2]) * cover,
    )


@formula
def with_wash(under: Channels, colour: Channels, level: Numeric) -> Channels:
    """A flat colour whose opacity is the level. This serves for soil and for haze."""
    return _covered(under, colour, ONE, level)


@formula
def with_grass(under: Channels, colour: Channels, level: Numeric, blade: Numeric) -> Channels:
    """`blade` is the height of the grass at this pixel, from 0 to 1. As the level falls, the highest parts go last."""
    cover = smaller(level * (level + blade * TIP_COVER), ONE)
    return _covered(under, colour, GRASS_SHADOW + GRASS_LIGHT * blade * level, cover)


@formula
def with_zone(under: Channels, colour: Channels, level: Numeric, sharpness: Numeric) -> Channels:
    """A translucent zone with a thin rim. `sharpness` is the pixels that it takes an edge to rise by a whole level."""
    depth = (level - ZONE_EDGE) * sharpness  # roughly the pixels from the outline, inward
    inside = _clamped(depth)
    rim = _clamped(RIM_WIDTH - depth)
    return with_wash(under, colour, inside * (ZONE_INSIDE + ZONE_RIM * rim) + _fullness(level))


def with_soft_zone(under: Channels, colour: Channels, level: Numeric) -> Channels:
    """`with_zone` for a picture that is enlarged afterward, in which a sharp outline would turn into steps."""
    return with_wash(under, colour, ZONE_INSIDE * level + _fullness(level))


@formula
def _fullness(level: Numeric) -> Numeric:
    """The opacity that shows how much a zone holds. It is steep, because even a nearly empty zone has a high level."""
    square = level * level
    return ZONE_BY_LEVEL * square * square


@formula
def with_glow(under: Channels, colour: Channels, level: Numeric) -> Channels:
    """Add light. The brightest parts turn white, as in a photograph of a lamp."""
    white = GLOW_WHITENESS * level * level * level
    return (
        under[0] + colour[0] * level + white,
        under[1] + colour[1] * level + white,
        under[2] + colour[2] * level + white,
    )


@formula
def _widen(cells: Floats1, across: Samples, wide: Floats1) -> bool:
    """Enlarge one row of cells to the width of the viewport. Return whether there is anything in it.

    A run of pixels shares its three cells, so its loop vectorises.
    The run is rounded up to whole cache lines, and the next run overwrites the surplus.
    """
    filled = False
    for column in range(np.uint64(len(cells))):
        filled |= cells[column] > 0
    if not filled:
        wide[:] = 0
        return False
    first, second, third = across.weights[0], across.weights[1], across.weights[2]
    for run in range(np.uint64(len(across.cell_runs) - 1)):
        start = np.uint64(across.cell_runs[run])
        length = _whole_lines(across.cell_runs[run + np.uint64(1)] - across.cell_runs[run])
        at = np.uint32(across.cells[start])
        before, here, after = cells[at], cells[at + np.uint32(1)], cells[at + np.uint32(2)]
        for step in range(np.uint64(length)):
            x = start + step
            wide[x] = before * first[x] + here * second[x] + after * third[x]
    return True


@formula
def _whole_lines(pixels: int) -> int:
    """Pixels rounded up to whole cache lines. A vectorised loop over that many has none left to do one by one."""
    return (pixels + CACHE_LINE - 1) // CACHE_LINE * CACHE_LINE


@formula
def _lay_blades(heights: Floats1, across: Samples, blades: Floats1) -> None:
    """Repeat one row of the picture of the blades across the viewport."""
    runs = across.texel_runs
    if len(runs) * CACHE_LINE > len(across.texels):  # the picture is stretched, so the runs are too short to help
        for x in range(np.uint64(len(across.texels))):
            blades[x] = heights[np.uint32(across.texels[x])]
        return
    for run in range(len(runs) - 1):
        start = np.uint64(runs[run])
        texel = np.uint64(across.texels[start])
        for step in range(np.uint64(runs[run + 1]) - start):
            blades[start + step] = heights[texel + step]


@formula
def _coat_row(
    row: Floats2, kind: int, colour: Channels, wide: Floats2, weights: Channels, blades: Floats1, sharpness: Numeric
) -> None:
    """Put one coat on a row of pixels. Each kind has a loop of its own, so that the loops vectorise."""
    red, green, blue = row[0], row[1], row[2]
    width = np.uint64(len(red))
    if kind in (SOIL, HAZE):
        for x in range(width):
            red[x], green[x], blue[x] = with_wash((red[x], green[x], blue[x]), colour, _level(wide, weights, x))
    elif kind == GRASS:
        for x in range(width):
            level = _level(wide, weights, x)
            red[x], green[x], blue[x] = with_grass((red[x], green[x], blue[x]), colour, level, blades[x])
    elif kind == ZONE:
        for x in range(width):
            level = _level(wide, weights, x)
            red[x], green[x], blue[x] = with_zone((red[x], green[x], blue[x]), colour, level, sharpness)
    else:
        for x in range(width):
            red[x], green[x], blue[x] = with_glow((red[x], green[x], blue[x]), colour, _level(wide, weights, x))


@formula
def _level(wide: Floats2, weights: Channels, x: Numeric) -> Numeric:
    return wide[0, x] * weights[0] + wide[1, x] * weights[1] + wide[2, x] * weights[2]


@formula
def _unpack(pixels: Pixels1, row: Floats2) -> None:
    for x in range(np.uint64(len(pixels))):
        row[0, x] = np.float32(np.int32(pixels[x] >> 16 & 255))
        row[1, x] = np.float32(np.int32(pixels[x] >> 8 & 255))
        row[2, x] = np.float32(np.int32(pixels[x] & 255))


@formula
def _pack(row: Floats2, pixels: Pixels1) -> None:
    for x in range(np.uint64(len(pixels))):
        red = np.int32(smaller(row[0, x], WHITE))
        green = np.int32(smaller(row[1, x], WHITE))
        blue = np.int32(smaller(row[2, x], WHITE))
        pixels[x] = np.uint32(OPAQUE | red << 16 | green << 8 | blue)


@kernel
def paint_coats(
    part: int, parts: int, pixels: Pixels1, clip: ClipRect, backdrop: Pixels2, which: Ints1,
    coats: Coats, across: Samples, down: Samples, tufts: Floats2, sharpness: np.float32,
) -> None:  # fmt: skip
    """Fill one band of the viewport, which is the clip. Row y of the picture starts as `backdrop[which[y]]`.

    Each row of cells is widened once, and kept for as long as the rows of pixels need it.
    """
    pitch, left, top, right, bottom = band(clip, part, parts)
    count = len(coats.kinds)
    padded = _whole_lines(right - left) + CACHE_LINE  # with room for the surplus of `_widen`
    memory = np.zeros((count + 2) * 3 * padded + CACHE_LINE, np.float32)
    # Start where a cache line does, because a vector that lies across two of them is slow to load.
    past = np.int64(memory.ctypes.data) // memory.itemsize % CACHE_LINE
    buffers = memory[CACHE_LINE - past : len(memory) - past].reshape((count + 2, 3, padded))
    row = buffers[0]  # red, green and blue
    blades = buffers[1, 0]
    wide = buffers[2:]  # for each coat, row r of its cells is kept in slot r % 3
    filled = np.zeros((count, 3), np.bool_)
    held = np.full(3, -1)
    weights = np.empty(3, np.float32)
    for y in range(top, bottom):
        line = y - clip.top
        for k in range(3):
            cell = down.cells[line] + k
            slot = cell % 3
            weights[slot] = down.weights[k, line]
            if held[slot] != cell:
                held[slot] = cell
                for coat in range(count):
                    filled[coat, slot] = _widen(coats.levels[coat, cell], across, wide[coat, slot])
        _unpack(backdrop[which[y], left:right], row)
        has_blades = False
        for coat in range(count):
            if not (filled[coat, 0] or filled[coat, 1] or filled[coat, 2]):
                continue
            if coats.kinds[coat] == GRASS and not has_blades:
                has_blades = True
                _lay_blades(tufts[down.texels[line]], across, blades)
            colour = coats.colours[coat, 0], coats.colours[coat, 1], coats.colours[coat, 2]
            shares = weights[0], weights[1], weights[2]
            _coat_row(row, coats.kinds[coat], colour, wide[coat], shares, blades, sharpness)
        _pack(row, pixels[y * pitch + left : y * pitch + right])
