"""A world that wraps is drawn again and again, like tiles. This finds every repeat of a point that is in view."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from game.sim.base import kernels, packets
from game.sim.base.kernels import Floats2, Numeric, anywhere, formula, kernel
from game.sim.base.packets import LANES
from game.sim.base.vec3 import larger


def repeats_in_view(
    spots: NDArray[Any], area: pygame.Rect, periods: Iterable[float], margin: float
) -> tuple[NDArray[np.intp], NDArray[Any]]:
    """Find every repeat of (2, n) spots within `margin` pixels of `area`.

    Return the index of the spot that each repeat belongs to, and the (2, m) pixels of the repeats. `periods` has the
    pixels after which the picture repeats along each axis, or zero if it does not. Nothing is returned from more than
    one period outside the area.
    """
    across, down = (
        _Axis.of(start, end, float(period), margin)
        for start, end, period in zip(area.topleft, area.bottomright, periods, strict=True)
    )
    if spots.dtype == np.float32 and kernels.fast(_find_repeats):
        return _find_repeats(np.ascontiguousarray(spots), across, down)
    x, y = _first_repeat(spots[0], across), _first_repeat(spots[1], down)
    rows = []
    found = []
    for rise in np.arange(down.repeats, dtype=np.float32) * down.period:
        for run in np.arange(across.repeats, dtype=np.float32) * across.period:
            rows.append(np.flatnonzero(_is_within(x + run, across) & _is_within(y + rise, down)))
            found.append(np.array([x[rows[-1]] + run, y[rows[-1]] + rise]))
    return np.concatenate(rows), np.concatenate(found, axis=1)


class _Axis(NamedTuple):
    """The pixels that count as in view along one axis."""

    low: np.float32
    high: np.float32
    period: np.float32  # 0 if the picture does not repeat
    repeats: int  # the most repeats that a spot can have in view

    @classmethod
    def of(cls, start: int, end: int, period: float, margin: float) -> "_Axis":
        extra = min(margin, period) if period else margin
        low, high = start - extra, end + extra
        count = max(math.ceil((high - low) / period), 1) if period else 1
        return cls(np.float32(low), np.float32(high), np.float32(period), count)


@formula
def _first_repeat(along: Numeric, axis: _Axis) -> Numeric:
    """The lowest repeat of a coordinate that is not below the view."""
    if axis.period == 0:
        return along
    return larger(along - axis.period * np.floor((along - axis.low) / axis.period), axis.low)


@formula
def _is_within(along: Numeric, axis: _Axis) -> Numeric:
    return (along >= axis.low) & (along < axis.high)


@kernel
def _find_repeats(spots: Floats2, across: _Axis, down: _Axis) -> tuple[NDArray[np.intp], Floats2]:
    """The fast form of the numpy code in `repeats_in_view`. It first counts the repeats, and then lists them."""
    count = spots.shape[1]
    xs, ys = np.empty(count, np.float32), np.empty(count, np.float32)
    for i in range(count):
        xs[i], ys[i] = _first_repeat(spots[0, i], across), _first_repeat(spots[1, i], down)
    in_each = np.zeros((down.repeats, across.repeats), np.intp)
    for j, k in np.ndindex(in_each.shape):
        rise, run = np.float32(j) * down.period, np.float32(k) * across.period
        total = 0
        for i in range(count):
            total += _is_within(xs[i] + run, across) & _is_within(ys[i] + rise, down)
        in_each[j, k] = total
    total = in_each.sum()
    rows = np.empty(total + LANES, np.intp)
    found = np.empty(2 * total + LANES, np.float32)  # the xs, and then the ys
    found_ys = np.empty(total + LANES, np.float32)
    place = 0
    for j, k in np.ndindex(in_each.shape):
        rise, run = np.float32(j) * down.period, np.float32(k) * across.period
        for i in range(0, count if in_each[j, k] else 0, LANES):
            x = packets.load_some(xs, i, LANES, count - i) + run
            y = packets.load_some(ys, i, LANES, count - i) + rise
            numbers = packets.lane_numbers(LANES) + i
            is_in_view = _is_within(x, across) & _is_within(y, down) & (numbers < count)
            if anywhere(is_in_view):
                packets.store_chosen(rows, place, np.int64(numbers), is_in_view)
                packets.store_chosen(found, place, x, is_in_view)
                packets.store_chosen(found_ys, place, y, is_in_view)
                place += packets.count(is_in_view)
    for i in range(total):
        found[np.uint64(total + i)] = found_ys[i]
    return rows[:total], found[: 2 * total].reshape(2, total)
