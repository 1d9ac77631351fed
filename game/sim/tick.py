"""One tick of a world, from start to end."""

from collections.abc import Callable, Mapping

from game.sim.boids.life import live
from game.sim.boids.motion import move
from game.sim.boids.rules import Rule
from game.sim.boids.steering import steer
from game.sim.model.state import NO_CATCHES, State
from game.sim.particles.emission import emit, retire
from game.sim.particles.integration import integrate
from game.sim.sensing.neighbours import NeighbourPass
from game.sim.sensing.sense import find_neighbours, sense


def advance(
    state: State, custom_rules: Mapping[str, Rule], neighbours: NeighbourPass | None, before_writing: Callable[[], None]
) -> None:
    """All boids sense the same instant and move together; the particles follow.

    `neighbours` may have been found already. Users' rules run before anything is written, so their errors harm nothing.
    """
    catches = NO_CATCHES
    if len(state.boids):
        perception, eaten, eaters = sense(state, neighbours or find_neighbours(state))
        steering, memories = steer(state, perception, custom_rules)
        before_writing()
        state.boids.extra |= memories
        move(state, steering)
        catches = live(state, perception, eaters)
        if len(eaten):
            state.particles.remove(eaten)
            state.eaten += len(eaten)
    else:
        before_writing()
    if state.sources:
        emit(state)
        integrate(state)
        retire(state)
    state.tick += 1
    if state.referee is not None:
        state.referee.judge(state, catches)
