"""Blurs a small grid of levels, such as the cells of a layer."""

from collections.abc import Sequence

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Floats2, Floats3, kernel

SIXTEENTH = np.float32(1 / 16)


def bordered(grids: Sequence[Floats2], wraps: tuple[bool, ...]) -> Floats3:
    """Stack some grids, with a border of one cell round each: the cells across a seam, or else a copy of the edge."""
    rows, columns = grids[0].shape
    padded = np.empty((len(grids), rows + 2, columns + 2), np.float32)
    for k, grid in enumerate(grids):
        padded[k, 1:-1, 1:-1] = grid
    padded[..., 0] = padded[..., -2 if wraps[0] else 1]
    padded[..., -1] = padded[..., 1 if wraps[0] else -2]
    padded[..., 0, :] = padded[..., -2 if wraps[1] else 1, :]
    padded[..., -1, :] = padded[..., 1 if wraps[1] else -2, :]
    return padded


def blurred(levels: Floats2, wraps: tuple[bool, ...]) -> Floats2:
    """A binomial blur, with the weights 1, 2, 1 along each axis. It rounds off the steps of a painted edge."""
    if kernels.fast(_fast_blur):
        result = np.empty_like(levels)
        _fast_blur(levels, wraps[0], wraps[1], result)
        return result
    padded = bordered([levels], wraps)[0]
    pairs = padded[:-1] + padded[1:]
    rows = pairs[:-1] + pairs[1:]
    pairs = rows[:, :-1] + rows[:, 1:]
    return np.asarray((pairs[:, :-1] + pairs[:, 1:]) * SIXTEENTH)


@kernel
def _fast_blur(levels: Floats2, wraps_across: bool, wraps_down: bool, result: Floats2) -> None:
    """The fast form of `blurred`. It blurs one row down the columns, and then along itself."""
    rows, columns = levels.shape
    line = np.empty(columns + 2, np.float32)  # with a border
    for row in range(rows):
        above = levels[(row - 1) % rows if wraps_down else max(row - 1, 0)]
        below = levels[(row + 1) % rows if wraps_down else min(row + 1, rows - 1)]
        here = levels[row]
        for k in range(columns):
            line[k + 1] = (above[k] + here[k]) + (here[k] + below[k])
        line[0] = line[columns if wraps_across else 1]
        line[columns + 1] = line[1 if wraps_across else columns]
        for k in range(columns):
            result[row, k] = ((line[k] + line[k + 1]) + (line[k + 1] + line[k + 2])) * SIXTEENTH
