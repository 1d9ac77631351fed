"""What the player has selected: one boid, some entities, or nothing."""

from collections.abc import Iterable

from game.editing.locator import Locator
from game.editing.things import Things
from game.render.view import View
from game.sim.entities import Emitter, Entity
from game.sim.model.state import State

WIDE = 40  # points on screen: an emitter with a larger radius counts as a backdrop


class Selection:
    def __init__(self, view: View, things: Things, locator: Locator) -> None:
        self._view = view
        self._things = things
        self._locator = locator
        self.boid: int | None = None  # the id of the selected boid
        self.ids: frozenset[int] = frozenset()  # of the selected entities

    @property
    def _state(self) -> State:
        return self._view.simulation.state

    @property
    def row(self) -> int | None:
        """The selected boid's row."""
        return None if self.boid is None else self._state.boids.row_of(self.boid)

    @property
    def entities(self) -> dict[int, Entity]:
        """The selected entities, by id."""
        return {id: entity for id, entity in self._state.entities.items() if id in self.ids}

    @property
    def single_id(self) -> int | None:
        """The id of the selected entity, if there is exactly one."""
        return next(iter(self.ids)) if len(self.ids) == 1 else None

    @property
    def single(self) -> Entity | None:
        """The selected entity, if there is exactly one."""
        return None if self.single_id is None else self._state.entities.get(self.single_id)

    def select(self, boid: int | None = None, entity: int | None = None) -> None:
        """Select a boid, an entity with the rest of its stroke, or nothing.

        If the camera was following the selected boid, it follows the new one.
        """
        if self.boid is not None and self._view.following == self.boid:
            self._view.following = boid
        self.boid = boid
        self.ids = frozenset() if entity is None else self._things.stroke_of(entity)

    def select_many(self, ids: Iterable[int]) -> None:
        """Select those of these entities that the player may change, with their strokes."""
        chosen = self._things.whole_strokes(ids)
        self.select()
        self.ids = chosen

    def forget_what_is_gone(self) -> None:
        """Let go of whatever has been removed, or does not exist yet after a rewind."""
        self.ids = self.ids.intersection(self._state.entities)
        if self.row is None and not self.ids:
            self.select()

    def is_backdrop(self, id: int) -> bool:
        """Whether this is an unselected emitter so wide that a press inside it is probably meant for something else."""
        entity = self._state.entities[id]
        wide = isinstance(entity, Emitter) and entity.radius > self._locator.length_of(WIDE, entity.position)
        return wide and id not in self.ids
