"""Several entities taken as one rigid shape, which can be turned, shrunk and put down in any world."""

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
