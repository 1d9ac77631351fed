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

WIDEST = 0.8  # of a mouth's radius. What leaves a portal starts well inside the rim, so that it cannot flicker back.


class Entries(NamedTuple):
    """Points that have entered a mouth."""

    rows: Rows
    mouths: Rows
    shares: NDArray[np.float64]  # of the step, when it reached the rim

    def only(self, kept: Numeric) -> "Entries":
        return Entries(self.rows[kept], self.mouths[kept], self.shares[kept])


class Openings:
    """One for each drain, and two for each portal."""

    def __init__(self, space: Space, parts: tuple[tuple[int, Drain | Portal], ...]) -> None:
        ids, discs, exits, turns, drains = [], [], [], [], []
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
        self._ids, self._exits, self._drains = np.array(ids), as_vectors(exits), np.array(drains)
        self._sin, self._cos = sin_cos(np.array(turns))
        self._clear_exits = functools.lru_cache(2)(lambda solid, margin: freed(solid, self._exits, margin, NO_KEY))

    def entered(self, starts: Vectors, steps: Vectors) -> Entries:
        """The first mouth that each step runs into. A drain also takes what starts inside it; a portal does not."""
        table, box, step = self._discs.table, self._discs.space.box, load_all(steps.T)
        start, square = confine(load_all(starts.T), box), dot(step, step)
        found = [Entries(np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros(0))]
        for rows, k in pairs(self._discs, start, np.sqrt(square)):
            offset = shortest(subtract(pick(start, rows), load_all(table[k, ORIGIN : ORIGIN + 2].T)), box)
            closing, outside = -dot(offset, pick(step, rows)), dot(offset, offset) - table[k, LENGTH] * table[k, LENGTH]
            discriminant = closing * closing - square[rows] * outside
            share = (closing - np.sqrt(np.maximum(discriminant, 0))) / np.maximum(square[rows], 1e-30)
            enters = np.where(outside < 0, self._drains[k], (closing > 0) & (discriminant > 0) & (share <= 1))
            found.append(Entries(rows, k, np.maximum(share, 0)).only(enters))
        entries = Entries(*map(np.concatenate, zip(*found, strict=True)))
        entries = entries.only(np.lexsort((entries.mouths, entries.shares)))
        return entries.only(np.unique(entries.rows, return_index=True)[1])

    def drain(self, entries: Entries, counters: dict[int, int]) -> Flags:
        """Count the entries into drains, and say which those are."""
        drained: Flags = self._drains[entries.mouths]
        ids, counts = np.unique(self._ids[entries.mouths[drained]], return_counts=True)
        for id, count in zip(ids.tolist(), counts.tolist(), strict=True):
            counters[id] = counters.get(id, 0) + count
        return drained

    def turned(self, mouths: Rows, vectors: Vectors) -> Vectors:
        """Each vector as it comes out, having gone in by its mouth."""
        (x, y), sin, cos = vectors.T, self._sin[mouths], self._cos[mouths]
        return as_vectors(np.array([x * cos - y * sin, x * sin + y * cos]).T + 0.0)

    def exits(
        self, mouths: Rows, starts: Vectors, steps: Vectors, solid: Surfaces, margin: float
    ) -> tuple[Vectors, Flags]:
        """Where each step into a portal comes out, and whether it can: a mouth that is buried in solids is shut.

        It comes out level with the middle of the other mouth, as far to one side as it was heading to pass.
        """
        table, space, way = self._discs.table, solid.space, unit(steps)
        offset = space.offset(table[mouths, ORIGIN : ORIGIN + 2], starts)
        widest = WIDEST * table[mouths, LENGTH]
        aside: Scalars = np.clip(offset[:, 1] * way[:, 0] - offset[:, 0] * way[:, 1], -widest, widest)
        sideways = self.turned(mouths, as_vectors(way[:, ::-1] * [-1, 1] * aside[:, None]))
        middles = self._clear_exits(solid, margin)[mouths]
        places = kept_in_sight(solid, middles, space.confined(middles + sideways), NO_KEY, margin / 2)
        in_mouth = space.distances(self._exits[mouths], middles) < widest
        return places, in_mouth & ~within(solid, places, 0, NO_KEY)


_mouths = functools.lru_cache(4)(Openings)


def openings_of(space: Space, drains: Mapping[int, Drain], portals: Mapping[int, Portal]) -> Openings | None:
    """Those of a world's drains and portals, if it has any."""
    parts: dict[int, Drain | Portal] = {**drains, **portals}
    return _mouths(space, tuple(sorted(parts.items()))) if parts else None
