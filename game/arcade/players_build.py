"""What a player has added to a level: parts, wires and paint. It is a value, so it can be kept and built again."""

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

from game.sim.base.errors import InputError
from game.sim.base.serialise import stored
from game.sim.editing.commands import Edit, Place
from game.sim.editing.layer_commands import Paint
from game.sim.entities import Entity
from game.sim.model.layer import BrushStroke
from game.sim.simulation import Simulation


def own_part(index: int) -> int:
    """How a `Connection` names one of the player's parts: -1 is the first, -2 the second, and so on."""
    return -1 - index


@stored("Connection")
@dataclass(frozen=True)
class Connection:
    """One of the player's wires. Each end is the id of one of the level's things, or an `own_part`."""

    source: int
    target: int
    inverted: bool = False


@stored("PuzzleBuild")
@dataclass(frozen=True)
class PlayersBuild:
    """Each placed thing, each wire and each stroke counts as one part."""

    parts: tuple[Entity, ...] = ()  # without their wires
    wires: tuple[Connection, ...] = ()
    strokes: tuple[BrushStroke, ...] = ()

    def __len__(self) -> int:
        return len(self.parts) + len(self.wires) + len(self.strokes)

    def add_to(self, simulation: Simulation) -> list[InputError]:
        """Build it in a level. Whatever the referee refuses is left out, and the reasons are returned."""
        refusals = []
        ids = {id: id for id in simulation.state.entities}  # of the things that are there, by the name in a wire
        for index, part in enumerate(self.parts):
            try:
                simulation.do(Place(part))
                ids[own_part(index)] = simulation.state.next_entity - 1
            except InputError as error:
                refusals.append(error)
        for wire in self.wires:
            try:
                simulation.do(_laying(wire, ids, simulation.state.entities))
            except InputError as error:
                refusals.append(error)
        for stroke in self.strokes:
            try:
                simulation.do(Paint(stroke, joins=False))
            except InputError as error:
                refusals.append(error)
        return refusals

    def less_one_part(self) -> Iterator[Self]:
        """Every build that has one part fewer. A placed thing takes its wires with it."""
        for index in range(len(self.parts)):
            yield self._without_part(index)
        for index in range(len(self.wires)):
            yield dataclasses.replace(self, wires=self.wires[:index] + self.wires[index + 1 :])
        for index in range(len(self.strokes)):
            yield dataclasses.replace(self, strokes=self.strokes[:index] + self.strokes[index + 1 :])

    def _without_part(self, index: int) -> Self:
        gone = own_part(index)

        def renamed(end: int) -> int:
            return end + 1 if end < gone else end  # each later part moves up by one place

        kept = (each for each in self.wires if gone not in (each.source, each.target))
        wires = tuple(Connection(renamed(each.source), renamed(each.target), each.inverted) for each in kept)
        return dataclasses.replace(self, parts=self.parts[:index] + self.parts[index + 1 :], wires=wires)


def pieces_of(id: int, entities: Mapping[int, Entity]) -> list[int]:
    """The ids of all the pieces of the drawn wall that this entity belongs to, or else only its own id."""
    stroke = entities[id].stroke_id
    return [each for each, entity in entities.items() if entity.stroke_id == stroke] if stroke else [id]


def _laying(wire: Connection, ids: Mapping[int, int], entities: Mapping[int, Entity]) -> Edit:
    """The command that lays a wire. A wire to a drawn wall leads to every piece of it."""
    for end in (wire.source, wire.target):
        if end not in ids:
            raise InputError(f"A wire leads to or from the thing {end}, which is not there.")
    pieces = pieces_of(ids[wire.target], entities)
    return Edit({id: entities[id].with_wire(ids[wire.source], wire.inverted) for id in pieces})
