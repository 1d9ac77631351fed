"""Coloured triangles in world space, and the light that falls on them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.render.palette import Colour
from game.render.terrarium.projection import Points
from game.sim.base.kernels import Bytes1, Floats3, Pixels2
from game.sim.base.vec3 import cross

# The kinds of triangle. The first two show only the side that their normal, (b − a) × (c − a), points out of.
SKY = 0  # behind all else and given before it, in order, and clear of haze
SOLID = 1  # part of a closed surface
PAPER = 2  # thin and opaque
TRANSLUCENT = 3  # translucent: it hides nothing

SUN = np.array([-0.42, 0.26, 0.87])  # the unit vector toward the light
SUNLIGHT = np.array([0.82, 0.68, 0.50])
SKYLIGHT = np.array([0.36, 0.42, 0.60])


class Haze(NamedTuple):
    """Colours begin to fade at the depth `start`, and `half` farther on they have gone half of the way."""

    start: float
    half: float
    colour: int


class Triangles(NamedTuple):
    corners: Floats3  # (3 axes, 3 corners, n)
    colours: Pixels2  # (2, n) as 0xAARRGGBB: along the base, which is the first two corners, and at the tip
    kinds: Bytes1  # (n,)

    def only(self, chosen: NDArray[np.intp]) -> "Triangles":
        return Triangles(self.corners.take(chosen, axis=2), self.colours.take(chosen, axis=1), self.kinds.take(chosen))


def triangles(
    kind: int, corners: Points | Sequence[Points], base: ArrayLike, tip: ArrayLike | None = None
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


def strip(kind: int, first: Points, second: Points, first_colour: ArrayLike, second_colour: ArrayLike) -> Triangles:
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


def normals_of(corners: Points | Sequence[Points]) -> Points:
    a, b, c = corners
    normal: Points = np.array(cross(tuple(b - a), tuple(c - a)))
    unit: Points = normal / np.maximum(np.sqrt((normal * normal).sum(axis=0)), 1e-20)
    return unit


def lit(colour: ArrayLike, normal: Points, sunshine: ArrayLike = 1.0) -> NDArray[np.float64]:
    """(n, 3) colours as they look on surfaces with these normals, which get this share of the sun."""
    direct = np.maximum(np.einsum("i,i...", SUN, normal), 0) * np.asarray(sunshine)
    light: NDArray[np.float64] = direct[:, None] * SUNLIGHT + (0.8 + 0.2 * normal[2])[:, None] * SKYLIGHT
    light *= np.asarray(colour)
    return light
