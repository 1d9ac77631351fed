"""What boids sense through the spatial hash, against a brute force in float64."""

import math

import numpy as np
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from game.sim.analysis.inspection import inspect
from game.sim.entities import Obstacle
from game.sim.neighbours.fast_hash import MAX_CANDIDATES
from game.sim.neighbours.sense import grid_of
from tests.sim.worlds import add, world

NAMES = ("red", "blue", "green")


def brute_force(state):
    """Every pair, every time. Also says whether any pair is so near a threshold that rounding may decide it."""
    boids, size = state.boids, np.array(state.size)
    position, direction, kind = boids.position.astype(float), boids.direction.astype(float), boids.species
    offset = position[None] - position[:, None]
    offset -= np.where(state.space.wraps, size * np.round(offset / size), 0)
    distance = np.linalg.norm(offset, axis=2) + np.diag(np.full(len(boids), np.inf))
    toward = offset / distance[..., None]

    def own(name):
        return np.array([getattr(state.species[k], name) for k in kind])[:, None]

    angle = np.degrees(np.arccos(np.clip((toward * direction[:, None]).sum(axis=2), -1, 1)))
    in_view = angle <= own("field_of_view") / 2
    noticed = (distance < own("sensing_range")) & (in_view | (own("view_limits") == "alignment"))
    relation = (kind[None] - kind[:, None]) % 3
    mates, urgency = noticed & (relation == 0), np.maximum(1 - distance / own("sensing_range"), 0) ** 2
    catchers = np.where((relation == 2) & (distance < state.settings.catch_radius), distance, np.inf)

    def mean(chosen, vectors):
        return (chosen[..., None] * vectors).sum(axis=1) / np.maximum(chosen.sum(axis=1), 1)[:, None]

    def total(weights):
        return (weights[..., None] * toward).sum(axis=1)

    knife_edge = (
        (abs(distance - own("sensing_range")) < 1e-6)
        | (abs(distance - state.settings.catch_radius) < 1e-6)
        | (distance < 2e-4)
        | ((distance < own("sensing_range")) & (abs(angle - own("field_of_view") / 2) < 0.01))
    )
    return knife_edge.any(), {
        "flockmates": mates.sum(axis=1),
        "to_flock_centre": mean(mates, offset),
        "flock_heading": mean(mates & in_view, direction[None]),
        "crowding": -total(mates * np.maximum(1 - distance / own("personal_space"), 0)),
        "prey_pull": total(urgency * (noticed & (relation == 1))),
        "threat_push": -total(urgency * (noticed & (relation == 2))),
        "caught_by": np.where(np.isfinite(catchers.min(axis=1)), catchers.argmin(axis=1), -1),
    }


@pytest.mark.slow
@settings(max_examples=120, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    seed=st.integers(0, 2**32),
    size=st.lists(st.sampled_from([0.1, 0.17, 0.25, 0.45, 1.0]), min_size=2, max_size=3),
    ranges=st.lists(st.floats(0.01, 0.12), min_size=3, max_size=3),
    edges=st.sampled_from(["wrap", "field"]),
    view=st.floats(20, 340),
    limits=st.sampled_from(["alignment", "everything"]),
    round_the_corner=st.booleans(),
)
def test_the_hash_agrees_with_brute_force(backend, seed, size, ranges, edges, view, limits, round_the_corner):
    extents = dict(zip(("width", "height") if len(size) == 2 else ("width", "depth", "height"), size, strict=True))
    senses = {f"{name}__sensing_range": reach for name, reach in zip(NAMES, ranges, strict=True)}
    sim = world(len(size), edges=edges, field_of_view=view, view_limits=limits, catch_radius=0.03, **extents, **senses)
    rng = np.random.default_rng(seed)
    for name in NAMES:
        shape = (25, len(size))
        places = rng.normal(0, 0.05, shape) % size if round_the_corner else rng.random(shape) * size
        add(sim, name, places, rng.uniform(-np.pi, np.pi, 25))
    knife_edge, expected = brute_force(sim.state)
    assume(not knife_edge)
    perception = sim.sensed()[0]
    for name, values in expected.items():
        np.testing.assert_allclose(getattr(perception, name), values, atol=1e-3, err_msg=name)


@pytest.mark.parametrize(("width", "cells"), [(0.1, 1), (0.15, 2), (0.22, 3)])
def test_a_narrow_world_counts_each_neighbour_once(backend, width, cells):
    sim = world(width=width, height=width)
    add(sim, "red", [(0.01, 0.01), (width - 0.01, width - 0.01)])
    assert grid_of(sim.state).shape == (cells, cells)
    assert sim.sensed()[0].flockmates.tolist() == [1, 1]
    np.testing.assert_allclose(sim.sensed()[0].to_flock_centre, [[-0.02, -0.02], [0.02, 0.02]], atol=1e-6)


def test_sensing_is_exact_right_up_to_the_cap(backend):
    sim = world()
    add(sim, "red", np.random.default_rng(0).uniform(0.5, 0.53, (MAX_CANDIDATES, 2)))
    assert set(sim.sensed()[0].flockmates) == {MAX_CANDIDATES - 1}


def test_a_crowd_past_the_cap_is_sampled_without_a_lean_to_any_corner(backend):
    sim = world()
    add(sim, "red", np.random.default_rng(0).normal(0.5, 0.012, (4000, 2)))
    perception = sim.sensed()[0]
    assert perception.flockmates.max() <= MAX_CANDIDATES
    sensed_centre = (sim.state.boids.position + perception.to_flock_centre).mean(axis=0)
    np.testing.assert_allclose(sensed_centre, [0.5, 0.5], atol=0.002)


def test_the_grid_follows_the_count_and_not_the_volume():
    sim = world(3, width=40, depth=40, height=40, sensing_range=0.005, boids=2000)
    assert math.prod(grid_of(sim.state).shape) <= 3 * 2000


@pytest.mark.parametrize(("gap", "noticed"), [(0.06, True), (0.08, False)])
def test_an_obstacle_is_noticed_only_in_range_and_across_the_seam_too(backend, gap, noticed):
    sim = world(entities=[Obstacle((0.1, 0.5), 0.1)], sensing_range=0.07)
    add(sim, "red", [(1.5 - gap, 0.5)])
    assert (sim.sensed()[0].obstacle_push[0, 0] < 0) == noticed


def test_the_inspector_lists_who_is_seen_and_which_rules_speak():
    sim = world(field_of_view=180)
    add(sim, "red", [(0.5, 0.5), (0.55, 0.5), (0.46, 0.5), (0.9, 0.9)])
    add(sim, "blue", [(0.5, 0.55)])
    add(sim, "green", [(0.5, 0.45)])
    seen = inspect(sim, 0)
    assert [rows.tolist() for rows in (seen.flockmates, seen.in_view, seen.prey, seen.threats)] == [
        [1, 2],
        [1],
        [4],
        [5],
    ]
    assert set(seen.steering) == {"cohesion", "alignment", "chase", "evade"}
    assert seen.steering["chase"] == pytest.approx((0, sim.state.species[0].chase))
