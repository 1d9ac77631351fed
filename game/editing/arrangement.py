"""Several entities taken as one rigid shape, which can be turned, mirrored, shrunk and put down in any world."""

import collections
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.editing.workspace import Workspace
from game.sim.base.errors import InputError
from game.sim.base.space import Space
from game.sim.base.units import Point
from game.sim.entities import Entity

Coordinates = NDArray[np.float64]

TOLERANCE = 1e-5  # world units. Places are rounded to float32 when they cross a seam.
SHAPES_REMEMBERED = 500


def places_of(entities: Iterable[Entity]) -> Coordinates:
    """All the points of these entities that must lie inside the world, as an array of (n, dimensions)."""
    return np.array([place for each in entities for place in each.places()], np.float64)


def corners_of(entities: Iterable[Entity]) -> Coordinates:
    """The corners of these entities' bounding boxes, as an array of (n, dimensions)."""
    return np.array([corner for each in entities for corner in each.bounds()], np.float64)


def kept_inside(offset: ArrayLike, places: Coordinates, space: Space) -> Coordinates:
    """Shorten an offset so that it takes none of these places out of the world. An axis that wraps has no limit."""
    limited = np.clip(offset, -places.min(axis=0), space.size - places.max(axis=0))
    return np.where(space.wraps, offset, limited)


def grip_of(entity: Entity) -> Point:
    """The point of an entity that snaps to the grid: its first anchor."""
    return entity.anchors()[0]


def can_turn(entities: Mapping[int, Entity]) -> bool:
    """Whether turning these together would make any difference."""
    return len(entities) > 1 or any(each.has_direction for each in entities.values())


def can_mirror(entities: Mapping[int, Entity]) -> bool:
    """Whether mirroring these together could make any difference."""
    return can_turn(entities) or any(each.mirrored(each.position) != each for each in entities.values())


def _way_to_grid(entities: Iterable[Entity], grid: float) -> Coordinates:
    """For each anchor of these entities, the (x, y) offset to the nearest crossing of the grid."""
    anchors = np.array([anchor[:2] for each in entities for anchor in each.anchors()])
    offsets: Coordinates = np.rint(anchors / grid) * grid - anchors
    return offsets


def _is_on_grid(entities: Iterable[Entity], grid: float) -> bool:
    return bool(np.abs(_way_to_grid(entities, grid)).max() < TOLERANCE)


def _mapped(entity: Entity, move: Callable[[Coordinates], ArrayLike]) -> Entity:
    """`Entity.with_places`, for a function that works on numpy arrays."""
    return entity.with_places(lambda place: tuple(np.asarray(move(np.array(place))).tolist()))


def _raised(entity: Entity, space: Space, way: int) -> Entity:
    """In 3D, move an entity up (`way` is 1) or down (-1) by the height of the ground under it."""
    if space.dimensions == 2:
        return entity
    return _mapped(entity, lambda at: (at[0], at[1], at[2] + way * float(space.ground_height(at[0], at[1]))))


