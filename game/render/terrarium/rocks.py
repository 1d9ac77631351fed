"""Obstacles as faceted stone. Every corner lies within the simulated ball or rod, so no rock can swallow a plane."""

import functools
import itertools

import numpy as np
from numpy.typing import NDArray

from game.render.palette import rgb
from game.render.terrarium.land import CELLS
from game.render.terrarium.projection import Points
from game.render.terrarium.ribbons import circle
from game.render.terrarium.triangles import SOLID, Triangles, joined, lit, normals_of, packed, ramp, triangles
from game.sim.space.bounds import Space
from game.sim.space.obstacles import Obstacle

# The colour of a facet, by how far up it faces. Moss grows on top.
STONE = {-1.0: rgb("#857C9C"), 0.3: rgb("#867E90"), 0.8: rgb("#948A8E"), 0.9: rgb("#748F62")}
CHIPS = 16  # flat faces knocked off each rock
DEEPEST_CHIP = 0.8  # as a share of the radius
SMALL, LARGE = 0.03, 0.14  # radii, as shares of the world's width, at which rocks get more facets

Mesh = tuple[Points, NDArray[np.intp]]  # (3, m) points, and the (3, n) indices of each facet's corners


@functools.cache
def _ball(splits: int) -> Mesh:
    """A unit sphere from an icosahedron, each of whose faces is split in four so many times."""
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


def _boulder(radius: float, share: float, luck: np.random.Generator) -> Mesh:
    """A ball with chips knocked off it. One that takes up a large `share` of the world is left round."""
    points, index = _ball(1 if share < SMALL else 2 if share < LARGE else 3)
    points = points + luck.normal(0, 0.7 / np.sqrt(index.shape[1]), points.shape)
    points /= np.linalg.norm(points, axis=0)
    for normal in luck.normal(size=(CHIPS if share < LARGE else 0, 3)):
        points /= np.maximum(normal @ points / np.linalg.norm(normal) / luck.uniform(DEEPEST_CHIP, 0.95), 1)
    return radius * points, index


def _rod(radius: float, half: Points, share: float) -> Mesh:
    """A wall, in lengths no longer than a cell of the ground, with pointed ends."""
    along, joints = half / np.linalg.norm(half), np.linspace(-1, 1, 2 + min(int(2 * share * CELLS), CELLS))
    spine = np.column_stack([-half - radius * along, np.outer(half, joints), half + radius * along])
    girth = circle((0, 0, 0), along, radius)[:, None, ::5] * np.pad(np.ones(len(joints)), 1)[:, None]
    grid = np.arange(girth[0].size).reshape(girth[0].shape)
    a, b, c, d = (each.ravel() for each in (grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]))
    return (spine[..., None] + girth).reshape(3, -1), np.hstack([(a, b, c), (c, d, a)])


@functools.lru_cache(2 * Obstacle.most)
def rock(id: int, obstacle: Obstacle, space: Space) -> Triangles:
    """The shape comes from the id, so that a rock keeps it when dragged. It is cut off at the ground and the glass."""
    luck, half, width = np.random.default_rng(id), np.array(obstacle.axis), max(space.size)
    if (reach := float(np.linalg.norm(half))) > 1e-9:
        shape, index = _rod(obstacle.radius, half, reach / width)
    else:
        shape, index = _boulder(obstacle.radius, obstacle.radius / width, luck)
    normals = normals_of(shape[:, index].swapaxes(0, 1))
    colours = packed(lit(ramp(STONE, normals[2]) * luck.uniform(0.94, 1.04, (index.shape[1], 1)), normals))
    shifts = [(-extent, 0, extent) if wraps else (0,) for extent, wraps in zip(space.size, space.wraps, strict=True)]
    places = [np.add(obstacle.position, shift)[:, None] for shift in itertools.product(*shifts)]
    return joined([_cut_to_fit(shape + place, index, colours, space) for place in places])


def _cut_to_fit(points: Points, index: NDArray[np.intp], colours: NDArray[np.uint32], space: Space) -> Triangles:
    size = np.array(space.size)[:, None]
    if (points.min(axis=1, keepdims=True) > size).any() or (points.max(axis=1) < 0).any():
        return joined([])
    points = np.clip(points, 0, size)
    ground = space.ground_height(points[0], points[1]) - 0.004 * min(space.size)
    shows = (points[2] > ground)[index].any(axis=0)
    points[2] = np.maximum(points[2], ground)
    return triangles(SOLID, [points[:, corner] for corner in index[:, shows]], colours[shows])
