"""Tuned obstacle avoidance for all boids. For each solid in range, it is the fast form of `Obstacle.push_on`.

It adds what that plain form leaves out: the world's edges and ground, gates, the field of view, and corners.
"""

from typing import NamedTuple

import numpy as np

from game.sim.base import kernels, packets
from game.sim.base.kernels import Floats2, Ints1, Numeric, anywhere, formula, kernel, select
from game.sim.base.packets import register_lanes
from game.sim.base.rules_version import boids_leave_corners, walls_are_sealed
from game.sim.base.units import Vectors
from game.sim.base.vec3 import (
    Vec3,
    add,
    choose,
    cross,
    dot,
    larger,
    load,
    load_all,
    load_packet,
    pick,
    scale,
    store,
    store_all,
)
from game.sim.base.vectors import zeros
from game.sim.contact.proximity import bits_of, first_of, map_cell
from game.sim.contact.surfaces import Solids, gap_to, stops
from game.sim.entities.obstacle import avoiding_push, closeness_of
from game.sim.model.state import State
from game.sim.neighbours.fast_formulas import Sensor, SensorTable, sensor_of

# By dimensions, in world units: a boid that is this near to two surfaces which block its way is in a corner.
# With a larger distance, boids would turn back from narrow gaps that they could pass.
CORNER = {2: 0.006, 3: 0.018}
WAY_OUT = 2.0  # the length of a cornered boid's push
WORTH_A_THREAD = 8000  # boids that are near a surface. The others take very little time.


class _Surroundings(NamedTuple):
    solids: Solids  # with a map for the longest sensing range
    keys: Ints1  # to the gates, by species
    corner: float  # as `CORNER`, or 0 where boids take no notice of corners


def obstacle_push(state: State, sensors: SensorTable) -> Vectors:
    """For each boid, the sum of the pushes from all the surfaces in its range."""
    boids = state.boids
    push = zeros(*state.boids.position.shape)
    if not len(state.surfaces.table):
        return push
    position = boids.position.T
    direction = boids.direction.T
    around = state.derived(_surroundings)
    if kernels.fast(_look_ahead):
        parts = kernels.parts_for(int(len(boids) * state.derived(_share_near_surfaces)), WORTH_A_THREAD)
        _look_ahead.split(parts, position, direction, boids.species, sensors, around, push.T)
    else:
        here = load_all(position)
        nearby = around.solids.nearby
        cell = map_cell(here, nearby.grid)
        rows = np.flatnonzero(nearby.room.take(cell) == 0)
        kinds = boids.species[rows]
        facing = load_all(direction[:, rows])
        way = _way_round(pick(here, rows), facing, sensor_of(kinds, sensors), around.keys[kinds], cell[rows], around)
        store_all(push.T, way, rows)
    return push


def _surroundings(state: State) -> _Surroundings:
    surfaces = state.surfaces
    version = state.rules_version
    reach = float(np.float32(max(each.sensing_range for each in state.species)))
    corner = CORNER[state.space.dimensions] if boids_leave_corners(version) else 0.0
    keys = surfaces.keys(each.name for each in state.species)
    return _Surroundings(surfaces.solids(walls_are_sealed(version), (reach,)), keys, corner)


def _share_near_surfaces(state: State) -> float:
    return float(np.mean(state.derived(_surroundings).solids.nearby.room == 0))


@formula
def _way_round(here: Vec3, facing: Vec3, sensor: Sensor, key: Numeric, cell: Numeric, around: _Surroundings) -> Vec3:
    """The sum of the pushes on one boid from the surfaces that the proximity map lists for its cell.

    In a corner each side would turn the boid into the other, so there it is pushed straight out of the corner instead.
    """
    solids = around.solids
    total = (0.0, 0.0, 0.0)
    side = (0.0, 0.0, 0.0)  # the normal of the surface that it touches most head-on
    way_out = (0.0, 0.0, 0.0)  # of a corner; zero while it is in none
    for word in range(len(solids.nearby.masks)):
        bits = bits_of(solids.nearby, cell, word)
        while anywhere(bits != 0):
            counts = bits != 0
            k, bits = first_of(bits, word)
            gap, outward = gap_to(solids.table, k, here, solids.box)
            closing = -dot(facing, outward)
            noticed = counts & (gap < sensor.sensing_range) & (closing >= sensor.notice_cosine)
            if anywhere(solids.locks[k] != 0):
                noticed = noticed & stops(solids, k, key, outward)
            if anywhere(noticed):
                closeness = select(noticed, closeness_of(gap, sensor.sensing_range), 0.0)
                total = add(total, avoiding_push(facing, outward, closeness))
                touches = noticed & (larger(gap, 0.0) < around.corner)
                if anywhere(touches):
                    way_out = choose(touches & _hemmed_in(facing, side, outward), add(side, outward), way_out)
                    steeper = (dot(side, side) == 0) | (closing > -dot(facing, side))
                    side = choose(touches & steeper, outward, side)
    square = dot(way_out, way_out)
    if anywhere(square > 0):
        return choose(square > 0, scale(way_out, WAY_OUT / np.sqrt(larger(square, 1e-30))), total)
    return total


@formula
def _hemmed_in(facing: Vec3, one: Vec3, other: Vec3) -> Numeric:
    """Whether two surfaces with these normals trap a boid: sliding along either one leads into the other.

    In 3D it is not trapped if it flies along the crease where they meet.
    """
    at_one = -dot(facing, one)
    at_other = -dot(facing, other)
    alike = dot(one, other)
    crease = cross(one, other)
    lengthwise = dot(facing, crease)
    meet = (alike < 0.98) & (alike > -0.9999) & (at_one * alike < at_other) & (at_other * alike < at_one)
    return meet & (lengthwise * lengthwise < 0.5 * dot(crease, crease))


@kernel
def _look_ahead(
    part: int, parts: int, position: Floats2, direction: Floats2, species: Ints1, sensors: SensorTable,
    around: _Surroundings, push: Floats2,
) -> None:  # fmt: skip
    lanes = register_lanes(32)
    flat = len(position) == 2
    nearby = around.solids.nearby
    end = len(species) * (part + 1) // parts
    for first in range(len(species) * part // parts, end, lanes):
        cells = map_cell(load_packet(position, first, lanes, end - first, flat), nearby.grid)
        is_near = (packets.gather(nearby.room, cells) == 0) & (packets.lane_numbers(lanes) < end - first)
        for lane in packets.set_bits(packets.as_bits(is_near)):
            i: Numeric = np.uint64(first + lane)
            kind = species[i]
            here = load(position, i, flat)
            facing = load(direction, i, flat)
            way = _way_round(here, facing, sensor_of(kind, sensors), around.keys[kind], cells[lane], around)
            store(push, i, flat, way)
