"""Births, deaths and the limit of the pool."""

import numpy as np
import pytest

from game.sim.base.particle_pool import AGE, MAX_PARTICLES, STYLE
from game.sim.editing.commands import Move, Remove, Replace
from game.sim.entities import Emitter
from game.sim.particles.emission import fair_shares
from tests.sim.worlds import particle_positions, particle_velocities, world


def still(position=(0.75, 0.5), **settings):
    return Emitter(position, **{"speed": 0, "buoyancy": 1, "lifetime": 60} | settings)


def test_a_quarter_of_births_fall_within_half_the_radius():
    sim = world(entities=[still(radius=0.2, rate=120_000)])
    sim.step(20)
    offset = particle_positions(sim) - [0.75, 0.5]
    distance = np.linalg.norm(offset, axis=1)
    assert (distance < 0.1).mean() == pytest.approx(0.25, abs=0.01) and distance.max() <= 0.2001
    np.testing.assert_allclose(offset.mean(axis=0), 0, atol=0.002)


def test_in_3d_the_disk_is_flat_and_faces_the_way_that_it_aims():
    sim = world(3, entities=[still((1, 1, 0.5), radius=0.2, rate=60_000, direction=90, tilt=30, cone=0, speed=1e-4)])
    sim.step()
    aim = np.array([0, np.sin(np.pi / 6), np.cos(np.pi / 6)])
    offset = particle_positions(sim) - [1, 1, 0.5]
    assert abs(offset @ aim).max() < 1e-5 and (np.linalg.norm(offset, axis=1) < 0.1).mean() == pytest.approx(
        0.25, abs=0.05
    )
    np.testing.assert_allclose(particle_velocities(sim) / 1e-4, np.tile(aim, (len(offset), 1)), atol=1e-4)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_spray_fills_its_cone_and_no_more(dimensions):
    sim = world(
        dimensions, entities=[still((0.7, 0.5, 0.5)[:dimensions], rate=60_000, cone=40, speed=1, direction=0, tilt=90)]
    )
    sim.step()
    assert np.degrees(np.arccos(particle_velocities(sim)[:, 0].min())) == pytest.approx(20, abs=0.3)


@pytest.mark.parametrize("rate", [0.5, 7, 5000])
def test_a_rate_is_met_with_evenly_spaced_births(rate):
    sim = world(entities=[still(rate=rate)])
    sim.step(600)
    ages = np.sort(sim.state.particles.live[AGE].astype(float))
    assert len(ages) == 10 * rate
    np.testing.assert_allclose(np.diff(ages), 1 / rate, atol=1e-4)


def test_a_jet_does_not_pulse_at_tick_boundaries():
    sim = world(entities=[still((0.1, 0.5), rate=5000, radius=0, cone=0, speed=1, direction=0)])
    sim.step(30)
    np.testing.assert_allclose(np.diff(np.sort(particle_positions(sim)[:, 0])), 1 / 5000, atol=2e-6)


def test_bursts_come_together_at_the_same_mean_rate():
    sim = world(entities=[still(rate=100, burst=50)])
    sim.step(180)
    assert np.unique(sim.state.particles.live[AGE], return_counts=True)[1].tolist() == [50] * 6


def test_a_dragged_emitter_leaves_an_even_ribbon_even_across_the_seam():
    sim = world(entities=[still((1.2, 0.5), radius=0, rate=3000)])
    for k in range(1, 11):
        sim.do(Move(0, (1.2 + 0.06 * k, 0.5)))
        sim.step()
    along = np.sort((particle_positions(sim)[:, 0] - 1.0) % 1.5)
    np.testing.assert_allclose(np.diff(along), 0.06 / 50, atol=1e-5)


def test_a_removed_emitters_particles_live_out_their_lives():
    sim = world(entities=[still(rate=600, lifetime=2), still(rate=60, lifetime=60)])
    sim.step(30)
    sim.do(Remove(0))
    sim.step(80)
    assert (sim.state.particles.live[STYLE] == 0).sum() == 300
    sim.step(75)
    assert [source.id for source in sim.state.sources] == [1]
    assert set(sim.state.particles.live[STYLE]) == {0} and len(sim.state.particles) == 185


def test_a_rocket_bursts_once_into_stars_where_it_dies():
    sim = world(entities=[still((0.75, 0.9), radius=0, cone=0, rate=0.01, speed=0.5, lifetime=1, stars=80)])
    sim.step(59)
    assert len(sim.state.particles) == 1
    sim.step(3)
    assert len(sim.state.particles) == 80
    np.testing.assert_allclose(particle_positions(sim).mean(axis=0), [0.75, 0.4], atol=0.02)
    sim.step(120)
    assert len(sim.state.particles) == 0


def test_shares_serve_the_modest_first_and_waste_nothing():
    assert fair_shares([5, 1000, 400, 0], 305, turn=0) == [5, 150, 150, 0]
    assert fair_shares([5, 7], 100, turn=0) == [5, 7]
    assert np.sum([fair_shares([9, 8, 7], 1, turn) for turn in range(3)], axis=0).tolist() == [1, 1, 1]


def test_at_the_limit_emitters_share_what_is_free_and_nothing_grows():
    sim = world(entities=[still(rate=200_000, lifetime=0.25, lifetime_spread=0.9) for _ in range(40)])
    sim.step(12)
    assert MAX_PARTICLES >= 1_000_000 and sim.state.pool_is_full
    sim.do(Replace(0, still(rate=600)))
    sim.step(6)
    live = sim.state.particles.live
    assert sim.state.particles.pool.shape[1] == MAX_PARTICLES and live.shape[1] > 0.9 * MAX_PARTICLES
    newborn = np.bincount(live[STYLE, live[AGE] <= 1 / 60].astype(int) // 2)
    assert newborn[0] in (9, 10, 11) and newborn[1:].min() > 0.9 * newborn[1:].max()
