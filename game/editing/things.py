"""Finds, places, changes and removes the things in a world, by giving commands."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from game.render.view import Pixel, View
from game.sim.base.errors import InputError
from game.sim.editing.commands import Command, Edit, EraseBoids, Place, Remove, Replace
from game.sim.entities import Entity
from game.sim.model.state import State


class Things:
    """Entities are known by their ids. A stroke is a wall that was drawn by hand: many pieces that act as one thing."""

    def __init__(self, view: View, do: Callable[[Command], None], catch_up: Callable[[], None]) -> None:
        self._view = view
        self._do = do
        self._catch_up = catch_up  # as `Workspace.catch_up`
        self.fixed = 0  # entities with lower ids belong to a level

    @property
    def _state(self) -> State:
        return self._view.simulation.state

    def may_change(self, id: int) -> bool:
        """Whether the player may drag, tune and remove the entity with this id."""
        return id >= self.fixed

    def at(self, pixel: Pixel, family: type[Entity] | tuple[type[Entity], ...] = Entity) -> int | None:
        """The id of the entity at a pixel, if it is of this family and the player may change it."""
        id = self.wanted_at(pixel, self.may_change)
        return id if id is not None and isinstance(self._state.entities[id], family) else None

    def wanted_at(self, pixel: Pixel, is_wanted: Callable[[int], bool]) -> int | None:
        """The id of a wanted entity at a pixel. In 2D, it is found even under one that is not wanted."""
        state = self._state
        id = self._view.entity_at(pixel)
        if id is None or is_wanted(id):
            return id
        if state.space.dimensions != 2:
            return None
        place = self._view.to_world(pixel)
        gaps = {id: each.distance_to(place, state.space) for id, each in state.entities.items() if is_wanted(id)}
        return max((id for id in gaps if gaps[id] <= 0), key=gaps.__getitem__, default=None)  # the nearest edge

    def stroke_of(self, id: int) -> frozenset[int]:
        """An entity, with the other pieces if it is part of a stroke."""
        return self.whole_strokes([id])

    def whole_strokes(self, ids: Iterable[int]) -> frozenset[int]:
        """These entities and the rest of their strokes, without any that is gone, held or part of a level."""
        given = set(ids)
        entities = self._state.built_entities
        strokes = {entities[id].stroke_id for id in given if id in entities} - {0}
        found = (id for id, entity in entities.items() if id in given or entity.stroke_id in strokes)
        return frozenset(filter(self.may_change, found))

    def unused_strokes(self) -> Iterator[int]:
        """The numbers that a new stroke can have, from the lowest up."""
        entities = *self._state.entities.values(), *self._view.simulation.latest_build.entities.values()
        used = {entity.stroke_id for entity in entities}
        return (number for number in itertools.count(1) if number not in used)

    def place(self, entity: Entity) -> int:
        """Add an entity, and return its id."""
        self._catch_up()
        id = self._state.next_entity
        self._do(Place(entity))
        return id

    def place_many(self, entities: Sequence[Entity]) -> list[int]:
        """Add all these entities and return their ids. If one is refused, none is added.

        Their wires name their sources by index in this list.
        """
        self._catch_up()
        ids = {index: self._state.next_entity + index for index in range(len(entities))}
        added: dict[int, Entity | None] = {id: entities[index].rewired(ids) for index, id in ids.items()}
        self._do(Edit(added))
        return list(added)

    def tune(self, id: int, values: Mapping[str, object]) -> None:
        """Change an entity's settings, if it is still there."""
        if (entity := self._state.entities.get(id)) is not None:
            self.edit({id: entity.changed(values)})

    def edit(self, changes: Mapping[int, Entity | None]) -> None:
        """Replace entities, or with None remove them. Any that is gone or would stay the same is skipped."""
        entities = self._state.entities
        real = {id: entity for id, entity in sorted(changes.items()) if entities.get(id, entity) != entity}
        if len(real) == 1:  # a level's referee allows only the commands that change one entity
            ((id, entity),) = real.items()
            self._do(Remove(id) if entity is None else Replace(id, entity))
        elif real:
            self._do(Edit(real))

    def remove(self, id: int) -> None:
        """Remove an entity, with the rest of its stroke."""
        if not self.may_change(id):
            raise InputError("That is part of the level, and has to stay.")
        self.edit(dict.fromkeys({id, *self.stroke_of(id)}))

    def remove_boid(self, id: int) -> None:
        """Remove the boid with this id, unless it is being flown."""
        state = self._state
        row = state.boids.row_of(id)
        if row is not None and row != state.pilot_row:
            self._do(EraseBoids(tuple(state.boids.position[row].tolist()), 0.0))