@dataclass(frozen=True)
class Arrangement:
    """Entities that have been lifted out of a world. They do not wrap, so their places may lie outside it.

    In 3D, their heights count from the ground.
    """

    entities: tuple[Entity, ...]

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        """The selection as the player sees it.

        A wrapping world repeats on screen. Each thing is taken at its repeat nearest the middle of the view, and the
        pieces of one drawn wall are kept end to end.
        """
        space = workspace.state.space
        lifted = []
        periods = np.array(space.size) * space.wraps * workspace.flat
        last_piece: dict[int, Point] = {}  # by stroke

        def beside(near: Point) -> Callable[[Coordinates], ArrayLike]:
            return lambda at: at - periods * np.rint((at - near) / space.size)

        middle = workspace.locator.middle
        for entity in workspace.selection.entities.values():
            stroke = entity.stroke_id
            lifted.append(_mapped(_raised(entity, space, -1), beside(last_piece.get(stroke, middle))))
            if stroke:
                last_piece[stroke] = lifted[-1].position
        return cls(tuple(lifted))

    @property
    def dimensions(self) -> int:
        return len(self.entities[0].position)

    @property
    def centre(self) -> Coordinates:
        """The middle of the box round it, at ground level."""
        corners = corners_of(self.entities)
        centre: Coordinates = (corners.min(axis=0) + corners.max(axis=0)) / 2
        centre[2:] = 0
        return centre

    def shifted(self, offset: ArrayLike) -> Self:
        return type(self)(tuple(_mapped(each, lambda at: np.add(at, offset)) for each in self.entities))

    def turned(self, degrees: float) -> Self:
        """A copy turned about its centre, clockwise on a flat screen."""
        if not degrees % 360:
            return self
        centre = tuple(self.centre.tolist())
        return type(self)(tuple(each.turned(degrees, centre) for each in self.entities))

    def mirrored(self) -> Self:
        """A copy in which left and right have changed places."""
        centre = tuple(self.centre.tolist())
        return type(self)(tuple(each.mirrored(centre) for each in self.entities))

    def overlaps_itself(self, space: Space) -> bool:
        """Whether it reaches all the way round a wrapping world, so that its two ends would lie among each other.

        One drawn wall may do so, because its pieces can still be followed from end to end.
        """
        strokes = {each.stroke_id for each in self.entities}
        if len(strokes) == 1 and 0 not in strokes:
            return False
        too_long = np.ptp(places_of(self.entities), axis=0) > np.subtract(space.size, TOLERANCE)
        return bool((too_long & space.wraps).any())

    def snapped_pieces(self, grid: float) -> list[int]:
        """The indices of the entities that are on the grid."""
        return [index for index, each in enumerate(self.entities) if _is_on_grid([each], grid)]

    def aligned(self, pieces: Iterable[int], grid: float, space: Space) -> Self:
        """A copy moved a little, so that the entities with these indices are on the grid.

        If no one move puts them all there, the result is this same object.
        """
        chosen = Arrangement(tuple(self.entities[index] for index in pieces))
        if not chosen.entities:
            return self
        offset = np.zeros(self.dimensions)
        offset[:2] = _way_to_grid(chosen.entities, grid)[0]
        if np.abs(offset).max() < TOLERANCE or not _is_on_grid(chosen.shifted(offset).entities, grid):
            return self
        # If the nearest crossing would take something out of the world, go to the one before it.
        overshoot = (offset - kept_inside(offset, places_of(self.entities), space))[:2]
        offset[:2] -= grid * np.sign(overshoot) * (np.abs(overshoot) > TOLERANCE)
        return self.shifted(offset).inside(space)

    def shrunk_to_fit(self, space: Space) -> Self:
        """A copy that is small enough for this world. If it fits already, the result is this same object."""
        overflow = float((np.ptp(corners_of(self.entities), axis=0) / space.size).max())
        if overflow <= 1 + 1e-6:
            return self
        factor = 0.95 / overflow
        return type(self)(tuple(each.stretched((factor,) * self.dimensions).grown(factor) for each in self.entities))

    def inside(self, space: Space, ends: bool = False) -> Self:
        """A copy moved in from any edge that it reaches past. With `ends`, the ends of walls must be inside too."""
        places = corners_of(self.entities) if ends else places_of(self.entities)
        if ((np.ptp(places, axis=0) > np.multiply(space.size, 1 + 1e-6)) & ~np.array(space.wraps)).any():
            raise InputError("There is no room for that in this world.")
        offset = kept_inside(np.zeros(self.dimensions), places, space)
        offset[2:] = 0
        return self.shifted(offset)

    def put_down(self, space: Space) -> list[Entity]:
        """Its entities, standing on the ground of a world."""
        return [_raised(each, space, 1) for each in self.entities]


class ShapeMemory:
    """The shapes that were lately turned, mirrored or pasted.

    When a shape lies across a seam, the world alone cannot tell which of its things belong on the other side. So each
    shape is remembered as the offsets of its places from the first. Those stay the same when the shape is dragged,
    duplicated, or brought back by an undo.
    """

    def __init__(self) -> None:
        self._shapes: collections.deque[Coordinates] = collections.deque(maxlen=SHAPES_REMEMBERED)  # newest first

    def remember(self, things: Arrangement) -> None:
        places = places_of(things.entities)
        self._shapes.appendleft(places - places[0])

    def unfolded(self, things: Arrangement, space: Space) -> Arrangement:
        """If these things are a remembered shape that a seam has cut, put it together again."""
        places = places_of(things.entities)
        seen = places - places[0]
        alike = [shape for shape in self._shapes if shape.shape == seen.shape]
        matches = [shape for shape in alike if np.abs(space.offset(shape, seen)).max() < TOLERANCE]
        if not matches or any(np.abs(shape - seen).max() < TOLERANCE for shape in matches):
            return things
        moves = iter(np.rint((matches[0] - seen) / space.size) * space.size)  # whole periods, one row for each place
        return Arrangement(tuple(_mapped(each, lambda at: at + next(moves)) for each in things.entities))
