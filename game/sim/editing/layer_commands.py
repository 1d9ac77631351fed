"""The commands that add, rename, remove and paint layers. A layer's settings are changed by `Set`."""

import dataclasses
from dataclasses import dataclass

from game.sim.base.errors import InputError, brief
from game.sim.base.serialise import stored
from game.sim.editing.commands import Command
from game.sim.layers import paint
from game.sim.model.layer import BrushStroke, Layer, check_layers, check_strokes, layer_index, with_layer_renamed
from game.sim.model.state import State


@stored("AddLayer")
@dataclass(frozen=True)
class AddLayer(Command):
    layer: Layer

    def apply(self, state: State) -> None:
        layers = (*state.layers, self.layer)
        check_layers(layers, state.species, len(state.size))
        paint.set_layers(state, layers, state.strokes)


@stored("RenameLayer")
@dataclass(frozen=True)
class RenameLayer(Command):
    name: str
    new_name: str

    def apply(self, state: State) -> None:
        old = state.layers[layer_index(self.name, state.layers)]
        layers = tuple(dataclasses.replace(each, name=self.new_name) if each is old else each for each in state.layers)
        species = tuple(each.with_layer_renamed(old.name, self.new_name) for each in state.species)
        check_layers(layers, species, len(state.size))
        state.species = species
        state.strokes = with_layer_renamed(state.strokes, old.name, self.new_name)
        state.cells = {layer.name: cells for layer, cells in zip(layers, state.cells.values(), strict=True)}
        state.layers = layers


@stored("RemoveLayer")
@dataclass(frozen=True)
class RemoveLayer(Command):
    """Its paint goes with it, and every species forgets it."""

    name: str

    def apply(self, state: State) -> None:
        old = state.layers[layer_index(self.name, state.layers)]
        state.species = tuple(each.with_layer_renamed(old.name, None) for each in state.species)
        layers = tuple(each for each in state.layers if each is not old)
        paint.set_layers(state, layers, with_layer_renamed(state.strokes, old.name, None))


@stored("Paint")
@dataclass(frozen=True)
class Paint(Command):
    """Set a layer's paint and its present values under a stroke.

    A stroke that starts where the last one ended, with the same brush, is joined to it. So a drag is one stroke.
    """

    stroke: BrushStroke
    joins: bool = True  # False makes it a new stroke, wherever it starts

    def added_to(self, strokes: tuple[BrushStroke, ...]) -> tuple[BrushStroke, ...]:
        """A world's strokes once this command has been carried out."""
        new = self.stroke
        if self.joins and strokes and _leads_to(last := strokes[-1], new):
            return *strokes[:-1], dataclasses.replace(last, path=last.path + new.path[1:])
        return *strokes, new

    def apply(self, state: State) -> None:
        layer_index(self.stroke.layer, state.layers)
        strokes = self.added_to(state.strokes)
        check_strokes(strokes, state.layers)
        state.strokes = strokes
        paint.brush(state.cells[self.stroke.layer], self.stroke, state.space)


@stored("RemoveStroke")
@dataclass(frozen=True)
class RemoveStroke(Command):
    """Take back one stroke of paint, so that what was under it shows again."""

    index: int  # in `State.strokes`

    def apply(self, state: State) -> None:
        if not 0 <= self.index < len(state.strokes):
            raise InputError(f"There is no stroke of paint with the number {brief(self.index)} in this world now.")
        paint.set_layers(state, state.layers, state.strokes[: self.index] + state.strokes[self.index + 1 :])


def _leads_to(last: BrushStroke, new: BrushStroke) -> bool:
    return (last.layer, last.values(), last.path[-1]) == (new.layer, new.values(), new.path[0])
