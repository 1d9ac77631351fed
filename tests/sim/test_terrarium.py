"""Paper planes in three dimensions: what they sense, how flocks behave, and what they can never do."""

import dataclasses

import numpy as np
import pytest

from game.compute import accelerator
from game.sim.analysis import measures
from game.sim.analysis.inspection import inspect
from game.sim.editing.commands import AddBoids, Place, Spawn, Steer, TakeControl
from game.sim.entities import Obstacle
from game.sim.simulation import Simulation
from game.storage.toml import scenarios
from game.storage.toml.entities import emitter_kinds

CRUISE = 0.3
MIDDLE = np.array([3.0, 3.0, 3.0])


def open_air(**values):
    """The terrarium's own planes, with nothing in reach: an empty box six units each way."""
    scenario = dataclasses.replace(scenarios.load("terrarium"), flocks=(), entities=())
    return Simulation(scenario.tuned({"boids": 0, "width": 6, "depth": 6, "height": 6, "ground": 0, **values}))


def with_planes(offsets, directions, **values):
    simulation = open_air(**values)
    simulation.do(AddBoids("paper", (MIDDLE + offsets).astype(np.float32), np.zeros(len(offsets), np.float32)))
    boids = simulation.state.boids
    boids.direction[:] = boids.intended_direction[:] = directions
    return simulation


def test_a_plane_behind_changes_cohesion_and_avoidance_but_not_alignment(backend):
    me_and_leader, headings = [(0, 0, 0), (0.08, 0, 0.02)], [(1, 0, 0), (0.8, 0.6, 0)]
    alone = inspect(with_planes(me_and_leader, headings), 0).steering
    tailed = inspect(with_planes([*me_and_leader, (-0.04, 0.02, 0)], [*headings, (0, 0, -1)]), 0).steering
    assert tailed["alignment"] == alone["alignment"]
    assert tailed["cohesion"][1] > alone["cohesion"][1] + 0.01  # toward its side
    assert tailed["separation"][0] > alone["separation"][0] + 0.1  # away from it


def test_the_same_plane_ahead_does_change_alignment(backend):
    simulation = with_planes([(0, 0, 0), (0.04, 0.02, 0)], [(1, 0, 0), (0, 0, -1)])
    assert inspect(simulation, 0).steering["alignment"][2] < 0


def turn_taking_x_to(direction):
    """A rotation, as a matrix whose first column is this direction."""
    first = np.array(direction) / np.linalg.norm(direction)
    second = np.cross(first, (0.3, -0.5, 0.8))
    second /= np.linalg.norm(second)
    return np.column_stack([first, second, np.cross(first, second)])


