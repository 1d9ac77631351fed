"""The commands that add, rename, remove and paint layers. A layer's settings are changed by `Set`."""

import dataclasses
from dataclasses import dataclass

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

    def apply(self, state: State) -> None:
        new = self.stroke
        layer_index(new.layer, state.layers)
        strokes = (*state.strokes, new)
        if state.strokes and _leads_to(last := state.strokes[-1], new):
            strokes = (*state.strokes[:-1], dataclasses.replace(last, path=last.path + new.path[1:]))
        check_strokes(strokes, state.layers)
        state.strokes = strokes
        paint.brush(state.cells[new.layer], new, state.space)


def _leads_to(last: BrushStroke, new: BrushStroke) -> bool:
    return (last.layer, last.values(), last.path[-1]) == (new.layer, new.values(), new.path[0])
