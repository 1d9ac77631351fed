"""One tick of a world, from start to end."""

from collections.abc import Mapping

import numpy as np

from game.sim.boids.motion import move
from game.sim.boids.rules import Rule
from game.sim.boids.steering import steer
from game.sim.model.state import Catches, State
from game.sim.particles.emission import emit, retire
from game.sim.particles.integration import integrate
from game.sim.sensing.perception import Perception
from game.sim.sensing.sense import Sensed

NO_CATCHES = Catches(np.zeros(0, np.int32), np.zeros(0, np.int32))


def advance(state: State, sensed: Sensed | None, custom: Mapping[str, Rule]) -> None:
    """All boids have `sensed` the same instant (None if there are no boids); now they all move, then the particles."""
    catches = NO_CATCHES
    if sensed is not None:
        perception, eaten = sensed
        move(state, steer(state, perception, custom))
        catches = _convert(state, perception)
        if len(eaten):
            state.particles.remove(eaten)
            state.eaten += len(eaten)
    if state.sources:
        emit(state)
        integrate(state)
        retire(state)
    state.tick += 1
    if state.referee is not None:
        state.referee.judge(state, catches)


def _convert(state: State, perception: Perception) -> Catches:
    """Apply all catches together: a boid that is caught in this tick still makes its own catch."""
    boids = state.boids
    caught = np.flatnonzero(perception.caught_by >= 0).astype(np.int32)
    catchers = perception.caught_by[caught]
    boids.species[caught] = boids.species[catchers]
    boids.caught_at[caught] = state.tick + 1
    state.catches += len(caught)
    return Catches(caught, catchers)
