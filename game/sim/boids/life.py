"""Catches, changes of species, deaths and births. They are decided together at the end of a tick."""

import numpy as np
from numpy.typing import NDArray

from game.sim.base.units import DT, Flags, Indices, Scalars
from game.sim.boids import hunger, spawning
from game.sim.boids.becoming import next_species
from game.sim.boids.custom.outcome import UNCHANGED, Outcome
from game.sim.model.population import AGE, GENE, GENERATION, MAX_PACE, PACE, Population
from game.sim.model.species import GENES, MAX_WEIGHT
from game.sim.model.state import MAX_ID, Catches, State
from game.sim.model.world_settings import MAX_BOIDS
from game.sim.neighbours.perception import Perception

BIRTH_RADIUS = 0.012  # a child is born within this many world units of its parent

Rows = NDArray[np.intp]


def live(
    state: State, perception: Perception, eaters: Rows, grazed: Scalars | None, drained: Flags | None, asked: Outcome
) -> Catches:
    """Settle the tick's catches, changes of species, deaths and births.

    `eaters` are the rows of the boids that have eaten particles of food, and `grazed` is the energy that each boid has
    gained from layers. `drained` flags the boids that went down a drain, which are always removed. `asked` is what
    users' rules want to happen as well.
    Returns the catches in which both boids are still alive, by their rows after the removal.
    """
    boids = state.boids
    catches = _catch(state, perception)
    becoming = next_species(state)
    if asked.become is not None:
        becoming = np.where(asked.become != UNCHANGED, asked.become, boids.species if becoming is None else becoming)
    has_energy = grazed is not None or state.any_species("hunger")
    if has_energy:
        hunger.spend_and_gain(state, grazed, meals=np.concatenate([catches.catchers, eaters]))

    dead = drained
    if asked.die is not None:
        dead = asked.die if drained is None else asked.die | drained
    children = None
    converts = catches
    bred_by_rules = asked.has_actions and (asked.breed is not None or AGE in boids.extra)  # now, or in an earlier tick
    if bred_by_rules or state.any_species("lives"):
        boids.extra[AGE] = boids.column(AGE) + 1
        eats = np.array([each.on_catch == "eat" for each in state.species])[boids.species[catches.catchers]]
        converts = Catches(catches.caught[~eats], catches.catchers[~eats])
        dead = np.zeros(len(boids), np.bool_) if dead is None else dead.copy()
        dead[catches.caught[eats]] = True
        fed = np.concatenate([catches.catchers[eats], eaters])
        parents = _die_and_breed(state, _room(state, perception.flockmates), fed, dead)
        if asked.breed is not None:
            parents = np.concatenate([parents, np.flatnonzero(asked.breed & ~dead)])
        children = _children(state, parents, len(boids) - int(np.count_nonzero(dead)), asked.inherited)

    if has_energy:
        hunger.keep_in_range(state)
    _change_species(state, converts, becoming)
    if dead is not None:
        catches = _remove_dead(state, dead, catches)
    if children:
        state.boids = state.boids.joined(children)
    return catches


def _catch(state: State, perception: Perception) -> Catches:
    """Turn each touch into a catch, with the hunter's `catch_chance`. A caught boid still makes its own catch."""
    caught = np.flatnonzero(perception.caught_by >= 0).astype(np.int32)
    if any(each.catch_chance < 1 for each in state.species):
        caught = caught[state.rng.uniform(len(caught)) < state.trait("catch_chance")[perception.caught_by[caught]]]
    state.catches += len(caught)
    return Catches(caught, perception.caught_by[caught])


def _change_species(state: State, converts: Catches, becoming: Indices | None) -> None:
    """Give each converted boid its catcher's species and genes. Any other boid gets the one it is `becoming`."""
    boids = state.boids
    caught = converts.caught
    for column in (boids.species, *(array for name, array in boids.extra.items() if name.startswith(GENE))):
        column[caught] = column[converts.catchers]
    boids.caught_at[caught] = state.tick + 1
    if becoming is not None:
        becoming[caught] = boids.species[caught]
        boids.species = becoming


def _room(state: State, flockmates: Indices) -> Scalars:
    """Each boid's room to breed: 1 when it is alone, falling to 0 when its flockmates reach the species' capacity.

    This is the factor 1 − N/K of logistic growth (Verhulst, 1838), with N counted among the boid's neighbours.
    """
    share = state.per_boid([1 / each.capacity if each.capacity else 0 for each in state.species])
    room: Scalars = 1 - flockmates.astype(np.float32) * share
    return np.where(room > 1e-4, room, 0)  # exactly 0 at the capacity, in spite of rounding errors


