"""How fast boids fly: each one's own range of speeds, the effort that it makes, and its stamina."""

import operator
from typing import NamedTuple

import numpy as np

from game.sim.base import packets
from game.sim.base.kernels import Bools1, Floats1, Floats2, Ints1, Numeric, formula, select
from game.sim.base.packets import LANES
from game.sim.base.units import DT, Scalars, Vectors
from game.sim.base.vec3 import column, dot, larger, smaller
from game.sim.base.vectors import length
from game.sim.model.state import State

SPRINT = np.float32(0.7)  # the effort above which a boid with stamina tires
WINDED_EFFORT = np.float32(0.15)  # the most that a boid can give from running out of stamina until it is rested
RECOVERY = np.float32(DT / 1.5)  # stamina gained in each tick: from empty to rested takes a second and a half
SLOWEST, FASTEST, SPREAD, STAMINA_USE, ACCELERATION, TRAITS = range(6)  # the rows of the table of speeds

_ZERO, _ONE = np.float32(0), np.float32(1)


def _speed_table(state: State) -> Floats2:
    """A (5, species) table. The spread is how far inside its species' range a boid's own limits may lie."""
    rows = []
    for each in state.species:
        slowest = min(each.min_speed, each.max_speed)
        drain = DT / max(each.stamina, DT) if each.stamina else 0
        rows.append((slowest, each.max_speed, (each.max_speed - slowest) * each.speed_spread, drain, each.acceleration))
    return np.ascontiguousarray(np.array(rows, np.float32).T)


@formula
def _limits(
    table: Floats2, kind: Numeric, min_speed_factor: Numeric, max_speed_factor: Numeric, pace: Numeric
) -> tuple[Numeric, Numeric]:
    spread = table[SPREAD, kind]
    slowest = table[SLOWEST, kind] + spread * min_speed_factor
    fastest = table[FASTEST, kind] - spread * max_speed_factor
    return slowest * pace, fastest * pace


def speed_range(state: State) -> tuple[Scalars, Scalars]:
    """Each boid's own minimum and maximum speed, which lie within those of its species times its inherited pace."""
    boids = state.boids
    return _limits(
        state.derived(_speed_table), boids.species, boids.min_speed_factor, boids.max_speed_factor, boids.pace
    )


@formula
def _next_speed(
    demand: Numeric, limits: Numeric, drain: Numeric, acceleration: Numeric, speed: Numeric, intended: Numeric,
    stamina: Numeric, winded: Numeric,
) -> tuple[Numeric, Numeric, Numeric, Numeric]:  # fmt: skip
    """A boid's speed, intended speed, stamina and whether it is winded, one tick later.

    `demand` is the length of its steering. From 0 to 1, that asks for a speed from its minimum to its maximum. With no
    demand at all, the boid keeps the speed that it intended before.
    """
    slowest, fastest = limits
    effort = smaller(demand, _ONE)
    sprints = (effort > SPRINT) & (drain > _ZERO) & (winded == 0)
    stamina = smaller(larger(stamina + RECOVERY - select(sprints, drain + RECOVERY, _ZERO), _ZERO), _ONE)
    winded = (stamina == _ZERO) | (winded & (stamina < _ONE))
    wanted = slowest + (fastest - slowest) * smaller(effort, select(winded, WINDED_EFFORT, _ONE))
    intended = smaller(larger(select(demand > _ZERO, wanted, intended), slowest), fastest)
    return speed + acceleration * (intended - speed), intended, stamina, winded


class Speeds(NamedTuple):
    """What is needed to change speeds. The last eight are columns of the `Population`; the last four are written."""

    table: Floats2
    pilot_rows: Ints1  # in order. These are skipped, since `change_pilots_speeds` deals with them.
    species: Ints1
    min_speed_factor: Floats1
    max_speed_factor: Floats1
    pace: Floats1
    speed: Floats1
    intended_speed: Floats1
    stamina: Floats1
    winded: Bools1


_speed_columns = operator.attrgetter(*Speeds._fields[2:])


def speeds_of(state: State) -> Speeds:
    columns = _speed_columns(state.boids)
    pilot_rows = np.array(sorted(row for _, row in state.flights()), np.int32)
    return Speeds(state.derived(_speed_table), pilot_rows, *columns)


def change_pilots_speeds(speeds: Speeds, factors: dict[int, float]) -> None:
    """Move the speed in each of these rows toward a factor times its maximum. A pilot has fuel in place of stamina."""
    table, _, kinds, min_speed_factor, max_speed_factor, pace, speed, intended, stamina, winded = speeds
    for row, factor in factors.items():
        fastest = _limits(table, kinds[row], min_speed_factor[row], max_speed_factor[row], pace[row])[1]
        wanted = fastest * np.float32(factor)
        speed[row] += table[ACCELERATION, kinds[row]] * (wanted - speed[row])
        intended[row] = wanted
        stamina[row] = 1
        winded[row] = False


def change_speeds_with_numpy(speeds: Speeds, steering: Vectors) -> None:
    """Apply `_next_speed` to every boid but the pilots."""
    table, pilot_rows, kinds, min_speed_factor, max_speed_factor, pace, *columns = speeds
    limits = _limits(table, kinds, min_speed_factor, max_speed_factor, pace)
    others = np.ones(len(kinds), np.bool_)
    others[pilot_rows] = False
    after = _next_speed(length(steering), limits, table[STAMINA_USE, kinds], table[ACCELERATION, kinds], *columns)
    for old, new in zip(columns, after, strict=True):
        np.copyto(old, new, where=others)


@formula
def change_speeds(rows: Numeric, speeds: Speeds, steering: Floats2, traits: Floats2, flat: bool) -> None:
    """For kernels: the fast form of `change_speeds_with_numpy`, for a range of rows.

    Each boid's species' settings are first copied into `traits`, so that the main loop vectorises. It must have room
    for whole packets.
    """
    table, pilot_rows, kinds, min_speed_factor, max_speed_factor, pace, speed, intended, stamina, winded = speeds
    first, count = rows[0], rows[1] - rows[0]
    for k in range(0, np.int64(count), LANES):
        kind = packets.load_some(kinds, np.int64(first) + k, LANES, np.int64(count) - k)
        for trait in range(TRAITS):
            packets.store(traits[trait], k, packets.gather(table[trait], kind))
    for gap in range(len(pilot_rows) + 1):  # the stretches of rows between one pilot and the next
        start = max(pilot_rows[gap - 1] + 1 - np.int64(first), 0) if gap else 0
        end = max(pilot_rows[gap] - np.int64(first), 0) if gap < len(pilot_rows) else np.int64(count)
        for k in range(np.uint64(start), min(np.uint64(end), count)):
            i = first + k
            drain = traits[STAMINA_USE, k]
            acceleration = traits[ACCELERATION, k]
            way = column(steering, i, flat)
            limits = _limits(traits, k, min_speed_factor[i], max_speed_factor[i], pace[i])
            before = speed[i], intended[i], stamina[i], winded[i]
            after = _next_speed(np.sqrt(dot(way, way)), limits, drain, acceleration, *before)
            speed[i], intended[i], stamina[i], winded[i] = after
