"""One tick of a world, from start to end."""

import contextlib
import dataclasses
from collections.abc import Callable, Mapping

from game.sim.boids.custom.outcome import Outcome
from game.sim.boids.life import live
from game.sim.boids.motion import move
from game.sim.boids.passage import carry_boids
from game.sim.boids.rules import Rule
from game.sim.boids.spawning import hatch
from game.sim.boids.steering import steer
from game.sim.contact.openings import Openings, openings_of
from game.sim.entities import Drain, Portal
from game.sim.layers.change import burn_layers, change_layers
from game.sim.layers.use import eat_and_lay
from game.sim.model.state import NO_CATCHES, State
from game.sim.neighbours.fast_sums import NeighbourPass
from game.sim.neighbours.sense import sense
from game.sim.particles.emission import emit, retire
from game.sim.particles.integration import integrate
from game.sim.particles.passage import carry_particles, courses_of
from game.sim.water.drops import drops_of, spill_excess
from game.sim.water.flow import flow
from game.sim.water.shore import Shore
from game.sim.water.wetness import growth_factors, put_out_fire
from game.sim.wires.switching import pass_signals


def advance(
    state: State, custom_rules: Mapping[str, Rule], neighbours: NeighbourPass | None, before_writing: Callable[[], None]
) -> None:
    """Advance the world by one tick. All the boids sense the same instant and move together. Then the particles move.

    On a first reading, ignore the last two arguments. `neighbours` is the search for each boid's neighbours, if the
    caller has started it already. `before_writing` is called just before the state first changes. Users' rules run
    before that, so an error in one leaves the world as it was.
    """
    catches = NO_CATCHES
    openings = openings_of(state.space, state.working(Drain), state.working(Portal))  # None if there are neither

    # The boids sense, steer and move. Then they eat, and catches, deaths and births are settled.
    if len(state.boids):
        perception, eaten, eaters = sense(state, neighbours)
        if shore := Shore.of(state):  # for the species that keep out of water, or in it
            perception = dataclasses.replace(perception, obstacle_push=perception.obstacle_push + shore.push())
        steering, outcome = steer(state, perception, custom_rules)
        before_writing()
        outcome.store_in(state)  # all that users' rules have asked for, besides steering
        with shore.keeping_sides() if shore else contextlib.nullcontext():
            move(state, steering, perception.obstacle_push, outcome.velocity)
        drained = carry_boids(state, openings) if openings else None
        grazed = eat_and_lay(state)  # on the layers, such as grass and scent
        catches = live(state, perception, eaters, grazed, drained, outcome)
        if len(eaten):  # particles of food that a boid has reached
            state.particles.remove(eaten)
            state.eaten += len(eaten)
    else:
        before_writing()
        Outcome().store_in(state)
    hatch(state)  # nests release new boids

    # Emitters give birth to particles, the particles move, and those at the end of their lifetime are removed.
    if state.sources:
        spill_excess(state)
        emit(state)
        _move_particles(state, openings)
        put_out_fire(state)
        retire(state)

    # Layers burn, grow, spread and fade.
    if state.layers:
        burn_layers(state)
        change_layers(state, growth_factors(state))

    state.tick += 1
    pass_signals(state)  # along the wires, to switch things on and off for the next tick
    if state.referee is not None:  # a level's goal, or a game's scoring
        state.referee.judge(state, catches)


def _move_particles(state: State, openings: Openings | None) -> None:
    if openings is None:
        _fly_and_flow(state)
    else:
        before = courses_of(state)
        _fly_and_flow(state)
        carry_particles(state, openings, before)


def _fly_and_flow(state: State) -> None:
    """Drops of water flow. All the other particles fly, each by itself."""
    drops = drops_of(state)
    flowed = flow(state, drops) if len(drops) else None
    if len(drops) < len(state.particles):
        integrate(state)  # it is quicker to let the drops fly too, and then overwrite them, than to leave them out
    if flowed is not None:
        flowed.store_in(state.particles)
