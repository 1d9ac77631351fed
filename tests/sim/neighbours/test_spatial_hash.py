"""The plain spatial hash against brute force, and its fast form against the plain one."""

import math

import numpy as np
import pytest

from game.sim.base.space import Space
from game.sim.base.vectors import as_vectors
from game.sim.neighbours import fast_hash, fast_queries
from game.sim.neighbours.spatial_hash import SpatialHash

RADIUS = 0.1
SHAPES = [(1, 1), (2, 2), (1, 2), (2, 5), (3, 3), (6, 4), (1, 1, 1), (2, 2, 2), (2, 1, 3), (4, 5, 3)]
every_grid = pytest.mark.parametrize(
    ("shape", "wrapping"), [(shape, wrapping) for shape in SHAPES for wrapping in (False, True)], ids=str
)


def scattered(shape, wrapping, count=40):
    """A hash of random points, in a world that is just large enough for a grid of this shape."""
    size = tuple((cells + 0.3) * RADIUS for cells in shape)
    points = as_vectors(np.random.default_rng(count).random((count, len(shape))) * size).tolist()
    plain = SpatialHash(Space(size, wrapping), points, RADIUS)
    assert plain.grid.shape == shape
    return plain


def brute_force(space, points, centre, radius):
    gaps = np.abs(np.array(points) - centre)
    gaps = np.where(space.wraps, np.minimum(gaps, space.size - gaps), gaps)
    return np.flatnonzero(np.linalg.norm(gaps, axis=1) < radius).tolist()


@every_grid
def test_the_neighbours_of_a_point_are_those_of_brute_force_each_found_once(shape, wrapping):
    plain = scattered(shape, wrapping)
    corners = [(0.0,) * len(shape), plain.space.size]
    for centre in plain.points + corners:
        for radius in (RADIUS, RADIUS / 2):
            assert sorted(plain.neighbours(centre, radius)) == brute_force(plain.space, plain.points, centre, radius)


def test_a_world_with_a_ground_wraps_from_side_to_side_only():
    plain = SpatialHash(Space((1, 1), wrapping=True, ground=0.1), [(0.99, 0.01), (0.01, 0.99)], RADIUS)
    assert plain.neighbours((0.01, 0.01), RADIUS) == [0]


def test_cells_that_were_widened_to_save_memory_find_the_same_neighbours():
    plain = SpatialHash(Space((40, 40, 40), wrapping=True), [(0.01, 5, 5), (39.99, 5, 5), (0.5, 5, 5)], RADIUS)
    assert math.prod(plain.grid.shape) <= 1024
    assert plain.neighbours((0, 5, 5), RADIUS) == [0, 1]


def test_a_search_looks_at_few_of_the_points():
    plain = scattered((20, 20), wrapping=True, count=2000)
    assert len(plain.candidates((1, 1))) < 2 * 2000 * 9 / 400


def test_an_empty_hash_has_no_neighbours():
    assert SpatialHash(Space((1, 1), wrapping=True), [], RADIUS).neighbours((0.5, 0.5), RADIUS) == []


def test_a_radius_that_the_cells_are_too_narrow_for_is_refused():
    with pytest.raises(ValueError, match="wide enough"):
        scattered((3, 3), wrapping=True).neighbours((0.1, 0.1), 2 * RADIUS)


def fast_candidates(packed, cell):
    """The rows of a cell's candidates, on which the kernels' `gather` and numpy's `candidates` must agree."""
    slots = np.zeros(fast_hash.MAX_CANDIDATES, np.int32)
    count = fast_hash.gather(packed, cell, 0, slots)
    assert slots[:count].tolist() == fast_hash.candidates(packed, np.array([cell]), 0)[1].tolist()
    return packed.rows[slots[:count]].tolist()


@every_grid
def test_the_fast_form_has_the_same_cells_and_candidates(backend, shape, wrapping):
    plain = scattered(shape, wrapping)
    packed = fast_hash.pack_hash(plain.grid, as_vectors(plain.points))
    for cell, rows in plain.cells.items():
        number = np.ravel_multi_index(cell, shape, order="F")
        assert packed.rows[packed.starts[number] : packed.starts[number + 1]].tolist() == rows
        assert sorted(fast_candidates(packed, number)) == sorted(plain.candidates(plain.points[rows[0]]))


@every_grid
def test_the_fast_query_finds_the_same_neighbours(backend, shape, wrapping):
    plain = scattered(shape, wrapping)
    pairs = fast_queries.pairs(fast_queries.Positions(plain.space, as_vectors(plain.points)), RADIUS)
    for row, point in enumerate(plain.points):
        assert sorted([row, *pairs.j[pairs.i == row]]) == sorted(plain.neighbours(point, RADIUS))
