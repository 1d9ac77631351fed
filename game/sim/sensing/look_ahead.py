"""Looks ahead for solid things, and finds the way round them."""

import numpy as np

from game.sim.base import kernels
from game.sim.base.kernels import Doubles2, Floats2, Ints1, Lanes, anywhere, formula, kernel, select, share_of
from game.sim.base.units import Vectors
from game.sim.base.vec3 import Vec3, add, along, dot, larger, load, load_all, scale, store, store_all
from game.sim.base.vectors import zeros
from game.sim.model.state import State
from game.sim.space.surfaces import gap_to, includes, map_cell

RANGE, NOTICE_COSINE = 0, 4  # the rows of the optics that matter here


def obstacle_push(state: State, sensor_table: Floats2) -> Vectors:
    """For each boid, the sum of the pushes from all the surfaces in its range."""
    boids, surfaces = state.boids, state.surfaces
    push = zeros(*boids.position.shape)
    if not len(surfaces.table):
        return push
    position, direction, table, box = boids.position.T, boids.direction.T, surfaces.table, state.space.box
    nearby, sight = surfaces.nearby(float(sensor_table[RANGE].max()))[0], sensor_table.astype(np.float64)
    if kernels.fast():
        parts = kernels.parts_for(len(boids), 2000)
        _look_ahead.split(parts, position, direction, boids.species, sight, table, nearby, surfaces.grid, box, push.T)
    else:
        mask = nearby[map_cell(load_all(position), surfaces.grid)]
        rows = np.flatnonzero(mask)
        here, facing = load_all(position[:, rows]), load_all(direction[:, rows])
        store_all(push.T, _way_round(here, facing, boids.species[rows], sight, mask[rows], table, box), rows)
    return push


@formula
def _way_round(
    here: Vec3, facing: Vec3, kind: Lanes, sensor_table: Doubles2, mask: Lanes, table: Doubles2, box: Doubles2
) -> Vec3:
    """Flying at a surface turns a boid along it, the sooner the more head-on. Being very near pushes it off too."""
    total = (0.0, 0.0, 0.0)
    for k in range(len(table)):
        if anywhere(includes(mask, k)):
            gap, outward = gap_to(table, k, here, box)
            closing = -dot(facing, outward)
            noticed = includes(mask, k) & (closing >= sensor_table[NOTICE_COSINE, kind])
            nearness = select(noticed, larger(1 - larger(gap, 0.0) / sensor_table[RANGE, kind], 0.0), 0.0)
            sideways = along(facing, outward, closing)
            swerve = along(outward, sideways, 1 / np.sqrt(dot(sideways, sideways) + 1e-4))
            total = add(
                total, along(scale(swerve, nearness * larger(closing, 0.0)), outward, nearness * nearness * nearness)
            )
    return total


@kernel
def _look_ahead(
    part: int, parts: int, position: Floats2, direction: Floats2, species: Ints1, sensor_table: Doubles2,
    table: Doubles2, nearby: Ints1, grid: Doubles2, box: Doubles2, push: Floats2,
) -> None:  # fmt: skip
    flat, (first, last) = len(position) == 2, share_of(len(species), part, parts)
    for i in range(first, last):
        here = load(position, i, flat)
        mask = nearby[np.uint32(map_cell(here, grid))]
        if mask:
            store(push, i, flat, _way_round(here, load(direction, i, flat), species[i], sensor_table, mask, table, box))
