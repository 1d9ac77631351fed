"""Everything that a player can do to a world: plain data in world units, applied between ticks and logged.

A command checks its input before it changes anything, so one that is refused leaves the world as it was.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from game.sim.base.errors import InputError, brief
from game.sim.base.serialise import stored
from game.sim.base.settings import Setting, Value
from game.sim.base.units import TICKS_PER_SECOND, Indices, Point, Scalars, Vectors
from game.sim.boids import spawning
from game.sim.editing import placement, tuning
from game.sim.entities import Emitter, Entity, PushButton
from game.sim.entities.entity import FARTHEST, as_point
from game.sim.model.signal import Signal
from game.sim.model.species import index_of
from game.sim.model.state import MAX_ID, Pilot, State
from game.sim.water.drops import drops_of
from game.sim.wires.switching import switch

_RADIUS = Setting("radius", 0.0, "", 0, FARTHEST)
_HEADING = Setting("heading", 0.0, "", -FARTHEST, FARTHEST)


@dataclass(frozen=True)
class Command(ABC):
    @abstractmethod
    def apply(self, state: State) -> None:
        """Change the state, or raise `InputError` and leave it alone."""


def _point_in(state: State, position: Point) -> Point:
    placement.check_dimensions(point := as_point(position), state.space)
    return point


def _entity(state: State, id: int) -> Entity:
    if id not in state.entities:
        raise InputError(f"There is no obstacle, force or emitter with the id {brief(id)} in this world now.")
    return state.entities[id]


@stored("Set")
@dataclass(frozen=True)
class Set(Command):
    """Change a setting of the world, of one species (`red.agility`) or of all of them."""

    name: str
    value: Value

    def apply(self, state: State) -> None:
        tuning.change(state, self.name, self.value)


@stored("AddBoids")
@dataclass(frozen=True)
class AddBoids(Command):
    """Add boids at exact places, with headings in radians."""

    species: str
    positions: Vectors
    headings: Scalars

    def apply(self, state: State) -> None:
        species = index_of(self.species, state.species)
        dimensions = state.space.dimensions
        if self.headings.ndim != 1 or self.positions.shape != (len(self.headings), dimensions):
            shapes = f"{self.positions.shape} and {self.headings.shape}"
            raise InputError(f"Positions and headings must have the shapes (n, {dimensions}) and (n,), not {shapes}.")
        if not ((np.abs(self.positions) <= FARTHEST).all() and (np.abs(self.headings) <= FARTHEST).all()):
            raise InputError(
                f"Positions and headings must be finite and no larger than {FARTHEST:g}; NaN is not allowed."
            )
        spawning.check_room(state, len(self.headings))
        spawning.add_boids(state, species, self.positions, spawning.directions_of(self.headings, dimensions))


@stored("Spawn")
@dataclass(frozen=True)
class Spawn(Command):
    """Release a flock round a point, with one heading in radians or, if that is None, every which way."""

    species: str
    position: Point
    count: int
    spread: float
    heading: float | None = None
    kept: bool = False  # it is part of the build although the run has begun, as when a player has paused

    def apply(self, state: State) -> None:
        species = index_of(self.species, state.species)
        centre = _point_in(state, self.position)
        _RADIUS.check(self.spread)
        _HEADING.check(self.heading or 0)
        spawning.check_room(state, self.count)
        spawning.release(state, species, self.count, centre, self.spread, self.heading)


@stored("EraseBoids")
@dataclass(frozen=True)
class EraseBoids(Command):
    """Remove the boids within a radius of a point, except any that are being flown."""

    position: Point
    radius: float
    kept: bool = False  # as for `Spawn`

    def apply(self, state: State) -> None:
        distances = state.space.distances(_point_in(state, self.position), state.boids.position)
        kept = distances > float(_RADIUS.check(self.radius))
        for _, row in state.flights():
            kept[row] = True
        state.keep_boids(kept)


@stored("EraseWater")
@dataclass(frozen=True)
class EraseWater(Command):
    """Remove the drops within a radius of a point. Water belongs to the run, and not to the build."""

    position: Point
    radius: float

    def apply(self, state: State) -> None:
        drops = drops_of(state)
        places = state.particles.live[: state.space.dimensions, drops].T
        distances = state.space.distances(_point_in(state, self.position), places)
        state.particles.remove(drops[distances <= float(_RADIUS.check(self.radius))])


@stored("RemoveBoids")
@dataclass(frozen=True)
class RemoveBoids(Command):
    """Remove those of the boids with these ids that are still there."""

    ids: Indices

    def apply(self, state: State) -> None:
        state.keep_boids(~np.isin(state.boids.id, self.ids))


@stored("Place", entity="thing")
@dataclass(frozen=True)
class Place(Command):
    """Add an obstacle, a force or an emitter. Its id is `state.next_entity` as it was beforehand."""

    entity: Entity

    def apply(self, state: State) -> None:
        placement.put(state, {state.next_entity: self.entity})


@stored("Replace", entity="thing")
@dataclass(frozen=True)
class Replace(Command):
    """Move, aim or tune an entity, by giving it as it shall be."""

    id: int
    entity: Entity

    def apply(self, state: State) -> None:
        if type(self.entity) is not type(_entity(state, self.id)):
            raise InputError("A thing can only be replaced by one of the same kind.")
        placement.put(state, {self.id: self.entity})


@stored("Move")
@dataclass(frozen=True)
class Move(Command):
    """Drag an entity. `Replace` could do the same, but this is far smaller in the log."""

    id: int
    position: Point

    def apply(self, state: State) -> None:
        placement.put(state, {self.id: _entity(state, self.id).moved_to(self.position)})


@stored("Remove")
@dataclass(frozen=True)
class Remove(Command):
    """Take an entity away. An emitter's particles live out their lives."""

    id: int

    def apply(self, state: State) -> None:
        _entity(state, self.id)
        placement.put(state, {self.id: None})


