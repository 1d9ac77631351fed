"""Nothing is born, released or pushed to the far side of a wall, and nothing stays wedged against one."""

import numpy as np
import pytest

import game
from game.sim.boids import spawning
from game.sim.editing.commands import Move, Place, Replace, Spawn, Steer, TakeControl
from game.sim.entities import Emitter, Obstacle, Wall
from tests.sim.worlds import add, particle_positions, world

LEAKY_BOX = """
version = 1
title = "Leaky box"
world = { boids = 0, edges = "field" }
walls = [
    { start = [0.3, 0.3], end = [0.7, 0.3] },
    { start = [0.7, 0.3], end = [0.7, 0.7] },
    { start = [0.7, 0.7], end = [0.3, 0.7] },
    { start = [0.3, 0.7], end = [0.3, 0.3] },
]
emitters = [{ kind = "fire", position = [0.5, 0.685] }]
"""
PEN = [(0.45, 0.3), (1.05, 0.3), (1.05, 0.7), (0.45, 0.7)]


def fence(corners, radius=0.006):
    sides = zip(corners, [*corners[1:], corners[0]], strict=True)
    return [Wall.between(a, b).changed({"radius": radius}) for a, b in sides]


def outside(points):
    return int(np.count_nonzero(((points <= PEN[0]) | (points >= PEN[2])).any(axis=1)))


def test_no_fire_is_born_outside_a_sealed_box(tmp_path, backend):
    (file := tmp_path / "box.toml").write_text(LEAKY_BOX)
    sim = game.create(file).simulation
    for _ in range(60):
        sim.step()
        assert not outside(particle_positions(sim))
    assert len(sim.state.particles) > 0.4 * sim.state.emitters[0].rate


def test_nor_from_an_emitter_that_is_dragged_along_a_wall_or_lifted_over_it():
    sim = world(entities=[*fence(PEN), Emitter((0.2, 0.5), radius=0.05, rate=0, speed=2, cone=360)])
    sim.step()
    sim.do(Replace(4, sim.state.entities[4].changed({"rate": 6000})))
    for x in np.linspace(0.47, 1.03, 12):
        sim.do(Move(4, (x, 0.68)))
        sim.step()
    assert len(sim.state.particles) == pytest.approx(1200, abs=1) and not outside(particle_positions(sim))


def test_nor_from_rockets_that_burst_against_a_wall():
    rockets = Emitter((0.75, 0.68), radius=0.05, rate=60, speed=3, lifetime=0.2, bounce=0, stars=50, star_speed=6)
    sim = world(entities=[*fence(PEN, 0.0005), rockets])
    sim.step(40)
    assert len(sim.state.particles) > 1000 and not outside(particle_positions(sim))


def test_a_released_flock_stays_on_its_side():
    sim = world(entities=fence(PEN))
    sim.do(Spawn("red", (0.47, 0.68), 500, 0.2))
    sim.step(5)
    assert len(np.unique(sim.state.boids.position, axis=0)) == 500 and not outside(sim.state.boids.position)


def test_a_ring_of_rocks_is_a_wall_too_but_a_lone_rock_casts_no_shadow():
    ring = [Obstacle((0.75 + 0.2 * np.cos(a), 0.5 + 0.2 * np.sin(a)), 0.03) for a in np.arange(24) * np.pi / 12]
    penned, free = world(entities=ring), world(entities=ring[:1])
    for sim in (penned, free):
        sim.do(Spawn("red", (0.9, 0.5), 2000, 0.15))
    assert np.linalg.norm(penned.state.boids.position - [0.75, 0.5], axis=1).max() < 0.2
    assert (np.linalg.norm(free.state.boids.position - [1.02, 0.5], axis=1) < 0.02).sum() > 20


def test_a_place_beside_a_parent_is_near_clear_and_on_its_side():
    state = world(entities=[*fence(PEN, 0.0005), Obstacle((0.5, 0.66), 0.02)]).state
    origins = np.full((1000, 2), (0.46, 0.69), np.float32)
    places = spawning.beside(state, origins, 0.05)
    assert not outside(places) and state.surfaces.clearance(places).min() > 0
    assert 0.04 < np.linalg.norm(places - origins, axis=1).max() <= 0.05 and len(np.unique(places, axis=0)) > 900


