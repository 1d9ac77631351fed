"""A simple pilot that chases prey and flees from hunters."""

import numpy as np

from game.arcade.bots import REACTION
from game.arcade.score_attack import ScoreAttack, game_in
from game.arcade.steering import is_new, steering
from game.sim.base.vectors import as_vectors, length
from game.sim.editing.commands import Steer
from game.sim.model.state import State
from game.sim.simulation import Simulation

DANGER = 0.11  # world units; the bot flees from a hunter that is closer than this
POUNCE = 0.12  # world units; the bot boosts toward prey that is closer than this
FORESIGHT = 0.25  # seconds; the bot aims at where its prey will be this much later


def chase_and_flee(state: State, spare: int = 0) -> Steer:
    """Flee the nearest hunter if it is close; otherwise chase the nearest prey, unless only `spare` are left."""
    boids = state.boids
    row = state.pilot_row
    assert row is not None
    own = state.species[boids.species[row]]
    offsets = as_vectors(state.space.offset(boids.position[row], boids.position))
    gaps = length(offsets)
    hunters = np.flatnonzero(state.per_boid([own.name in each.hunts for each in state.species]))
    prey = np.flatnonzero(state.per_boid([each.name in own.hunts for each in state.species]))
    to_middle = np.array(state.size) / 2 - boids.position[row]  # keeps it out of the corners
    if len(hunters) and gaps[nearest := hunters[gaps[hunters].argmin()]] < DANGER:
        return steering(to_middle - offsets[nearest] / max(gaps[nearest], 1e-6), boosting=True)
    if len(prey) <= spare:
        return steering(to_middle)
    nearest = prey[gaps[prey].argmin()]
    ahead = boids.direction[nearest] * boids.speed[nearest] * min(gaps[nearest] / POUNCE, 1) * FORESIGHT
    return steering(offsets[nearest] + ahead, boosting=bool(gaps[nearest] < POUNCE))


def obey(simulation: Simulation, order: Steer) -> None:
    """Give an order to the pilot, unless it is the one already in force."""
    if is_new(order, simulation.state):
        simulation.do(order, same_gesture=True)


def play_score_attack(simulation: Simulation, ticks: int, hands_off: bool = False) -> ScoreAttack:
    """Let the chase-and-flee bot, or nobody, play until the game is over or the ticks have run out."""
    game = game_in(simulation.state)
    while not game.is_over and simulation.tick < ticks:
        if not hands_off and simulation.tick % REACTION == 0:
            obey(simulation, chase_and_flee(simulation.state))
        simulation.step()
    return game
