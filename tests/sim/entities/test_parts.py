"""Fans, drains, portals, gates and nests at work, against closed forms."""

import numpy as np
import pytest

from game.compute import accelerator
from game.sim.base.errors import InputError
from game.sim.boids import spawning
from game.sim.editing.commands import Edit, Move, Place, Remove
from game.sim.entities import PARTS, Drain, Emitter, Fan, Gate, Nest, Obstacle, Portal, Wall
from tests.sim.worlds import NO_RULES, add, headings, one_particle, particle_positions, particle_velocities, world

STEADY = {"min_speed": 0.3, "max_speed": 0.3, "catch_radius": 0}


def gate(**settings):
    """Across the whole world at x = 0.75, with forward to the right."""
    return Gate((0.75, 0.5), half=(0.0, -0.6), **settings)


def test_a_fan_blows_particles_and_boids_within_its_reach(backend):
    fan = Fan((0.5, 0.5), radius=0.2, strength=3, direction=30)
    sim = world(entities=[fan, one_particle((0.5, 0.6), speed=0), one_particle((0.5, 0.71), speed=0)], gravity=0)
    add(sim, "red", [(0.4, 0.5), (0.9, 0.5)])
    wind = 3 * (1 - 0.5**2) * np.array([np.cos(np.pi / 6), np.sin(np.pi / 6)])
    np.testing.assert_allclose(sim.sensed().perception.force, [wind, (0, 0)], atol=1e-5)
    sim.step()
    np.testing.assert_allclose(particle_velocities(sim), [wind / 60, (0, 0)], rtol=0.01)


def test_a_drain_takes_the_share_of_a_fast_spray_that_its_angle_covers():
    spray = one_particle((0.2, 0.5), burst=5000, rate=50, direction=0, cone=20, speed=6)
    sim = world(entities=[Drain((0.63, 0.5), 0.02), spray], gravity=0)
    sim.step(8)
    assert sim.state.counters[0] == pytest.approx(5000 * 2 * np.degrees(np.arcsin(0.02 / 0.43)) / 20, rel=0.08)
    assert len(sim.state.particles) == 5000 - sim.state.counters[0]


def test_a_drain_takes_what_would_bounce_out_of_it_within_a_tick_but_nothing_from_beyond_a_wall():
    drops = Emitter((0.5, 0.2), radius=0, cone=0, direction=90, speed=4, speed_spread=0.5, bounce=1, rate=6000)
    for drain, taken in (Drain((0.5, 0.6), 0.015), True), (Drain((0.5, 0.63), 0.015), False):
        sim = world(entities=[drain, Wall.between((0.3, 0.6), (0.7, 0.6)), drops], gravity=0, edges="field")
        sim.step(10)
        assert bool(sim.state.counters) == taken == (particle_velocities(sim)[:, 1] > 0).all()


def test_a_drain_takes_boids_across_the_seam_and_its_count_goes_with_it():
    sim = world(entities=[Drain((0.01, 0.5), 0.005)], min_speed=2, max_speed=2, **NO_RULES)
    add(sim, "red", [(1.4, 0.5), (1.41, 0.504), (1.4, 0.506)])
    sim.step(6)
    sim.do(Move(0, (0.7, 0.2)))
    assert sim.state.counters == {0: 2} and sim.state.boids.id.tolist() == [2]
    sim.do(Remove(0))
    sim.do(Edit({0: Drain((0.3, 0.3))}))
    assert not sim.state.counters


@pytest.mark.parametrize("start, end, turn", [((0.3, 0.5), (1.0, 0.4), 90), ((1.0, 0.4), (0.3, 0.5), -90)])
def test_a_portal_keeps_the_speed_and_turns_the_heading_both_ways(start, end, turn):
    origin = (start[0] - 0.1, start[1] + 0.01)
    portal = Portal((0.3, 0.5), 0.04, (1.0, 0.4), 90)
    sim = world(entities=[portal, one_particle(origin, direction=0, speed=0.3)], gravity=0, **STEADY)
    add(sim, "red", [origin])
    for _ in range(13):  # the rim is 0.0613 away, at 0.005 a tick
        sim.step()
        assert np.linalg.norm(sim.state.boids.step) <= 0.0051
    sim.step(30)
    side = np.sign(turn)
    for position in (sim.state.boids.position[0], particle_positions(sim)[0]):
        np.testing.assert_allclose(position, np.add(end, (-0.01 * side, 0.15 * side)), atol=1e-5)
    np.testing.assert_allclose(particle_velocities(sim)[0], (0, 0.3 * side), atol=1e-6)
    assert headings(sim)[0] == pytest.approx(np.radians(turn), abs=1e-5)


