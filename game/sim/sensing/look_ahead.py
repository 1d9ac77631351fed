"""Looks ahead for solid things, and finds the way round them."""

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Floats2, Ints1, Lanes, anywhere, formula, kernel, select, share_of
from game.sim.base.units import Vectors
from game.sim.base.vec3 import Vec3, add, along, dot, larger, load, load_all, scale, store, store_all
from game.sim.base.vectors import zeros
from game.sim.model.state import State
from game.sim.sensing.sensor import Sensor, SensorTable, sensor_of
from game.sim.space.surfaces import Solids, gap_to, includes, map_cell


def obstacle_push(state: State, sensors: SensorTable) -> Vectors:
    """For each boid, the sum of the pushes from all the surfaces in its range."""
    boids, push = state.boids, zeros(*state.boids.position.shape)
    if not len(state.surfaces.table):
        return push
    position, direction = boids.position.T, boids.direction.T
    solids = state.surfaces.solids(float(sensor_of(..., sensors).sensing_range.max()))
    if kernels.fast():
        _look_ahead.split(
            kernels.parts_for(len(boids), 2000), position, direction, boids.species, sensors, solids, push.T
        )
    else:
        mask = solids.nearby[0, map_cell(load_all(position), solids.grid)]
        rows = np.flatnonzero(mask)
        here, facing = load_all(position[:, rows]), load_all(direction[:, rows])
        store_all(push.T, _way_round(here, facing, sensor_of(boids.species[rows], sensors), mask[rows], solids), rows)
    return push


@formula
def _way_round(here: Vec3, facing: Vec3, sensor: Sensor, mask: Lanes, solids: Solids) -> Vec3:
    """Flying at a surface turns a boid along it, the sooner the more head-on. Being very near pushes it off too."""
    total = (0.0, 0.0, 0.0)
    for k in range(len(solids.table)):
        if anywhere(includes(mask, k)):
            gap, outward = gap_to(solids.table, k, here, solids.box)
            closing = -dot(facing, outward)
            noticed = includes(mask, k) & (closing >= sensor.notice_cosine)
            closeness = select(noticed, larger(1 - larger(gap, 0.0) / sensor.sensing_range, 0.0), 0.0)
            sideways = along(facing, outward, closing)
            swerve = along(outward, sideways, 1 / np.sqrt(dot(sideways, sideways) + 1e-4))
            total = add(
                total,
                along(scale(swerve, closeness * larger(closing, 0.0)), outward, closeness * closeness * closeness),
            )
    return total


@kernel
def _look_ahead(
    part: int, parts: int, position: Floats2, direction: Floats2, species: Ints1, sensors: SensorTable, solids: Solids,
    push: Floats2,
) -> None:  # fmt: skip
    flat, (first, last) = len(position) == 2, share_of(len(species), part, parts)
    for i in range(first, last):
        here = load(position, i, flat)
        mask = solids.nearby[0, np.uint32(map_cell(here, solids.grid))]
        if mask:
            store(
                push, i, flat, _way_round(here, load(direction, i, flat), sensor_of(species[i], sensors), mask, solids)
            )
