"""Thins out a crowd, keeping only a few things in each cell of a grid."""

import numpy as np
from numpy.typing import NDArray


def first_in_each(cells: NDArray[np.integer], most: int) -> NDArray[np.intp]:
    """Given the cell of each point, return the indices of the first `most` points in each cell, cell by cell."""
    order = np.argsort(cells, stable=True)
    ranked = cells[order]
    early = np.ones(len(order), np.bool_)
    early[most:] = ranked[most:] != ranked[:-most]
    return order[early]