def test_a_portal_lets_nothing_out_into_a_solid_or_beyond_a_wall_and_is_shut_when_buried():
    portal, floor = Portal((0.3, 0.5), 0.05, (1.0, 0.5)), Wall.between((0.8, 0.51), (1.3, 0.51))
    for blocker, carried in (floor, True), (Obstacle((1.0, 0.5), 0.1), False):
        sim = world(entities=[portal, blocker], **STEADY, **NO_RULES)
        add(sim, "red", [(0.24, y) for y in np.linspace(0.46, 0.54, 30)])
        sim.step(12)
        x, y = sim.state.boids.position.T
        assert ((x > 0.9) & (y < 0.504)).all() if carried else (x < 0.4).all()


@pytest.mark.parametrize(
    "settings, rightward, leftward",
    [
        ({}, [], []),
        ({"passes": ("red",)}, ["red"], ["red"]),
        ({"passes": ("red",), "one_way": True}, ["red"], []),
        ({"one_way": True}, ["red", "blue", "particle"], []),
    ],
)
def test_a_gate_opens_by_species_and_by_side(backend, settings, rightward, leftward):
    for x, heading, expected in (0.68, 0, rightward), (0.82, 180, leftward):
        drop = one_particle((x, 0.5), direction=heading, speed=0.3)
        sim = world(entities=[gate(**settings), drop], gravity=0, edges="field", chase=0, evade=0, **STEADY)
        add(sim, "red", [(x, 0.3)], np.radians(heading))
        add(sim, "blue", [(x, 0.7)], np.radians(heading))
        sim.step(24)
        ends = [*sim.state.boids.position[:, 0], particle_positions(sim)[0, 0]]
        through = {
            n: end for n, end in zip(["red", "blue", "particle"], ends, strict=True) if (end > 0.75) != (x > 0.75)
        }
        assert list(through) == expected
        assert all(abs(end - x) == pytest.approx(0.12, abs=0.002) for end in through.values())


def test_a_new_gate_moves_only_those_that_it_stops():
    sim = world()
    add(sim, "red", [(0.751, 0.3)])
    add(sim, "blue", [(0.751, 0.7)])
    sim.do(Place(gate(passes=("red",))))
    np.testing.assert_allclose(sim.state.boids.position[:, 0], [0.751, 0.76], atol=1e-6)


def test_a_nest_releases_at_its_rate_up_to_its_limit_on_its_own_side():
    sim = world(entities=[Nest((0.74, 0.5), 0.1, "Blue", rate=90, limit=50), gate()], edges="field")
    sim.step(20)
    assert sim.state.counts() == {"red": 0, "blue": 30, "green": 0}
    sim.step(20)
    assert sim.state.counters == {0: 50} and len(sim.state.boids) == 50 and sim.state.boids.position[:, 0].max() < 0.75


def test_a_nest_stops_at_the_limit_of_the_world(monkeypatch):
    monkeypatch.setattr(spawning, "MAX_BOIDS", 25)
    sim = world(entities=[Nest((0.5, 0.5), species="red", rate=600)])
    sim.step(5)
    assert len(sim.state.boids) == sim.state.counters[0] == 25 and sim.state.full_at == 4


def test_parts_follow_a_species_that_is_renamed_or_removed():
    nest, door = Nest((0.5, 0.5), species="red"), gate(passes=("red",), one_way=True)
    assert nest.with_species_renamed("red", "gold").species == "gold" and nest.with_species_renamed("red", None) is None
    assert door.with_species_renamed("red", "gold").passes == ("gold",)
    assert door.with_species_renamed("red", None) == gate()


@pytest.mark.parametrize("name", PARTS)
def test_a_part_is_refused_in_3d(name):
    with pytest.raises(InputError, match=f"{name} works only in a 2D"):
        world(3, entities=[PARTS[name]((0.5, 0.5, 0.5))])


@pytest.mark.parametrize("part", [Nest((0.5, 0.5), species="gold"), gate(passes=("red", "gold"))])
def test_a_part_cannot_name_a_species_that_is_not_there(part):
    with pytest.raises(InputError, match="gold"):
        world(entities=[part])


def test_a_machine_of_every_part_gives_the_same_bits_on_both_back_ends(needs_numba):
    machine = [
        Fan((0.3, 0.5), direction=20),
        Drain((1.2, 0.9), 0.1),
        Portal((0.5, 0.55), 0.06, (1.0, 0.2), 70),
        gate(passes=("red",), one_way=True),
        Nest((0.7, 0.4), 0.1, "red", rate=40),
        Emitter((0.72, 0.6), radius=0.08, rate=900, speed=2, cone=360),
        *(Obstacle((0.05 + 0.035 * k, 0.85 + 0.02 * (k % 3)), 0.02) for k in range(40)),
    ]
    hashes = set()
    for backend in accelerator.BACKENDS:
        accelerator.switch_to(backend)
        sim = world(entities=machine, boids=200, edges="field")
        sim.step(25)
        sim.do(Place(Obstacle((0.7, 0.75), 0.15)))
        sim.step(15)
        hashes.add(sim.state_hash())
    assert len(hashes) == 1 and sim.state.counters.keys() == {1, 4}
