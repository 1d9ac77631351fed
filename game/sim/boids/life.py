"""What becomes of a boid that is caught."""

import numpy as np
from numpy.typing import NDArray

from game.sim.base.units import Flags
from game.sim.model.state import Catches, State
from game.sim.sensing.perception import Perception


def live(state: State, perception: Perception, eaters: NDArray[np.intp], doomed: Flags | None = None) -> Catches:
    """Settle the tick's catches, deaths and births. `eaters` have found food, and the `doomed` go in any case."""
    catches = _convert(state, perception)
    if doomed is None or not doomed.any():
        return catches
    state.keep_boids(~doomed)
    row_after, lasts = np.cumsum(~doomed, dtype=np.int32) - 1, ~(doomed[catches.caught] | doomed[catches.catchers])
    return Catches(row_after[catches.caught[lasts]], row_after[catches.catchers[lasts]])


def _convert(state: State, perception: Perception) -> Catches:
    """Apply all catches together: a boid that is caught in this tick still makes its own catch."""
    boids = state.boids
    caught = np.flatnonzero(perception.caught_by >= 0).astype(np.int32)
    catchers = perception.caught_by[caught]
    boids.species[caught] = boids.species[catchers]
    boids.caught_at[caught] = state.tick + 1
    state.catches += len(caught)
    return Catches(caught, catchers)
