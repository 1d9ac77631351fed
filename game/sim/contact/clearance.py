"""Finds places that are clear of solids, and on the correct side of every wall, for many points at once.

This is used when boids or particles are born, come out of a portal, or have an obstacle put on top of them.

- The `margin` is the distance that a point must keep from every surface, in world units.
- The `key` is a bit mask that says which gates are open to a point (see `surfaces.py`). It is either one value for all
  the points, or an array with a value for each.
- A barrier is a surface that can shut things in: a wall, or in 2D a rock that touches another solid.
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
from game.sim.contact.surfaces import HILLS, KIND, Surfaces, crosses, gap_to

Rows = NDArray[np.intp]

POINTS_PER_BATCH = 4096  # limits the memory that is needed to list the points' surfaces
# `kept_in_sight` multiplies a blocked offset by each of these in turn. The opposite side is the likeliest to be open.
OFFSET_FACTORS = (-1, 0.5, -0.5, 0.2, -0.2, 0.05, -0.05)
FIRST_RING = 0.01  # world units: the radius of the first ring that `squeezed_out` searches
RING_GROWTH = 1.3  # each ring is this many times as wide as the one before
RING_POINTS = 12  # places that are tried on each ring


def pairs(surfaces: Surfaces, point: Vec3, reach: Numeric) -> Iterator[tuple[Rows, Rows]]:
    """The broad phase: pair each point with every surface that may lie within `reach` of it.

    Yields batches of two arrays: the rows of the points, and the indices of the surfaces. The points must be inside the
    world.
    """
    nearby = surfaces.solids().nearby
    cell = map_cell(point, nearby.grid)
    reach = np.broadcast_to(reach, len(point[0]))
    near = np.flatnonzero(reach >= nearby.room.take(cell))
    for first in range(0, len(near), POINTS_PER_BATCH):
        rows = near[first : first + POINTS_PER_BATCH]
        owner, k = members(nearby, mask_for(nearby, cell[rows], reach[rows]))
        yield rows[owner], k


def _overlaps(surfaces: Surfaces, point: Vec3, margin: float, key: Numeric) -> tuple[Rows, Rows]:
    """The narrow phase: the pairs (row of a point, index of a surface) that are less than `margin` apart.

    A gate that is open to the point does not count.
    """
    box = surfaces.space.box
    keys = np.broadcast_to(key, len(point[0]))
    inside = confine(point, surfaces.space.box)
    # The map ends at the world's edge. For a point outside it, search from the nearest place inside, but further.
    overshoot = shortest(subtract(point, inside), box)
    candidates = [*pairs(surfaces, inside, margin + np.sqrt(dot(overshoot, overshoot)))]
    # The map only estimates the distance to hills, so test every point against them.
    for ground in np.flatnonzero(surfaces.table[:, KIND] == HILLS):
        candidates.append((np.arange(len(keys)), np.full(len(keys), ground)))
    found = [np.zeros((2, 0), np.intp)]
    for rows, k in candidates:
        near = gap_to(surfaces.table, k, pick(point, rows), box)[0] < margin
        found.append(np.array([rows, k])[:, near & (surfaces.locks[k] & keys[rows] == 0)])
    rows, k = np.concatenate(found, axis=1)
    return rows, k


def within(surfaces: Surfaces, points: Vectors, margin: float, key: Numeric) -> Flags:
    """For each point, whether it is inside something solid or less than `margin` away from it."""
    flags = np.zeros(len(points), np.bool_)
    if len(surfaces.table):
        flags[_overlaps(surfaces, load_all(points.T), margin, key)[0]] = True
    return flags


def pushed_out(surfaces: Surfaces, points: Vectors, margin: float, key: Numeric) -> Vectors:
    """The points, moved along the normal of each surface that they overlap until they are `margin` away from it.

    A point visits the surfaces once, in the order of the table. Leaving one surface can push it into an earlier one, so
    the result may still overlap something. `freed` deals with that.
    """
    point = load_all(points.T)
    keys = np.broadcast_to(key, len(points))
    end = len(surfaces.table)
    moving = np.arange(len(points))
    last_surface = np.full(len(points), -1)  # for each moving point, the surface that it was last pushed out of
    while len(moving):
        rows, k = _overlaps(surfaces, pick(point, moving), margin, keys[moving])
        # For each point, find the first overlapped surface that it has not visited. `end` means that there is none.
        next_surface = np.full(len(moving), end)
        np.minimum.at(next_surface, rows, np.where(k > last_surface[rows], k, end))
        moving = moving[next_surface < end]
        last_surface = next_surface[next_surface < end]
        gap, outward = gap_to(surfaces.table, last_surface, pick(point, moving), surfaces.space.box)
        for axis, moved in zip(point, along(pick(point, moving), outward, margin - gap), strict=True):
            axis[moving] = moved
    return surfaces.space.confined(np.array(point[: surfaces.space.dimensions]).T)


def barred(surfaces: Surfaces, starts: Vectors, ends: Vectors, key: Numeric) -> Flags:
    """For each start, whether the straight line to its end crosses a barrier.

    A rock that stands alone is not a barrier, because there is a way round it.
    """
    flags = np.zeros(len(starts), np.bool_)
    keys = np.broadcast_to(key, len(starts))
    box = surfaces.space.box
    if not surfaces.obstacles:
        return flags
    start = load_all(starts.T)
    step = shortest(subtract(load_all(ends.T), start), box)
    # Any surface that a line crosses is within half of the line's length from its midpoint.
    for rows, k in pairs(surfaces, confine(along(start, step, 0.5), box), np.sqrt(dot(step, step)) / 2):
        hit = crosses(surfaces.solids(), k, keys[rows], pick(start, rows), pick(step, rows))
        flags[rows[hit & surfaces.barriers[k]]] = True
    return flags


def kept_in_sight(
    surfaces: Surfaces, origins: Vectors, places: Vectors, key: int, margin: float | None = None
) -> Vectors:
    """The places, corrected so that no barrier stands between each place and its origin.

    A blocked place is first mirrored to the other side of its origin, then brought closer and closer on both sides. If
    every try is blocked, it becomes the origin. With a `margin`, a place that is less than that far from a solid also
    counts as blocked.
    """

    def refused(starts: Vectors, ends: Vectors) -> Flags:
        beyond = barred(surfaces, starts, ends, key)
        return beyond if margin is None else beyond | within(surfaces, ends, margin, key)

    kept = places.copy(order="F")
    unplaced = np.flatnonzero(refused(origins, places))
    for factor in OFFSET_FACTORS:
        if not len(unplaced):
            break
        offset = surfaces.space.offset(origins[unplaced], places[unplaced])
        kept[unplaced] = surfaces.space.confined(origins[unplaced] + factor * offset)
        unplaced = unplaced[refused(origins[unplaced], kept[unplaced])]
    kept[unplaced] = origins[unplaced]
    return kept


def squeezed_out(surfaces: Surfaces, points: Vectors, margin: float, key: Numeric) -> Vectors:
    """For each point, a clear place nearby that is on the point's own side of every barrier.

    The search tries a few places on a ring round the point, and widens the ring until one of them is good. A point for
    which it finds nothing stays where it is.
    """
    places = points.copy(order="F")
    keys = np.broadcast_to(key, len(points))
    unplaced = np.arange(len(points))
    space = surfaces.space
    reach = FIRST_RING
    pattern = Rng(0)  # the same directions every time
    while len(unplaced) and reach < max(space.size):
        rows = np.repeat(unplaced, RING_POINTS)
        ring = np.tile(pattern.directions(RING_POINTS, space.dimensions), (len(unplaced), 1))
        guess = space.confined(points[rows] + reach * ring)
        clear = np.flatnonzero(~within(surfaces, guess, margin, keys[rows]))
        clear = clear[~barred(surfaces, points[rows[clear]], guess[clear], keys[rows[clear]])]
        placed, first = np.unique(rows[clear], return_index=True)  # each point takes its first good guess
        places[placed] = guess[clear[first]]
        unplaced = np.setdiff1d(unplaced, placed, assume_unique=True)
        reach = reach * RING_GROWTH
    return places


def freed(surfaces: Surfaces, points: Vectors, margin: float, key: Numeric) -> Vectors:
    """The points, moved out of all solids without crossing a barrier.

    Each is pushed straight out. If it then still overlaps something, or has crossed a barrier, `squeezed_out` searches
    for a place instead.
    """
    places = pushed_out(surfaces, points, margin, key)
    keys = np.broadcast_to(key, len(points))
    bad = within(surfaces, places, margin / 2, key) | barred(surfaces, points, places, key)
    places[bad] = squeezed_out(surfaces, as_vectors(points[bad]), margin, keys[bad])
    return places