def _growth(rate: float) -> float:
    """exp(rate × DT) − 1, from its Taylor series. Unlike `math.exp`, this gives the same bits on every machine."""
    x = rate * DT
    return x * (1 + x / 2 * (1 + x / 3 * (1 + x / 4)))


def _die_and_breed(state: State, room: Scalars, fed: Rows, dead: Flags) -> Rows:
    """Mark in `dead` the boids that die in this tick, and return a parent's row for each birth.

    A birth comes at a species' birth rate, from a meal (`fed` has a row for each), or from being full of energy.
    """
    parents = [_by_rates(state, room, dead)]
    if state.any_species("offspring"):
        parents.append(fed[state.rng.uniform(len(fed)) < (state.trait("offspring") * room)[fed]])
    if state.any_species("hunger"):
        dead |= hunger.starving(state)
        parents.append(np.flatnonzero(hunger.full(state) & (room > 0)))
    rows = np.concatenate(parents)
    return rows[~dead[rows]]


def _by_rates(state: State, room: Scalars, dead: Flags) -> Rows:
    """Mark in `dead` the boids that die at their species' death rate, and return the rows of those that breed.

    One random number for each boid decides both, so no boid does both.
    """
    if not state.any_species("birth_rate", "death_rate"):
        return np.zeros(0, np.intp)
    chance = state.rng.uniform(len(dead))
    dying = state.per_boid([-_growth(-each.death_rate) for each in state.species])
    breeding = state.per_boid([_growth(each.birth_rate) for each in state.species]) * room * (1 - dying)
    dead |= chance < dying
    return np.flatnonzero((chance >= dying) & (chance < dying + breeding))


def _children(state: State, parents: Rows, survivors: int, memories: list[str]) -> Population | None:
    """A child beside each parent. If the world has no room for all, evenly spaced parents are chosen.

    `memories` are the columns of users' rules that a child copies from its parent.
    """
    room = max(min(MAX_BOIDS - survivors, MAX_ID - state.next_boid), 0)
    if len(parents) > room:
        state.full_at = state.tick
        parents = parents[np.arange(room) * len(parents) // max(room, 1)]
    if not len(parents):
        return None
    boids = state.boids
    count = len(parents)
    position = spawning.beside(state, boids.position[parents], BIRTH_RADIUS)
    children = Population.newborn(state.next_boid, 0, 0, position, spawning.random_directions(state, count), state.rng)
    state.next_boid += count
    children.species = boids.species[parents]
    children.flock = boids.flock[parents]
    children.speed = boids.speed[parents]
    children.intended_speed = boids.intended_speed[parents]
    children.extra[GENERATION] = boids.column(GENERATION)[parents] + 1
    _inherit_weights(state, parents, children)
    _inherit_pace(state, parents, children)
    children.extra |= {name: boids.column(name)[parents] for name in memories}
    if (hungry := state.trait("hunger")[parents] > 0).any():
        energy = children.energy
        energy[hungry] = hunger.split(state, parents[hungry])
        children.set_energy(energy)
    return children


def _inherit_weights(state: State, parents: Rows, children: Population) -> None:
    boids = state.boids
    count = len(parents)
    mutation = state.trait("mutation")[parents]
    for rule in GENES:
        if mutation.any():
            weight = np.clip(state.weights(rule)[parents] + mutation * state.rng.signed(count), 0, MAX_WEIGHT)
            children.extra[GENE + rule] = weight - state.trait(rule)[parents]
        elif GENE + rule in boids.extra:
            children.extra[GENE + rule] = boids.extra[GENE + rule][parents]


def _inherit_pace(state: State, parents: Rows, children: Population) -> None:
    mutation = state.trait("speed_mutation")[parents]
    if mutation.any():
        pace = state.boids.pace[parents] * (1 + mutation * state.rng.signed(len(parents)))
        children.extra[PACE] = np.clip(pace, 1 / MAX_PACE, MAX_PACE) - 1
    elif PACE in state.boids.extra:
        children.extra[PACE] = state.boids.extra[PACE][parents]


def _remove_dead(state: State, dead: Flags, catches: Catches) -> Catches:
    """Remove the dead boids. Return the catches in which both boids survive, by their new rows."""
    if not dead.any():
        return catches
    state.keep_boids(~dead)
    row_after = np.cumsum(~dead, dtype=np.int32) - 1
    both_alive = ~(dead[catches.caught] | dead[catches.catchers])
    return Catches(row_after[catches.caught[both_alive]], row_after[catches.catchers[both_alive]])
