"""Several entities taken as one rigid shape, which can be turned, shrunk and put down in any world."""

import dataclasses
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.editing.workspace import Workspace
from game.sim.base.errors import InputError
from game.sim.base.space import Space
from game.sim.base.units import Point
from game.sim.entities import Entity, Portal, Wall

Coordinates = NDArray[np.float64]


def places_of(entities: Iterable[Entity], ends: bool = False) -> Coordinates:
    """(n, dimensions): their positions and the portals' exits. With `ends`, a wall gives those and not its middle."""
    places: list[ArrayLike] = []
    for each in entities:
        if ends and isinstance(each, Wall):
            places += [np.add(each.position, way * np.array(each.axis[: len(each.position)])) for way in (-1, 1)]
        else:
            places += [each.position, each.exit] if isinstance(each, Portal) else [each.position]
    return np.array(places, np.float64)


def kept_inside(offset: ArrayLike, places: Coordinates, space: Space) -> Coordinates:
    """The nearest offset that takes none of these places past an edge. A seam is no edge."""
    limited = np.clip(offset, -places.min(axis=0), space.size - places.max(axis=0))
    return np.where(space.wraps, offset, limited)


def grip_of(entity: Entity) -> Point:
    """The point of it that snaps to the grid: its position, or a wall's start."""
    return tuple(places_of([entity], ends=True)[0].tolist())


def can_turn(entities: Mapping[int, Entity]) -> bool:
    """Whether turning would make any difference."""
    directed = (isinstance(each, Wall | Portal) or "direction" in each.declared() for each in entities.values())
    return len(entities) > 1 or any(directed)


def _mapped(entity: Entity, move: Callable[[Coordinates], ArrayLike]) -> Entity:
    """With its position, and its exit if it has one, passed through a function."""
    names = (name for name in entity.points if name != "half")
    places: dict[str, Any] = {name: tuple(np.asarray(move(np.array(getattr(entity, name)))).tolist()) for name in names}
    return dataclasses.replace(entity, **places)


def _raised(entity: Entity, space: Space, way: int) -> Entity:
    """In 3D, moved up or down by the height of the ground under it."""
    if space.dimensions == 2:
        return entity
    return _mapped(entity, lambda at: (at[0], at[1], at[2] + way * float(space.ground_height(at[0], at[1]))))


@dataclass(frozen=True)
class Arrangement:
    """No seam runs through it, so its places may lie outside a world. In 3D, heights count from the ground."""

    entities: tuple[Entity, ...]

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        """The selection as the player sees it: each thing at its repeat nearest the middle, and each stroke whole."""
        space, lifted = workspace.state.space, []
        periods = np.array(space.size) * space.wraps * workspace.flat
        last_piece: dict[int, Point] = {}  # by stroke

        def beside(near: Point) -> Callable[[Coordinates], ArrayLike]:
            return lambda at: at - periods * np.rint((at - near) / space.size)

        middle = workspace.middle
        for entity in workspace.selected.values():
            stroke = entity.stroke if isinstance(entity, Wall) else 0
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
        places = places_of(self.entities, ends=True)
        centre: Coordinates = (places.min(axis=0) + places.max(axis=0)) / 2
        centre[2:] = 0
        return centre

    def shifted(self, offset: ArrayLike) -> Self:
        return type(self)(tuple(_mapped(each, lambda at: np.add(at, offset)) for each in self.entities))

    def turned(self, degrees: float) -> Self:
        """About its centre, clockwise on a flat screen. Whatever has a direction turns with it."""
        if not degrees % 360:
            return self
        cos, sin = (round(ratio(math.radians(degrees)), 15) for ratio in (math.cos, math.sin))  # right angles are exact
        centre = self.centre

        def turn(vector: Iterable[float]) -> Point:
            x, y, *height = vector
            return x * cos - y * sin, x * sin + y * cos, *height

        def one(entity: Entity) -> Entity:
            entity = _mapped(entity, lambda at: centre + turn(at - centre))
            if isinstance(entity, Wall):
                return dataclasses.replace(entity, half=turn(entity.half))
            if "direction" in (values := entity.values()):
                return entity.changed({"direction": math.remainder(float(values["direction"]) + degrees, 360)})
            return entity

        return type(self)(tuple(map(one, self.entities)))

    def shrunk_to_fit(self, space: Space) -> Self:
        """Itself, if the world is large enough."""
        overflow = float((np.ptp(places_of(self.entities, ends=True), axis=0) / space.size).max())
        if overflow <= 1 + 1e-6:
            return self
        factor = 0.95 / overflow
        return type(self)(tuple(each.stretched((factor,) * self.dimensions).grown(factor) for each in self.entities))

    def inside(self, space: Space, ends: bool = False) -> Self:
        """Slid in from any edge that it reaches past."""
        places = places_of(self.entities, ends)
        if ((np.ptp(places, axis=0) > np.multiply(space.size, 1 + 1e-6)) & ~np.array(space.wraps)).any():
            raise InputError("There is no room for that in this world.")
        offset = kept_inside(np.zeros(self.dimensions), places, space)
        offset[2:] = 0
        return self.shifted(offset)

    def put_down(self, space: Space) -> list[Entity]:
        """Its entities, ready for a command."""
        return [_raised(each, space, 1) for each in self.entities]
