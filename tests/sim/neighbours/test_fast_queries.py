"""`perception.pairs` and `perception.nearest`, against brute force."""

import math

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import game
from game.compute import accelerator
from game.sim.base.space import Space
from game.sim.neighbours import fast_queries

WORLDS = {
    "seed": st.integers(0, 2**32),
    "size": st.lists(st.sampled_from([0.0625, 0.25, 0.5, 1.0, 4.0]), min_size=2, max_size=3),
    "wrapping": st.booleans(),
    "count": st.integers(0, 70),
    "radius": st.sampled_from([0, 1 / 64, 3 / 64, 5 / 64, 0.13, 0.4, 1.5, math.inf]),
}
EXAMPLES = settings(max_examples=100, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


def on_a_lattice(seed, size, wrapping, count):
    """Sixty-fourths are exact in float32, so ties are true ties, and many points share a place."""
    steps = np.random.default_rng(seed).integers(0, np.array(size) * 64, (count, len(size)))
    return fast_queries.Positions(Space(tuple(size), wrapping), np.asfortranarray(steps / 64, np.float32))


def brute_force(points, radius):
    """(i, distance, j) for every pair in range, in that order."""
    gaps = np.abs(points.position[None].astype(float) - points.position[:, None])
    gaps = np.where(points.space.wraps, np.minimum(gaps, points.space.size - gaps), gaps)
    distance = np.linalg.norm(gaps, axis=2).astype(np.float32)
    return sorted((i, distance[i, j], j) for i, j in np.argwhere(distance <= radius).tolist() if i != j)


def listed(points, found):
    """As `brute_force` lists them, after checking that each offset leads from i to j and is that long."""
    miss = points.space.offset(points.position[found.i] + found.offset, points.position[found.j])
    assert not miss.any() and np.allclose(np.linalg.norm(found.offset, axis=1), found.distance)
    return list(zip(found.i.tolist(), found.distance, found.j.tolist(), strict=True))


@EXAMPLES
@given(**WORLDS)
def test_pairs_are_those_of_brute_force(backend, seed, size, wrapping, count, radius):
    points = on_a_lattice(seed, size, wrapping, count)
    found = fast_queries.pairs(points, radius)
    assert sorted(listed(points, found)) == brute_force(points, radius) and (np.diff(found.i) >= 0).all()


@EXAMPLES
@given(**WORLDS, k=st.sampled_from([0, 1, 3, 7, 100]))
def test_the_nearest_are_those_of_brute_force_in_its_order(backend, seed, size, wrapping, count, radius, k):
    points = on_a_lattice(seed, size, wrapping, count)
    everyone = brute_force(points, radius)
    expected = [pair for i in range(count) for pair in [each for each in everyone if each[0] == i][:k]]
    assert listed(points, fast_queries.nearest(points, k, radius)) == expected


@pytest.mark.parametrize("name", ["arena", "terrarium"])
def test_both_back_ends_give_the_same_arrays_and_never_sample(name, needs_numba):
    world, answers = game.create(name, boids=1500), []
    world.add_boids(next(iter(world.counts())), np.full((600, len(world.size)), 0.9))
    for backend in accelerator.BACKENDS:
        accelerator.switch_to(backend)
        perception = world.simulation.sensed().perception
        answers.append([*perception.pairs(0.11), *perception.nearest(7)])
    assert all(np.array_equal(a, b) and a.dtype == b.dtype for a, b in zip(*answers, strict=True))
    assert np.count_nonzero(answers[0][0] == 2099) >= 599


def test_what_would_not_fit_in_memory_and_bad_arguments_are_refused(backend, monkeypatch):
    perception = game.create("arena", boids=200).simulation.sensed().perception
    monkeypatch.setattr(fast_queries, "MAX_PAIRS", 1000)
    for ask, cause in [
        (lambda: perception.pairs(1), "more than 1,000 pairs"),
        (lambda: perception.nearest(7), "more than 1,000 pairs"),
        (lambda: perception.pairs(math.nan), "radius"),
        (lambda: perception.nearest(2.5), "whole number"),
        (lambda: perception.nearest(2, within=-1), "within"),
    ]:
        with pytest.raises(game.InputError, match=cause):
            ask()
    monkeypatch.setattr(fast_queries, "MAX_COMPARISONS", 1000)
    with pytest.raises(game.InputError, match="so dense"):
        perception.pairs(0.2)
