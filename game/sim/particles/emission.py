"""Runs all the emitters of a world, and shares the pool's room among them. `entities/emitter.py` has one emitter."""

import math

import numpy as np

from game.sim.base import kernels
from game.sim.base.particle_pool import MAX_PARTICLES, STYLE
from game.sim.base.rules_version import walls_are_sealed
from game.sim.base.units import TICKS_PER_SECOND, Point, Scalars
from game.sim.base.vectors import as_vectors
from game.sim.contact.clearance import barred, freed, kept_in_sight, within
from game.sim.contact.surfaces import ANYONE, Surfaces
from game.sim.entities import Emitter
from game.sim.entities.emitter import Source, retire_expired
from game.sim.entities.emitter_settings import ENDLESS
from game.sim.model.state import State
from game.sim.particles import birth_kernel
from game.sim.particles.forces import MARGIN
from game.sim.water.drops import those_with_room


def fair_shares(wanted: list[int], free: int, turn: int) -> list[int]:
    """Share out `free` places by max-min fairness: small wants are met in full, and large ones get equal parts.

    `turn` changes who gets the places that do not divide evenly.
    """
    shares = [0] * len(wanted)
    queue = sorted(range(len(wanted)), key=lambda k: (min(wanted[k], free), (k + turn) % len(wanted)))
    for served, k in enumerate(queue):
        shares[k] = min(wanted[k], free // (len(queue) - served))
        free -= shares[k]
    return shares


def emit(state: State) -> None:
    """Let every emitter give off the particles that fall due in this tick."""
    working = state.working(Emitter)
    running = [(index, source) for index, source in enumerate(state.sources) if source.id in working]
    due = [source.births_due() for _, source in running]
    wanted = [_most_now(state, source, len(moments)) for moments, (_, source) in zip(due, running, strict=True)]
    shares = fair_shares(wanted, MAX_PARTICLES - len(state.particles), state.tick)
    if shares != wanted:
        state.starved_at = state.tick
    surfaces = state.surfaces if walls_are_sealed(state.rules_version) and state.obstacles else None
    for (index, source), moments, share in zip(running, due, shares, strict=True):
        if share:
            # A burst repeats each moment, and a shortage of room leaves some out.
            chosen = moments if share == len(moments) else moments[np.arange(share) * len(moments) // share]
            born = _births(state, source, chosen, surfaces)
            born[STYLE] = 2 * index
            if source.emitter.liquid:
                born = those_with_room(state, born)
            if source.emitter.supply < ENDLESS:
                state.counters[source.id] = state.counters.get(source.id, 0) + born.shape[1]
            state.particles.add(born)
    for source in state.sources:
        if source.id in state.entities:
            source.came_from = source.emitter.position


def _most_now(state: State, source: Source, births: int) -> int:
    """How many particles these births give, as far as the emitter's supply lasts."""
    return max(min(births * source.emitter.burst, source.emitter.supply - state.counters.get(source.id, 0)), 0)


def _births(state: State, source: Source, moments: Scalars, surfaces: Surfaces | None) -> Scalars:
    """A source's new particles. With `surfaces`, they are all on the emitter's own side of every barrier."""
    emitter = source.emitter
    space = state.space
    give_birth = birth_kernel.give_birth if kernels.fast_in(birth_kernel.__name__) else Emitter.give_birth
    came_from: Point = source.came_from
    if came_from != emitter.position:  # it was dragged. Take the short way, which may cross a seam.
        came_from = tuple((emitter.position - space.offset(came_from, emitter.position)).tolist())
    reach = emitter.radius + math.fsum(abs(a - b) for a, b in zip(came_from, emitter.position, strict=True))
    if surfaces is None or not surfaces.has_barrier_near(emitter.position, reach):
        return give_birth(emitter, moments, came_from, space, state.rng)
    here = as_vectors([emitter.position])
    if came_from != emitter.position and barred(surfaces, here, as_vectors([came_from]), ANYONE)[0]:
        came_from = emitter.position  # it was lifted over a wall, and leaves no ribbon
    born = give_birth(emitter, moments, came_from, space, state.rng)
    centres = space.confined(came_from + moments[:, None] * np.subtract(emitter.position, came_from))
    born[: space.dimensions] = kept_in_sight(surfaces, centres, born[: space.dimensions].T, ANYONE).T
    return born


def evict_particles(state: State) -> None:
    """Move the particles out of an obstacle that has just been put on top of them, without crossing a wall."""
    if walls_are_sealed(state.rules_version) and len(state.particles):
        position = state.particles.live[: state.space.dimensions].T
        stuck = np.flatnonzero(within(state.surfaces, position, MARGIN / 2, ANYONE))
        position[stuck] = freed(state.surfaces, position[stuck], MARGIN, ANYONE)


def retire(state: State) -> None:
    """Retire the particles that have lived their time. The rockets among them burst into stars."""
    if rockets := retire_expired(state.particles, state.sources):
        _explode(state, rockets)
    if state.tick % TICKS_PER_SECOND == 0:
        _free_spent_sources(state)


def _explode(state: State, rockets: dict[int, Scalars]) -> None:
    wanted = [state.sources[index].emitter.stars * each.shape[1] for index, each in rockets.items()]
    room = MAX_PARTICLES - len(state.particles)
    if sum(wanted) > room:
        state.starved_at = state.tick
        room //= 2  # stars are born before the next tick's particles, so they must leave room for those
    for index, share in zip(rockets, fair_shares(wanted, room, state.tick), strict=True):
        if share:
            stars = state.sources[index].emitter.explode(rockets[index], share, state.rng)
            stars[STYLE] = 2 * index + 1
            state.particles.add(stars)


def _free_spent_sources(state: State) -> None:
    """Forget removed emitters once their last particle is gone."""
    removed = [source.id not in state.entities for source in state.sources]
    if any(removed):
        style = state.particles.live[STYLE].astype(np.intp)
        kept = np.bincount(style, minlength=2 * len(removed)).reshape(-1, 2).any(axis=1) | ~np.array(removed)
        if not kept.all():
            # A particle's style holds the index of its source, so close up those indices too.
            state.particles.live[STYLE] = (2 * np.cumsum(kept)[:, None] - [2, 1]).ravel()[style]
            state.sources = [source for source, keep in zip(state.sources, kept, strict=True) if keep]