@stored("Edit")
@dataclass(frozen=True)
class Edit(Command):
    """Change several entities at once, by id. None removes one, and new ids count up from `state.next_entity`."""

    changes: dict[int, Entity | None]

    def apply(self, state: State) -> None:
        for id, entity in self.changes.items():
            if not 0 <= id < MAX_ID:
                raise InputError(f"An id must be from 0 to {MAX_ID - 1:,}, not {brief(id)}.")
            emits = any(source.id == id for source in state.sources)
            if entity is not None and emits and not isinstance(entity, Emitter):
                raise InputError("A thing can only be replaced by one of the same kind.")
        placement.put(state, self.changes)


@stored("Shift")
@dataclass(frozen=True)
class Shift(Command):
    """Drag several entities by one offset. `Edit` could do the same, but this is far smaller in the log."""

    ids: tuple[int, ...]
    offset: Point

    def apply(self, state: State) -> None:
        offset = _point_in(state, self.offset)
        entities = {id: _entity(state, id) for id in self.ids}
        placement.put(state, {id: each.moved_to(tuple(np.add(each.position, offset))) for id, each in entities.items()})


@stored("Press")
@dataclass(frozen=True)
class Press(Command):
    """Press a button. It is a part of the run, and not of the build."""

    id: int

    def apply(self, state: State) -> None:
        button = _entity(state, self.id)
        if not isinstance(button, PushButton):
            raise InputError(f"Only a button can be pressed, and this is a {button.kind_name}.")
        until = state.tick + round(button.duration * TICKS_PER_SECOND)
        state.signals[self.id] = Signal(on=self.id not in state.off, pressed_until=until)
        switch(state)


@stored("TakeControl")
@dataclass(frozen=True)
class TakeControl(Command):
    """Fly the boid with this id from a seat, or with None let go."""

    id: int | None
    seat: int = 0

    def apply(self, state: State) -> None:
        if self.id is not None and state.boids.row_of(self.id) is None:
            raise InputError(f"There is no boid with the id {brief(self.id)} in this world now.")
        others = [each for each in state.pilots if each.seat != self.seat]
        if any(each.id == self.id for each in others):
            raise InputError("Another player is flying that boid.")
        own = [] if self.id is None else [Pilot(self.id, (0.0,) * state.space.dimensions, seat=self.seat)]
        state.pilots = others + own


@stored("Steer")
@dataclass(frozen=True)
class Steer(Command):
    """Tell the pilot in a seat where to head, until further notice. A zero direction holds the course."""

    direction: Point
    boosting: bool = False
    seat: int = 0

    def apply(self, state: State) -> None:
        if (pilot := state.pilot_in(self.seat)) is None:
            raise InputError("Nobody is being flown.")
        pilot.direction = _point_in(state, self.direction)
        pilot.boosting = self.boosting
