"""Moves a point for one tick without letting it through anything solid. Boids and particles both travel this way.

This is continuous collision detection by conservative advancement (Mirtich, 1996). A convex surface lies wholly behind
its tangent plane, so a point can safely fly as far as that plane. Each round of `_slide` does this:

1. Measure the distance and the normal to every nearby surface (`proximity.py` says which those are). If the point is
   already too close to one, push it out along the normal.
2. Advance the point to the first tangent plane that its step would cross, or to the end of the step.
3. If that advance was very short, the point is touching the surface. `rebound` makes it bounce or slide.

A few rounds find the true contact, so even a very fast point cannot tunnel through a very thin wall.
"""

from typing import NamedTuple

import numpy as np

from game.sim.base.kernels import Numeric, anywhere, formula, select
from game.sim.base.packets import Packet
from game.sim.base.units import DT
from game.sim.base.vec3 import Vec3, along, choose, dot, larger, pick, scale, subtract
from game.sim.contact.proximity import bits_of, first_of, mask_for
from game.sim.contact.surfaces import Solids, crosses, gap_to, is_wall, stops

MAX_ROUNDS = 6  # if the tick is not used up after this many rounds, the rest of its time is dropped
CONTACT_DISTANCE = 0.004  # world units; after an advance this short, the tangent plane counts as the surface
GAP_TOLERANCE = 1e-5  # world units; smaller gaps are rounding errors, and correcting them would cause jitter


class Material(NamedTuple):
    """How a point behaves when it hits a surface."""

    margin: float  # the distance that the point keeps from every surface, in world units
    bounce: Numeric  # the coefficient of restitution: 0 does not bounce, and 1 loses no speed
    friction: Numeric  # the coefficient of friction
    key: Numeric  # a bit mask that says which gates are open to the point


class Flight(NamedTuple):
    """A point that is to fly for `left` seconds under the constant acceleration `pull`."""

    point: Vec3
    velocity: Vec3
    pull: Vec3
    left: Numeric
    cell: Numeric  # the point's cell in the proximity map
    travel: Numeric  # an upper limit on the distance that the point can fly, plus its margin


@formula
def move_freely(point: Vec3, velocity: Vec3, pull: Vec3, left: Numeric) -> tuple[Vec3, Vec3]:
    """The position and the velocity after `left` seconds with nothing to hit: p + vt + at²/2, and v + at."""
    return along(point, along(velocity, pull, 0.5 * left), left), along(velocity, pull, left)


@formula
def rebound(
    velocity: Vec3, pull: Vec3, left: Numeric, normal: Vec3, bounce: Numeric, friction: Numeric
) -> tuple[Vec3, Vec3]:
    """The velocity after a contact, and the acceleration for the `left` seconds of the tick that remain.

    The velocity is split into a part along the normal and a sideways part. The first is reversed and scaled by `bounce`
    (Newton's law of restitution). The second is reduced by `friction` times the change in the first, but never reversed
    (Coulomb's law of friction).

    If the pull would cancel the bounce within one tick, the point slides instead. The rest of the tick's pull is then
    applied at once, so that friction can cancel it exactly and a resting point does not creep.
    """
    impact = larger(-dot(velocity, normal), 0.0)  # the speed into the surface
    pressing = larger(-dot(pull, normal), 0.0)  # the acceleration into the surface
    slides = bounce * impact <= pressing * DT
    velocity = along(velocity, pull, select(slides, left, 0.0))
    sideways = along(velocity, normal, -dot(velocity, normal))
    away = select(slides, 0.0, bounce * impact)  # the new speed along the normal
    friction_loss = friction * (impact + select(slides, pressing * left, away))
    kept = larger(1 - friction_loss / larger(np.sqrt(dot(sideways, sideways)), 1e-30), 0.0)  # of the sideways speed
    return along(scale(sideways, kept), normal, away), scale(pull, select(slides, 0.0, 1.0))


@formula
def move_and_slide(flight: Flight, material: Material, solids: Solids) -> tuple[Vec3, Vec3]:
    """The position and the velocity at the end of one flight. This is for kernels; numpy uses `move_and_slide_all`.

    Being pushed out of a rock could carry the point through a wall. In that case it stops where it started.
    """
    end, end_velocity, pushed = _slide(flight, material, solids)
    if pushed and solids.sealed:
        for k in range(len(solids.table)):
            if is_wall(solids.table, k) and crosses(solids, k, material.key, flight.point, subtract(end, flight.point)):
                return flight.point, (0.0, 0.0, 0.0)  # better to lie inside a rock than to be pushed through a wall
    return end, end_velocity


@formula
def may_hit(flights: Flight, lanes: int, margin: float, solids: Solids) -> Packet:
    """For kernels: which of a packet of flights need `move_and_slide`. For the others it would give `move_freely`.

    This is the test of the first round of `_slide`, against every surface that is near any of the flights.
    """
    step = scale(along(flights.velocity, flights.pull, 0.5 * flights.left), flights.left)
    masks = mask_for(solids.nearby, flights.cell, flights.travel)
    hits = flights.travel < 0  # none so far
    for word in range(len(solids.nearby.masks)):
        bits = 0
        for lane in range(lanes):
            bits |= bits_of(solids.nearby, masks[lane], word)
        while bits:
            k, bits = first_of(bits, word)
            gap, outward = gap_to(solids.table, k, flights.point, solids.box)
            hits |= (gap <= margin + GAP_TOLERANCE) | (gap - margin < -dot(step, outward))
    return hits


