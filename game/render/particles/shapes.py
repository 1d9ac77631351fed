"""How a kernel draws one particle: as a dot, a puff, a streak or a speck."""

import numpy as np

from game.render.pixels import OPAQUE, ClipRect, dimmed, over, span
from game.sim.base.kernels import Lanes, Pixels1, formula
from game.sim.base.vec3 import larger, smaller

POINT, UNIT = 12, np.float32(2**12)  # specks are walked in fixed point
VECTOR = 8  # pixels that the processor paints at once
ZERO, ONE = np.float32(0), np.float32(1)


@formula
def _share(value: Lanes) -> Lanes:
    return smaller(larger(value, ZERO), ONE)


@formula
def _padded(first: int, end: int, right: int) -> Lanes:
    """A run's length, rounded up to whole vectors. Painting a few more pixels with nothing is quicker than stopping."""
    return np.uint64(max(min((end - first + VECTOR - 1) & -VECTOR, right - first), 0))


@formula
def _stacked(below: Lanes, paint: Lanes, cover: Lanes) -> Lanes:
    """`over`, where what is below is a paint too: the one paint that does the work of both."""
    hides = np.uint32(dimmed(paint, cover) >> 24)
    hidden = np.uint32(hides + (np.uint32((below >> 24) * np.uint32(256 - hides) + 128) >> 8))
    return np.uint32(over(below, paint, cover) & 0xFFFFFF | smaller(hidden, np.uint32(255)) << 24)


@formula
def disc(pixels: Pixels1, clip: ClipRect, x: float, y: float, radius: float, soft: bool, paint: np.uint32) -> None:
    """A dot or a puff, on a picture or a layer. One smaller than a pixel keeps that size, and fades instead."""
    pitch, left, top, right, bottom = clip
    drawn = max(radius, 1.5 if soft else 0.7)
    strength, reach = np.float32(256 * (radius / drawn) ** 2), drawn if soft else drawn + 0.5
    # Both profiles are functions of the squared distance. A dot's falls from 1 to 0 over its outermost pixel.
    limit, slope = np.float32(reach * reach), np.float32(1 / (reach * reach) if soft else 0.5 / drawn)
    first, end = span(x - reach, x + reach, left, right)
    first_row, end_row = span(y - reach, y + reach, top, bottom)
    start, count = np.float32(first + 0.5 - x), _padded(first, end, right if end - first > 2 else end)
    for row in range(first_row, end_row):
        room, base = limit - np.float32((row + 0.5 - y) ** 2), np.uint64(row * pitch + first)
        for k in range(count):
            across = start + np.float32(np.int32(k))
            cover = _share((room - across * across) * slope)
            cover = cover * cover * cover if soft else cover
            pixels[base + k] = _stacked(pixels[base + k], paint, np.int32(cover * strength))


@formula
def streak(pixels: Pixels1, clip: ClipRect, head: Lanes, tail: Lanes, radius: float, paint: np.uint32) -> None:
    """A capsule that fades from its `head` to nothing at the offset `tail`."""
    (pitch, left, top, right, bottom), (x, y), (dx, dy), reach = clip, head, tail, radius + 0.5
    limit, slope, inverse = np.float32(reach * reach), np.float32(0.5 / radius), np.float32(1 / (dx * dx + dy * dy))
    leftmost, rightmost = x + min(dx, 0.0) - reach, x + max(dx, 0.0) + reach
    # Each row crosses the capsule's line `lean` further along than the last, and is inside it for `half` each way.
    rise = dy if abs(dy) > 1e-3 else 1e-3
    lean, half = dx / rise, reach * np.sqrt(dx * dx + dy * dy) / abs(rise) + 1e-3 * abs(dx / rise)
    first_row, end_row = span(y + min(dy, 0.0) - reach, y + max(dy, 0.0) + reach, top, bottom)
    for row in range(first_row, end_row):
        middle, down = x + lean * (row + 0.5 - y), np.float32(row + 0.5 - y)
        first, end = span(max(middle - half, leftmost), min(middle + half, rightmost), left, right)
        start, base = np.float32(first + 0.5 - x), np.uint64(row * pitch + first)
        for k in range(_padded(first, end, right)):
            across = start + np.float32(np.int32(k))
            along = _share((across * np.float32(dx) + down * np.float32(dy)) * inverse)
            u, v = across - along * np.float32(dx), down - along * np.float32(dy)
            cover = _share((limit - u * u - v * v) * slope) * (ONE - along)
            pixels[base + k] = over(pixels[base + k], paint, np.int32(cover * np.float32(256)))


@formula
def add_light(pixels: Pixels1, index: Lanes, light: Lanes) -> None:
    """`brighter` in half the time: each channel's lowest bit holds its neighbour's carry."""
    total = (pixels[index] & 0xFEFEFE) + (light & 0xFEFEFE)
    carries = total & 0x1010100
    pixels[index] = total | carries - (carries >> 8) | OPAQUE


@formula
def speck(pixels: Pixels1, clip: ClipRect, at: Lanes, paint: np.uint32, steps: int, clipped: bool) -> None:
    """A few whole pixels, for crowds so dense that nobody could tell them from smooth lines."""
    pitch, left, top, right, bottom = clip
    u, v, du, dv = int(at[0]), int(at[1]), int(at[2]), int(at[3])
    if clipped or paint >> 24:
        for _ in range(steps):
            column, row = u >> POINT, v >> POINT
            if left <= column < right and top <= row < bottom:
                index = np.uint64(row * pitch + column)
                pixels[index] = over(pixels[index], paint, 256)
            u, v = u + du, v + dv
        return
    for _ in range(steps):
        add_light(pixels, np.uint64((v >> POINT) * pitch + (u >> POINT)), paint)
        u, v = u + du, v + dv
