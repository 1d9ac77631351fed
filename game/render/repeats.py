"""Finds every place on the screen at which something in a wrapping world shows."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray


def images(
    spots: NDArray[Any], area: pygame.Rect, periods: Iterable[float], margin: float
) -> tuple[NDArray[np.intp], NDArray[Any]]:
    """Of (2, n) pixels, every repeat within `margin` of `area`: whose it is, and (2, m) where.

    A period of zero means that the axis does not repeat. Nothing shows from more than one period outside the area.
    """
    spots, repeats = spots.copy(), []
    for along, start, end, period in zip(spots, area.topleft, area.bottomright, map(float, periods), strict=True):
        extra = min(margin, period) if period else margin
        low, high = start - extra, end + extra
        if period:
            along -= period * np.floor((along - low) / period)
            repeats.append({shift: along < high - shift for shift in np.arange(0, high - low, period).tolist()})
        else:
            repeats.append({0.0: (along >= low) & (along < high)})
    across, down = repeats  # by how far each is shifted, which spots show in it
    shown = {(x, y): np.flatnonzero(across[x] & down[y]) for y in down for x in across}
    rows = np.concatenate([*shown.values()])
    found, first = spots.take(rows, axis=1), 0
    for shift, each in shown.items():
        found[:, first : first + len(each)] += np.array(shift, spots.dtype)[:, None]
        first += len(each)
    return rows, found
