"""Particles in flight and at surfaces, against closed forms."""

import numpy as np
import pytest

from game.sim.base.particle_pool import AGE
from game.sim.entities import Emitter, Lure, Obstacle, Vortex, Wall
from game.sim.entities.emitter_settings import TOP_SPEED
from game.sim.particles.forces import MARGIN
from tests.sim.worlds import one_particle, particle_positions, particle_velocities, world

pytestmark = pytest.mark.usefixtures("backend")

BOX = {"edges": "field", "ground": 0.1, "gravity": 1.0}
FLOOR = 0.9 - MARGIN


def track(sim, ticks):
    path = []
    for _ in range(ticks):
        sim.step()
        path.append(particle_positions(sim)[0])
    return np.array(path)


def test_flight_is_the_parabola():
    sim = world(entities=[Emitter((0.2, 0.8), radius=0, cone=0, speed=1, direction=-60, rate=100)], **BOX)
    sim.step(90)
    t = sim.state.particles.live[AGE].astype(float)
    expected = np.array([0.2 + 0.5 * t, 0.8 - np.sin(np.pi / 3) * t + t * t / 2]).T
    np.testing.assert_allclose(particle_positions(sim), expected, atol=1e-5)


@pytest.mark.parametrize("bounce", [0.5, 0.8])
def test_bounce_heights_fall_by_the_restitution_squared(bounce):
    height = FLOOR - track(world(entities=[one_particle((0.5, 0.3), speed=0, bounce=bounce)], **BOX), 330)[:, 1]
    peaks = height[1:-1][(height[1:-1] > height[:-2]) & (height[1:-1] >= height[2:])]
    np.testing.assert_allclose(peaks[:3], (FLOOR - 0.3) * bounce ** np.array([2, 4, 6]), rtol=0.01)


def test_a_slide_ends_where_friction_says():
    path = track(world(entities=[one_particle((0.2, FLOOR), speed=0.6, direction=0, friction=0.5)], **BOX), 120)
    assert path[-1, 0] - 0.2 == pytest.approx(0.6**2 / (2 * 0.5), rel=0.03)


@pytest.mark.parametrize(
    "entities",
    [
        [],
        [Wall.between((0.3, 0.4), (0.7, 0.5))],
        [Wall.between((0.3, 0.3), (0.52, 0.7)), Wall.between((0.7, 0.3), (0.48, 0.7))],
    ],
    ids=["floor", "slope", "wedge"],
)
def test_a_particle_comes_to_rest_without_jitter(entities):
    sim = world(entities=[one_particle((0.45, 0.35), speed=0, friction=0.6, swirl=2, bounce=0.3), *entities], **BOX)
    sim.step(300)
    assert np.ptp(track(sim, 60), axis=0).max() == 0


def test_nothing_tunnels_out_of_a_pen_of_thin_walls_at_top_speed():
    corners = [(0.5, 0.3), (1.0, 0.3), (1.0, 0.7), (0.5, 0.7)]
    walls = [Wall.between(corners[k - 1], corners[k]).changed({"radius": 0.0005}) for k in range(4)]
    jet = Emitter((0.7, 0.5), speed=TOP_SPEED, cone=360, rate=1200, bounce=1, friction=0)
    sim = world(entities=[jet, Obstacle((0.9, 0.6), 0.03), *walls])
    for _ in range(90):
        sim.step()
        assert (abs(particle_positions(sim) - [0.75, 0.5]) < [0.25, 0.2]).all()
        assert np.linalg.norm(particle_positions(sim) - [0.9, 0.6], axis=1).min() > 0.03


def test_a_disc_reflects_like_a_mirror():
    shot = one_particle((0.3, 0.5 - (0.1 + MARGIN) * np.sqrt(0.5)), speed=1, direction=0, bounce=1, friction=0)
    sim = world(entities=[shot, Obstacle((0.7, 0.5), 0.1)], gravity=0)
    sim.step(30)
    np.testing.assert_allclose(particle_velocities(sim)[0], [0, -1], atol=0.08)


@pytest.mark.parametrize("mass", [0.5, 2])
def test_wind_and_drag_settle_at_a_speed_that_mass_only_delays(mass):
    sim = world(entities=[one_particle((0.5, 0.5), speed=0, drag=2, mass=mass)], gravity=0, wind=0.4)
    sim.step(30)
    assert particle_velocities(sim)[0, 0] == pytest.approx(0.2 * (1 - np.exp(-1 / mass)), rel=0.05)


def test_a_lure_attracts_and_a_vortex_whirls():
    lured = world(entities=[one_particle((0.6, 0.5), speed=0), Lure((0.7, 0.5))], gravity=0)
    lured.step(5)
    assert particle_velocities(lured)[0, 0] > 0.1 and particle_velocities(lured)[0, 1] == 0
    whirled = world(entities=[one_particle((0.6, 0.5), speed=0, drag=3), Vortex((0.7, 0.5))], gravity=0)
    x, y = (track(whirled, 300) - [0.7, 0.5]).T
    assert abs(np.diff(np.unwrap(np.arctan2(y, x))).sum()) > 4 * np.pi


def test_in_3d_particles_bounce_off_the_hills_and_rocks():
    rain = Emitter((1, 1, 0.8), radius=0.6, rate=600, tilt=180, lifetime=3)
    sim = world(3, entities=[rain, Obstacle((1, 1, 0.2), 0.25)], edges="field", ground=0.2)
    for _ in range(100):
        sim.step()
        place = particle_positions(sim)
        assert (place[:, 2] > sim.state.space.ground_height(place[:, 0], place[:, 1])).all()
        assert np.linalg.norm(place - [1, 1, 0.2], axis=1).min() > 0.25
    assert (particle_velocities(sim)[:, 2] > 0.1).any()
