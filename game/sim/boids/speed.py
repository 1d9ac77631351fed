"""How fast boids fly: each one's own range of speeds, the effort that it makes, and its stamina."""

import functools

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Bools1, Floats1, Floats2, Ints1, Lanes, formula, kernel, select, share_of
from game.sim.base.units import DT, Scalars
from game.sim.base.vec3 import larger, smaller
from game.sim.model.species import Species
from game.sim.model.state import State

SPRINT = np.float32(0.7)  # the effort above which a boid with stamina tires
WINDED_EFFORT = np.float32(0.15)
RECOVERY = np.float32(DT / 1.5)  # energy a tick: from empty to rested takes a second and a half
SLOWEST, FASTEST, PLAY, DRAIN, ACCELERATION = range(5)  # the rows of the table of bodies

_ZERO, _ONE = np.float32(0), np.float32(1)


@functools.lru_cache(8)
def _bodies(species: tuple[Species, ...]) -> Floats2:
    """(5, species). The play is how far inside its species' range a boid's own limits may lie."""
    rows = []
    for each in species:
        slowest, drain = min(each.min_speed, each.max_speed), DT / max(each.stamina, DT) if each.stamina else 0
        rows.append((slowest, each.max_speed, (each.max_speed - slowest) * each.speed_spread, drain, each.acceleration))
    return np.ascontiguousarray(np.array(rows, np.float32).T)


@formula
def _limits(bodies: Floats2, kind: Lanes, min_speed_factor: Lanes, max_speed_factor: Lanes) -> tuple[Lanes, Lanes]:
    play = bodies[PLAY, kind]
    return bodies[SLOWEST, kind] + play * min_speed_factor, bodies[FASTEST, kind] - play * max_speed_factor


def speed_range(state: State) -> tuple[Scalars, Scalars]:
    """Each boid's own minimum and maximum speed, which lie within those of its species."""
    return _limits(
        _bodies(state.species), state.boids.species, state.boids.min_speed_factor, state.boids.max_speed_factor
    )


@formula
def _next_speed(
    urge: Lanes, limits: Lanes, drain: Lanes, acceleration: Lanes, speed: Lanes, intended: Lanes, energy: Lanes,
    winded: Lanes,
) -> tuple[Lanes, Lanes, Lanes, Lanes]:  # fmt: skip
    """The last four of these, a tick later. Without any urge a boid keeps the speed that it intended."""
    (slowest, fastest), effort = limits, smaller(urge, _ONE)
    sprints = (effort > SPRINT) & (drain > _ZERO) & (winded == 0)
    energy = smaller(larger(energy + RECOVERY - select(sprints, drain + RECOVERY, _ZERO), _ZERO), _ONE)
    winded = (energy == _ZERO) | (winded & (energy < _ONE))
    wanted = slowest + (fastest - slowest) * smaller(effort, select(winded, WINDED_EFFORT, _ONE))
    intended = smaller(larger(select(urge > _ZERO, wanted, intended), slowest), fastest)
    return speed + acceleration * (intended - speed), intended, energy, winded


def change_speeds(state: State, urge: Scalars, pilot_factor: float) -> None:
    """`urge` is the length of each boid's steering. A pilot aims at `pilot_factor` times its own maximum instead."""
    boids, bodies, row = state.boids, _bodies(state.species), state.pilot_row
    kinds, factors, before = boids.species, (boids.min_speed_factor, boids.max_speed_factor), boids.speed
    own = before.copy(), boids.intended_speed, boids.energy, boids.winded
    if kernels.fast():
        _change_each.split(kernels.parts_for(len(boids), 2000), urge, bodies, kinds, factors[0], factors[1], *own)
    else:
        own = _next_speed(urge, speed_range(state), bodies[DRAIN, kinds], bodies[ACCELERATION, kinds], *own)
    boids.speed, boids.intended_speed, boids.energy, boids.winded = own
    if row is not None:
        wanted = _limits(bodies, kinds[row], factors[0][row], factors[1][row])[1] * np.float32(pilot_factor)
        boids.speed[row] = before[row] + bodies[ACCELERATION, kinds[row]] * (wanted - before[row])
        boids.intended_speed[row], boids.energy[row], boids.winded[row] = wanted, 1, False  # fuel stands in for stamina


@kernel
def _change_each(
    part: int, parts: int, urge: Floats1, bodies: Floats2, kinds: Ints1, min_speed_factor: Floats1, max_speed_factor: Floats1,
    speed: Floats1, intended: Floats1, energy: Floats1, winded: Bools1,
) -> None:  # fmt: skip
    first, last = share_of(len(kinds), part, parts)
    for i in range(first, last):
        kind = np.uint32(kinds[i])
        limits = _limits(bodies, kind, min_speed_factor[i], max_speed_factor[i])
        speed[i], intended[i], energy[i], winded[i] = _next_speed(
            urge[i],
            limits,
            bodies[DRAIN, kind],
            bodies[ACCELERATION, kind],
            speed[i],
            intended[i],
            energy[i],
            winded[i],
        )
