"""The layers that a player can paint, and the edits that add and fill them."""

import dataclasses

from game.editing.workspace import Workspace
from game.sim.base.errors import InputError
from game.sim.editing.commands import Set
from game.sim.editing.layer_commands import AddLayer
from game.sim.editing.species_commands import ReplaceSpecies, Retune
from game.sim.model.build import Build
from game.sim.model.layer import MAX_LAYERS, with_layer_renamed
from game.sim.model.species import free_name
from game.sim.model.state import State
from game.storage.toml import layer_kinds
from game.storage.toml.layer_kinds import LayerKind


def kinds_for(state: State) -> dict[str, LayerKind]:
    """The ready-made kinds, by the name that each has as a layer of this world.

    A layer cannot share its name with a species. So beside a species named "grass", the grass is "grass 2".
    """
    taken = {each.name for each in state.species}
    return {free_name(kind.template.name, taken): kind for kind in layer_kinds.built_in()}


def add_layer(workspace: Workspace, name: str, kind: LayerKind) -> None:
    """Add a layer of a ready-made kind. If it is food, every species eats it, except those that live by hunting."""
    state = workspace.state
    if len(state.layers) >= MAX_LAYERS:
        raise InputError(f"A world holds at most {MAX_LAYERS} layers. Remove one to make room for {name.capitalize()}.")
    workspace.do(AddLayer(kind.layer(name, state.layers)))
    eaters = [each for each in state.species if kind.eaten and not (each.hunger and each.hunts)]
    for each in eaters:
        workspace.do(ReplaceSpecies(each.name, dataclasses.replace(each, eats=(*each.eats, (name, kind.eaten)))))
    if eaters:
        who = "Every species" if len(eaters) == len(state.species) else "Every species but the hungry hunters"
        workspace.notify(f"{who} now eats {name.capitalize()}")


def fill_layer(workspace: Workspace, name: str, value: float) -> None:
    """Give a layer the same paint and values everywhere. Its strokes would be hidden, so they are dropped."""
    # A cell's value is set only when its paint changes. So the layer is first filled with the opposite paint.
    build = Build.of(workspace.state)
    layers = tuple(each.changed({"fill": 1 - value}) if each.name == name else each for each in build.layers)
    opposite = dataclasses.replace(build, layers=layers, strokes=with_layer_renamed(build.strokes, name, None))
    workspace.do(Retune.to(opposite, workspace.state))
    workspace.do(Set(f"{name}.fill", value))
