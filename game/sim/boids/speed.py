"""How fast boids fly: each one's own range of speeds, the effort that it makes, and its stamina."""

import functools
from typing import NamedTuple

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
SLOWEST, FASTEST, SPREAD, DRAIN, ACCELERATION = range(5)  # the rows of the table of speeds

_ZERO, _ONE = np.float32(0), np.float32(1)


@functools.lru_cache(8)
def _speed_table(species: tuple[Species, ...]) -> Floats2:
    """(5, species). The spread is how far inside its species' range a boid's own limits may lie."""
    rows = []
    for each in species:
        slowest, drain = min(each.min_speed, each.max_speed), DT / max(each.stamina, DT) if each.stamina else 0
        rows.append((slowest, each.max_speed, (each.max_speed - slowest) * each.speed_spread, drain, each.acceleration))
    return np.ascontiguousarray(np.array(rows, np.float32).T)


@formula
def _limits(table: Floats2, kind: Lanes, min_speed_factor: Lanes, max_speed_factor: Lanes) -> tuple[Lanes, Lanes]:
    spread = table[SPREAD, kind]
    return table[SLOWEST, kind] + spread * min_speed_factor, table[FASTEST, kind] - spread * max_speed_factor


def speed_range(state: State) -> tuple[Scalars, Scalars]:
    """Each boid's own minimum and maximum speed, which lie within those of its species."""
    return _limits(
        _speed_table(state.species), state.boids.species, state.boids.min_speed_factor, state.boids.max_speed_factor
    )


@formula
def _next_speed(
    demand: Lanes, limits: Lanes, drain: Lanes, acceleration: Lanes, speed: Lanes, intended: Lanes, energy: Lanes,
    winded: Lanes,
) -> tuple[Lanes, Lanes, Lanes, Lanes]:  # fmt: skip
    """The last four of these, a tick later. Without any demand a boid keeps the speed that it intended."""
    (slowest, fastest), effort = limits, smaller(demand, _ONE)
    sprints = (effort > SPRINT) & (drain > _ZERO) & (winded == 0)
    energy = smaller(larger(energy + RECOVERY - select(sprints, drain + RECOVERY, _ZERO), _ZERO), _ONE)
    winded = (energy == _ZERO) | (winded & (energy < _ONE))
    wanted = slowest + (fastest - slowest) * smaller(effort, select(winded, WINDED_EFFORT, _ONE))
    intended = smaller(larger(select(demand > _ZERO, wanted, intended), slowest), fastest)
    return speed + acceleration * (intended - speed), intended, energy, winded


class _Speeds(NamedTuple):
    """The columns of the `Population` that a change of speed reads, and then the four that it writes."""

    species: Ints1
    min_speed_factor: Floats1
    max_speed_factor: Floats1
    speed: Floats1
    intended_speed: Floats1
    energy: Floats1
    winded: Bools1


def change_speeds(state: State, demand: Scalars, pilot_factor: float) -> None:
    """`demand` is the length of each boid's steering. A pilot aims at `pilot_factor` times its own maximum instead."""
    boids, table, row = state.boids, _speed_table(state.species), state.pilot_row
    kinds, before, boids.speed = boids.species, boids.speed, boids.speed.copy()
    columns = _Speeds(*(getattr(boids, name) for name in _Speeds._fields))
    if kernels.fast():
        _change_each.split(kernels.parts_for(len(boids), 2000), demand, table, columns)
    else:
        after = _next_speed(demand, speed_range(state), table[DRAIN, kinds], table[ACCELERATION, kinds], *columns[3:])
        boids.speed, boids.intended_speed, boids.energy, boids.winded = after
    if row is not None:
        fastest = _limits(table, kinds[row], boids.min_speed_factor[row], boids.max_speed_factor[row])[1]
        wanted = fastest * np.float32(pilot_factor)
        boids.speed[row] = before[row] + table[ACCELERATION, kinds[row]] * (wanted - before[row])
        boids.intended_speed[row], boids.energy[row], boids.winded[row] = wanted, 1, False  # fuel stands in for stamina


@kernel
def _change_each(part: int, parts: int, demand: Floats1, table: Floats2, columns: _Speeds) -> None:
    kinds, min_speed_factor, max_speed_factor, speed, intended, energy, winded = columns
    first, last = share_of(len(kinds), part, parts)
    for i in range(first, last):
        kind = np.uint32(kinds[i])
        limits = _limits(table, kind, min_speed_factor[i], max_speed_factor[i])
        speed[i], intended[i], energy[i], winded[i] = _next_speed(
            demand[i],
            limits,
            table[DRAIN, kind],
            table[ACCELERATION, kind],
            speed[i],
            intended[i],
            energy[i],
            winded[i],
        )
