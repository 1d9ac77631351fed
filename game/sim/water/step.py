"""What both forms of the flow share: the data of one short step, and how a drop moves in it."""

from typing import NamedTuple

import numpy as np

from game.sim.base.kernels import Doubles2, Numeric, formula, select
from game.sim.base.vec3 import Vec3, larger, smaller
from game.sim.contact.collisions import Flight
from game.sim.contact.proximity import map_cell
from game.sim.contact.surfaces import Solids
from game.sim.water.pressure import THICKEST, Pair, pair_at

MARGIN = 0.002  # world units that a drop's centre keeps from a surface
MOST_NEIGHBOURS = 40  # a drop has about 14. In a crush it heeds only this many.
CLING = 0.8  # the share of its speed that a drop of honey loses in a step while it touches a surface
TOP_SPEED = 4.0  # world units a second
CRUSH = 5.5  # of `Sums.crowding`
MOST_DRAG = 0.5  # the share of the way to its neighbours' velocity that a drop may go in a step. More is unstable.
SPLASH_SPEED = 0.25  # u/s. Two drops whose velocities differ by this much drag on each other as hard as honey does.

# The rows of the table of drops. PULL is the acceleration from gravity, wind and forces.
X, Y, VX, VY, PULL_X, PULL_Y, THICKNESS, ROWS = range(8)


Vec2 = tuple[Numeric, Numeric]


class Sums(NamedTuple):
    """What all its neighbours do to a drop in one step."""

    crowding: Numeric  # the sum of their closenesses. At rest it is about 4.4.
    push_x: Numeric  # a displacement
    push_y: Numeric
    drag_x: Numeric  # a change of velocity
    drag_y: Numeric
    drag: Numeric  # the sum of the shares that make up that change


@formula
def pair_ahead(offset: Vec2, motion: Vec2, seconds: float) -> Pair:
    """Two drops as they would be after this step. Looking ahead damps the water, so that it comes to rest.

    `offset` and `motion` are the second drop's place and velocity, less those of the first.
    """
    return pair_at(offset[0] + motion[0] * seconds, offset[1] + motion[1] * seconds)


@formula
def drag_share(motion: Vec2, thickness_sum: Numeric, closeness: Numeric) -> Numeric:
    """The share of the `motion` between two drops that each takes on, because of viscosity.

    Where velocities differ sharply the drag is higher. This is artificial viscosity (von Neumann and Richtmyer, 1950),
    which turns a burst into a splash.
    """
    sharpness = smaller((motion[0] * motion[0] + motion[1] * motion[1]) * (1 / (SPLASH_SPEED * SPLASH_SPEED)), 1.0)
    return closeness * (thickness_sum / 2 + THICKEST * sharpness)


@formula
def flight_of(drops: Doubles2, i: Numeric, sums: Sums, seconds: float, solids: Solids) -> Flight:
    """A drop's new velocity, as the start of a straight flight through this step."""
    # In a crush, the pushes of so many neighbours would overshoot, and the water would boil. So they are weakened.
    weakening = CRUSH / larger(sums.crowding, CRUSH)
    pushed = weakening * weakening / seconds
    dragged = MOST_DRAG / larger(sums.drag, MOST_DRAG)
    x = drops[VX, i] + drops[PULL_X, i] * seconds + sums.push_x * pushed + sums.drag_x * dragged
    y = drops[VY, i] + drops[PULL_Y, i] * seconds + sums.push_y * pushed + sums.drag_y * dragged
    speed = np.sqrt(x * x + y * y)
    slowed = TOP_SPEED / larger(speed, TOP_SPEED)
    none = 0.0 * speed
    point = drops[X, i], drops[Y, i], none
    cell = map_cell(point, solids.nearby.grid)
    velocity = x * slowed, y * slowed, none
    return Flight(point, velocity, (none, none, none), none + seconds, cell, MARGIN + speed * slowed * seconds)


@formula
def after_contact(before: Vec3, after: Vec3, thickness: Numeric) -> tuple[Numeric, Numeric]:
    """The velocity of a drop after its flight. If a surface has changed that velocity, the drop also clings to it."""
    kept = select((before[0] != after[0]) | (before[1] != after[1]), 1 - thickness / THICKEST * CLING, 1.0)
    return after[0] * kept, after[1] * kept
