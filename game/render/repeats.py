"""A world that wraps is drawn again and again, like tiles. This finds every repeat of a point that is in view."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray


def repeats_in_view(
    spots: NDArray[Any], area: pygame.Rect, periods: Iterable[float], margin: float
) -> tuple[NDArray[np.intp], NDArray[Any]]:
    """Find every repeat of (2, n) spots within `margin` pixels of `area`.

    Return the index of the spot that each repeat belongs to, and the (2, m) pixels of the repeats. `periods` has the
    pixels after which the picture repeats along each axis, or zero if it does not. Nothing is returned from more than
    one period outside the area.
    """
    spots = spots.copy()
    repeats = []
    for along, start, end, period in zip(spots, area.topleft, area.bottomright, map(float, periods), strict=True):
        extra = min(margin, period) if period else margin
        low, high = start - extra, end + extra
        if period:
            along -= period * np.floor((along - low) / period)
            repeats.append({shift: along < high - shift for shift in np.arange(0, high - low, period).tolist()})
        else:
            repeats.append({0.0: (along >= low) & (along < high)})
    across, down = repeats  # for each shift along the axis, which spots are in view after it
    shown = {(x, y): np.flatnonzero(across[x] & down[y]) for y in down for x in across}
    rows = np.concatenate([*shown.values()])
    found = spots.take(rows, axis=1)
    first = 0
    for shift, each in shown.items():
        found[:, first : first + len(each)] += np.array(shift, spots.dtype)[:, None]
        first += len(each)
    return rows, found
