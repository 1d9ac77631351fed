"""Finds, lays, inverts and removes wires. A wire to a drawn wall leads to every piece of it."""

import math
from collections.abc import Callable, Mapping

import numpy as np

from game.arcade.players_build import pieces_of
from game.editing.locator import Locator
from game.editing.things import Things
from game.render.flat.wires import Wire, wire_ends
from game.render.view import Pixel, View
from game.sim.base.units import Point
from game.sim.entities import Entity

REACH = 6  # points on screen: a click this near to a wire is on it


def wired_by_index(entities: Mapping[int, Entity]) -> list[Entity]:
    """These entities as a list in which a wire names its source by its index. Wires from anything else are dropped."""
    indices = {id: index for index, id in enumerate(entities)}
    return [each.rewired(indices) for each in entities.values()]


class Wiring:
    def __init__(self, view: View, things: Things, locator: Locator, catch_up: Callable[[], None]) -> None:
        self._view = view
        self._things = things
        self._locator = locator
        self._catch_up = catch_up  # as `Workspace.catch_up`
        # Whether a wire from one id to another is the player's to lay and change. A level allows only some.
        self.may_wire: Callable[[int, int], bool] = lambda source, target: True

    def at(self, pixel: Pixel) -> Wire | None:
        """The wire at a pixel, if the player may change it. Over a thing, it must be nearer than the thing's edge."""
        state = self._view.simulation.state
        wires = [each for each in wire_ends(state) if self.may_wire(each.source, each.target)]
        if not wires:
            return None
        place = self._view.to_world(pixel)
        reach = self._locator.length_of(REACH, place)
        if (id := self._view.entity_at(pixel)) is not None:
            reach = min(reach, abs(state.entities[id].distance_to(place, state.space)))
        nearest = min(wires, key=lambda wire: _distance(place, wire))
        return nearest if _distance(place, nearest) < reach else None

    def lay(self, source: int, target: int) -> None:
        """Lay a wire. If there is one already, it stays as it is."""
        self._change(source, target, lambda each: each.with_wire(source, source in each.inverted_wires))

    def invert(self, wire: Wire) -> None:
        self._change(wire.source, wire.target, lambda each: each.with_wire(wire.source, not wire.inverted))

    def remove(self, wire: Wire) -> None:
        self._change(wire.source, wire.target, lambda each: each.without_wire(wire.source))

    def _change(self, source: int, target: int, change: Callable[[Entity], Entity]) -> None:
        self._catch_up()  # later edits may have changed the target's wires, or removed either end
        entities = self._view.simulation.state.entities
        if source in entities and target in entities:
            self._things.edit({id: change(entities[id]) for id in pieces_of(target, entities)})


def _distance(place: Point, wire: Wire) -> float:
    """From a place to the nearest point of a wire: project the place onto the line, and stop at its ends."""
    along = np.subtract(wire.end, wire.start)
    offset = np.subtract(place, wire.start)
    share = np.clip(offset @ along / (along @ along), 0, 1) if along.any() else 0.0
    return math.hypot(*(offset - share * along))
