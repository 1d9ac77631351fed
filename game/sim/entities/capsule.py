"""The geometry of a capsule: all the points within `radius` of a line segment.

Every obstacle has this shape. A rock is a capsule whose segment has no length.
The segment is given by `half`, the vector from its middle to one end.
"""

import numpy as np

from game.sim.base.kernels import Numeric, anywhere, formula, select
from game.sim.base.vec3 import Vec3, along, choose, dot, larger, scale, smaller


@formula
def capsule_gap(offset: Vec3, half: Vec3, radius: Numeric) -> tuple[Numeric, Vec3]:
    """The signed distance and the outward normal, for the point at `offset` from the capsule's middle."""
    span = dot(half, half)
    if anywhere(span > 0):  # measure from the nearest point of the segment
        offset = along(offset, half, -smaller(larger(dot(offset, half) / select(span > 0, span, 1.0), -1.0), 1.0))
    distance = np.sqrt(dot(offset, offset))
    outward = scale(offset, 1 / larger(distance, 1e-12))
    if anywhere(distance <= 1e-12):  # a point on the segment has no outward direction, so choose one
        sideways = np.sqrt(half[0] * half[0] + half[1] * half[1])
        across = (-half[1] / larger(sideways, 1e-300), half[0] / larger(sideways, 1e-300), 0.0)
        outward = choose(distance > 1e-12, outward, choose(sideways > 0, across, (1.0, 0.0, 0.0)))
    return distance - radius, outward


@formula
def passing_distance(offset: Vec3, step: Vec3, half: Vec3) -> Numeric:
    """How near a moving point comes to the capsule's segment. It starts at `offset`, and moves by `step`.

    This is the distance between two line segments (Ericson, "Real-Time Collision Detection", 2005, section 5.1.9).
    """
    travel = larger(dot(step, step), 1e-30)
    span = larger(dot(half, half), 1e-30)
    slant = dot(step, half)
    ahead = -dot(offset, step)
    aside = dot(offset, half)
    share = smaller(larger((ahead * span + slant * aside) / larger(travel * span - slant * slant, 1e-60), 0.0), 1.0)
    place = smaller(larger((aside + share * slant) / span, -1.0), 1.0)  # on the segment, from -1 to 1
    share = smaller(larger((ahead + place * slant) / travel, 0.0), 1.0)  # of the step, from 0 to 1
    apart = along(along(offset, step, share), half, -place)
    return np.sqrt(dot(apart, apart))
