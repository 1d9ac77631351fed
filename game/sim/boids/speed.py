"""How fast boids fly: each one's own range of speeds, the effort that it makes, and its stamina."""

from typing import NamedTuple

import numpy as np

from game.sim.base.kernels import Bools1, Floats1, Floats2, Ints1, Numeric, formula, select
from game.sim.base.units import DT, Scalars, Vectors
from game.sim.base.vec3 import dot, larger, smaller
from game.sim.base.vectors import length
from game.sim.model.state import State
from game.sim.neighbours.sensor import column

SPRINT = np.float32(0.7)  # the effort above which a boid with stamina tires
WINDED_EFFORT = np.float32(0.15)
RECOVERY = np.float32(DT / 1.5)  # energy a tick: from empty to rested takes a second and a half
SLOWEST, FASTEST, SPREAD, DRAIN, ACCELERATION, TRAITS = range(6)  # the rows of the table of speeds

_ZERO, _ONE = np.float32(0), np.float32(1)


def _speed_table(state: State) -> Floats2:
    """(5, species). The spread is how far inside its species' range a boid's own limits may lie."""
    rows = []
    for each in state.species:
        slowest, drain = min(each.min_speed, each.max_speed), DT / max(each.stamina, DT) if each.stamina else 0
        rows.append((slowest, each.max_speed, (each.max_speed - slowest) * each.speed_spread, drain, each.acceleration))
    return np.ascontiguousarray(np.array(rows, np.float32).T)


@formula
def _limits(
    table: Floats2, kind: Numeric, min_speed_factor: Numeric, max_speed_factor: Numeric
) -> tuple[Numeric, Numeric]:
    spread = table[SPREAD, kind]
    return table[SLOWEST, kind] + spread * min_speed_factor, table[FASTEST, kind] - spread * max_speed_factor


def speed_range(state: State) -> tuple[Scalars, Scalars]:
    """Each boid's own minimum and maximum speed, which lie within those of its species."""
    return _limits(
        state.derived(_speed_table), state.boids.species, state.boids.min_speed_factor, state.boids.max_speed_factor
    )


@formula
def _next_speed(
    demand: Numeric, limits: Numeric, drain: Numeric, acceleration: Numeric, speed: Numeric, intended: Numeric,
    energy: Numeric, winded: Numeric,
) -> tuple[Numeric, Numeric, Numeric, Numeric]:  # fmt: skip
    """The last four of these, a tick later. Without any demand a boid keeps the speed that it intended."""
    (slowest, fastest), effort = limits, smaller(demand, _ONE)
    sprints = (effort > SPRINT) & (drain > _ZERO) & (winded == 0)
    energy = smaller(larger(energy + RECOVERY - select(sprints, drain + RECOVERY, _ZERO), _ZERO), _ONE)
    winded = (energy == _ZERO) | (winded & (energy < _ONE))
    wanted = slowest + (fastest - slowest) * smaller(effort, select(winded, WINDED_EFFORT, _ONE))
    intended = smaller(larger(select(demand > _ZERO, wanted, intended), slowest), fastest)
    return speed + acceleration * (intended - speed), intended, energy, winded


class Speeds(NamedTuple):
    """The job of changing speeds: the columns of the `Population` that it reads, and then the four that it writes."""

    table: Floats2
    pilot_row: int  # which is left as it is, or -1
    species: Ints1
    min_speed_factor: Floats1
    max_speed_factor: Floats1
    speed: Floats1
    intended_speed: Floats1
    energy: Floats1
    winded: Bools1


def speeds_of(state: State) -> Speeds:
    columns, row = (getattr(state.boids, name) for name in Speeds._fields[2:]), state.pilot_row
    return Speeds(state.derived(_speed_table), -1 if row is None else row, *columns)


def change_pilots_speed(speeds: Speeds, factor: float) -> None:
    """A pilot aims at `factor` times its own maximum, and has fuel in place of stamina."""
    table, row, kinds, min_speed_factor, max_speed_factor, speed, intended, energy, winded = speeds
    if row >= 0:
        wanted = _limits(table, kinds[row], min_speed_factor[row], max_speed_factor[row])[1] * np.float32(factor)
        speed[row] += table[ACCELERATION, kinds[row]] * (wanted - speed[row])
        intended[row], energy[row], winded[row] = wanted, 1, False


def change_speeds_with_numpy(speeds: Speeds, steering: Vectors) -> None:
    """The length of a boid's steering is the demand on it."""
    table, pilot_row, kinds, min_speed_factor, max_speed_factor, *columns = speeds
    limits, others = _limits(table, kinds, min_speed_factor, max_speed_factor), np.arange(len(kinds)) != pilot_row
    after = _next_speed(length(steering), limits, table[DRAIN, kinds], table[ACCELERATION, kinds], *columns)
    for old, new in zip(columns, after, strict=True):
        np.copyto(old, new, where=others)


@formula
def change_speeds(rows: Numeric, speeds: Speeds, steering: Floats2, traits: Floats2, flat: bool) -> None:
    """In a kernel: the same, for a range of rows. Their `traits` are looked up first, so that the rest vectorises."""
    table, pilot_row, kinds, min_speed_factor, max_speed_factor, speed, intended, energy, winded = speeds
    first, count = rows[0], rows[1] - rows[0]
    for k in range(count):
        for trait in range(TRAITS):
            traits[trait, k] = table[trait, np.uint32(kinds[first + k])]
    pilot = min(np.uint64(pilot_row - np.int64(first)), count)  # past the end, if it is not among them
    for others in ((np.uint64(0), pilot), (pilot + np.uint64(1), count)):
        for k in range(*others):
            i, drain, acceleration = first + k, traits[DRAIN, k], traits[ACCELERATION, k]
            way, limits = column(steering, i, flat), _limits(traits, k, min_speed_factor[i], max_speed_factor[i])
            before = speed[i], intended[i], energy[i], winded[i]
            after = _next_speed(np.sqrt(dot(way, way)), limits, drain, acceleration, *before)
            speed[i], intended[i], energy[i], winded[i] = after
