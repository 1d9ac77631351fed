"""One tick of a world, from start to end."""

from collections.abc import Mapping

from game.sim.boids.life import convert
from game.sim.boids.motion import move
from game.sim.boids.rules import Rule
from game.sim.boids.steering import steer
from game.sim.model.state import NO_CATCHES, State
from game.sim.particles.emission import emit, retire
from game.sim.particles.integration import integrate
from game.sim.sensing.neighbours import NeighbourPass
from game.sim.sensing.sense import find_neighbours, sense


def advance(state: State, custom_rules: Mapping[str, Rule], neighbours: NeighbourPass | None = None) -> None:
    """All boids sense the same instant and move together; the particles follow. `neighbours` may be found already."""
    catches = NO_CATCHES
    if len(state.boids):
        perception, eaten = sense(state, neighbours or find_neighbours(state))
        steering = steer(state, perception, custom_rules)
        move(state, steering)
        catches = convert(state, perception)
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
