"""The ground and the rocks: hills with little pines, on a block of earth that is cut away at the glass.

Every corner of a rock lies within the simulated ball or rod, so a plane is never drawn inside a rock.
"""

import functools
import itertools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.render.palette import Colour, rgb
from game.render.raster.level_of_detail import LARGE_ROCK, SMALL_ROCK
from game.render.raster.triangles.inputs import SOLID, Triangles
from game.render.terrarium.projection import Points3D
from game.render.terrarium.ribbons import circle
from game.render.terrarium.triangles import SUN, joined, lit, normals_of, packed, ramp, strip, triangles
from game.sim.base.space import Space, hills
from game.sim.entities import Obstacle

GROUND_CELLS = 34  # along each side
PINES = 150  # places tried; a pine stands only where the woods are
PINE_HEIGHT = 0.07  # as a share of the box's height
EARTH = 0.07  # the thickness of the block under the lowest ground, as a share of the box's height
GRASS = {0.1: rgb("#1F6B6E"), 0.35: rgb("#2F8563"), 0.6: rgb("#5A9E58"), 0.8: rgb("#97B25E"), 0.95: rgb("#C4BE78")}
PINE = rgb("#1F7A62")
# The bands on the cut sides, from the top: where each ends, as a share of the way down, and its colour.
STRATA = {0.07: rgb("#3F7F52"), 0.3: rgb("#70503F"), 0.5: rgb("#A0724C"), 0.72: rgb("#7A5A4E"), 1.0: rgb("#574B5C")}
PLINTH = rgb("#3A466B")

# The colour of a triangle, by how far up it faces. Moss grows on top.
STONE = {-1.0: rgb("#857C9C"), 0.3: rgb("#867E90"), 0.8: rgb("#948A8E"), 0.9: rgb("#748F62")}
CHIPS = 16  # flat faces knocked off each rock
DEEPEST_CHIP = 0.8  # as a share of the radius

RockMesh = tuple[Points3D, NDArray[np.intp]]  # (3, m) points, and the (3, n) indices of each triangle's corners


class Land(NamedTuple):
    """The ground and the pines, which depend only on the world's shape. The rocks' shadows are added afterwards."""

    corners: Points3D  # (3 corners, 3 axes, n)
    normals: Points3D
    colours: NDArray[np.float64]  # (n, 3), unlit
    sides: Triangles


def ground(space: Space, obstacles: tuple[Obstacle, ...]) -> Triangles:
    land = _land(space)
    sunshine = np.ones(len(land.colours))
    for obstacle in obstacles:
        sunshine = np.minimum(sunshine, _sunshine_past(obstacle, space))
    return joined([land.sides, triangles(SOLID, land.corners, packed(lit(land.colours, land.normals, sunshine)))])


def floor_level(space: Space) -> float:
    """The height of the underside of the earth."""
    return -EARTH * min(space.size)


@functools.lru_cache(2 * Obstacle.most)
def _sunshine_past(obstacle: Obstacle, space: Space) -> NDArray[np.float64]:
    """The share of the sun that reaches each triangle of the land. Shadows are as soft as a triangle is wide."""
    axis = obstacle.axis - SUN * (obstacle.axis @ SUN)  # as the sun sees it
    offset = space.offset(obstacle.position, _land(space).corners.mean(axis=0).T).T
    sunward = np.einsum("i,ij", SUN, offset)
    offset -= SUN[:, None] * sunward
    offset -= axis[:, None] * np.clip(np.einsum("i,ij", axis, offset) / max(axis @ axis, 1e-12), -1, 1)
    gap = np.linalg.norm(offset, axis=0) - obstacle.radius
    return np.where(sunward < obstacle.radius, np.clip(0.3 + gap * GROUND_CELLS / max(space.size), 0.12, 1), 1)


