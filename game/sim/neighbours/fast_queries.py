"""Tuned kernels: the fast form of `SpatialHash.neighbours`, for every boid at once. Users' rules use it.

`pairs` must equal that plain query made at each boid's position, except that it leaves out the boid itself and includes
a neighbour at exactly the radius. Unlike the neighbour pass, these searches never take a sample of a crowd. For *slot*,
*row* and *run*, see fast_hash.py.
"""

import math
import numbers
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.base import kernels
from game.sim.base.errors import InputError, brief
from game.sim.base.kernels import Floats1, Floats2, Ints1, Numeric, formula, kernel, share_of
from game.sim.base.space import Space
from game.sim.base.units import Indices, Scalars, Vectors
from game.sim.base.vec3 import Vec3, column, dot
from game.sim.neighbours.fast_formulas import between
from game.sim.neighbours.fast_hash import PackedHash, pack_hash, ranges
from game.sim.neighbours.spatial_hash import Grid

MAX_PAIRS = 20_000_000  # in one answer, which then takes up to 480 MB
MAX_COMPARISONS = 2_000_000_000
COMPARISONS_PER_BATCH = 1_000_000  # comparisons that numpy makes at a time
BOIDS_PER_QUERY_THREAD = 1000  # with fewer boids than this, one more thread costs more than it saves


class Positions(NamedTuple):
    """The positions of the boids, and the space that they are in."""

    space: Space
    position: Vectors


class Pairs(NamedTuple):
    """Pairs of boids, with one entry in each array for each pair."""

    i: Indices  # the row of the boid
    j: Indices  # the row of its neighbour
    offset: Vectors  # from i to j, in world units, the short way
    distance: Scalars

    def only(self, chosen: NDArray[Any]) -> "Pairs":
        """The chosen pairs. `chosen` is an array of booleans or of indices."""
        rows = np.flatnonzero(chosen) if chosen.dtype == np.bool_ else chosen
        return Pairs(self.i.take(rows), self.j.take(rows), self.offset.T.take(rows, axis=1).T, self.distance.take(rows))


class _Search(NamedTuple):
    """Points sorted into cells that are at least `radius` wide, and the slots whose neighbours are wanted."""

    hash: PackedHash
    position: Floats2  # (dimensions, n), by slot
    seam: Floats1
    radius: np.float32
    slots: Ints1


class _Found(NamedTuple):
    """`Pairs` as a kernel writes them."""

    i: Ints1
    j: Ints1
    offset: Floats2  # (dimensions, pairs)
    distance: Floats1


def pairs(points: Positions, radius: float) -> Pairs:
    """Every pair within `radius`, in both orders and sorted by i. The kernels count the pairs, and then write them."""
    search = _search(points, _checked_length(radius, "radius"))
    if not kernels.fast(_count, _collect):
        parts = []
        total = 0
        for part in _batches(search):
            _check_size(total := total + len(part.i))
            parts.append(part)
        return _by_rising_i(parts, points)
    counts = np.zeros(len(points.position), np.int32)
    threads = kernels.parts_for(len(search.slots), BOIDS_PER_QUERY_THREAD)
    _count.split(threads, search, counts)
    _check_size(total := int(counts.sum(dtype=np.int64)))
    found = _room_for(total, points)
    _collect.split(threads, search, np.cumsum(counts, dtype=np.int32) - counts, found)
    return Pairs(found.i, found.j, found.offset.T, found.distance)


def nearest(points: Positions, k: int, within: float) -> Pairs:
    """Each boid's `k` nearest neighbours, no further away than `within`.

    The search starts with a small radius, and doubles it for the boids that have not yet found `k` neighbours.
    """
    if isinstance(k, bool) or not isinstance(k, numbers.Integral) or k < 0:
        raise InputError(f"k must be a whole number, 0 or more, not {brief(k)}.")
    count, dimensions = points.position.shape
    within = _checked_length(within, "within")
    k = min(int(k), count - 1)
    within = min(within, 1.01 * math.hypot(*points.space.size))
    _check_size(k * count)
    radius = 0.25 * (max(k, 1) * math.prod(points.space.size) / max(count, 1)) ** (1 / dimensions)
    searching = np.full(count, k > 0)
    parts = []
    while searching.any():
        radius = min(radius, within)
        found = _nearest_within(_search(points, radius, searching), k, points)
        settled = searching & (radius == within or np.bincount(found.i, minlength=count) == k)
        parts.append(found.only(settled[found.i]))
        searching = searching & ~settled
        radius = 2 * radius
    return _by_rising_i(parts, points)


