"""Takes particles down drains and through portals."""

from typing import NamedTuple

import numpy as np

from game.sim.base.particle_pool import AGE, POSITION, VELOCITY
from game.sim.base.units import DT, Vectors
from game.sim.base.vectors import as_vectors, length
from game.sim.contact.clearance import barred, within
from game.sim.contact.openings import Entries, Openings
from game.sim.contact.surfaces import ANYONE
from game.sim.model.state import State
from game.sim.particles.forces import MARGIN

BOUNCED = 0.004  # world units: a particle that ends a tick this far off its course has hit something


class Courses(NamedTuple):
    """Where the particles were before they moved, their velocities, and the steps that they were about to take."""

    starts: Vectors
    velocities: Vectors
    steps: Vectors


def courses_of(state: State) -> Courses:
    live = state.particles.live
    position, velocity = live[POSITION][:2].copy(), live[VELOCITY][:2].copy()
    return Courses(position.T, velocity.T, (velocity * (DT + np.minimum(live[AGE], 0))).T)


def carry_particles(state: State, openings: Openings, before: Courses) -> None:
    """After the particles have moved, carry those that entered a portal, and remove those that entered a drain."""
    position, velocity = state.particles.live[POSITION][:2].T, state.particles.live[VELOCITY][:2].T
    steps = as_vectors(state.space.offset(before.starts, position))
    early = _before_bouncing(state, openings, before, steps)
    steps[early.rows] = before.steps[early.rows]
    entries = openings.entered(before.starts, steps)
    drained = openings.drain(entries, state.counters)
    if not drained.all():
        rows, entrances, _ = entries.only(~drained)
        places, can = openings.exits(entrances, before.starts[rows], steps[rows], state.surfaces, MARGIN)
        rows = rows[can]
        entrances = entrances[can]
        incoming = np.where(np.isin(rows, early.rows)[:, None], before.velocities[rows], velocity[rows])
        position[rows] = places[can]
        velocity[rows] = openings.turned(entrances, incoming)
    if drained.any():
        state.particles.remove(entries.rows[drained])


def _before_bouncing(state: State, openings: Openings, before: Courses, steps: Vectors) -> Entries:
    """A fast particle can enter an opening, bounce off what lies behind and be out again, all within one tick."""
    bounced = np.flatnonzero(length(steps - before.steps) > BOUNCED)
    entries = openings.entered(before.starts[bounced], before.steps[bounced])
    entries = entries._replace(rows=bounced[entries.rows])
    if not len(entries.rows):
        return entries
    starts = before.starts[entries.rows]
    rims = state.space.confined(starts + entries.shares[:, None] * before.steps[entries.rows])
    return entries.only(~(barred(state.surfaces, starts, rims, ANYONE) | within(state.surfaces, rims, 0, ANYONE)))
