"""Obstacles as faceted stone. Every corner lies within the simulated ball or rod, so no rock can swallow a plane."""

import functools
import itertools

import numpy as np
from numpy.typing import NDArray

from game.render.palette import rgb
from game.render.terrarium.facets import SOLID, Facets, facets, joined, lit, normals_of, packed, ramp
from game.render.terrarium.lens import Points
from game.sim.obstacles import Obstacle
from game.sim.space import Space

# The colour of a facet, by how far up it faces. Moss grows on top.
STONE = {-1.0: rgb("#857C9C"), 0.3: rgb("#867E90"), 0.8: rgb("#948A8E"), 0.9: rgb("#748F62")}
CHIPS = 16  # flat faces knocked off each rock
DEEPEST_CHIP = 0.8  # as a share of the radius


@functools.cache
def _ball(splits: int) -> tuple[Points, NDArray[np.intp]]:
    """A unit sphere from an icosahedron, as (3, m) points and the (3, n) indices of each facet's corners."""
    golden = (1 + 5**0.5) / 2
    points = [np.roll((0, a, b), k) for a in (-1, 1) for b in (-golden, golden) for k in range(3)]
    faces = (np.array(three) for three in itertools.combinations(points, 3))
    sides = [face for face in faces if np.allclose(np.linalg.norm(face - np.roll(face, 1, 0), axis=1), 2)]
    corners = np.stack([face if np.linalg.det(face) > 0 else face[::-1] for face in sides], axis=2)
    for _ in range(splits):
        a, b, c = corners / np.linalg.norm(corners, axis=1, keepdims=True)
        corners = np.concatenate(
            [(a, a + b, c + a), (b, b + c, a + b), (c, c + a, b + c), (a + b, b + c, c + a)], axis=2
        )
    corners /= np.linalg.norm(corners, axis=1, keepdims=True)
    unique, index = np.unique(np.concatenate(list(corners), axis=1).round(9) + 0.0, axis=1, return_inverse=True)
    return unique, index.reshape(3, -1)


@functools.lru_cache(512)
def rock(id: int, obstacle: Obstacle, space: Space) -> Facets:
    """The shape comes from the id, so that a rock keeps it when dragged. It is cut off at the ground and the glass."""
    luck, axis = np.random.default_rng(id), np.array(obstacle.axis)[:, None]
    share = obstacle.radius / max(space.size)
    points, index = _ball(1 if share < 0.03 or axis.any() else 2 if share < 0.14 else 3)
    points = points + luck.normal(0, 0.7 / np.sqrt(index.shape[1]), points.shape)
    points /= np.linalg.norm(points, axis=0)
    for normal in luck.normal(size=(0 if axis.any() or share >= 0.14 else CHIPS, 3)):
        points /= np.maximum(normal @ points / np.linalg.norm(normal) / luck.uniform(DEEPEST_CHIP, 0.95), 1)
    shape = obstacle.radius * points * luck.uniform(0.98, 1, points.shape[1]) + axis * np.sign(axis.T @ points)
    normals = normals_of(list(shape[:, index].swapaxes(0, 1)))
    stone = ramp(STONE, normals[2]) * luck.uniform(0.94, 1.04, (index.shape[1], 1))
    colours = packed(lit(stone, normals))
    shifts = [(-extent, 0, extent) if wraps else (0,) for extent, wraps in zip(space.size, space.wraps, strict=True)]
    places = [np.add(obstacle.position, shift)[:, None] for shift in itertools.product(*shifts)]
    return joined([_cut_to_fit(shape + place, index, colours, space) for place in places])


def _cut_to_fit(points: Points, index: NDArray[np.intp], colours: NDArray[np.uint32], space: Space) -> Facets:
    size = np.array(space.size)[:, None]
    if (points.min(axis=1, keepdims=True) > size).any() or (points.max(axis=1) < 0).any():
        return joined([])
    points = np.clip(points, 0, size)
    ground = space.ground_height(points[0], points[1]) - 0.004 * min(space.size)
    shows = (points[2] > ground)[index].any(axis=0)
    points[2] = np.maximum(points[2], ground)
    return facets(SOLID, [points[:, corner] for corner in index[:, shows]], colours[shows])