def _checked_length(value: object, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not float(value) >= 0:
        raise InputError(f"{name} must be a length in world units, 0 or more, not {brief(value)}.")
    return min(float(value), 1e6)


def _check_size(pairs: int) -> None:
    if pairs > MAX_PAIRS:
        raise InputError(f"That makes more than {MAX_PAIRS:,} pairs, too many for memory. Look less far, or for fewer.")


def _search(points: Positions, radius: float, searching: NDArray[np.bool_] | None = None) -> _Search:
    hash = pack_hash(Grid.covering(points.space, max(radius, 1e-4), len(points.position)), points.position)
    slots = np.arange(len(hash.rows)) if searching is None else np.flatnonzero(searching[hash.rows])
    position = points.position.T.take(hash.rows, axis=1)
    search = _Search(hash, position, points.space.seam, np.float32(radius), slots.astype(np.int32))
    if len(slots) * len(hash.rows) > MAX_COMPARISONS and _runs_of(search, search.slots)[1].sum() > MAX_COMPARISONS:
        raise InputError(
            f"The boids are so dense that this would compare more than {MAX_COMPARISONS:,} pairs. Look less far."
        )
    return search


def _room_for(count: int, points: Positions) -> _Found:
    offset = np.empty((points.space.dimensions, count), np.float32)
    return _Found(np.empty(count, np.int32), np.empty(count, np.int32), offset, np.empty(count, np.float32))


def _by_rising_i(parts: list[Pairs], points: Positions) -> Pairs:
    i, j, offset, distance = _room_for(0, points)
    joined = [np.concatenate(arrays) for arrays in zip((i, j, offset.T, distance), *parts, strict=True)]
    order = np.argsort(joined[0], kind="stable")
    return Pairs(*joined).only(order)


def _nearest_within(search: _Search, k: int, points: Positions) -> Pairs:
    if kernels.fast(_keep_nearest):
        found = _room_for(k * len(search.slots), points)
        found.i[:] = -1
        _keep_nearest.split(kernels.parts_for(len(search.slots), BOIDS_PER_QUERY_THREAD), search, k, found)
        return Pairs(found.i, found.j, found.offset.T, found.distance).only(found.i >= 0)
    parts = []
    for part in _batches(search):
        order = np.lexsort((part.j, part.distance, part.i))
        rank = np.arange(len(order)) - np.searchsorted(part.i[order], part.i[order])
        parts.append(part.only(order[rank < k]))
    return _by_rising_i(parts, points)


def _runs_of(search: _Search, slots: Indices) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For each slot and each run of cells around it: the run's first slot, and how many slots the run has."""
    hash = search.hash
    limits = hash.starts[hash.runs[hash.cells[slots]]].astype(np.intp)
    return limits[:, ::2], limits[:, 1::2] - limits[:, ::2]


def _batches(search: _Search) -> Iterator[Pairs]:
    """The numpy form of the search, giving pairs in the kernels' order. All the pairs of one boid are in one batch."""
    firsts, lengths = _runs_of(search, search.slots)
    flat = len(search.position) == 2
    totals = lengths.sum(axis=1)
    batch_starts = np.flatnonzero(np.diff(np.cumsum(totals) // COMPARISONS_PER_BATCH)) + 1
    for batch in np.split(np.arange(len(totals)), batch_starts):
        me = np.repeat(search.slots[batch], totals[batch])
        other = ranges(firsts[batch].ravel(), lengths[batch].ravel())
        offset, distance = _measure(search, column(search.position, me, flat), other, flat)
        near = np.flatnonzero((distance <= search.radius) & (me != other))
        vectors = np.column_stack([axis[near] for axis in offset[: len(search.position)]])
        yield Pairs(search.hash.rows[me[near]], search.hash.rows[other[near]], vectors, distance[near])


@formula
def _measure(search: _Search, here: Vec3, other: Numeric, flat: bool) -> tuple[Vec3, Numeric]:
    seam = search.seam
    offset = between(here, column(search.position, other, flat), (seam[0], seam[1], seam[2], seam[3]))
    return offset, np.sqrt(dot(offset, offset))


@formula
def _run(hash: PackedHash, slot: Numeric, run: int) -> tuple[Numeric, Numeric]:
    """The first slot of one of the runs around a slot, and the slot after that run's last."""
    cell = hash.cells[slot]
    return np.uint64(hash.starts[hash.runs[cell, run]]), np.uint64(hash.starts[hash.runs[cell, run + 1]])


@formula
def _write(found: _Found, place: Numeric, i: Numeric, j: Numeric, offset: Vec3, distance: Numeric) -> None:
    found.i[place], found.j[place], found.distance[place] = i, j, distance
    found.offset[0, place], found.offset[1, place] = offset[0], offset[1]
    if len(found.offset) == 3:
        found.offset[2, place] = offset[2]


@kernel
def _count(part: int, parts: int, search: _Search, counts: Ints1) -> None:
    flat = len(search.position) == 2
    first, last = share_of(len(search.slots), part, parts)
    for slot in range(first, last):
        here = column(search.position, slot, flat)
        count = -1  # it finds itself too
        for run in range(0, search.hash.runs.shape[1], 2):
            start, end = _run(search.hash, slot, run)
            for other in range(start, end):
                count += _measure(search, here, other, flat)[1] <= search.radius
        counts[search.hash.rows[slot]] = count


@formula
def _find_near(search: _Search, slot: Numeric, flat: bool, near: Ints1) -> int:
    """Write the slots that are within the radius of `slot` at the start of `near`, and return how many there are."""
    here = column(search.position, slot, flat)
    candidates = np.uint64(0)
    count = 0
    for run in range(0, search.hash.runs.shape[1], 2):
        start, end = _run(search.hash, slot, run)
        for k in range(end - start):
            other = start + k
            inside = (_measure(search, here, other, flat)[1] <= search.radius) & (other != slot)
            near[candidates + k] = np.int32(other) if inside else np.int32(-1)
        candidates += end - start
    # Remove the -1s in a separate loop. A write whose index depends on a square root would delay everything after it.
    for k in range(candidates):
        near[np.uint64(count)] = other_slot = near[k]
        count += other_slot >= 0
    return count


@kernel
def _collect(part: int, parts: int, search: _Search, places: Ints1, found: _Found) -> None:
    flat = len(search.position) == 2
    first, last = share_of(len(search.slots), part, parts)
    rows = search.hash.rows
    near = np.empty(len(search.hash.rows), np.int32)
    for slot in range(first, last):
        here = column(search.position, slot, flat)
        row = rows[slot]
        place = places[row]
        for n in range(_find_near(search, slot, flat, near)):
            other = np.uint32(near[n])
            offset, distance = _measure(search, here, other, flat)
            _write(found, np.uint64(place + n), row, rows[other], offset, distance)


@kernel
def _keep_nearest(part: int, parts: int, search: _Search, k: int, found: _Found) -> None:
    """Give each boid `k` entries of `found`. Its nearest neighbours so far are kept in order by insertion sort."""
    flat = len(search.position) == 2
    first, last = share_of(len(search.slots), part, parts)
    rows = search.hash.rows
    best = np.empty(k + 1, np.uint64)
    gaps = np.empty(k + 1, np.float32)
    near = np.empty(len(rows), np.int32)
    for n in range(first, last):
        slot = np.uint64(search.slots[n])
        count = 0
        here = column(search.position, slot, flat)
        for m in range(_find_near(search, slot, flat, near)):
            other = np.uint64(near[m])
            gap = _measure(search, here, other, flat)[1]
            place = count
            while place and (gap, rows[other]) < (gaps[place - 1], rows[best[place - 1]]):
                best[place], gaps[place] = best[place - 1], gaps[place - 1]
                place -= 1
            best[place], gaps[place], count = other, gap, min(count + 1, k)
        for place in range(count):
            offset, distance = _measure(search, here, best[place], flat)
            _write(found, np.int64(n) * k + place, rows[slot], rows[best[place]], offset, distance)
