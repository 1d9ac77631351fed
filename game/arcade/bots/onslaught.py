"""Two bots that play Onslaught: a good one and a random one."""

from collections.abc import Callable

import numpy as np

from game.arcade.bots import REACTION
from game.arcade.onslaught.field import emitters, rows_of
from game.arcade.onslaught.referee import BOLT_RADIUS, Choose, Fling, Onslaught, game_in
from game.arcade.onslaught.waves import HUNTERS, PREY
from game.arcade.steering import steering
from game.sim.base.rng import Rng
from game.sim.base.vectors import as_vectors, length, unit
from game.sim.editing.commands import Steer
from game.sim.entities import Effect
from game.sim.model.state import State
from game.sim.simulation import Simulation

CAUTION = 0.15  # world units; the good bot starts to avoid a danger this far outside the danger's reach
Bot = Callable[[State], tuple[Steer, bool]]  # where to fly, and whether to fling


def good_bot(state: State) -> tuple[Steer, bool]:
    """Go for a pickup or the nearest prey, avoid dangers, and fling at whatever is ahead."""
    game = game_in(state)
    boids = state.boids
    row = state.pilot_row
    here = boids.position[row]
    prey = rows_of(state, PREY)
    hunters = rows_of(state, HUNTERS)
    offsets = as_vectors(boids.position + 0.25 * boids.direction * boids.speed[:, None] - here)
    gaps = length(offsets)
    goals = [np.subtract(each.position, here) for each in game.pickups] + list(offsets[prey[gaps[prey].argsort()[:1]]])
    way = unit(as_vectors([goals[0] if goals else np.divide(state.size, 2) - here]))[0]
    dangers = [(offsets[hunter], game.wave.reach) for hunter in hunters]
    dangers += [(np.subtract(each.position, here), each.radius) for each in emitters(state, Effect.FEAR)]
    dangers += [(np.subtract(each.position, here), BOLT_RADIUS) for each in game.warnings]
    alarm = 0.0
    for offset, reach in dangers if game.shield_ends - state.tick < 40 else []:
        gap = float(length(as_vectors([offset]))[0]) + 1e-6
        if (urge := 1 - (gap - reach) / CAUTION) > 0:
            way = way - 4 * urge * offset / gap
            alarm = max(alarm, urge)
    ahead = (gaps < 0.25) & ((offsets * boids.direction[row]).sum(axis=1) > 0.85 * gaps)
    boosting = bool(alarm > 0.4 or (gaps[prey] < 0.12).any())
    return steering(way, boosting), bool(ahead[prey].sum() + 2 * ahead[hunters].sum() >= 3)


def random_bot(seed: int) -> Bot:
    """A bot that takes a random new course about twice a second, and boosts and flings at random."""
    rng = Rng(seed, drawn=2**50)

    def decide(state: State) -> tuple[Steer, bool]:
        assert state.pilot
        turn, boost, fling = rng.uniform(3).tolist()
        way = rng.directions(1, 2)[0] if turn < 1 / 3 else state.pilot.direction
        return steering(way, boost < 0.3), fling < 0.2

    return decide


def play(simulation: Simulation, bot: Bot, ticks: int) -> Onslaught:
    """Play until the game is over or the ticks have run out, taking the first upgrade of each offer."""
    game = game_in(simulation.state)
    while not game.is_over and simulation.tick < ticks:
        if game.offer:
            simulation.do(Choose(game.offer[0]))
        if simulation.tick % REACTION == 0:
            order, flings = bot(simulation.state)
            simulation.do(order)
            if flings and game.can_fling(simulation.state):
                simulation.do(Fling())
        simulation.step()
    return game
