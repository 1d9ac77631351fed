"""Paper planes, with their trails and a flash at each catch."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from game.render.palette import TEXT, Colour
from game.render.raster.level_of_detail import PLANE_CROWD
from game.render.raster.triangles.inputs import NEAR, PAPER, TRANSLUCENT, Triangles
from game.render.terrarium import painter
from game.render.terrarium.projection import Points3D, Projection
from game.render.terrarium.ribbons import path, rings
from game.render.terrarium.triangles import SUN, packed, ramp, triangles
from game.render.trail_history import Trails
from game.sim.base import kernels
from game.sim.base.kernels import Floats1, Floats2, Floats3, Ints1, Numeric, Pixels2, formula, kernel, select
from game.sim.base.units import Indices
from game.sim.base.vec3 import Vec3, along, column, dot, in_row, larger, scale, smaller, subtract
from game.sim.model.state import State

PLANE_LENGTH = 0.046  # world units
SHORTEST_PLANE = 10.0  # pixels; from afar, planes are drawn larger than life so that they keep their shape
LONGEST_PLANE = 2.4 * PLANE_LENGTH

# Points are (ahead, right, up), in lengths. Each triangle ends at the nose, and the keel comes before the wings.
_NOSE, _TAIL, _KEEL = (0.58, 0, 0), (-0.42, 0, 0), (-0.36, 0, -0.17)
_LEFT, _RIGHT = (-0.42, -0.36, 0.07), (-0.42, 0.36, 0.07)
_LEFT_FOLD, _RIGHT_FOLD = (-0.42, -0.06, 0), (-0.42, 0.06, 0)
# A triangle is its two other corners and a normal for lighting. The normals lean more than the paper, to show the fold.
_LEFT_WING, _RIGHT_WING = (0, 0.5, 0.87), (0, -0.5, 0.87)
SIMPLE = ((_KEEL, _TAIL, (0, 1, 0)), (_LEFT, _TAIL, _LEFT_WING), (_RIGHT, _TAIL, _RIGHT_WING))
UNFOLDED = ((_KEEL, _TAIL, (0, 1, 0)), (_LEFT, _RIGHT, (0, 0, 1)))
WING_CORNERS = (_LEFT, _RIGHT, _NOSE)
SIMPLE_CORNERS = np.array([_NOSE, _TAIL, _KEEL, _LEFT, _RIGHT], np.float32)
FOLDED = (
    (_KEEL, _LEFT_FOLD, (0, 1, 0)),
    (_KEEL, _RIGHT_FOLD, (0, 1, 0)),
    (_LEFT, _LEFT_FOLD, _LEFT_WING),
    (_RIGHT, _RIGHT_FOLD, _RIGHT_WING),
)

# The light on paper, by how squarely the side in view faces the sun. The sun also shines through from behind.
PAPER_LIGHT = {
    -1.0: (226, 200, 178),
    -0.3: (150, 146, 178),
    0.1: (140, 146, 190),
    0.6: (214, 210, 222),
    0.95: (280, 268, 246),
}
PAPER_SHADES = 64
_SUN = tuple(SUN.astype(np.float32))

CATCH_FLASH_TICKS = 30
MOST_FLASHES = 40
TRAIL_WIDTH = 0.03  # either side, in plane lengths
TRAIL_OPACITY = 0.42
SHORTEST_TRAIL = 4  # ticks; about as long as a plane takes to pass its own tail
TRAIL_JOINTS = 3

PlaneMesh = Sequence[tuple[Vec3, Vec3, Vec3]]


class Poses(NamedTuple):
    """The planes in one frame. The vectors are (3, n), and `ahead`, `right` and `up` are at right angles."""

    position: Floats2
    ahead: Floats2
    right: Floats2
    up: Floats2
    length: float  # of a plane of size 1
    sizes: Floats1  # of each plane's species

    def at(self, point: tuple[float, float, float]) -> Points3D:
        """Where a point of the model is on every plane."""
        place = self.position
        for share, axis in zip(point, (self.ahead, self.right, self.up), strict=True):
            if share:
                place = place + axis * (share * self.length * self.sizes)
        return place

    def only(self, rows: Indices) -> "Poses":
        position, ahead, right, up = (_columns(each, rows) for each in self[:4])
        return Poses(position, ahead, right, up, self.length, self.sizes.take(rows))


def _columns(vectors: Floats2, rows: Indices) -> Floats2:
    """`vectors[:, rows]`, but faster."""
    if not (kernels.fast(_copy_columns) and vectors.dtype == np.float32):
        return vectors.take(rows, axis=1)
    chosen = np.empty((len(vectors), len(rows)), np.float32)
    _copy_columns(np.ascontiguousarray(vectors), np.ascontiguousarray(rows, np.int32), chosen)
    return chosen


@kernel
def _copy_columns(vectors: Floats2, rows: Ints1, chosen: Floats2) -> None:
    for axis in range(len(vectors)):
        for k in range(len(rows)):
            chosen[axis, k] = vectors[axis, np.uint32(rows[k])]


@formula
def point_of(poses: Poses, i: Numeric, point: Vec3) -> Vec3:
    """Where a point of the model is on plane `i`."""
    ahead, right, up = scale(point, np.float32(poses.length) * poses.sizes[i])
    place = along(column(poses.position, i, False), column(poses.ahead, i, False), ahead)
    return along(along(place, column(poses.right, i, False), right), column(poses.up, i, False), up)


def positions(state: State, blend: float, rows: slice = slice(None)) -> Points3D:
    """The planes' positions between the last two ticks, as (3, n)."""
    place: Points3D = state.boids.position[rows].T - state.boids.step[rows].T * float(1 - blend)
    return place