def move_and_slide_all(flight: Flight, material: Material, solids: Solids) -> tuple[Vec3, Vec3]:
    """The numpy form of `move_and_slide`, for many points at once, whether or not they are near a surface.

    `material.margin` is one number. Every other field of `flight` and `material` has a value for each point.
    """
    point, velocity, pull, left, cell, travel = flight
    end, end_velocity = move_freely(point, velocity, pull, left)
    near = np.flatnonzero(travel >= solids.nearby.room.take(cell))  # only these points can reach a surface
    if not len(near):
        return end, end_velocity
    flight = Flight(pick(point, near), pick(velocity, near), pick(pull, near), left[near], cell[near], travel[near])
    material = Material(material.margin, material.bounce[near], material.friction[near], material.key[near])
    near_end, near_velocity, pushed = _slide(flight, material, solids)
    if solids.sealed and len(rows := np.flatnonzero(pushed)):
        # A point that was pushed through a wall stops where it started.
        walls = np.flatnonzero(is_wall(solids.table, slice(None)))
        start = pick(flight.point, rows)
        leaks = np.zeros(len(near), np.bool_)
        step = subtract(pick(near_end, rows), start)
        for first in range(0, len(walls), 32):  # 32 walls against all the rows at once
            batch = walls[first : first + 32, None]
            leaks[rows] |= crosses(solids, batch, material.key[rows], start, step).any(axis=0)
        near_end = choose(leaks, flight.point, near_end)
        near_velocity = choose(leaks, (0.0, 0.0, 0.0), near_velocity)
    for axis, corrected in zip((*end, *end_velocity), (*near_end, *near_velocity), strict=True):
        axis[near] = corrected
    return end, end_velocity


@formula
def _slide(flight: Flight, material: Material, solids: Solids) -> tuple[Vec3, Vec3, Numeric]:
    """The new position and velocity, and whether the point had to be pushed out of a surface on the way.

    The numbered steps are those at the top of this module. The same code runs on one point in a kernel and on arrays in
    numpy, so it uses `select` and `choose` where plain code would use `if`.
    """
    point, velocity, pull, left, cell, travel = flight
    margin, bounce, friction, key = material
    start = point
    contacts = 0
    pushed = False
    mask = mask_for(solids.nearby, cell, travel)
    for _ in range(MAX_ROUNDS):
        step = scale(along(velocity, pull, 0.5 * left), left)
        fraction = 1.0  # how much of the step can be taken before the first tangent plane
        normal = (0.0, 0.0, 0.0)  # the normal of that plane
        for word in range(len(solids.nearby.masks)):
            bits = select(left > 0, bits_of(solids.nearby, mask, word), 0)
            while anywhere(bits != 0):
                # 1. Measure the next nearby surface, `k`, and push the point out of it if they overlap.
                blocks = bits != 0  # in numpy, false for the points that have no more surfaces in this word
                k, bits = first_of(bits, word)
                gap, outward = gap_to(solids.table, k, point, solids.box)
                overlaps = blocks & (gap < margin - GAP_TOLERANCE)
                if anywhere(solids.locks[k] != 0):  # a gate never pushes out a point that it lets through
                    blocks = blocks & stops(solids, k, key, outward)
                    overlaps = overlaps & (solids.locks[k] & key == 0)
                if anywhere(overlaps):
                    point = along(point, outward, select(overlaps, margin - gap, 0.0))
                    pushed = pushed | overlaps
                room = select(gap > margin + GAP_TOLERANCE, gap - margin, 0.0)  # the distance to the plane
                closing = -dot(step, outward)  # how much closer to the plane the whole step would go
                earliest = blocks & (closing > 1e-12) & (room < fraction * closing)
                fraction = select(earliest, room / larger(closing, 1e-12), fraction)
                normal = choose(earliest, outward, normal)
        # 2. Advance as far as is safe.
        point = along(point, step, fraction)
        velocity = along(velocity, pull, left * fraction)
        left = left * (1 - fraction)
        if not anywhere(left > 0):
            break
        # 3. Bounce or slide, if the point is touching the surface.
        touches = (left > 0) & (dot(step, step) * fraction * fraction < CONTACT_DISTANCE * CONTACT_DISTANCE)
        velocity_after, pull_after = rebound(velocity, pull, left, normal, bounce, friction)
        velocity = choose(touches, velocity_after, velocity)
        pull = choose(touches, pull_after, pull)
        contacts = contacts + select(touches, 1, 0)
    # A point that made several contacts and hardly moved is wedged between surfaces. Stop it, so it does not jitter.
    if anywhere(contacts > 1):
        moved = subtract(point, start)
        wedged = (contacts > 1) & (dot(moved, moved) < 9 * GAP_TOLERANCE * GAP_TOLERANCE)
        point = choose(wedged, start, point)
        velocity = scale(velocity, select(wedged, 0.0, 1.0))
    return point, velocity, pushed
