"""What becomes of a boid that is caught."""

import numpy as np

from game.sim.model.state import Catches, State
from game.sim.sensing.perception import Perception


def convert(state: State, perception: Perception) -> Catches:
    """Apply all catches together: a boid that is caught in this tick still makes its own catch."""
    boids = state.boids
    caught = np.flatnonzero(perception.caught_by >= 0).astype(np.int32)
    catchers = perception.caught_by[caught]
    boids.species[caught] = boids.species[catchers]
    boids.caught_at[caught] = state.tick + 1
    state.catches += len(caught)
    return Catches(caught, catchers)
