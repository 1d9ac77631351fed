"""Turning, changing speed, tiring, and staying out of solid things."""

import numpy as np
import pytest

import game
from game.compute import accelerator
from game.sim.boids.rules import Rule
from game.sim.boids.view import Boids
from game.sim.editing.commands import Move, Place, TakeControl
from game.sim.entities import Obstacle, Wall
from tests.sim.worlds import NO_RULES, add, headings, world

pytestmark = pytest.mark.usefixtures("backend")


class Toward(Rule):
    def __init__(self, heading, effort=1.0):
        self.vector = effort * np.array([np.cos(heading), np.sin(heading)])

    def apply(self, boids, perception):
        return np.tile(self.vector, (len(boids), 1))


def steered(start, target, effort=1.0, **settings):
    sim = world(**settings)
    add(sim, "red", [(0.5, 0.5)], start)
    sim.add_rule(Toward(target, effort), [1, 1, 1])
    return sim


@pytest.mark.parametrize("agility", [0, 0.25, 1])
def test_a_boid_turns_by_its_agility_times_the_remaining_angle(agility):
    sim = steered(0.3, 2.3, agility=agility)
    sim.step()
    assert headings(sim)[0] == pytest.approx(0.3 + 2 * agility, abs=1e-6)
    assert Boids(lambda: sim.state).intended_heading[0] == pytest.approx(2.3, abs=1e-6)


def test_a_turn_across_pi_goes_the_short_way():
    sim = steered(3.0, -2.9, agility=0.75)
    sim.step()
    assert headings(sim)[0] == pytest.approx(3.0 + 0.75 * (2 * np.pi - 5.9) - 2 * np.pi, abs=1e-6)


def test_an_exact_u_turn_is_completed():
    sim = steered(0, np.pi, agility=0.2)
    sim.step(80)
    assert abs(headings(sim)[0]) == pytest.approx(np.pi, abs=1e-4)


@pytest.mark.parametrize("acceleration", [0, 0.25, 1])
def test_speed_changes_by_the_acceleration_times_the_remaining_difference(acceleration):
    sim = steered(0, 0, effort=0.5, acceleration=acceleration, min_speed=0.1, max_speed=0.5, speed_spread=0)
    before = float(sim.state.boids.speed[0])
    sim.step()
    assert sim.state.boids.speed[0] == pytest.approx(before + acceleration * (0.3 - before), abs=1e-6)


def test_a_lone_boid_holds_its_course_and_speed():
    sim = world()
    add(sim, "red", [(0.2, 0.3)], 0.7)
    speed = float(sim.state.boids.speed[0])
    sim.step(600)
    assert headings(sim)[0] == pytest.approx(0.7, abs=1e-6)
    expected = (np.array([0.2, 0.3]) + 10 * speed * np.array([np.cos(0.7), np.sin(0.7)])) % [1.5, 1]
    np.testing.assert_allclose(sim.state.boids.position[0], expected, atol=1e-4)


def test_wander_is_uniform_noise_of_its_width():
    sim = world(wander=2, agility=1, **NO_RULES)
    add(sim, "red", np.random.default_rng(0).random((4000, 2)))
    sim.step()
    np.testing.assert_allclose(np.quantile(headings(sim), [0, 0.25, 0.5, 0.75, 1]), [-1, -0.5, 0, 0.5, 1], atol=0.05)


def test_each_boid_keeps_within_speed_limits_of_its_own_and_its_speed_varies():
    sim = world(boids=90, catch_radius=0)
    boids, before = Boids(lambda: sim.state), sim.state.boids.speed.copy()
    sim.step(120)
    assert len(set(boids.min_speed)) == len(set(boids.max_speed)) == 90
    assert boids.min_speed.min() >= 0.1 and boids.max_speed.max() <= 0.26
    assert (boids.speed >= boids.min_speed - 1e-6).all() and (boids.speed <= boids.max_speed + 1e-6).all()
    assert (boids.speed != before).mean() > 0.9