def crowded_pen(thickness):
    water = Emitter((0.75, 0.6), radius=0.05, rate=1, burst=600, lifetime=60, bounce=0, cone=360)
    sim = world(entities=[*fence(PEN, thickness), water], gravity=3, catch_radius=0)
    add(sim, "red", np.random.default_rng(0).uniform((0.47, 0.6), (1.03, 0.68), (200, 2)))
    sim.step(40)
    return sim


def everyone(sim):
    return np.concatenate([particle_positions(sim), sim.state.boids.position])


@pytest.mark.parametrize("thickness", [0.0005, 0.006])
def test_a_rock_dragged_along_the_floor_of_a_pen_squeezes_nothing_through(thickness):
    sim = crowded_pen(thickness)
    sim.do(Place(Obstacle((0.75, 0.5), 0.1)))
    for centre in [(0.75, y) for y in np.linspace(0.5, 0.68, 7)] + [(x, 0.66) for x in np.linspace(0.75, 0.47, 8)]:
        sim.do(Move(5, centre))
        assert np.linalg.norm(everyone(sim) - centre, axis=1).min() > 0.1
        sim.step()
        assert not outside(everyone(sim))


def test_nor_does_a_rock_that_grows_to_fill_the_pen(backend):
    sim = crowded_pen(0.002)
    sim.do(Place(Obstacle((0.75, 0.6), 0.05)))
    for radius in (0.15, 0.3, 0.5):
        sim.do(Replace(5, Obstacle((0.75, 0.6), radius)))
        sim.step(3)
        assert not outside(everyone(sim))


def test_nor_a_wall_that_thickens():
    sim = crowded_pen(0.002)
    sim.do(Replace(2, sim.state.entities[2].changed({"radius": 0.1})))
    sim.step()
    assert not outside(everyone(sim)) and everyone(sim)[:, 1].max() < 0.6


CORNERS = {
    "a wall into a rock": (
        {"entities": [Wall.between((0.2, 0.5), (1.3, 0.5)), Obstacle((0.75, 0.42), 0.1)]},
        (0.62, 0.48),
        0,
    ),
    "a right angle": ({"entities": fence(PEN)}, (1.02, 0.67), np.pi / 4),
    "a sharp angle": ({"entities": fence([(0.1, 0.3), (1.4, 0.5), (0.1, 0.7)])}, (1.25, 0.5), 0),
    "the world's corner": ({"edges": "field"}, (1.47, 0.97), np.pi / 4),
    "a terrarium's": ({"edges": "field", "dimensions": 3}, (1.96, 1.96, 0.96), np.pi / 4),
}


@pytest.mark.parametrize("corner", CORNERS)
def test_a_flock_that_flies_into_a_corner_turns_and_gets_out(corner):
    settings, start, heading = CORNERS[corner]
    sim = world(**settings, separation=0.2)
    add(sim, "red", start + np.random.default_rng(0).uniform(-0.005, 0.005, (20, len(start))), heading)
    sim.step(150)
    assert np.linalg.norm(sim.state.boids.position - start, axis=1).min() > 0.1


@pytest.mark.parametrize("start, wish", [((1.4, 0.2), (1.0, 0.0)), ((0.5, 1.0, 0.9), (0.0, 0.0, 1.0))])
def test_a_pilot_who_steers_at_a_wall_or_the_ceiling_keeps_flying(start, wish):
    sim = world(len(start), edges="field")
    add(sim, "red", [start], 0.01)
    sim.do(TakeControl(0))
    sim.do(Steer(wish))
    for _ in range(120):
        before = sim.state.boids.direction[0].copy()
        sim.step()
        assert sim.state.boids.direction[0] @ before > np.cos(0.4)
        assert np.linalg.norm(sim.state.boids.step[0]) > 0.5 * sim.state.boids.speed[0] / 60
    assert abs(sim.state.boids.direction[0] @ wish) < 0.5
