"""Finds places that are clear of solids, and on the right side of every wall, for many points at once.

A `key` is one for all the points or one for each, and says which gates are open to them.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from game.sim.base.kernels import Numeric
from game.sim.base.rng import Rng
from game.sim.base.space import confine, shortest
from game.sim.base.units import Flags, Vectors
from game.sim.base.vec3 import Vec3, along, dot, load_all, pick, subtract
from game.sim.base.vectors import as_vectors
from game.sim.contact.proximity import map_cell, mask_for, members
from game.sim.contact.surfaces import HILLS, KIND, ROD, Surfaces, crosses, gap_to

Rows = NDArray[np.intp]

BATCH = 4096  # points whose surfaces are listed together, which bounds the memory
SHARES = (-1, 0.5, -0.5, 0.2, -0.2, 0.05, -0.05)  # of a barred offset; the opposite way is the likeliest to be open
FIRST_RING, RING_GROWTH, RING_POINTS = 0.01, 1.3, 12  # of the search for a way out


def pairs(surfaces: Surfaces, point: Vec3, reach: Numeric) -> Iterator[tuple[Rows, Rows]]:
    """In batches, the row of a point and a surface that may lie within `reach` of it. The points are in the world."""
    nearby = surfaces.solids().nearby
    cell, reach = map_cell(point, nearby.grid), np.broadcast_to(reach, len(point[0]))
    near = np.flatnonzero(reach >= nearby.room.take(cell))
    for first in range(0, len(near), BATCH):
        rows = near[first : first + BATCH]
        owner, k = members(nearby, mask_for(nearby, cell[rows], reach[rows]))
        yield rows[owner], k


def _overlaps(surfaces: Surfaces, point: Vec3, margin: float, key: Numeric) -> tuple[Rows, Rows]:
    """Every pair of a point's row and a surface, shut to it, that it is less than `margin` clear of."""
    box, keys, inside = surfaces.space.box, np.broadcast_to(key, len(point[0])), confine(point, surfaces.space.box)
    astray = shortest(subtract(point, inside), box)  # the map ends at the world's edge
    candidates = [*pairs(surfaces, inside, margin + np.sqrt(dot(astray, astray)))]
    for ground in np.flatnonzero(surfaces.table[:, KIND] == HILLS):  # and only estimates where these are
        candidates.append((np.arange(len(keys)), np.full(len(keys), ground)))
    found = [np.zeros((2, 0), np.intp)]
    for rows, k in candidates:
        near = gap_to(surfaces.table, k, pick(point, rows), box)[0] < margin
        found.append(np.array([rows, k])[:, near & (surfaces.locks[k] & keys[rows] == 0)])
    rows, k = np.concatenate(found, axis=1)
    return rows, k


def within(surfaces: Surfaces, points: Vectors, margin: float, key: Numeric) -> Flags:
    """Which points are less than `margin` clear of something solid."""
    flags = np.zeros(len(points), np.bool_)
    if len(surfaces.table):
        flags[_overlaps(surfaces, load_all(points.T), margin, key)[0]] = True
    return flags


def pushed_out(surfaces: Surfaces, points: Vectors, margin: float, key: Numeric) -> Vectors:
    """The points, moved straight out of each surface in turn. Out of one may be into another."""
    point, keys, end = load_all(points.T), np.broadcast_to(key, len(points)), len(surfaces.table)
    moving, done = np.arange(len(points)), np.full(len(points), -1)
    while len(moving):
        rows, k = _overlaps(surfaces, pick(point, moving), margin, keys[moving])
        following = np.full(len(moving), end)
        np.minimum.at(following, rows, np.where(k > done[rows], k, end))
        moving, done = moving[following < end], following[following < end]
        gap, outward = gap_to(surfaces.table, done, pick(point, moving), surfaces.space.box)
        for axis, moved in zip(point, along(pick(point, moving), outward, margin - gap), strict=True):
            axis[moving] = moved
    return surfaces.space.confined(np.array(point[: surfaces.space.dimensions]).T)


def barred(surfaces: Surfaces, starts: Vectors, ends: Vectors, key: Numeric) -> Flags:
    """Whether a barrier stands in the straight way from each start to its end. A lone rock is none."""
    flags, keys, box = np.zeros(len(starts), np.bool_), np.broadcast_to(key, len(starts)), surfaces.space.box
    if not surfaces.obstacles:
        return flags
    start = load_all(starts.T)
    step = shortest(subtract(load_all(ends.T), start), box)
    for rows, k in pairs(surfaces, confine(along(start, step, 0.5), box), np.sqrt(dot(step, step)) / 2):
        hit = crosses(surfaces.solids(), k, keys[rows], pick(start, rows), pick(step, rows))
        hit &= surfaces.table[k, KIND] == ROD
        barriers = [each for each in np.unique(k[hit]).tolist() if surfaces.is_barrier(each)]
        flags[rows[hit & np.isin(k, barriers)]] = True
    return flags


def kept_in_sight(
    surfaces: Surfaces, origins: Vectors, places: Vectors, key: int, margin: float | None = None
) -> Vectors:
    """The places, with each that is beyond a barrier from its origin drawn in or mirrored, at worst to the origin.

    With a `margin`, so is each that is not that far clear of solids.
    """

    def refused(starts: Vectors, ends: Vectors) -> Flags:
        beyond = barred(surfaces, starts, ends, key)
        return beyond if margin is None else beyond | within(surfaces, ends, margin, key)

    kept, left = places.copy(order="F"), np.flatnonzero(refused(origins, places))
    for share in SHARES:
        if not len(left):
            break
        kept[left] = surfaces.space.confined(origins[left] + share * surfaces.space.offset(origins[left], places[left]))
        left = left[refused(origins[left], kept[left])]
    kept[left] = origins[left]
    return kept


def squeezed_out(surfaces: Surfaces, points: Vectors, margin: float, key: Numeric) -> Vectors:
    """For each point, a clear place on its own side of every barrier, sought in widening rings. Some may have none."""
    places, keys, left = points.copy(order="F"), np.broadcast_to(key, len(points)), np.arange(len(points))
    space, reach, pattern = surfaces.space, FIRST_RING, Rng(0)  # the same directions every time
    while len(left) and reach < max(space.size):
        rows = np.repeat(left, RING_POINTS)
        ring = np.tile(pattern.directions(RING_POINTS, space.dimensions), (len(left), 1))
        guess = space.confined(points[rows] + reach * ring)
        clear = np.flatnonzero(~within(surfaces, guess, margin, keys[rows]))
        clear = clear[~barred(surfaces, points[rows[clear]], guess[clear], keys[rows[clear]])]
        placed, first = np.unique(rows[clear], return_index=True)
        places[placed] = guess[clear[first]]
        left, reach = np.setdiff1d(left, placed, assume_unique=True), reach * RING_GROWTH
    return places


def freed(surfaces: Surfaces, points: Vectors, margin: float, key: Numeric) -> Vectors:
    """The points, moved out of solids and through no barrier: straight out if that will do, or else squeezed out."""
    places, keys = pushed_out(surfaces, points, margin, key), np.broadcast_to(key, len(points))
    bad = within(surfaces, places, margin / 2, key) | barred(surfaces, points, places, key)
    places[bad] = squeezed_out(surfaces, as_vectors(points[bad]), margin, keys[bad])
    return places
