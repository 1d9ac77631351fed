"""Builds batches of coloured triangles in world space, and works out the light that falls on them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.render.palette import Colour
from game.render.raster.triangles.inputs import SOLID, Triangles
from game.render.terrarium.projection import Points3D
from game.sim.base.vec3 import cross

SUN = np.array([-0.42, 0.26, 0.87])  # the unit vector toward the light
SUNLIGHT = np.array([0.82, 0.68, 0.50])
SKYLIGHT = np.array([0.36, 0.42, 0.60])


def triangles(
    kind: int, corners: Points3D | Sequence[Points3D], base: ArrayLike, tip: ArrayLike | None = None
) -> Triangles:
    """Triangles from three (3, n) corners and packed colours, which are one for each triangle or one for all."""
    stacked = np.stack(list(corners), axis=1, dtype=np.float32).reshape(3, 3, -1)
    colours = np.empty((2, stacked.shape[2]), np.uint32)
    colours[0], colours[1] = base, base if tip is None else tip
    return Triangles(np.ascontiguousarray(stacked), colours, np.full(stacked.shape[2], kind, np.uint8))


def joined(parts: Sequence[Triangles]) -> Triangles:
    every = parts or [triangles(SOLID, np.zeros((3, 3, 0)), 0)]
    return Triangles(
        np.concatenate([part.corners for part in every], axis=2),
        np.concatenate([part.colours for part in every], axis=1),
        np.concatenate([part.kinds for part in every]),
    )


def strip(kind: int, first: Points3D, second: Points3D, first_colour: ArrayLike, second_colour: ArrayLike) -> Triangles:
    """The band between two (3, n) lines of points. Its normal is (along the lines) × (from the first to the second)."""
    return joined(
        [
            triangles(kind, (first[..., :-1], first[..., 1:], second[..., 1:]), first_colour, second_colour),
            triangles(kind, (second[..., 1:], second[..., :-1], first[..., :-1]), second_colour, first_colour),
        ]
    )


def packed(colour: Colour | NDArray[Any], opacity: ArrayLike = 1.0) -> NDArray[np.uint32]:
    """One colour, or (..., 3) of them, as 0xAARRGGBB."""
    channels = np.minimum(np.maximum(colour, 0), 255).astype(np.uint32)
    red, green, blue = channels[..., 0], channels[..., 1], channels[..., 2]
    alpha = np.multiply(opacity, 255).astype(np.uint32)
    return np.asarray(alpha << 24 | (red << 16 | green << 8 | blue), np.uint32)


def ramp(stops: dict[float, Colour], places: ArrayLike) -> NDArray[np.float64]:
    """(..., 3) colours of a gradient, which is given by its colours at rising places."""
    channels = zip(*stops.values(), strict=True)
    return np.stack([np.interp(np.asarray(places, float), list(stops), channel) for channel in channels], axis=-1)


def normals_of(corners: Points3D | Sequence[Points3D]) -> Points3D:
    a, b, c = corners
    normal: Points3D = np.array(cross(tuple(b - a), tuple(c - a)))
    unit: Points3D = normal / np.maximum(np.sqrt((normal * normal).sum(axis=0)), 1e-20)
    return unit


def lit(colour: ArrayLike, normal: Points3D, sunshine: ArrayLike = 1.0) -> NDArray[np.float64]:
    """Diffuse (Lambertian) lighting: the (n, 3) colours of surfaces with these normals and shares of the sun."""
    direct = np.maximum(np.einsum("i,i...", SUN, normal), 0) * np.asarray(sunshine)
    light: NDArray[np.float64] = direct[:, None] * SUNLIGHT + (0.8 + 0.2 * normal[2])[:, None] * SKYLIGHT
    light *= np.asarray(colour)
    return light
