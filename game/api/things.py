"""A world's rocks, walls, forces, emitters and parts, as users' programs see them."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

from game.sim.base.settings import Value
from game.sim.base.units import Point
from game.sim.editing.releases import DIGITS
from game.sim.model.state import State
from game.sim.wires.switching import is_on


@dataclass(frozen=True)
class Thing:
    """One item of `World.things`. It is a copy, so it does not follow later changes to the world."""

    kind: str
    position: Point  # from 0 to 1 on each axis; for a wall, its middle
    settings: Mapping[str, Value]
    count: int  # how many a drain has taken in, a nest has released, or a sensor holds
    on: bool = True  # whether a source of wires is sending, or any other thing is working


def things_in(state: State) -> Mapping[int, Thing]:
    things = {}
    for id, entity in state.entities.items():
        position = tuple(round(x / extent, DIGITS) for x, extent in zip(entity.position, state.size, strict=True))
        settings = MappingProxyType(entity.values())
        things[id] = Thing(entity.kind_name, position, settings, state.counters.get(id, 0), is_on(state, id))
    return MappingProxyType(things)
