"""The kernel that draws particles.

Each thread takes a band of rows, so the picture is the same on any number. But specks of light add up in any order,
so a crowd of nothing else is shared out instead, which spares every thread from working out all of them.
"""

import math

import numpy as np

from game.render.particles.halo import CELL
from game.render.particles.looks import EXPOSURE, GROWTH, PUFF, SHAPE
from game.render.particles.projection import NEAREST, ONE, PERIOD, figure, first_image, luck, work_of
from game.render.pixels import OPAQUE, Frame, dimmed, over, ribbon, span
from game.sim.base.kernels import Floats1, Floats2, Floats3, Ints1, Lanes, Pixels1, formula, kernel
from game.sim.base.vec3 import larger, smaller
from game.sim.model.particle_pool import STYLE

BATCH = 256  # particles that are worked out together, before any of them is drawn
# Where each starts in a batch's `sheet`. Unsigned indices spare numba's test for counting from the end.
X, Y, DX, DY, RADIUS, NEARNESS, PAINT, FATE, CLEAR = np.arange(0, 9 * BATCH, BATCH, dtype=np.uint64)
HIDDEN, SPECK, WHOLE = 0, 1, 2  # fates
SPECK_RADIUS = np.float32(1.2)  # pixels; in a crowd, anything smaller is a speck
POINT, UNIT = 12, np.float32(2**12)  # specks are walked in fixed point
HALO_SAMPLE = 16  # one speck in this many lights the halo for the rest


@formula
def _round(pixels: Pixels1, frame: Frame, x: float, y: float, radius: float, soft: bool, paint: np.uint32) -> None:
    """A dot or a puff. One smaller than a pixel keeps that size, and fades instead."""
    pitch, left, top, right, bottom = frame
    drawn = max(radius, 1.5 if soft else 0.7)
    strength, reach = np.float32(256 * (radius / drawn) ** 2), drawn if soft else drawn + 0.5
    # Both profiles are functions of the squared distance. A dot's falls from 1 to 0 over its outermost pixel.
    limit, slope = np.float32(reach * reach), np.float32(1 / (reach * reach) if soft else 0.5 / drawn)
    first, end = span(x - reach, x + reach, left, right)
    first_row, end_row = span(y - reach, y + reach, top, bottom)
    start = np.float32(first + 0.5 - x)
    for row in range(first_row, end_row):
        room, base = limit - np.float32((row + 0.5 - y) ** 2), np.uint64(row * pitch + first)
        for k in range(np.uint64(max(end - first, 0))):
            across = start + np.float32(np.int32(k))
            cover = min(max((room - across * across) * slope, np.float32(0)), np.float32(1))
            cover = cover * cover * cover if soft else cover
            pixels[base + k] = over(pixels[base + k], paint, np.int32(cover * strength))


@formula
def _speck(pixels: Pixels1, frame: Frame, at: Lanes, paint: np.uint32, steps: int, clipped: bool) -> None:
    """A few whole pixels, for crowds so dense that nobody could tell them from smooth lines."""
    pitch, left, top, right, bottom = frame
    u, v, du, dv = int(at[0]), int(at[1]), int(at[2]), int(at[3])
    if clipped or paint >> 24:
        for _ in range(steps):
            column, row = u >> POINT, v >> POINT
            if left <= column < right and top <= row < bottom:
                index = np.uint64(row * pitch + column)
                pixels[index] = over(pixels[index], paint, 256)
            u, v = u + du, v + dv
        return
    light = paint & 0xFEFEFE  # `brighter` in half the time: each channel's lowest bit holds its neighbour's carry
    for _ in range(steps):
        index = np.uint64((v >> POINT) * pitch + (u >> POINT))
        total = (pixels[index] & 0xFEFEFE) + light
        carries = total & 0x1010100
        pixels[index], u, v = total | carries - (carries >> 8) | OPAQUE, u + du, v + dv


