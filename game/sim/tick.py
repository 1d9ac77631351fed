"""One tick of a world, from start to end."""

from collections.abc import Callable, Mapping

from game.sim.boids.life import live
from game.sim.boids.motion import move
from game.sim.boids.passage import carry_boids
from game.sim.boids.rules import Rule
from game.sim.boids.spawning import hatch
from game.sim.boids.steering import steer
from game.sim.contact.openings import Openings, openings_of
from game.sim.entities import Drain, Portal
from game.sim.model.state import NO_CATCHES, State
from game.sim.neighbours.neighbours import NeighbourPass
from game.sim.neighbours.sense import find_neighbours, sense
from game.sim.particles.emission import emit, retire
from game.sim.particles.integration import integrate
from game.sim.particles.passage import carry_particles, courses_of


def advance(
    state: State, custom_rules: Mapping[str, Rule], neighbours: NeighbourPass | None, before_writing: Callable[[], None]
) -> None:
    """All boids sense the same instant and move together; the particles follow.

    `neighbours` may have been found already. Users' rules run before anything is written, so their errors harm nothing.
    """
    catches, mouths = NO_CATCHES, openings_of(state.space, state.family(Drain), state.family(Portal))
    if len(state.boids):
        perception, eaten, eaters = sense(state, neighbours or find_neighbours(state))
        steering, memories = steer(state, perception, custom_rules)
        before_writing()
        state.boids.extra |= memories
        move(state, steering, perception.obstacle_push)
        doomed = carry_boids(state, mouths) if mouths else None
        catches = live(state, perception, eaters, doomed)
        if len(eaten):
            state.particles.remove(eaten)
            state.eaten += len(eaten)
    else:
        before_writing()
    hatch(state)
    if state.sources:
        emit(state)
        _move_particles(state, mouths)
        retire(state)
    state.tick += 1
    if state.referee is not None:
        state.referee.judge(state, catches)


def _move_particles(state: State, mouths: Openings | None) -> None:
    if mouths is None:
        integrate(state)
    else:
        before = courses_of(state)
        integrate(state)
        carry_particles(state, mouths, before)