def length_at(pixels_per_unit: float, size: float) -> float:
    """How long a plane of size 1 is drawn, in world units."""
    return size * min(max(PLANE_LENGTH, SHORTEST_PLANE / pixels_per_unit), LONGEST_PLANE)


def poses_of(state: State, blend: float, pixels_per_unit: float, size: float) -> Poses:
    ahead = state.boids.direction.T
    sin, cos = np.sin(state.boids.bank), np.cos(state.boids.bank)
    if kernels.fast(_bank_each):
        right, up = np.empty((2, *ahead.shape), np.float32)
        _bank_each(ahead, sin, cos, right, up)
    else:
        right, up = np.array(_banked(tuple(ahead), sin, cos))
    sizes = state.per_boid([each.size for each in state.species])
    return Poses(positions(state, blend), ahead, right, up, length_at(pixels_per_unit, size), sizes)


@formula
def _banked(ahead: Vec3, sin: Numeric, cos: Numeric) -> tuple[Vec3, Vec3]:
    """A plane's right and up. They are those of level wings, rolled by the angle whose sine and cosine are given."""
    x, y, z = ahead
    level = np.sqrt(x * x + y * y)
    vertical = level < np.float32(1e-6)
    divisor = select(vertical, np.float32(1), level)
    across = select(vertical, np.float32(1), x / divisor)
    lengthwise = y / divisor
    side = (-lengthwise, across, np.float32(0) * x)
    top = (-z * across, -z * lengthwise, level)
    return along(scale(side, cos), top, -sin), along(scale(top, cos), side, sin)


@kernel
def _bank_each(ahead: Floats2, sin: Floats1, cos: Floats1, right: Floats2, up: Floats2) -> None:
    for i in range(len(sin)):
        right[0, i], right[1, i], right[2, i] = _banked(column(ahead, i, False), sin[i], cos[i])[0]
    for i in range(len(sin)):  # with all six rows in one loop, it would not vectorise
        up[0, i], up[1, i], up[2, i] = _banked(column(ahead, i, False), sin[i], cos[i])[1]


