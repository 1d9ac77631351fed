"""Decides each tick how many particles every emitter gives off, and retires those whose time is up."""

import math

import numpy as np

from game.sim.base.rules_version import walls_are_sealed
from game.sim.base.units import DT, TICKS_PER_SECOND, Point, Scalars
from game.sim.base.vectors import as_vectors
from game.sim.contact.clearance import barred, freed, kept_in_sight, within
from game.sim.contact.surfaces import ANYONE, Surfaces
from game.sim.entities import Emitter
from game.sim.model.particle_pool import MAX_PARTICLES, STYLE
from game.sim.model.state import Source, State
from game.sim.particles.birth import explode, give_birth
from game.sim.particles.integration import MARGIN


def fair_shares(wanted: list[int], free: int, turn: int) -> list[int]:
    """Share out `free`: the modest get all that they want, and the rest equal parts. `turn` rotates the remainder."""
    shares = [0] * len(wanted)
    queue = sorted(range(len(wanted)), key=lambda k: (min(wanted[k], free), (k + turn) % len(wanted)))
    for served, k in enumerate(queue):
        shares[k] = min(wanted[k], free // (len(queue) - served))
        free -= shares[k]
    return shares


def emit(state: State) -> None:
    """Let every emitter give off the particles that fall due in this tick."""
    running = [(index, source) for index, source in enumerate(state.sources) if source.id in state.entities]
    due = [_fall_due(source) for _, source in running]
    wanted = [len(moments) * source.emitter.burst for moments, (_, source) in zip(due, running, strict=True)]
    shares = fair_shares(wanted, MAX_PARTICLES - len(state.particles), state.tick)
    if shares != wanted:
        state.starved_at = state.tick
    surfaces = state.surfaces if walls_are_sealed(state.rules_version) and state.obstacles else None
    for (index, source), moments, share in zip(running, due, shares, strict=True):
        if share:
            born = _births(state, source, moments[np.arange(share) * len(moments) // share], surfaces)
            born[STYLE] = 2 * index
            state.particles.add(born)
        source.came_from = source.emitter.position


def _births(state: State, source: Source, moments: Scalars, surfaces: Surfaces | None) -> Scalars:
    """A source's new particles. With `surfaces`, they are all on the emitter's own side of every barrier."""
    emitter, space = source.emitter, state.space
    came_from: Point = source.came_from
    if came_from != emitter.position:  # the short way, which may begin beyond a seam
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
    """Move the particles out of an obstacle that has just come down on them, and through no wall."""
    if walls_are_sealed(state.rules_version) and len(state.particles):
        position = state.particles.live[: state.space.dimensions].T
        stuck = np.flatnonzero(within(state.surfaces, position, MARGIN / 2, ANYONE))
        position[stuck] = freed(state.surfaces, position[stuck], MARGIN, ANYONE)


def _fall_due(source: Source) -> Scalars:
    """The moments of this tick, from 0 to 1, at which a burst is due. Fractions carry over, so any rate is met."""
    per_tick = source.emitter.rate * DT / source.emitter.burst
    owed, count = source.owed, int(source.owed + per_tick)
    source.owed += per_tick - count
    return np.minimum((np.arange(1, count + 1) - owed) / max(per_tick, 1e-30), 1).astype(np.float32)


def retire(state: State) -> None:
    """Remove the particles that have lived their time. Rockets among them burst into stars."""
    live, dead = state.particles.live, state.particles.expired()
    if len(dead):
        launchers = [(index, source.emitter) for index, source in enumerate(state.sources) if source.emitter.stars]
        bursts = [(index, emitter, live[:, dead[live[STYLE, dead] == 2 * index]]) for index, emitter in launchers]
        state.particles.remove(dead)
        _burst(state, bursts)
    if state.tick % TICKS_PER_SECOND == 0:
        _free_spent_sources(state)


def _burst(state: State, bursts: list[tuple[int, Emitter, Scalars]]) -> None:
    wanted = [emitter.stars * rockets.shape[1] for _, emitter, rockets in bursts]
    room = MAX_PARTICLES - len(state.particles)
    if sum(wanted) > room:
        state.starved_at = state.tick
        room //= 2  # stars come first, so they must leave some for the emitters
    for (index, emitter, rockets), share in zip(bursts, fair_shares(wanted, room, state.tick), strict=True):
        if share:
            stars = explode(emitter, rockets, share, state.rng)
            stars[STYLE] = 2 * index + 1
            state.particles.add(stars)


def _free_spent_sources(state: State) -> None:
    """Forget removed emitters once their last particle is gone."""
    removed = [source.id not in state.entities for source in state.sources]
    if any(removed):
        style = state.particles.live[STYLE].astype(np.intp)
        kept = np.bincount(style, minlength=2 * len(removed)).reshape(-1, 2).any(axis=1) | ~np.array(removed)
        if not kept.all():
            state.particles.live[STYLE] = (2 * np.cumsum(kept)[:, None] - [2, 1]).ravel()[style]
            state.sources = [source for source, keep in zip(state.sources, kept, strict=True) if keep]
