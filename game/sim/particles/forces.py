"""What acts on a particle in flight: gravity, drag, wind, forces and eddies. Both back ends run these formulas."""

from typing import NamedTuple

import numpy as np

from game.sim.base.kernels import Doubles2, Numeric, formula
from game.sim.base.trig import wave
from game.sim.base.units import DT
from game.sim.base.vec3 import Vec3, along, cross, larger, scale, smaller
from game.sim.entities.emitter_settings import TOP_SPEED

MARGIN = 0.002  # world units that a particle's centre keeps from a surface

WEIGHT, DRAG, SWIRL, BOUNCE, FRICTION = range(5)  # the rows of the table of styles


class Air(NamedTuple):
    """What acts on every particle alike."""

    wind: float
    time: float  # seconds, by which the eddies change
    depth: float  # 1 in 3D and 0 in 2D
    forces: Doubles2  # as `force_table`


@formula
def capped(velocity: Vec3) -> Vec3:
    x, y, z = smaller(velocity[0], TOP_SPEED), smaller(velocity[1], TOP_SPEED), smaller(velocity[2], TOP_SPEED)
    return larger(x, -TOP_SPEED), larger(y, -TOP_SPEED), larger(z, -TOP_SPEED)


@formula
def acceleration(point: Vec3, velocity: Vec3, force: Vec3, body: Vec3, style: Vec3, air: Air, eddies: bool) -> Vec3:
    """Everything that acts on a particle in flight. `body` is its age, mass and tint; `style` its first three rows."""
    age, mass, tint = body
    weight, drag, swirl = style
    time = air.time
    down = (0.0, 1 - air.depth, 0 - air.depth)
    force = along(along(force, velocity, -drag), down, mass * weight)
    pull = scale(force, 1 / (mass + drag * DT))  # the drag is taken at the end of the tick, so it cannot overshoot
    if eddies:
        # Eddies turn the velocity without adding to it, so what lies at rest stays at rest.
        own = wave(0.6 * age + 3 * tint)[0]
        x = wave(3.1 * point[1] + 2.7 * point[2] + 0.31 * time)[0] - own
        y = wave(2.9 * point[0] - 3.7 * point[2] + 0.23 * time)[0] + wave(0.5 * age + 7 * tint)[0]
        z = wave(2.3 * point[0] + 4.1 * point[1] + 0.37 * time)[0] + own
        pull = along(pull, cross((x * air.depth, y * air.depth, z), velocity), 0.5 * swirl)
    return pull


@formula
def time_in_flight(age: Numeric) -> Numeric:
    """The whole tick, or for a newborn the part of it since its birth."""
    return DT + smaller(age, 0.0)


@formula
def travel_of(velocity: Vec3, pull: Vec3) -> Numeric:
    """A cheap upper limit on how far a particle reaches in this tick."""
    speed = np.abs(velocity[0]) + np.abs(velocity[1]) + np.abs(velocity[2])
    return MARGIN + DT * (speed + DT * (np.abs(pull[0]) + np.abs(pull[1]) + np.abs(pull[2])))
