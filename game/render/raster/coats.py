"""Enlarges the cells of a world's layers to pixels, and colours them.

A *coat* is a grid of levels from 0 to 1, with a colour and a way to use it. The coats go on one over another.
The levels are enlarged with a quadratic B-spline, which blends the three nearest cells along each axis. They are
coloured only after that, so an edge is a sharp, round curve at any zoom.

`paint_coats` is the fast form of `_draw_with_pygame` in `flat/layers.py`.
"""

from typing import NamedTuple

import numpy as np

from game.render.raster.pixels import OPAQUE, ClipRect, band
from game.render.raster.tiles import clamped
from game.sim.base import packets
from game.sim.base.kernels import Floats1, Floats2, Floats3, Ints1, Numeric, Pixels1, Pixels2, anywhere, formula, kernel
from game.sim.base.packets import LANES, Packet, multiply_add, register_lanes
from game.sim.base.vec3 import larger, smaller

SOIL, GRASS, ZONE, HAZE, GLOW = range(5)  # the kinds of coat, from the bottom to the top

# Constants are float32, because numba would widen `float32 * 0.5` to float64 and halve the loops' speed.
ONE, WHITE = np.array([1, 255], np.float32)
GRASS_SHADOW = np.float32(0.36)  # the share of its colour that grass has between the blades
GRASS_LIGHT = np.float32(0.38)  # the share that is added at the tip of a blade
TIP_COVER = np.float32(2.2)  # the opacity that a tip gains for each level
ZONE_EDGE = np.float32(0.4)  # the level at which a zone's outline runs
ZONE_INSIDE = np.float32(0.09)  # the opacity anywhere inside the outline
ZONE_BY_LEVEL = np.float32(0.17)  # the opacity that is added at the highest level
ZONE_RIM = np.float32(0.3)  # the opacity that is added on the rim
UNSEEN_ZONE = np.float32(0.3)  # up to this level, a zone changes no channel by as much as a half
RIM_WIDTH = np.float32(2.5)  # pixels
GLOW_WHITENESS = np.float32(110)  # added to every channel at the highest level
REGISTERS = 2  # in each packet of pixels; this is quicker than one

Channels = tuple[Numeric, Numeric, Numeric]  # red, green and blue, from 0 to 255


class Coats(NamedTuple):
    kinds: Ints1
    colours: Floats2  # (coats, 3)
    levels: Floats3  # (coats, rows + 2, columns + 2): the cells, and a border of their neighbours


class Samples(NamedTuple):
    """Where each pixel along one axis of the viewport looks."""

    cells: Ints1  # the first of its three cells
    weights: Floats2  # (3, pixels + LANES): how much of each it takes. The spare ones are for `_widen`.
    texels: Ints1  # its place in the picture of the blades
    cell_runs: Ints1  # the bounds of the runs of pixels that have the same cells
    texel_runs: Ints1  # the bounds of the runs of pixels whose texels lie side by side


@formula
def _blended(under: Channels, kept: Numeric, colour: Channels, added: Numeric) -> Channels:
    """`under × kept + colour × added`, in each channel."""
    return (
        multiply_add(under[0], kept, colour[0] * added),
        multiply_add(under[1], kept, colour[1] * added),
        multiply_add(under[2], kept, colour[2] * added),
    )


@formula
def with_wash(under: Channels, colour: Channels, level: Numeric) -> Channels:
    """A flat colour whose opacity is the level. This serves for soil and for haze."""
    return (
        multiply_add(colour[0] - under[0], level, under[0]),
        multiply_add(colour[1] - under[1], level, under[1]),
        multiply_add(colour[2] - under[2], level, under[2]),
    )


@formula
def with_grass(under: Channels, colour: Channels, level: Numeric, blade: Numeric) -> Channels:
    """`blade` is the height of the grass at this pixel, from 0 to 1. As the level falls, the highest parts go last."""
    cover = smaller(level * (level + blade * TIP_COVER), ONE)
    shade = multiply_add(level, GRASS_LIGHT * blade, GRASS_SHADOW)
    return _blended(under, ONE - cover, colour, shade * cover)


@formula
def with_zone(under: Channels, colour: Channels, level: Numeric, sharpness: Numeric) -> Channels:
    """A translucent zone with a thin rim. `sharpness` is the pixels that it takes an edge to rise by a whole level."""
    depth = (level - ZONE_EDGE) * sharpness  # roughly the pixels from the outline, inward
    inside = clamped(depth)
    rim = clamped(RIM_WIDTH - depth)
    return with_wash(under, colour, multiply_add(inside, multiply_add(rim, ZONE_RIM, ZONE_INSIDE), _fullness(level)))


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
        multiply_add(level, colour[0], under[0] + white),
        multiply_add(level, colour[1], under[1] + white),
        multiply_add(level, colour[2], under[2] + white),
    )


@formula
def _widen(cells: Floats1, across: Samples, wide: Floats1) -> None:
    """Enlarge one row of cells to the width of the viewport.

    A run of pixels shares its three cells. It is rounded up to whole packets, and the next run overwrites the surplus.
    """
    first, second, third = across.weights[0], across.weights[1], across.weights[2]
    for run in range(len(across.cell_runs) - 1):
        start = across.cell_runs[run]
        at = np.uint32(across.cells[np.uint32(start)])
        before, here, after = cells[at], cells[at + np.uint32(1)], cells[at + np.uint32(2)]
        for x in range(start, across.cell_runs[run + 1], LANES):
            level = before * packets.load(first, x, LANES) + here * packets.load(second, x, LANES)
            packets.store(wide, x, level + after * packets.load(third, x, LANES))


