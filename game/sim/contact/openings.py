"""Finds what has entered a drain or a portal during a tick, and where a portal lets it out."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.base.kernels import Numeric
from game.sim.base.space import Space, confine, shortest
from game.sim.base.trig import PI, sin_cos
from game.sim.base.units import Flags, Scalars, Vectors
from game.sim.base.vec3 import dot, load_all, pick, subtract
from game.sim.base.vectors import as_vectors, unit
from game.sim.contact.clearance import Rows, freed, kept_in_sight, pairs, within
from game.sim.contact.surfaces import LENGTH, NO_KEY, ORIGIN, Surfaces
from game.sim.entities import Drain, Obstacle, Portal

# What leaves a portal starts within this share of the radius. Nearer the rim, it could enter again at once.
WIDEST = 0.8


class Entries(NamedTuple):
    """The boids or particles that have entered an opening."""

    rows: Rows  # which of them
    openings: Rows  # the index of the opening that each one entered
    shares: NDArray[np.float64]  # how much of its step it had taken when it reached the rim

    def only(self, kept: Numeric) -> "Entries":
        return Entries(self.rows[kept], self.openings[kept], self.shares[kept])


class Openings:
    """The round openings of a world: one for each drain, and two for each portal."""

    def __init__(self, space: Space, parts: tuple[tuple[int, Drain | Portal], ...]) -> None:
        ids = []
        discs = []
        exits = []
        turns = []
        drains = []
        for id, part in parts:
            ways = [(part.position, part.position, 0.0)]
            if isinstance(part, Portal):
                ways = [(part.position, part.exit, part.turn), (part.exit, part.position, -part.turn)]
            for entrance, exit, turn in ways:
                ids.append(id)
                discs.append(Obstacle(entrance, part.radius))
                exits.append(exit)
                turns.append(turn * PI / 180)
                drains.append(isinstance(part, Drain))
        self._discs = Surfaces(space, tuple(discs), bounded=False)  # not solid, but found in the same way
        self._ids = np.array(ids)
        self._exits = as_vectors(exits)
        self._drains = np.array(drains)
        self._sin, self._cos = sin_cos(np.array(turns))
        self._clear_exits = functools.lru_cache(2)(lambda solid, margin: freed(solid, self._exits, margin, NO_KEY))

    def entered(self, starts: Vectors, steps: Vectors) -> Entries:
        """The first opening that each step runs into. A drain also takes what starts inside it; a portal does not.

        The step meets a circle where a quadratic equation has its smaller root.
        """
        table = self._discs.table
        box = self._discs.space.box
        step = load_all(steps.T)
        start = confine(load_all(starts.T), box)
        square = dot(step, step)
        found = [Entries(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0))]
        for rows, k in pairs(self._discs, start, np.sqrt(square)):
            offset = shortest(subtract(pick(start, rows), load_all(table[k, ORIGIN : ORIGIN + 2].T)), box)
            closing = -dot(offset, pick(step, rows))
            outside = dot(offset, offset) - table[k, LENGTH] * table[k, LENGTH]
            discriminant = closing * closing - square[rows] * outside
            share = (closing - np.sqrt(np.maximum(discriminant, 0))) / np.maximum(square[rows], 1e-30)
            enters = np.where(outside < 0, self._drains[k], (closing > 0) & (discriminant > 0) & (share <= 1))
            found.append(Entries(rows, k, np.maximum(share, 0)).only(enters))
        entries = Entries(*map(np.concatenate, zip(*found, strict=True)))
        entries = entries.only(np.lexsort((entries.openings, entries.shares)))
        return entries.only(np.unique(entries.rows, return_index=True)[1])

    def drain(self, entries: Entries, counters: dict[int, int]) -> Flags:
        """Add the entries into drains to those drains' counters, and return a flag for each entry that was drained."""
        drained: Flags = self._drains[entries.openings]
        ids, counts = np.unique(self._ids[entries.openings[drained]], return_counts=True)
        for id, count in zip(ids.tolist(), counts.tolist(), strict=True):
            counters[id] = counters.get(id, 0) + count
        return drained

    def turned(self, openings: Rows, vectors: Vectors) -> Vectors:
        """Turn each vector by the angle of the portal that it entered."""
        x, y = vectors.T
        sin = self._sin[openings]
        cos = self._cos[openings]
        return as_vectors(np.array([x * cos - y * sin, x * sin + y * cos]).T + 0.0)

    def exits(
        self, openings: Rows, starts: Vectors, steps: Vectors, solid: Surfaces, margin: float
    ) -> tuple[Vectors, Flags]:
        """Where each step into a portal comes out, and whether it can. An exit that is buried in solids is shut.

        It comes out beside the middle of the exit, as far to one side as it would have passed the entrance's middle.
        """
        table = self._discs.table
        space = solid.space
        way = unit(steps)
        offset = space.offset(table[openings, ORIGIN : ORIGIN + 2], starts)
        widest = WIDEST * table[openings, LENGTH]
        aside: Scalars = np.clip(offset[:, 1] * way[:, 0] - offset[:, 0] * way[:, 1], -widest, widest)
        sideways = self.turned(openings, as_vectors(way[:, ::-1] * [-1, 1] * aside[:, None]))
        middles = self._clear_exits(solid, margin)[openings]
        places = kept_in_sight(solid, middles, space.confined(middles + sideways), NO_KEY, margin / 2)
        in_exit = space.distances(self._exits[openings], middles) < widest
        return places, in_exit & ~within(solid, places, 0, NO_KEY)


_cached = functools.lru_cache(4)(Openings)


def openings_of(space: Space, drains: Mapping[int, Drain], portals: Mapping[int, Portal]) -> Openings | None:
    """The openings of a world's drains and portals, if it has any."""
    parts: dict[int, Drain | Portal] = {**drains, **portals}
    return _cached(space, tuple(sorted(parts.items()))) if parts else None