def shrunk_in_front_of(poses: Poses, projection: Projection, row: int) -> Poses:
    """Shrink the planes between the eye and the plane in this row, so that they do not hide it."""
    depth = projection.depth(poses.position)
    share = np.clip(depth / max(depth[row], NEAR), 0, 1) ** 4
    return poses._replace(ahead=poses.ahead * share, right=poses.right * share, up=poses.up * share)


@functools.lru_cache(8)
def _shades(colours: tuple[Colour, ...]) -> NDArray[np.uint32]:
    """A table of each colour in every light, (2, colours × PAPER_SHADES): at the tail, and paler at the nose."""
    light = ramp(PAPER_LIGHT, np.linspace(-1, 1, PAPER_SHADES)) / 255
    paper = np.array(colours)[:, None]
    return packed(np.array([paper * light * 0.96, (0.8 * paper + 0.2 * np.array(TEXT)) * light * 1.06])).reshape(2, -1)


class _PlaneModel(NamedTuple):
    """What `_make_triangles` needs besides the poses."""

    mesh: Floats3  # as `PlaneMesh`
    eye: Floats1
    first_shades: Ints1  # of each plane's colour
    shades: Pixels2


def paper(
    poses: Poses, projection: Projection, colours: Sequence[Colour], index: Indices, mesh: PlaneMesh
) -> Triangles:
    """The triangles of the planes themselves. Plane i has the colour `colours[index[i]]`."""
    count = len(index)
    eye = np.array(projection.eye, np.float32)
    corners = np.empty((3, 3, len(mesh) * count), np.float32)
    tints = np.empty((2, len(mesh) * count), np.uint32)
    model = _PlaneModel(
        np.array(mesh, np.float32), eye, (index * PAPER_SHADES).astype(np.int32), _shades(tuple(colours))
    )
    made = Triangles(corners, tints, np.full(len(mesh) * count, PAPER, np.uint8))
    if kernels.fast(_make_triangles):
        _make_triangles(poses, model, made)
    else:
        for face, (outer, inner, _) in enumerate(mesh):
            each = slice(face * count, (face + 1) * count)
            corners[:, 0, each], corners[:, 1, each], corners[:, 2, each] = map(poses.at, (outer, inner, _NOSE))
            shade = _shade(poses, ..., model.mesh[face], tuple(eye)) + model.first_shades
            tints[:, each] = model.shades.take(shade, axis=1)
    return made


@formula
def _shade(poses: Poses, i: Numeric, face: Numeric, eye: Vec3) -> Numeric:
    """Which of the `PAPER_SHADES` a face has, on the side that the eye sees."""
    wide = face[0][1] - face[1][1]
    high = face[0][2] - face[1][2]
    lean = face[2]
    right, up = column(poses.right, i, False), column(poses.up, i, False)
    to_eye = subtract(eye, column(poses.position, i, False))
    in_view = (wide * dot(to_eye, up) - high * dot(to_eye, right)) * (wide * lean[2] - high * lean[1])
    light = lean[1] * dot(_SUN, right) + lean[2] * dot(_SUN, up)
    shade = np.int32(
        np.float32(PAPER_SHADES / 2) + select(in_view > 0, light, -light) * np.float32(PAPER_SHADES / 2 - 1)
    )
    return smaller(larger(shade, np.int32(0)), np.int32(PAPER_SHADES - 1))


@kernel
def _make_triangles(poses: Poses, model: _PlaneModel, made: Triangles) -> None:
    """The fast form of the numpy loop in `paper`."""
    mesh, eye, first_shades, shades = model
    corners, tints, _ = made
    count = np.uint64(len(first_shades))
    nose = (np.float32(_NOSE[0]), np.float32(0), np.float32(0))
    for k in range(len(mesh)):
        first = np.uint64(k) * count
        face = (in_row(mesh[k], 0), in_row(mesh[k], 1), in_row(mesh[k], 2))
        for corner, point in enumerate((face[0], face[1], nose)):
            x, y, z = corners[0, corner, first:], corners[1, corner, first:], corners[2, corner, first:]
            for i in range(count):
                x[i], y[i], z[i] = point_of(poses, i, point)
        for i in range(count):
            tints[0, first + i] = _shade(poses, i, face, (eye[0], eye[1], eye[2])) + first_shades[i]
        for i in range(first, first + count):
            tints[0, i], tints[1, i] = shades[0, tints[0, i]], shades[1, tints[0, i]]