@functools.lru_cache(4)
def _land(space: Space) -> Land:
    rng = np.random.default_rng(5)
    u, v = np.meshgrid(*[np.linspace(0, 1, GROUND_CELLS + 1)] * 2, indexing="ij")
    u[1:-1] += rng.uniform(-0.28, 0.28, u[1:-1].shape) / GROUND_CELLS
    v[:, 1:-1] += rng.uniform(-0.28, 0.28, v[:, 1:-1].shape) / GROUND_CELLS
    grid = _on_ground(u, v, space)
    a, b, c, d = (
        each.reshape(3, -1) for each in (grid[:, :-1, :-1], grid[:, 1:, :-1], grid[:, 1:, 1:], grid[:, :-1, 1:])
    )
    either = rng.random(a.shape[1]) < 0.5  # which diagonal splits each cell
    turf = np.concatenate([np.where(either, (a, b, c), (a, b, d)), np.where(either, (a, c, d), (b, c, d))], axis=2)
    x, y, _ = turf.mean(axis=0)
    grass = ramp(GRASS, hills(x / space.size[0], y / space.size[1])[0] + rng.normal(0, 0.012, len(x)))
    # Gentle slopes would all be lit alike, so the normals are tilted more, and a little at random.
    slopes = normals_of(turf) * np.array([[1.7], [1.7], [1]]) + rng.normal(0, 0.045, (3, len(x)))
    pines = _pines(space, rng)
    needles = np.array(PINE) * rng.uniform(0.85, 1.2, (pines.shape[2], 1))
    normals = np.concatenate([slopes / np.linalg.norm(slopes, axis=0), normals_of(pines)], axis=1)
    rim = np.concatenate([grid[:, :-1, 0], grid[:, -1, :-1], grid[:, :0:-1, -1], grid[:, 0, ::-1]], axis=1)
    return Land(np.concatenate([turf, pines], axis=2), normals, np.concatenate([grass, needles]), _sides(rim, space))


def _on_ground(u: Points3D, v: Points3D, space: Space) -> Points3D:
    x, y = u * space.size[0], v * space.size[1]
    return np.array([x, y, space.ground_height(x, y)])


def _pines(space: Space, rng: np.random.Generator) -> Points3D:
    """The (3, 3, n) corners of the pines, each two cones of five sides. They are scenery, and too low to matter."""
    u, v = rng.uniform(0.03, 0.97, (2, PINES))
    wooded = hills(2 * v + 0.3, 2 * u + 0.55)[0] + rng.normal(0, 0.05, PINES) > 0.58
    foot = _on_ground(u[wooded], v[wooded], space)[..., None]
    height = PINE_HEIGHT * min(space.size) * rng.uniform(0.6, 1.1, (foot.shape[1], 1))
    angle = rng.uniform(0, 2 * np.pi, height.shape) + np.linspace(0, 2 * np.pi, 6)
    cones = []
    for radius, start, end in ((0.34, 0.0, 0.72), (0.24, 0.42, 1.0)):
        skirt = foot + height * np.array([radius * np.cos(angle), radius * np.sin(angle), start + 0 * angle])
        top = foot + height * np.array([0 * angle, 0 * angle, end + 0 * angle])
        cones.append(np.reshape((skirt[..., :-1], skirt[..., 1:], top[..., 1:]), (3, 3, -1)))
    return np.concatenate(cones, axis=2)


def _sides(rim: Points3D, space: Space) -> Triangles:
    """Bands of soil under the (3, n) rim of the ground, and the plinth that the box stands on."""
    floor = floor_level(space)
    bands = []
    upper = rim
    ripple = np.sin(np.linspace(0, 2 * np.pi, rim.shape[1]) * np.arange(5, 5 + 3 * len(STRATA), 3)[:, None])
    for (share, colour), wobble in zip(STRATA.items(), ripple, strict=True):
        lower = rim.copy()
        lower[2] += (floor - rim[2]) * (share + 0.14 * share * (1 - share) * wobble)
        bands.append(_band(lower, upper, colour))
        upper = lower
    foot = upper[:, ::GROUND_CELLS]
    ledge = foot + np.sign(foot - foot[:, :4].mean(axis=1, keepdims=True)) * np.array([[-0.45], [-0.45], [0]]) * floor
    base = ledge + np.array([[0], [0], [0.6 * floor]])
    return joined([_band(base, ledge, PLINTH), _band(ledge, foot, PLINTH), *bands])


