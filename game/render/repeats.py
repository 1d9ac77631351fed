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
    rows, spots = np.arange(spots.shape[1]), spots.copy()
    for axis, period in enumerate(float(each) for each in periods):
        extra = min(margin, period) if period else margin
        low, high = area.topleft[axis] - extra, area.bottomright[axis] + extra
        along = spots[axis]
        if period:
            along -= period * np.floor((along - low) / period)
            shown = [along < high - shift for shift in np.arange(0, high - low, period).tolist()]
        else:
            shown = [(along >= low) & (along < high)]
        repeats = [(rows, spots) if each.all() else (rows[each], spots.compress(each, axis=1)) for each in shown]
        rows, spots, start = np.concatenate([each[0] for each in repeats]), np.hstack([each[1] for each in repeats]), 0
        for turn, (repeat, _) in enumerate(repeats):
            if turn:
                spots[axis, start : start + len(repeat)] += turn * period
            start += len(repeat)
    return rows, spots
