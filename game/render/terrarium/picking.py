"""Picking by ray casting: finds the ground, the plane or the entity that lies along the ray through a pixel."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from game.render.raster.triangles.inputs import NEAR
from game.render.terrarium.projection import Points3D, Projection
from game.render.terrarium.props import painter_of
from game.render.view import Pixel
from game.sim.base.kernels import Floats1
from game.sim.base.space import Space
from game.sim.base.units import Point
from game.sim.entities import Entity, Obstacle
from game.sim.model.state import State

RAY_SAMPLES = 400  # along the part of a ray that is over the ground
PICK_PIXELS = 14  # pixels from which something small can still be picked
MOST_HIDDEN_PLANES = 12  # planes that may turn out to be hidden before a pick gives up


def distance_to_ground(eye: NDArray[np.float64], way: NDArray[np.float64], space: Space) -> float:
    """How far a ray goes before it meets the ground or its cut side, which is infinite if it never does."""
    with np.errstate(divide="ignore", invalid="ignore"):
        panes = np.sort((np.array([(0, 0), space.size[:2]]) - eye[:2]) / way[:2], axis=0)
    first, last = max(np.nanmax(panes[0]), 0), min(np.nanmin(panes[1]), abs(eye[2]) + math.hypot(*eye, *space.size))
    if way[2] < 0:
        last = min(last, (eye[2] + space.ground) / -way[2] + 1e-6)
    if not first < last:
        return math.inf
    distances = np.linspace(first, last, RAY_SAMPLES)
    x, y, z = eye[:, None] + way[:, None] * distances
    height = z - space.ground_height(x, y)
    k = int(np.argmax(height <= 0))
    if height[k] > 0:
        return math.inf
    return float(np.interp(0, height[[k, k - 1]], distances[[k, k - 1]])) if k else float(first)


def ground_at(projection: Projection, pixel: Pixel, space: Space) -> Point:
    """The place on the ground at a pixel. Off the ground, it is the nearest place on its rim."""
    eye = np.array(projection.eye)
    way = projection.ray(pixel)
    distance = distance_to_ground(eye, way, space)
    if math.isinf(distance):
        past_the_box = math.dist(eye, np.array(space.size) / 2) + max(space.size)
        distance = min(max(eye[2] - space.ground / 2, 0) / max(-way[2], 1e-9), past_the_box)
    x, y, _ = np.clip(eye + way * distance, 0, space.box[0]).tolist()
    return x, y, float(space.ground_height(x, y))


def _closest_approach(entity: Entity, eye: NDArray[np.float64], way: NDArray[np.float64]) -> tuple[float, float]:
    """How far along a ray it passes nearest to an entity's middle, or to a wall's axis, and by how much it misses."""
    offset = np.array(entity.position) - eye
    if isinstance(entity, Obstacle) and any(entity.axis):
        axis = np.array(entity.axis)
        aside = axis - way * (axis @ way)
        offset -= axis * np.clip(offset @ aside / max(aside @ aside, 1e-12), -1, 1)
    distance = float(offset @ way)
    return distance, math.dist(offset, way * distance)


def _distance_to(entity: Entity, projection: Projection, way: NDArray[np.float64], slack: float) -> float:
    """How far a ray goes before it comes within an entity, or within `slack` pixels of its middle."""
    distance, miss = _closest_approach(entity, np.array(projection.eye), way)
    radius = max(0 if painter_of(entity).picked_at_centre else entity.radius, slack * distance / projection.focal)
    return distance - math.sqrt(radius * radius - miss * miss) if distance > 0 and miss <= radius else math.inf


def _repeats(rock: Obstacle, space: Space) -> Iterator[Obstacle]:
    """A rock, and its copies on the far side of each seam that it lies across."""
    choices = []
    for x, half, extent, wraps in zip(rock.position, rock.axis, space.size, space.wraps, strict=True):
        reach = abs(half) + rock.radius
        beyond = [other for other in (x - extent, x + extent) if wraps and -reach < other < extent + reach]
        choices.append([x, *beyond])
    for place in itertools.product(*choices):
        yield rock if place == rock.position else rock.moved_to(place)


def rock_at(projection: Projection, pixel: Pixel, state: State) -> Point | None:
    """The place where the ray through a pixel first meets a rock inside the box, unless it meets the ground before."""
    eye = np.array(projection.eye)
    way = projection.ray(pixel)
    ground = distance_to_ground(eye, way, state.space)
    rocks = (each for rock in state.obstacles for each in _repeats(rock, state.space))
    for distance in sorted(_distance_to(rock, projection, way, 0) for rock in rocks):
        if 0 < distance < ground:
            place = eye + way * distance
            if (place >= 0).all() and (place < state.size).all():
                return tuple(place.tolist())
    return None


def entity_at(projection: Projection, pixel: Pixel, state: State, scale: float) -> int | None:
    """The id of the nearest entity at a pixel, unless the ground hides it."""
    way = projection.ray(pixel)
    hits = [(_distance_to(entity, projection, way, PICK_PIXELS * scale), id) for id, entity in state.entities.items()]
    distance, id = min(hits, default=(math.inf, None))
    if math.isinf(distance):
        return None
    slack = 3 * PICK_PIXELS * scale * distance / projection.focal  # something small is half sunk in the ground
    return id if distance < distance_to_ground(np.array(projection.eye), way, state.space) + slack else None


def in_sight(projection: Projection, point: Points3D, state: State) -> bool:
    """Whether neither ground nor rock comes between the eye and a point."""
    eye = np.array(projection.eye)
    distance = math.dist(projection.eye, point)
    way = (point - eye) / distance
    rocks = (_distance_to(obstacle, projection, way, 0) for obstacle in state.obstacles)
    return min((distance_to_ground(eye, way, state.space), *rocks)) > distance


def plane_at(
    projection: Projection, pixel: Pixel, state: State, position: Points3D, lengths: Floats1, scale: float
) -> int | None:
    """The id of the plane in sight that is nearest to a pixel, of those drawn at (3, n) `position`."""
    x, y, depth = projection.project(position)
    reach = np.maximum(PICK_PIXELS * scale, 0.6 * lengths * projection.focal / depth.clip(NEAR))
    miss = np.hypot(x - pixel[0], y - pixel[1]) / reach
    near = np.flatnonzero((depth > NEAR) & (miss < 1))
    rows = near[np.argsort(miss[near])[:MOST_HIDDEN_PLANES]]
    return next((int(state.boids.id[row]) for row in rows if in_sight(projection, position[:, row], state)), None)
