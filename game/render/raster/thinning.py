"""Thins a heap of things down to a few in each cell of the picture."""

import numpy as np
from numpy.typing import NDArray


def first_in_each(cells: NDArray[np.integer], most: int) -> NDArray[np.intp]:
    """The indices of the first `most` points in each cell, cell by cell."""
    order = np.argsort(cells, stable=True)
    ranked, early = cells[order], np.ones(len(order), np.bool_)
    early[most:] = ranked[most:] != ranked[:-most]
    return order[early]
