"""Reads the ready-made kinds of layer, such as grass, from `assets/layers.toml`."""

import dataclasses
import functools
from collections.abc import Sequence
from dataclasses import dataclass

from game.sim.model.layer import Layer, new_layer
from game.sim.model.species import LAYER_AMOUNTS
from game.storage.assets import asset
from game.storage.toml.entities import changes
from game.storage.toml.tables import Table


@dataclass(frozen=True)
class LayerKind:
    template: Layer
    about: str
    eaten: float  # how much of a cell a boid takes in a second, or 0 if it is not food

    def layer(self, name: str, others: Sequence[Layer]) -> Layer:
        """A layer of this kind, for a world that has these other layers."""
        settings = changes(self.template, Layer(self.template.name))
        return dataclasses.replace(new_layer(self.template.name, others), name=name, **settings)


@functools.cache
def built_in() -> tuple[LayerKind, ...]:
    top = Table.read(asset("layers.toml"))
    return tuple(_kind(name, top.table(name)) for name in top.content)


def _kind(name: str, table: Table) -> LayerKind:
    template = table.settings(Layer(name), also=["about", "eaten"])
    eaten = LAYER_AMOUNTS["eats"].check(table.get("eaten", 0))
    return LayerKind(template, table.text("about"), float(eaten))