def test_a_sprinter_tires_and_recovers():
    sim = steered(0, 0, stamina=1, acceleration=1, speed_spread=0)
    speeds = []
    for _ in range(170):
        sim.step()
        speeds.append(float(sim.state.boids.speed[0]))
    assert speeds[50] == pytest.approx(0.26) and speeds[100] < 0.13 and speeds[165] == pytest.approx(0.26)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_a_hundred_boids_on_one_point_spread_out(dimensions):
    sim = world(dimensions, min_speed=0.2, max_speed=0.2)
    add(sim, "red", np.full((100, dimensions), 0.5))
    sim.step(120)
    position = sim.state.boids.position
    gaps = np.linalg.norm(sim.state.space.offset(position[:, None], position[None]), axis=2) + np.eye(100)
    assert np.isfinite(position).all() and np.median(gaps.min(axis=1)) > 0.005 and gaps.min() > 0


@pytest.mark.parametrize("edges", ["wrap", "field"])
def test_no_boid_leaves_a_pen_of_thin_walls_at_top_speed_and_no_agility(edges):
    corners = np.array([(0.3, 0.1), (1.3, 0.45), (0.3, 0.8)])
    sides = list(zip(corners, np.roll(corners, -1, axis=0), strict=True))
    walls = [Wall.between(tuple(a), tuple(b)).changed({"radius": 0.0005}) for a, b in sides]
    sim = world(entities=walls, edges=edges, agility=0, min_speed=2, max_speed=2)
    add(sim, "red", np.full((200, 2), (0.6, 0.45)), np.linspace(-np.pi, np.pi, 200))
    for _ in range(120):
        sim.step()
        for a, b in sides:
            x, y = (sim.state.boids.position - a).T
            assert ((b - a)[0] * y - (b - a)[1] * x > 0).all()


def test_boids_never_enter_a_disc_that_lies_across_the_seam():
    sim = world(entities=[Obstacle((0.02, 0.98), 0.2)], boids=300, avoid=0, max_speed=2)
    for _ in range(100):
        offset = (sim.state.boids.position - [0.02, 0.98] + [0.75, 0.5]) % [1.5, 1] - [0.75, 0.5]
        assert np.linalg.norm(offset, axis=1).min() > 0.2
        sim.step()


def test_a_boid_steers_round_a_disc_without_touching_it():
    sim = world(entities=[Obstacle((0.75, 0.5), 0.1)], min_speed=0.2)
    add(sim, "red", [(0.4, 0.49)])
    gaps = []
    for _ in range(200):
        sim.step()
        gaps.append(np.linalg.norm(sim.state.boids.position[0] - [0.75, 0.5]) - 0.1)
    assert 0.01 < min(gaps) < 0.07 and gaps[-1] > 0.1


def test_boids_are_moved_out_of_overlapping_discs_even_while_paused():
    sim = world(boids=600, edges="field")
    centres = [(0.1, 0.1), (0.3, 0.12), (0.2, 0.3)]
    for centre in centres:
        sim.do(Place(Obstacle((1.0, 0.5), 0.2)))
        sim.do(Move(sim.state.next_entity - 1, centre))
    assert np.linalg.norm(sim.state.boids.position[:, None] - np.array(centres), axis=2).min() >= 0.2


def test_a_force_field_turns_a_boid_back_before_the_edge():
    sim = world(edges="field", min_speed=0.2)
    add(sim, "red", [(1.3, 0.5)], 0.1)
    xs = []
    for _ in range(120):
        sim.step()
        xs.append(sim.state.boids.position[0, 0])
    assert 1.43 < max(xs) < 1.49 and xs[-1] < max(xs) - 0.02


@pytest.mark.parametrize("row", [0, 199, 200, 449])  # the kernel's blocks end between the two in the middle
def test_both_back_ends_give_a_pilot_in_any_row_the_same_speed(needs_numba, row):
    hashes = []
    for name in ("numpy", "numba"):
        accelerator.switch_to(name)
        world = game.create("arena", boids=450)
        world.simulation.do(TakeControl(row))
        world.step(3)
        hashes.append(world.state_hash())
    assert hashes[0] == hashes[1]
