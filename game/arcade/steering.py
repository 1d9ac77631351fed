"""Makes the `Steer` commands for a pilot, in the same way whether a person or a bot is flying."""

import numpy as np
from numpy.typing import ArrayLike

from game.sim.base.vectors import as_vectors, unit
from game.sim.editing.commands import Steer
from game.sim.model.state import State


def steering(way: ArrayLike, boosting: bool = False, seat: int = 0) -> Steer:
    """The command to fly in the direction `way`.

    The direction is rounded, so that it is short to store and a tiny change of aim needs no new command.
    """
    direction = unit(as_vectors(np.atleast_2d(way)))[0]
    return Steer(tuple(round(x, 2) + 0.0 for x in direction.tolist()), boosting, seat)


def is_new(order: Steer, state: State) -> bool:
    """Whether the order's seat has a pilot, and this is not the order already in force."""
    pilot = state.pilot_in(order.seat)
    return pilot is not None and Steer(pilot.direction, pilot.boosting, pilot.seat) != order