@formula
def _find_present(wide: Floats3, kinds: Ints1, present: Ints1) -> None:
    """For each packet of a row, set bit k of `present` if coat k has anything there. Patchy layers often do not."""
    lanes = register_lanes(32, REGISTERS)
    for column in range(len(present)):
        bits = 0
        for coat in range(len(wide)):
            first, second, third = wide[coat, 0], wide[coat, 1], wide[coat, 2]
            x = column * lanes
            highest = larger(packets.load(first, x, lanes), packets.load(second, x, lanes))
            highest = larger(highest, packets.load(third, x, lanes))
            bits |= anywhere(highest > (UNSEEN_ZONE if kinds[coat] == ZONE else 0)) << coat
        present[column] = bits


@formula
def _lay_blades(heights: Floats1, across: Samples, blades: Floats1) -> None:
    """Repeat one row of the picture of the blades across the viewport."""
    runs = across.texel_runs
    if len(runs) * LANES > len(across.texels):  # the picture is stretched, so the runs are too short to help
        for x in range(np.uint64(len(across.texels))):
            blades[x] = heights[np.uint32(across.texels[x])]
        return
    for run in range(len(runs) - 1):
        start = np.uint64(runs[run])
        texel = np.uint64(across.texels[start])
        for step in range(np.uint64(runs[run + 1]) - start):
            blades[start + step] = heights[texel + step]


@formula
def _level(wide: Floats2, weights: Channels, x: int) -> Packet:
    """Blend three widened rows of cells."""
    lanes = register_lanes(32, REGISTERS)
    level = packets.load(wide[0], x, lanes) * weights[0]
    level = multiply_add(packets.load(wide[1], x, lanes), weights[1], level)
    return multiply_add(packets.load(wide[2], x, lanes), weights[2], level)


@formula
def _with_coat(
    under: Channels, coats: Coats, coat: Numeric, level: Packet, blade: Packet, sharpness: Numeric
) -> Channels:
    kind = coats.kinds[coat]
    colour = coats.colours[coat, 0], coats.colours[coat, 1], coats.colours[coat, 2]
    if kind == GRASS:
        return with_grass(under, colour, level, blade)
    if kind == ZONE:
        return with_zone(under, colour, level, sharpness)
    if kind == GLOW:
        return with_glow(under, colour, level)
    return with_wash(under, colour, level)


@formula
def _channels_of(pixels: Packet) -> Channels:
    whole = np.int32(pixels)
    return np.float32(whole >> 16 & 255), np.float32(whole >> 8 & 255), np.float32(whole & 255)


@formula
def _pixels_of(channels: Channels) -> Packet:
    red = np.int32(smaller(channels[0], WHITE))
    green = np.int32(smaller(channels[1], WHITE))
    blue = np.int32(smaller(channels[2], WHITE))
    return np.uint32(red << 16 | green << 8 | blue) | OPAQUE


@kernel
def paint_coats(
    part: int, parts: int, pixels: Pixels1, clip: ClipRect, backdrop: Pixels2, which: Ints1,
    coats: Coats, across: Samples, down: Samples, tufts: Floats2, sharpness: np.float32,
) -> None:  # fmt: skip
    """Fill one band of the viewport, which is the clip. Row y of the picture starts as `backdrop[which[y]]`.

    Each row of cells is widened once, and kept for as long as the rows of pixels need it.
    """
    lanes = register_lanes(32, REGISTERS)
    pitch, left, top, right, bottom = band(clip, part, parts)
    width = right - left
    present = np.zeros((width + lanes - 1) // lanes, np.int32)
    padded = (len(present) + 1) * lanes  # with room for the surplus of `_widen`
    size = 3 * len(coats.kinds) * padded
    memory = np.zeros(size + LANES, np.float32)
    # For each coat, row r of its cells is kept in slot r % 3.
    wide = memory[packets.aligned_start(memory.ctypes.data) :][:size].reshape((-1, 3, padded))
    blades = np.zeros(padded, np.float32)
    has_grass = (coats.kinds == GRASS).any()
    held = np.full(3, -1)
    weights = np.empty(3, np.float32)
    for y in range(top, bottom):
        line = y - clip.top
        has_moved = False
        for k in range(3):
            cell = down.cells[line] + k
            slot = cell % 3
            weights[slot] = down.weights[k, line]
            if held[slot] != cell:
                held[slot] = cell
                has_moved = True
                for coat in range(len(wide)):
                    _widen(coats.levels[coat, cell], across, wide[coat, slot])
        if has_moved:
            _find_present(wide, coats.kinds, present)
        if has_grass:
            _lay_blades(tufts[down.texels[line]], across, blades)
        shares = weights[0], weights[1], weights[2]
        under = backdrop[which[y]]
        for x in range(0, width, lanes):
            painted = packets.load_some(under, left + x, lanes, width - x)
            bits = present[np.uint64(x // lanes)]
            if bits:
                channels = _channels_of(painted)
                blade = packets.load(blades, x, lanes)
                for k in packets.set_bits(bits):
                    channels = _with_coat(channels, coats, k, _level(wide[k], shares, x), blade, sharpness)
                painted = _pixels_of(channels)
            packets.store_some(pixels, y * pitch + left + x, painted, width - x)
