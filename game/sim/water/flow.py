"""Moves all the drops of a world through one tick, in several short steps. `pressure.py` explains the method."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.sim.base import kernels
from game.sim.base.kernels import Doubles2
from game.sim.base.particle_pool import AGE, POSITION, STYLE, VELOCITY, Particles
from game.sim.base.space import confine, shortest
from game.sim.base.units import DT
from game.sim.contact.collisions import Material, move_and_slide_all
from game.sim.contact.surfaces import ANYONE, Solids, surfaces_of
from game.sim.entities.force import force_table, pull_at
from game.sim.model.state import State
from game.sim.neighbours.fast_hash import PackedHash, candidates, pack_hash
from game.sim.water import fast_flow, step
from game.sim.water.drops import Columns, hash_grid
from game.sim.water.pressure import REACH, pressures, push_apart, thickness
from game.sim.water.step import MARGIN, MOST_NEIGHBOURS, PULL_X, PULL_Y, ROWS, THICKNESS, VX, VY, Sums, X, Y

USUAL_STEPS = 4  # in a tick, at the usual gravity. With fewer, deep water is squashed.
USUAL_GRAVITY = 0.6
# For each row of the pool that a drop changes, its row in the table of drops.
_POOL_ROWS = {POSITION.start: X, POSITION.start + 1: Y, VELOCITY.start: VX, VELOCITY.start + 1: VY}


def steps_for(gravity: float) -> int:
    """Stronger gravity needs stiffer water, and the stiffness grows with the square of the number of steps."""
    wanted = USUAL_STEPS * max(math.sqrt(abs(gravity) / USUAL_GRAVITY), 1)
    return 2 * math.ceil(wanted / 2)  # they are taken in twos


class Flowed(NamedTuple):
    """The drops one tick later."""

    columns: Columns  # in the pool of particles
    table: Doubles2

    def store_in(self, particles: Particles) -> None:
        for row, own_row in _POOL_ROWS.items():
            particles.live[row][self.columns] = self.table[own_row] + 0.0  # adding 0 turns -0.0 into 0.0
        particles.live[AGE][self.columns] = 0


def flow(state: State, columns: Columns) -> Flowed:
    """Work out where these drops go in one tick. The state is not changed."""
    drops = _table_of(state, columns)
    spare = np.empty_like(drops)
    steps = steps_for(state.settings.gravity)
    grid = hash_grid(state)
    solids = state.derived(_solids)
    for _ in range(steps // 2):
        # Keep the drops in the order of the hash, so that a drop's number is its slot, and neighbours lie together.
        hash = pack_hash(grid, drops[X : Y + 1].astype(np.float32).T)
        order = hash.rows.astype(np.intp)
        drops, spare = drops.take(order, axis=1, out=spare, mode="clip"), drops
        columns = columns.take(order)
        take_two_steps = fast_flow.take_two_steps if kernels.fast_in(fast_flow.__name__) else _take_two_steps
        take_two_steps(drops, hash, DT / steps, solids)
    return Flowed(columns, drops)


def _table_of(state: State, columns: Columns) -> Doubles2:
    """A table with the rows that `step.py` names, and a column for each drop."""
    live = state.particles.live
    drops = np.empty((ROWS, len(columns)))
    for row, own_row in _POOL_ROWS.items():
        drops[own_row] = live[row].take(columns)
    emitters = [source.emitter for source in state.sources]
    source = live[STYLE].take(columns).astype(np.intp) // 2
    forces = force_table(each for each in state.forces if each.is_felt_by(None))
    pull = pull_at((drops[X], drops[Y], np.zeros(len(columns))), state.settings.wind, forces, state.space.box)
    drops[PULL_X] = pull[0]
    drops[PULL_Y] = pull[1] + np.take([(1 - each.buoyancy) * state.settings.gravity for each in emitters], source)
    drops[THICKNESS] = np.take([thickness(each.viscosity) for each in emitters], source)
    return drops


def _solids(state: State) -> Solids:
    """To water, no wall is thinner than its reach. So drops on the two sides of one never feel each other."""
    thinnest = REACH / 2 - MARGIN
    obstacles = (each if each.radius >= thinnest else each.changed({"radius": thinnest}) for each in state.obstacles)
    return surfaces_of(state.space, tuple(obstacles)).solids()


def _take_two_steps(drops: Doubles2, hash: PackedHash, seconds: float, solids: Solids) -> None:
    """Two short steps, with numpy. Drops move so little in one step that a single search serves for both."""
    found, j = candidates(hash, hash.cells, 0)
    i = np.repeat(np.arange(drops.shape[1]), found)
    x, y = _offsets(drops, i, j, solids)
    near = np.flatnonzero((x * x + y * y < REACH * REACH) & (i != j))
    near = near[np.arange(len(near)) - np.searchsorted(i[near], i[near]) < MOST_NEIGHBOURS]
    for _ in range(2):
        _take_step(drops, i[near], j[near], seconds, solids)


def _offsets(drops: Doubles2, i: NDArray[np.intp], j: NDArray[np.intp], solids: Solids) -> step.Vec2:
    return shortest((drops[X, j] - drops[X, i], drops[Y, j] - drops[Y, i], 0.0), solids.box)[:2]


def _take_step(drops: Doubles2, i: NDArray[np.intp], j: NDArray[np.intp], seconds: float, solids: Solids) -> None:
    """Change the table of drops by one step. Each drop in `i` has the neighbour at the same place in `j`."""
    count = drops.shape[1]

    # 1. See where each neighbour is about to be.
    motion = drops[VX, j] - drops[VX, i], drops[VY, j] - drops[VY, i]
    closeness, x, y = step.pair_ahead(_offsets(drops, i, j, solids), motion, seconds)

    def total(values: Doubles2) -> Doubles2:
        return np.bincount(i, values, count).astype(np.float64)

    # 2 and 3. The densities give the pressures.
    pressure, near_pressure = pressures(total(closeness * closeness), total(closeness * closeness * closeness))

    # 4. Neighbours push and drag each other.
    push = push_apart(closeness, pressure[i] + pressure[j], near_pressure[i] + near_pressure[j])
    share = step.drag_share(motion, drops[THICKNESS, i] + drops[THICKNESS, j], closeness)
    drag = total(share * motion[0]), total(share * motion[1]), total(share)
    sums = Sums(total(closeness), total(-push * x), total(-push * y), *drag)

    # Each drop flies on, and slides along whatever it hits. So no pressure can push it through a wall.
    flight = step.flight_of(drops, np.arange(count), sums, seconds, solids)
    none = np.zeros(count)
    end, velocity = move_and_slide_all(flight, Material(MARGIN, none, none, np.full(count, ANYONE)), solids)
    drops[X], drops[Y], _ = confine((end[0], end[1], 0.0), solids.box)
    drops[VX], drops[VY] = step.after_contact(flight.velocity, velocity, drops[THICKNESS])