def _band(lower: Points3D, upper: Points3D, colour: Colour) -> Triangles:
    shade = 1.25 * lit(colour, normals_of((lower[:, :-1], lower[:, 1:], upper[:, 1:])))
    return strip(SOLID, lower, upper, packed(0.9 * shade), packed(shade))


@functools.cache
def _ball(splits: int) -> RockMesh:
    """A unit icosphere: an icosahedron whose faces are each split in four, `splits` times over."""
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


def _boulder(radius: float, share: float, rng: np.random.Generator) -> RockMesh:
    """A ball with chips knocked off it. A boulder that takes up a large `share` of the world's width is left round."""
    points, index = _ball(1 if share < SMALL_ROCK else 2 if share < LARGE_ROCK else 3)
    points = points + rng.normal(0, 0.7 / np.sqrt(index.shape[1]), points.shape)
    points /= np.linalg.norm(points, axis=0)
    for normal in rng.normal(size=(CHIPS if share < LARGE_ROCK else 0, 3)):
        points /= np.maximum(normal @ points / np.linalg.norm(normal) / rng.uniform(DEEPEST_CHIP, 0.95), 1)
    return radius * points, index


def _rod(radius: float, half: Points3D, share: float) -> RockMesh:
    """A wall with pointed ends, made of pieces that are no longer than a cell of the ground."""
    along = half / np.linalg.norm(half)
    joints = np.linspace(-1, 1, 2 + min(int(2 * share * GROUND_CELLS), GROUND_CELLS))
    spine = np.column_stack([-half - radius * along, np.outer(half, joints), half + radius * along])
    girth = circle((0, 0, 0), along, radius)[:, None, ::5] * np.pad(np.ones(len(joints)), 1)[:, None]
    grid = np.arange(girth[0].size).reshape(girth[0].shape)
    a, b, c, d = (each.ravel() for each in (grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]))
    return (spine[..., None] + girth).reshape(3, -1), np.hstack([(a, b, c), (c, d, a)])


@functools.lru_cache(2 * Obstacle.most)
def rock(id: int, obstacle: Obstacle, space: Space) -> Triangles:
    """The triangles of a rock or a wall, cut off at the ground and the glass.

    The id seeds the random shape, so a rock keeps its shape when it is dragged.
    """
    rng = np.random.default_rng(id)
    half = np.array(obstacle.axis)
    width = max(space.size)
    if (reach := float(np.linalg.norm(half))) > 1e-9:
        shape, index = _rod(obstacle.radius, half, reach / width)
    else:
        shape, index = _boulder(obstacle.radius, obstacle.radius / width, rng)
    normals = normals_of(shape[:, index].swapaxes(0, 1))
    colours = packed(lit(ramp(STONE, normals[2]) * rng.uniform(0.94, 1.04, (index.shape[1], 1)), normals))
    shifts = [(-extent, 0, extent) if wraps else (0,) for extent, wraps in zip(space.size, space.wraps, strict=True)]
    places = [np.add(obstacle.position, shift)[:, None] for shift in itertools.product(*shifts)]
    return joined([_cut_to_fit(shape + place, index, colours, space) for place in places])


def _cut_to_fit(points: Points3D, index: NDArray[np.intp], colours: NDArray[np.uint32], space: Space) -> Triangles:
    size = np.array(space.size)[:, None]
    if (points.min(axis=1, keepdims=True) > size).any() or (points.max(axis=1) < 0).any():
        return joined([])
    points = np.clip(points, 0, size)
    ground = space.ground_height(points[0], points[1]) - 0.004 * min(space.size)
    shows = (points[2] > ground)[index].any(axis=0)
    points[2] = np.maximum(points[2], ground)
    return triangles(SOLID, [points[:, corner] for corner in index[:, shows]], colours[shows])
