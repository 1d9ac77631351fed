"""Moves a point for one tick without letting it through anything solid. Boids and particles both travel this way.

A convex surface lies wholly behind its tangent plane, so a point can safely fly as far as that plane. Doing this in
a few rounds finds the true contact, and no wall is too thin nor any speed too high.
"""

from typing import NamedTuple

import numpy as np

from game.sim.base.kernels import Lanes, anywhere, formula, select
from game.sim.base.units import DT
from game.sim.base.vec3 import Vec3, along, choose, dot, larger, scale, subtract
from game.sim.space.surfaces import EVERY, Solids, gap_to, includes

ROUNDS = 6  # time left over after this many is dropped
REACHES = (0.008, 0.017, 0.04)  # world units: those of the maps that `surfaces_in_reach` reads
CONTACT = 0.004  # after a flight this short, the tangent plane is as good as the surface
SLACK = 1e-5  # gaps smaller than this are rounding, and correcting them would be jitter


class Material(NamedTuple):
    """How a point meets a surface."""

    margin: float  # world units that it keeps from it
    bounce: Lanes  # the restitution
    friction: Lanes


@formula
def surfaces_in_reach(cell: Lanes, travel: Lanes, solids: Solids) -> Lanes:
    """A mask of the surfaces that a point in this map cell may meet. `solids` are `Surfaces.solids(*REACHES)`."""
    level = select(travel < REACHES[0], 0, 1) + select(travel < REACHES[1], 0, 1)
    return select(travel < REACHES[2], solids.nearby[level, cell], np.int32(EVERY))


@formula
def move_freely(point: Vec3, velocity: Vec3, pull: Vec3, left: Lanes) -> tuple[Vec3, Vec3]:
    """What `move_and_slide` gives where there is nothing to hit."""
    return along(point, along(velocity, pull, 0.5 * left), left), along(velocity, pull, left)


@formula
def rebound(velocity: Vec3, pull: Vec3, left: Lanes, normal: Vec3, bounce: Lanes, friction: Lanes) -> tuple[Vec3, Vec3]:
    """The velocity after a contact, and the acceleration for the `left` seconds of the tick that remain.

    A bounce too weak to outlast the tick becomes a slide. The rest of the tick's pull is then applied at once, so
    that friction can cancel it exactly and a resting point does not creep.
    """
    impact, pressing = larger(-dot(velocity, normal), 0.0), larger(-dot(pull, normal), 0.0)
    slides = bounce * impact <= pressing * DT
    velocity = along(velocity, pull, select(slides, left, 0.0))
    sideways = along(velocity, normal, -dot(velocity, normal))
    away = select(slides, 0.0, bounce * impact)
    grip = friction * (impact + select(slides, pressing * left, away))
    kept = larger(1 - grip / larger(np.sqrt(dot(sideways, sideways)), 1e-30), 0.0)
    return along(scale(sideways, kept), normal, away), scale(pull, select(slides, 0.0, 1.0))


@formula
def move_and_slide(
    point: Vec3, velocity: Vec3, pull: Vec3, left: Lanes, material: Material, mask: Lanes, solids: Solids
) -> tuple[Vec3, Vec3]:
    """Fly for `left` seconds under the constant acceleration `pull`; return the new position and velocity.

    Only the surfaces in `mask` count.
    """
    start, contacts, (margin, bounce, friction) = point, 0, material
    for _ in range(ROUNDS):
        step = scale(along(velocity, pull, 0.5 * left), left)
        share, normal = 1.0, (0.0, 0.0, 0.0)
        if anywhere(mask != 0):
            for k in range(len(solids.table)):
                counts = includes(mask, k) & (left > 0)
                if anywhere(counts):
                    gap, outward = gap_to(solids.table, k, point, solids.box)
                    point = along(point, outward, select(counts & (gap < margin - SLACK), margin - gap, 0.0))
                    room, closing = select(gap > margin + SLACK, gap - margin, 0.0), -dot(step, outward)
                    first = counts & (closing > 1e-12) & (room < share * closing)
                    share, normal = select(first, room / larger(closing, 1e-12), share), choose(first, outward, normal)
        point, velocity = along(point, step, share), along(velocity, pull, left * share)
        left = left * (1 - share)
        if not anywhere(left > 0):
            break
        touches = (left > 0) & (dot(step, step) * share * share < CONTACT * CONTACT)
        after, pull_after = rebound(velocity, pull, left, normal, bounce, friction)
        velocity, pull = choose(touches, after, velocity), choose(touches, pull_after, pull)
        contacts = contacts + select(touches, 1, 0)
    if anywhere(contacts > 1):  # if it also got nowhere, it is wedged between surfaces and shall lie still
        moved = subtract(point, start)
        wedged = (contacts > 1) & (dot(moved, moved) < 9 * SLACK * SLACK)
        point, velocity = choose(wedged, start, point), scale(velocity, select(wedged, 0.0, 1.0))
    return point, velocity
