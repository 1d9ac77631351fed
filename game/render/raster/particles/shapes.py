"""How a kernel draws one particle: as a dot, a puff or a streak. These are the fast form of `sprites._mask`."""

import numpy as np

from game.render.raster.pixels import OPAQUE, RED_AND_BLUE, VECTOR_PIXELS, ClipRect, scaled, span
from game.sim.base.kernels import Numeric, Pixels1, formula
from game.sim.base.vec3 import larger, smaller

_ZERO, _ONE = np.float32(0), np.float32(1)


@formula
def _share(value: Numeric) -> Numeric:
    return smaller(larger(value, _ZERO), _ONE)


@formula
def _padded(first: int, end: int, right: int) -> Numeric:
    """The length of a run of pixels, rounded up to whole vectors.

    Painting extra pixels with nothing is quicker than stopping.
    """
    return np.uint64(max(min((end - first + VECTOR_PIXELS - 1) & -VECTOR_PIXELS, right - first), 0))


@formula
def _saturated(channels: Numeric) -> Numeric:
    """Limit each of two channels to 255, after an addition."""
    carries = np.uint32(channels & 0x1000100)
    return np.uint32((channels | np.uint32(carries - (carries >> 8))) & RED_AND_BLUE)


@formula
def _stacked(below: Numeric, paint: Numeric, cover: Numeric) -> Numeric:
    """The same as `pixels.over`, but for all four channels, so that `below` may itself be translucent."""
    even, odd = scaled(paint, cover), scaled(paint >> 8, cover)
    kept = np.uint32(256 - (odd >> 16))
    even, odd = np.uint32(even + scaled(below, kept)), np.uint32(odd + scaled(below >> 8, kept))
    return np.uint32(_saturated(even) | _saturated(odd) << 8)


@formula
def disc(pixels: Pixels1, clip: ClipRect, x: float, y: float, radius: float, soft: bool, paint: np.uint32) -> None:
    """Draw a dot, or a puff if `soft`. A particle that is smaller than a pixel is drawn a pixel wide, and fainter."""
    pitch, left, top, right, bottom = clip
    drawn = max(radius, 1.5 if soft else 0.7)
    strength = np.float32(256 * (radius / drawn) ** 2)
    reach = drawn if soft else drawn + 0.5
    # Both profiles are functions of the squared distance. A dot's falls from 1 to 0 over its outermost pixel.
    limit = np.float32(reach * reach)
    slope = np.float32(1 / (reach * reach) if soft else 0.5 / drawn)
    first, end = span(x - reach, x + reach, left, right)
    first_row, end_row = span(y - reach, y + reach, top, bottom)
    start = np.float32(first + 0.5 - x)
    count = _padded(first, end, right if end - first > 2 else end)
    for row in range(first_row, end_row):
        room = limit - np.float32((row + 0.5 - y) ** 2)
        base = np.uint64(row * pitch + first)
        for k in range(count):
            across = start + np.float32(np.int32(k))
            cover = _share((room - across * across) * slope)
            cover = cover * cover * cover if soft else cover
            pixels[base + k] = _stacked(pixels[base + k], paint, np.int32(cover * strength))


@formula
def streak(pixels: Pixels1, clip: ClipRect, head: Numeric, tail: Numeric, radius: float, paint: np.uint32) -> None:
    """Draw a capsule that fades from its `head` to nothing at the offset `tail`."""
    pitch, left, top, right, bottom = clip
    x, y = head
    dx, dy = tail
    reach = radius + 0.5
    limit = np.float32(reach * reach)
    slope = np.float32(0.5 / radius)
    inverse = np.float32(1 / (dx * dx + dy * dy))
    leftmost, rightmost = x + min(dx, 0.0) - reach, x + max(dx, 0.0) + reach
    # Each row crosses the capsule's line `lean` further along than the last, and is inside it for `half` each way.
    rise = dy if abs(dy) > 1e-3 else 1e-3
    lean = dx / rise
    half = reach * np.sqrt(dx * dx + dy * dy) / abs(rise) + 1e-3 * abs(dx / rise)
    first_row, end_row = span(y + min(dy, 0.0) - reach, y + max(dy, 0.0) + reach, top, bottom)
    # Each row is far from the last in memory. Touching them all in a short loop fetches many at the same time.
    for row in range(first_row, end_row if rightmost > left and leftmost < right else 0):
        middle = smaller(larger(x + lean * (row + 0.5 - y), leftmost), rightmost)
        pixels[np.uint64(row * pitch + min(max(int(middle), left), right - 1))] |= OPAQUE
    for row in range(first_row, end_row):
        middle = x + lean * (row + 0.5 - y)
        down = np.float32(row + 0.5 - y)
        first, end = span(max(middle - half, leftmost), min(middle + half, rightmost), left, right)
        start = np.float32(first + 0.5 - x)
        base = np.uint64(row * pitch + first)
        for k in range(_padded(first, end, right)):
            across = start + np.float32(np.int32(k))
            along = _share((across * np.float32(dx) + down * np.float32(dy)) * inverse)
            u, v = across - along * np.float32(dx), down - along * np.float32(dy)
            cover = _share((limit - u * u - v * v) * slope) * (_ONE - along)
            pixels[base + k] = _stacked(pixels[base + k], paint, np.int32(cover * np.float32(256)))