@formula
def _shine(light: Floats3, frame: Frame, x: float, y: float, energy: float, paint: np.uint32) -> None:
    if light.size > 0 and paint >> 24 == 0 and frame[1] <= x < frame[3] and frame[2] <= y < frame[4]:
        row, column = np.uint64(int(y) // CELL), np.uint64(int(x) // CELL)
        for channel in range(3):
            light[channel, row, column] += energy * (paint >> (16 - 8 * channel) & 255)


@formula
def _lay_out(
    sheet: Floats1, pool: Floats2, first: Lanes, size: Lanes, projection: Lanes, periods: Lanes, forms: Floats2, frame: Frame,
    ration: np.float32, steps: int,
) -> None:  # fmt: skip
    """Fill in the sheet for a batch. The look-ups have a loop of their own, so that the arithmetic is vectorised."""
    left, top, right, bottom = np.float32(frame[1]), np.float32(frame[2]), np.float32(frame[3]), np.float32(frame[4])
    for k in range(size):
        style = np.uint32(pool[STYLE, first + k])
        sheet[X + k], sheet[Y + k] = forms[style, GROWTH], forms[style, EXPOSURE]
    for k in range(size):
        x, y, dx, dy, radius, inverse_depth, paint = figure(pool, first + k, projection, sheet[X + k], sheet[Y + k])
        length = larger(abs(dx), abs(dy))
        is_speck = (steps > 0) & (radius < SPECK_RADIUS)
        reach = radius + length + ONE + ONE
        x, across = first_image(x, left, right, reach, projection, 0)
        y, down = first_image(y, top, bottom, reach, projection, 1)
        shown = (
            across
            & down
            & (inverse_depth < NEAREST)
            & (is_speck | (work_of(radius, length) * luck(pool, first + k) <= ration))
        )
        stride = UNIT / larger(length, np.float32(steps)) if is_speck else ONE  # a speck's pixels touch
        sheet[X + k], sheet[Y + k], sheet[DX + k], sheet[DY + k], sheet[RADIUS + k] = (
            x,
            y,
            dx * stride,
            dy * stride,
            radius,
        )
        sheet[NEARNESS + k], sheet[PAINT + k] = inverse_depth, np.float32(paint)
        # A speck is clear when it lies well inside the frame, and its next repeat well outside.
        room = smaller(smaller(x - left, right - x), smaller(y - top, bottom - y))
        sheet[CLEAR + k] = smaller(room, smaller(x + periods[0] - right, y + periods[1] - bottom)) - np.float32(steps)
        sheet[FATE + k] = (np.float32(SPECK) if is_speck else np.float32(WHOLE)) if shown else np.float32(HIDDEN)


@formula
def _hide_behind(sheet: Floats1, size: Lanes, inverse_depth: Floats2, width: int, height: int) -> None:
    rows, columns = inverse_depth.shape
    for k in range(size):
        if sheet[FATE + k] != HIDDEN:
            down, across = min(max(sheet[Y + k] / height, 0.0), 0.99999), min(max(sheet[X + k] / width, 0.0), 0.99999)
            if inverse_depth[int(down * rows), int(across * columns)] > sheet[NEARNESS + k]:
                sheet[FATE + k] = HIDDEN


@formula
def _choose(sheet: Floats1, size: Lanes, fate: int, chosen: Pixels1) -> int:
    """List those with this fate, without a branch, and return how many they are."""
    total = 0
    for k in range(size):
        chosen[np.uint64(total)] = k
        total += sheet[FATE + k] == np.float32(fate)
    return total


@formula
def _draw_speck(
    pixels: Pixels1, frame: Frame, sheet: Floats1, k: Lanes, periods: Lanes, paint: np.uint32, steps: int
) -> None:
    y, dx, dy = sheet[Y + k], sheet[DX + k], sheet[DY + k]
    if sheet[CLEAR + k] > 0:
        _speck(pixels, frame, (sheet[X + k] * UNIT, y * UNIT, dx, dy), paint, steps, False)
        return
    while y < frame[4] + steps:
        x = sheet[X + k]
        while x < frame[3] + steps:
            _speck(pixels, frame, (x * UNIT, y * UNIT, dx, dy), paint, steps, True)
            x += periods[0]
        y += periods[1]


@formula
def _draw_whole(
    pixels: Pixels1,
    frame: Frame,
    sheet: Floats1,
    k: Lanes,
    periods: Lanes,
    paint: np.uint32,
    soft: bool,
    light: Floats3,
) -> None:
    y, dx, dy, radius = float(sheet[Y + k]), float(sheet[DX + k]), float(sheet[DY + k]), float(sheet[RADIUS + k])
    length = max(abs(dx), abs(dy))
    while y < frame[4] + min(radius + length + 2, periods[1]):
        x = float(sheet[X + k])
        while x < frame[3] + min(radius + length + 2, periods[0]):
            if length > 1.5:
                ribbon(pixels, frame, (x, y, x + dx, y + dy), 1.6 * radius, paint, (256.0, 0.0))
            if radius > 0.8 or length <= 1.5:
                _round(pixels, frame, x, y, radius, soft, paint)
            _shine(light, frame, x, y, radius * (0.8 * radius if soft else 3 * radius + length), paint)
            x += periods[0]
        y += periods[1]


@kernel
def splat(
    part: int, parts: int, pixels: Pixels1, clip: Ints1, pool: Floats2, count: int, numbers: Floats1,
    paints: Pixels1, forms: Floats2, inverse_depth: Floats2, light: Floats3, ration: np.float32, steps: int, cuts: Ints1,
) -> None:  # fmt: skip
    """Draw the rows between two `cuts`, and add hot particles to `light`, which has three channels for each part.

    With no cuts, each part draws its share of the particles wherever they are.
    One that is more work than the `ration` is drawn only by chance. Specks are `steps` pixels long; at 0 none is one.
    """
    top, bottom = (cuts[part], cuts[part + 1]) if len(cuts) else (clip[2], clip[4])
    start, end = (0, count) if len(cuts) else (count * part // parts, count * (part + 1) // parts)
    frame = int(clip[0]), int(clip[1]), int(top), int(clip[3]), int(bottom)
    own_light, n = light[3 * part : 3 * part + 3], numbers
    # As a tuple the lens stays in registers; as an array, any write to the sheet might have changed it.
    matrix = (n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8], n[9], n[10], n[11])
    projection = matrix + (n[12], n[13], n[14], n[15], n[16], n[17])  # noqa: RUF005 (numba cannot unpack here)
    periods = projection[PERIOD] or np.float32(math.inf), projection[PERIOD + 1] or np.float32(math.inf)
    sheet, chosen = np.empty(9 * BATCH, np.float32), np.empty(BATCH, np.uint32)
    for batch in range(start, end, BATCH):
        first, size = np.uint64(batch), np.uint64(min(BATCH, end - batch))
        _lay_out(sheet, pool, first, size, projection, periods, forms, frame, ration, steps)
        if inverse_depth.size:
            _hide_behind(sheet, size, inverse_depth, clip[3], clip[4])
        for j in range(_choose(sheet, size, SPECK, chosen) if steps else 0):
            k = np.uint64(chosen[j])
            _draw_speck(pixels, frame, sheet, k, periods, _speck_paint(sheet, k, paints), steps)
        for j in range(0, np.int64(size) if steps else 0, HALO_SAMPLE):
            k = np.uint64(j)
            if sheet[FATE + k] == SPECK:
                _shine(
                    own_light, frame, sheet[X + k], sheet[Y + k], HALO_SAMPLE * steps, _speck_paint(sheet, k, paints)
                )
        for j in range(_choose(sheet, size, WHOLE, chosen)):
            k = np.uint64(chosen[j])
            soft, paint = forms[np.uint32(pool[STYLE, first + k]), SHAPE] == PUFF, paints[np.uint32(sheet[PAINT + k])]
            _draw_whole(pixels, frame, sheet, k, periods, paint, soft, own_light)


@formula
def _speck_paint(sheet: Floats1, k: Lanes, paints: Pixels1) -> Lanes:
    """One that is thinner than a pixel is fainter instead."""
    return dimmed(
        paints[np.uint32(sheet[PAINT + k])], np.int32(smaller(sheet[RADIUS + k] * np.float32(512), np.float32(256)))
    )