@pytest.mark.parametrize("ahead", [(0, 0, 1), (0, 0, -1), (-1, 0, 0), (1e-4, 0, 1), (1, 2, -3)])
def test_who_is_seen_does_not_change_when_the_whole_scene_is_rotated(backend, ahead):
    luck = np.random.default_rng(2)
    offsets, directions = luck.uniform(-0.2, 0.2, (90, 3)), luck.normal(size=(90, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    directions[:30] = 1, 0, 0  # these end up flying exactly `ahead`
    turn = turn_taking_x_to(ahead)
    turned = with_planes(offsets @ turn.T, directions @ turn.T, count_self=False)

    species, between = turned.state.species[0], offsets[None] - offsets[:, None]
    distance = np.linalg.norm(between, axis=2)
    near = (distance > 0) & (distance < species.sensing_range)
    seen = near & (
        np.einsum("ijk,ik->ij", between, directions) > distance * np.cos(np.radians(species.field_of_view / 2))
    )
    assert 0 < seen.sum() < near.sum() / 2
    perception = turned.sensed()[0]
    assert perception.flockmates.tolist() == near.sum(axis=1).tolist()
    mean_heading = seen @ directions / np.maximum(seen.sum(axis=1, keepdims=True), 1)
    assert perception.flock_heading @ turn == pytest.approx(mean_heading, abs=1e-4)
    for row in range(0, 90, 6):
        assert inspect(turned, row).in_view.tolist() == np.flatnonzero(seen[row]).tolist()


def ticks_until_each_turns(turned_row):
    """Turn one plane of a column, whose first row is its front, and note when each has swung by three degrees."""
    column = [(-0.12 * place, 0, 0) for place in range(6)]
    only_alignment = dict.fromkeys(("wander", "cohesion", "separation", "follow"), 0)
    simulation = with_planes(column, (1, 0, 0), min_speed=CRUISE, max_speed=CRUISE, **only_alignment)
    simulation.do(TakeControl(turned_row))
    simulation.do(Steer((np.cos(0.3), np.sin(0.3), 0)))
    swung = []
    for _ in range(150):
        simulation.step()
        swung.append(simulation.state.boids.direction[:, 1] > 0.05)
    return [int(np.argmax(history)) if history.any() else None for history in np.transpose(swung)]


def test_a_turn_at_the_front_of_a_column_reaches_the_back_later():
    assert (np.diff(ticks_until_each_turns(0)) >= 5).all()


def test_a_turn_at_the_back_of_a_column_never_reaches_the_front():
    assert ticks_until_each_turns(5)[:5] == [None] * 5


def test_a_plane_banks_into_its_turn_and_levels_out_after_it():
    simulation = with_planes([(0, 0, 0)], (1, 0, 0), wander=0)
    simulation.do(TakeControl(0))
    simulation.do(Steer((0, 1, 0)))
    simulation.step(12)
    assert simulation.state.boids.bank[0] > 0.5
    simulation.step(150)
    assert abs(simulation.state.boids.bank[0]) < 0.02


@pytest.mark.parametrize("seed", range(3))
def test_two_flocks_merge(seed):
    simulation = open_air().restarted(seed)
    for side in (-1, 1):
        simulation.do(Spawn("paper", (1.0, 3 + 0.5 * side, 3.0), 40, 0.15, -0.5 * side))
    assert measures.flock_count(simulation.state) == 2
    simulation.step(420)
    boids = simulation.state.boids
    first, second = (boids.direction[boids.flock == flock].mean(axis=0) for flock in np.unique(boids.flock))
    assert measures.flock_count(simulation.state) == 1
    assert first @ second > 0.85  # they set out at 0.54


def most_flocks_on_the_way_past(rock, seed):
    simulation = open_air().restarted(seed)
    simulation.do(Spawn("paper", (2.2, 3.0, 3.0), 60, 0.18, 0.0))
    if rock:
        simulation.do(Place(Obstacle(tuple(MIDDLE), radius=0.3)))
    counts = []
    for _ in range(24):
        simulation.step(10)
        counts.append(measures.flock_count(simulation.state))
    return max(counts)


@pytest.mark.parametrize("seed", range(3))
def test_a_rock_splits_a_flock_that_would_have_stayed_whole(seed):
    assert most_flocks_on_the_way_past(False, seed) == 1
    assert most_flocks_on_the_way_past(True, seed) >= 2


@pytest.mark.slow
def test_for_ten_thousand_ticks_planes_keep_to_the_open_air_and_to_their_cruise(needs_numba):
    simulation = Simulation(scenarios.load("terrarium"), 3)
    state, flocks, by_the_glass = simulation.state, [], []
    size = np.array(state.size)
    centres, radii = (np.array([getattr(rock, name) for rock in state.obstacles]) for name in ("position", "radius"))
    for tick in range(10_000):
        simulation.step()
        position = state.boids.position
        assert ((position >= 0) & (position < size)).all()
        assert (position[:, 2] > state.space.ground_height(position[:, 0], position[:, 1])).all()
        assert (np.linalg.norm(position.T - centres[..., None], axis=1) > radii[:, None]).all()
        assert (np.abs(state.boids.speed / CRUISE - 1) <= 0.15).all()
        if tick % 50 == 0:
            flocks.append(measures.flock_count(state))
            by_the_glass.append((np.abs(position[:, :2] / size[:2] - 0.5).max(axis=1) > 0.45).mean())
    assert min((np.diff(flocks) > 0).sum(), (np.diff(flocks) < 0).sum()) >= 15  # they go on splitting and merging
    assert np.mean(by_the_glass) < (1 - 0.9**2) / 2  # half of what an even scatter would put there


@pytest.mark.slow
@pytest.mark.parametrize("name", ["terrarium", "skywar"])
def test_both_back_ends_give_one_hash(needs_numba, name):
    hashes = set()
    for backend in accelerator.BACKENDS:
        accelerator.switch_to(backend)
        simulation = Simulation(scenarios.load(name), 5)
        simulation.do(Place(emitter_kinds()["sparks"].moved_to((0.9, 1.1, 0.5)).changed({"tilt": 70})))
        simulation.step(240)
        hashes.add(simulation.state_hash())
    assert len(hashes) == 1


@pytest.mark.slow
def test_the_sky_war_is_lively_and_every_side_has_its_turn_in_the_lead(needs_numba):
    simulation, leaders = Simulation(scenarios.load("skywar"), 1), set()
    for _ in range(60):
        simulation.step(60)
        counts = simulation.state.counts()
        assert min(counts.values()) > 0
        leaders.add(max(counts, key=counts.get))
    assert leaders == {"red", "blue", "green"}
    assert simulation.state.catches > len(simulation.state.boids)
