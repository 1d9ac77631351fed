"""Reads the ready-made species in assets/species.toml. That file explains its keys."""

import functools
from dataclasses import dataclass
from enum import StrEnum

from game.sim.base.settings import Setting
from game.sim.model.layer import Layer
from game.sim.model.species import LAYER_AMOUNTS, Species
from game.sim.model.world_settings import MAX_BOIDS
from game.storage.assets import asset
from game.storage.toml.layers import layers_in
from game.storage.toml.tables import Table

VERSION = 1
_FLOCK = Setting("flock", 0.0, "", 0, MAX_BOIDS)


class Diet(StrEnum):
    LAYERS = "layers"
    GRAZERS = "grazers"


@dataclass(frozen=True)
class SpeciesKind:
    """A species that is not yet in a world, so it names no layer and no prey."""

    species: Species
    about: str
    diet: Diet
    eats: float
    seeks: float
    flock: float


@functools.cache
def species_kinds(dimensions: int) -> tuple[SpeciesKind, ...]:
    listed = _file().table("species")
    return tuple(_kind(name, listed.table(name), dimensions) for name in listed.content)


def meadow() -> Layer:
    """The layer that a grazer brings to a world that has nothing to eat."""
    [layer] = layers_in(_file().table("layers"))
    return layer


def _file() -> Table:
    top = Table.read(asset("species.toml"), VERSION)
    top.allow(["layers", "species"])
    return top


def _kind(name: str, table: Table, dimensions: int) -> SpeciesKind:
    if dimensions == 3:
        table = Table(table.path, table.content | table.table("in_3d").content, table.where)
    with table.blamed():
        return SpeciesKind(
            table.settings(Species(name), also=["about", "diet", "eats", "seeks", "flock", "in_3d"]),
            table.text("about"),
            Diet(table.choice("diet", [each.value for each in Diet])),
            eats=float(LAYER_AMOUNTS["eats"].check(table.get("eats", 0))),
            seeks=float(LAYER_AMOUNTS["seeks"].check(table.get("seeks", 0))),
            flock=float(_FLOCK.check(table.get("flock"))),
        )
