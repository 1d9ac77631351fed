"""Catches, deaths and births. They are decided together at the end of a tick, and then the rows close up."""

import numpy as np
from numpy.typing import NDArray

from game.sim.base.units import DT, Flags, Indices, Scalars
from game.sim.boids import spawning
from game.sim.model.population import AGE, GENE, GENERATION, Population
from game.sim.model.species import GENES, MAX_WEIGHT
from game.sim.model.state import MAX_ID, Catches, State
from game.sim.model.world_settings import MAX_BOIDS
from game.sim.neighbours.perception import Perception

NEST = 0.012  # world units from its parent within which a child is born

Rows = NDArray[np.intp]


def live(state: State, perception: Perception, eaters: Rows, doomed: Flags | None = None) -> Catches:
    """Settle the tick's catches, deaths and births. `eaters` have found food, and the `doomed` go in any case.

    The catches that are returned are those whose two boids are both still there, by their new rows.
    """
    catches = _catch(state, perception)
    if not any(each.lives for each in state.species):
        _convert(state, catches.caught, catches.catchers)
        return catches if doomed is None else _bury(state, doomed, catches)
    boids = state.boids
    boids.extra[AGE] = boids.column(AGE) + 1
    dead = np.zeros(len(boids), np.bool_) if doomed is None else doomed.copy()
    eats = np.array([each.on_catch == "eat" for each in state.species])[boids.species[catches.catchers]]
    dead[catches.caught[eats]] = True
    room = _room(state, perception.flockmates)
    breeders = _die_and_breed(state, room, dead)
    fed = np.concatenate([catches.catchers[eats], eaters])
    if any(each.offspring for each in state.species):
        fed = fed[state.rng.uniform(len(fed)) < (state.trait("offspring") * room)[fed]]
        breeders = np.concatenate([breeders, fed])
    children = _children(state, breeders[~dead[breeders]], len(boids) - int(np.count_nonzero(dead)))
    _convert(state, catches.caught[~eats], catches.catchers[~eats])
    catches = _bury(state, dead, catches)
    if children:
        state.boids = state.boids.joined(children)
    return catches


def _catch(state: State, perception: Perception) -> Catches:
    """A touch is a catch, as far as the hunter's luck holds. A boid that is caught still makes its own catch."""
    caught = np.flatnonzero(perception.caught_by >= 0).astype(np.int32)
    if any(each.catch_chance < 1 for each in state.species):
        caught = caught[state.rng.uniform(len(caught)) < state.trait("catch_chance")[perception.caught_by[caught]]]
    state.catches += len(caught)
    return Catches(caught, perception.caught_by[caught])


def _convert(state: State, caught: Indices, catchers: Indices) -> None:
    """Each takes the species of its catcher, and so its inherited weights."""
    boids = state.boids
    for column in (boids.species, *(array for name, array in boids.extra.items() if name.startswith(GENE))):
        column[caught] = column[catchers]
    boids.caught_at[caught] = state.tick + 1


def _room(state: State, flockmates: Indices) -> Scalars:
    """From 1 for a boid on its own to 0 for one with as many flockmates as its species' capacity."""
    share = state.per_boid([1 / each.capacity if each.capacity else 0 for each in state.species])
    room: Scalars = 1 - flockmates.astype(np.float32) * share
    return np.where(room > 1e-4, room, 0)  # at the capacity itself, whatever the rounding


def _growth(rate: float) -> float:
    """exp(rate × DT) − 1, as a series, which gives the same bits everywhere."""
    x = rate * DT
    return x * (1 + x / 2 * (1 + x / 3 * (1 + x / 4)))


def _die_and_breed(state: State, room: Scalars, dead: Flags) -> Rows:
    """Mark those that die of age, and return those of the others that breed. One random number decides both."""
    if not any(each.birth_rate or each.death_rate for each in state.species):
        return np.zeros(0, np.intp)
    chance = state.rng.uniform(len(dead))
    dying = state.per_boid([-_growth(-each.death_rate) for each in state.species])
    breeding = state.per_boid([_growth(each.birth_rate) for each in state.species]) * room * (1 - dying)
    dead |= chance < dying
    return np.flatnonzero((chance >= dying) & (chance < dying + breeding))


def _children(state: State, parents: Rows, survivors: int) -> Population | None:
    """A child beside each parent, or for an even choice of them if the world has no room for all."""
    room = max(min(MAX_BOIDS - survivors, MAX_ID - state.next_boid), 0)
    if len(parents) > room:
        state.full_at, parents = state.tick, parents[np.arange(room) * len(parents) // max(room, 1)]
    if not len(parents):
        return None
    boids, count = state.boids, len(parents)
    position = spawning.beside(state, boids.position[parents], NEST)
    children = Population.newborn(state.next_boid, 0, 0, position, spawning.random_directions(state, count), state.rng)
    state.next_boid += count
    children.species, children.flock = boids.species[parents], boids.flock[parents]
    children.speed, children.intended_speed = boids.speed[parents], boids.intended_speed[parents]
    children.extra[GENERATION] = boids.column(GENERATION)[parents] + 1
    mutation = state.trait("mutation")[parents]
    for rule in GENES:
        if mutation.any():
            weight = np.clip(state.weights(rule)[parents] + mutation * state.rng.signed(count), 0, MAX_WEIGHT)
            children.extra[GENE + rule] = weight - state.trait(rule)[parents]
        elif GENE + rule in boids.extra:
            children.extra[GENE + rule] = boids.extra[GENE + rule][parents]
    return children


def _bury(state: State, dead: Flags, catches: Catches) -> Catches:
    if not dead.any():
        return catches
    state.keep_boids(~dead)
    row_after, lasts = np.cumsum(~dead, dtype=np.int32) - 1, ~(dead[catches.caught] | dead[catches.catchers])
    return Catches(row_after[catches.caught[lasts]], row_after[catches.catchers[lasts]])
