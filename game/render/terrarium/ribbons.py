"""Lines, circles and disks in the world, as triangles, so that whatever is in front hides them."""

import numpy as np
from numpy.typing import ArrayLike

from game.render.palette import Colour
from game.render.raster.triangles.inputs import NEAR, TRANSLUCENT, Triangles
from game.render.terrarium.projection import Points3D, Projection
from game.render.terrarium.triangles import normals_of, packed, triangles
from game.sim.base.space import Space
from game.sim.base.units import Point

ROUND = np.linspace(0, 2 * np.pi, 41)
UP = (0.0, 0.0, 1.0)


def lines(projection: Projection, starts: Points3D, ends: Points3D, colour: ArrayLike, width: float = 1.5) -> Triangles:
    """Ribbons between (3, n) points, which face the eye and are `width` pixels wide at any depth."""
    aside = normals_of((np.array(projection.eye)[:, None], starts, ends)) * (width / 2 / projection.focal)
    at_start, at_end = (aside * np.maximum(projection.depth(points), NEAR) for points in (starts, ends))
    a, b, c, d = starts - at_start, starts + at_start, ends + at_end, ends - at_end
    return triangles(
        TRANSLUCENT,
        (np.stack([a, c], 2), np.stack([b, d], 2), np.stack([c, a], 2)),
        np.repeat(colour, 2) if np.ndim(colour) else colour,
    )


def path(projection: Projection, points: Points3D, colour: ArrayLike, width: float = 1.5) -> Triangles:
    """A line through (3, n) points, or one through each row of (3, m, n)."""
    return lines(projection, points[..., :-1].reshape(3, -1), points[..., 1:].reshape(3, -1), colour, width)


def unit(vector: ArrayLike) -> Points3D:
    """The direction of one vector, or up if it has none."""
    length = float(np.linalg.norm(np.asarray(vector)))
    return np.asarray(vector) / length if length > 1e-12 else np.array(UP)


def circle(centre: ArrayLike, normal: ArrayLike, radius: float) -> Points3D:
    """(3, n) points round a circle, ending where they began."""
    x, y, z = unit(normal).tolist()
    a, b, c = unit((0, -z, y) if abs(z) > 0.9 else (-y, x, 0))
    across = np.outer((a, b, c), np.cos(ROUND)) + np.outer((y * c - z * b, z * a - x * c, x * b - y * a), np.sin(ROUND))
    points: Points3D = np.asarray(centre, float)[:, None] + radius * across
    return points


def triangle_fan(
    rim: Points3D, tip: ArrayLike, rim_colour: ArrayLike, tip_colour: ArrayLike, kind: int = TRANSLUCENT
) -> Triangles:
    """A disk or a cone, from its (3, n) rim to one point."""
    middle = np.broadcast_to(np.asarray(tip, float)[:, None], rim[:, 1:].shape)
    return triangles(kind, (rim[:, :-1], rim[:, 1:], middle), rim_colour, tip_colour)


def rings(projection: Projection, centres: Points3D, radii: ArrayLike, sides: int = 20) -> Points3D:
    """(3, n, sides + 1) points round each of (3, n) centres, on circles that face the camera."""
    angle = np.linspace(0, 2 * np.pi, sides + 1)
    unit = np.outer(projection.axes[0], np.cos(angle)) + np.outer(projection.axes[1], np.sin(angle))
    points: Points3D = centres[..., None] + unit[:, None] * np.reshape(radii, (-1, 1))
    return points


def sphere(projection: Projection, centre: ArrayLike, radius: float, colour: Colour, opacity: float) -> list[Triangles]:
    """A clear sphere: its true outline from the eye, tinted toward the rim, and its equator."""
    parts = [path(projection, circle(centre, UP, radius), packed(colour, 0.7 * opacity), 1.2)]
    to_eye = np.subtract(projection.eye, centre)
    share = radius / max(float(np.linalg.norm(to_eye)), 1e-9)
    if share < 0.98:
        middle = np.add(centre, to_eye * share * share)
        rim = circle(middle, to_eye, radius * np.sqrt(1 - share * share))
        parts += [
            triangle_fan(rim, middle, packed(colour, 0.22 * opacity), packed(colour, 0.0)),
            path(projection, rim, packed(colour, opacity)),
        ]
    return parts


def draped(centre: ArrayLike, radius: float, space: Space) -> Points3D:
    """A circle that lies on the ground, under or over `centre`."""
    x, y, _ = np.clip(circle(centre, UP, radius), 0, np.array(space.size)[:, None])
    return np.array([x, y, space.ground_height(x, y) + 0.008 * min(space.size)])


def drop_line(projection: Projection, point: Point, space: Space, colour: Colour) -> list[Triangles]:
    """A line from a point down to a small ring on the ground, which shows how far away and how high it is."""
    foot = (*point[:2], min(point[2], space.ground_height(*point[:2])))
    paint = packed(colour, 0.45)
    return [
        path(projection, np.linspace(point, foot, 5).T, paint, 1.2),
        path(projection, draped(point, 0.02 * min(space.size), space), paint),
    ]