def trails(
    past: Trails, state: State, rows: Indices, poses: Poses, colours: Sequence[Colour], index: Indices, blend: float
) -> list[Triangles]:
    """A ribbon from each plane's tail that narrows and fades to nothing. In a crowd it is straight, to save triangles.

    `poses` and `index` have only the planes in these `rows`.
    """
    if past.length < SHORTEST_TRAIL:
        return []
    joints = TRAIL_JOINTS if len(state.boids) <= PLANE_CROWD and painter.can_use_kernels() else 1
    tints = packed(np.array(colours), 0.0).take(index)
    parts = []
    start = poses.at((-0.4, 0, 0))
    aside = poses.right * (TRAIL_WIDTH * poses.length / joints * poses.sizes)
    for left in range(joints, 0, -1):
        age = SHORTEST_TRAIL + (past.length - SHORTEST_TRAIL) * (joints - left + 1) / joints
        end = _where_it_was(past, state, rows, poses, age + 1 - blend)
        near, far = (tints | packed((0, 0, 0), TRAIL_OPACITY * k / joints) for k in (left, left - 1))
        wide, narrow = aside * left, aside * (left - 1)
        parts.append(triangles(TRANSLUCENT, (start - wide, start + wide, end + narrow), near, far))
        if left > 1:
            parts.append(triangles(TRANSLUCENT, (end + narrow, end - narrow, start - wide), far, near))
        start = end
    return parts


def _where_it_was(past: Trails, state: State, rows: Indices, poses: Poses, age: float) -> Points3D:
    """(3, n) positions `age` ticks ago, on this side of any seam."""
    slots, ages = past.recent()
    k, share = divmod(float(np.interp(age, ages, np.arange(len(ages)))), 1)
    newer, older = (_columns(past.sample(slot), rows) for slot in slots.take([int(k), int(k) + 1], mode="clip"))
    if state.space.wrapping:
        newer, older = (poses.position + state.space.offset(poses.position.T, each.T).T for each in (newer, older))
    place: Points3D = newer + (older - newer) * share
    return place


def flashes(
    state: State,
    projection: Projection,
    poses: Poses,
    colours: Sequence[Colour],
    index: Indices,
    blend: float,
    calm: bool,
) -> list[Triangles]:
    """A ring that spreads from each plane that was just caught, with a glow inside it except in calm mode."""
    rows = np.flatnonzero(state.boids.caught_at > state.tick - CATCH_FLASH_TICKS)
    if not len(rows):
        return []
    rows = rows[np.argsort(-state.boids.caught_at[rows], stable=True)[:MOST_FLASHES]]
    age = (state.tick - state.boids.caught_at[rows] + blend) / (CATCH_FLASH_TICKS + 1)
    centres = poses.position[:, rows]
    tints = np.array(colours)[index[rows]]
    rims = rings(projection, centres, poses.length * poses.sizes[rows].astype(float) * (0.4 + 1.1 * np.sqrt(age)), 14)
    sides = rims.shape[2] - 1
    parts = [path(projection, rims, packed(tints, (0.4 if calm else 0.9) * (1 - age)).repeat(sides))]
    if not calm:
        middles = np.broadcast_to(centres[..., None], rims[..., 1:].shape)
        glow = packed(TEXT, 0.85 * (1 - age) ** 2).repeat(sides)
        parts.append(
            triangles(TRANSLUCENT, (rims[..., :-1], rims[..., 1:], middles), packed(tints, 0.0).repeat(sides), glow)
        )
    return parts
