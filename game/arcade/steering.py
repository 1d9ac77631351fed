"""Makes the `Steer` commands for a pilot, in the same way whether a person or a bot is flying."""

import numpy as np
from numpy.typing import ArrayLike

from game.sim.base.vectors import as_vectors, unit
from game.sim.editing.commands import Steer
from game.sim.model.state import State


def steering(way: ArrayLike, boosting: bool = False) -> Steer:
    """The command to fly in the direction `way`.

    The direction is rounded, so that it is short to store and a tiny change of aim needs no new command.
    """
    return Steer(tuple(round(x, 2) + 0.0 for x in unit(as_vectors(np.atleast_2d(way)))[0].tolist()), boosting)


def is_new(order: Steer, state: State) -> bool:
    """Whether there is a pilot, and this is not the order already in force."""
    return state.pilot is not None and Steer(state.pilot.direction, state.pilot.boosting) != order
