"""Moves a point for one tick without letting it through anything solid. Boids and particles both travel this way.

A convex surface lies wholly behind its tangent plane, so a point can safely fly as far as that plane. Doing this in
a few rounds finds the true contact, and no wall is too thin nor any speed too high.
"""

from typing import NamedTuple

import numpy as np

from game.sim.base.kernels import Numeric, anywhere, formula, select
from game.sim.base.units import DT
from game.sim.base.vec3 import Vec3, along, choose, dot, larger, pick, scale, subtract
from game.sim.contact.proximity import bits_of, first_of, mask_for
from game.sim.contact.surfaces import Solids, crosses, gap_to, is_wall, stops

ROUNDS = 6  # time left over after this many is dropped
CONTACT = 0.004  # after a flight this short, the tangent plane is as good as the surface
SLACK = 1e-5  # gaps smaller than this are rounding, and correcting them would be jitter


class Material(NamedTuple):
    """How a point meets a surface."""

    margin: float  # world units that it keeps from it
    bounce: Numeric  # the restitution
    friction: Numeric
    key: Numeric  # to the gates


class Flight(NamedTuple):
    """A point that is to fly for `left` seconds under the constant acceleration `pull`."""

    point: Vec3
    velocity: Vec3
    pull: Vec3
    left: Numeric
    cell: Numeric  # on the map of what is nearby
    travel: Numeric  # an upper limit on how far it reaches, its margin included


@formula
def move_freely(point: Vec3, velocity: Vec3, pull: Vec3, left: Numeric) -> tuple[Vec3, Vec3]:
    """What `move_and_slide` gives where there is nothing to hit."""
    return along(point, along(velocity, pull, 0.5 * left), left), along(velocity, pull, left)


@formula
def rebound(
    velocity: Vec3, pull: Vec3, left: Numeric, normal: Vec3, bounce: Numeric, friction: Numeric
) -> tuple[Vec3, Vec3]:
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
def move_and_slide(flight: Flight, material: Material, solids: Solids) -> tuple[Vec3, Vec3]:
    """In a kernel: the position and the velocity at the end of a flight."""
    end, onward, pushed = _slide(flight, material, solids)
    if pushed and solids.sealed:
        for k in range(len(solids.table)):
            if is_wall(solids.table, k) and crosses(solids, k, material.key, flight.point, subtract(end, flight.point)):
                return flight.point, (0.0, 0.0, 0.0)  # better to lie inside a rock than to be pushed through a wall
    return end, onward


def move_and_slide_all(flight: Flight, material: Material, solids: Solids) -> tuple[Vec3, Vec3]:
    """numpy's `move_and_slide`, for points near a surface or not. Only the margin is one number for all."""
    point, velocity, pull, left, cell, travel = flight
    end, onward = move_freely(point, velocity, pull, left)
    if not len(near := np.flatnonzero(travel >= solids.nearby.room.take(cell))):
        return end, onward
    flight = Flight(pick(point, near), pick(velocity, near), pick(pull, near), left[near], cell[near], travel[near])
    material = Material(material.margin, material.bounce[near], material.friction[near], material.key[near])
    stopped, turned, pushed = _slide(flight, material, solids)
    if solids.sealed and len(rows := np.flatnonzero(pushed)):
        walls = np.flatnonzero(is_wall(solids.table, slice(None)))
        start, leaks = pick(flight.point, rows), np.zeros(len(near), np.bool_)
        step = subtract(pick(stopped, rows), start)
        for first in range(0, len(walls), 32):  # 32 walls against all the rows at once
            leaks[rows] |= crosses(solids, walls[first : first + 32, None], material.key[rows], start, step).any(axis=0)
        stopped, turned = choose(leaks, flight.point, stopped), choose(leaks, (0.0, 0.0, 0.0), turned)
    for axis, corrected in zip((*end, *onward), (*stopped, *turned), strict=True):
        axis[near] = corrected
    return end, onward


@formula
def _slide(flight: Flight, material: Material, solids: Solids) -> tuple[Vec3, Vec3, Numeric]:
    """The new position and velocity, and whether the point had to be pushed out of a surface on the way."""
    (point, velocity, pull, left, cell, travel), (margin, bounce, friction, key) = flight, material
    start, contacts, pushed, mask = point, 0, False, mask_for(solids.nearby, cell, travel)
    for _ in range(ROUNDS):
        step = scale(along(velocity, pull, 0.5 * left), left)
        share, normal = 1.0, (0.0, 0.0, 0.0)
        for word in range(len(solids.nearby.masks)):
            bits = select(left > 0, bits_of(solids.nearby, mask, word), 0)
            while anywhere(bits != 0):
                counts = bits != 0
                k, bits = first_of(bits, word)
                gap, outward = gap_to(solids.table, k, point, solids.box)
                sunk = counts & (gap < margin - SLACK)
                if anywhere(solids.locks[k] != 0):  # a gate never pushes out those whom it lets through
                    counts, sunk = counts & stops(solids, k, key, outward), sunk & (solids.locks[k] & key == 0)
                if anywhere(sunk):
                    point, pushed = along(point, outward, select(sunk, margin - gap, 0.0)), pushed | sunk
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
    return point, velocity, pushed
