"""Reads scenario files: the built-in ones by name, and a user's by path, in the same way."""

import dataclasses
import functools
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from game.sim.base.errors import InputError, brief, unknown
from game.sim.model.emitter import Emitter
from game.sim.model.releases import Flock
from game.sim.model.species import MAX_SPECIES, SHAPES, Species, check_species, index_of
from game.sim.model.world_settings import WorldSettings
from game.sim.scenario import USUAL, Scenario
from game.sim.space.entity import Entity
from game.sim.space.forces import FORCES, Force
from game.sim.space.obstacles import Obstacle, Wall
from game.storage.assets import asset
from game.storage.paths import PathLike, as_path
from game.storage.toml.tables import Table

VERSION = 1
SUFFIX = ".toml"
MAX_FLOCKS = 256
WALL_OVERHANG = 2  # worlds; a wall that crosses a seam has an end outside the unit square
EVERY_SPECIES = "all"
COLOURS = {
    "red": "#FF5468",
    "blue": "#4A9EFF",
    "green": "#96F582",
    "yellow": "#FFD84D",
    "purple": "#C792FF",
    "orange": "#FF9A4D",
    "cyan": "#4DE8E0",
    "white": "#E6ECF8",
}

_TEXTS = ("title", "about", "hint")
_KEYS = (*_TEXTS, "version", "dimensions", "world", "species", "flocks", "obstacles", "walls", "forces", "emitters")
_USUAL_SPECIES = {"red": {"hunts": "blue"}, "blue": {"hunts": "green"}, "green": {"hunts": "red"}}


def built_in() -> list[str]:
    """The names of the scenarios that ship with the game."""
    return sorted(path.stem for path in asset("scenarios").glob(f"*{SUFFIX}"))


def names_bug_problem(what: PathLike) -> bool:
    return isinstance(what, str) and what.strip().lower() == "bugs"


def locate(what: PathLike, also: Iterable[str] = ()) -> Path:
    """The file that a built-in name or a path stands for. A mistyped name is offered the nearest, or one of `also`."""
    path = as_path(what)
    if isinstance(what, str):
        if (name := what.strip().lower()) in built_in():
            return asset("scenarios", name + SUFFIX)
        if what == path.stem and not os.path.isfile(path):
            if names_bug_problem(what):
                raise InputError("The bug problem is not a scenario: see 'flockyard bugs --help', or game.Pursuit.")
            raise unknown("built-in name or file", what, sorted([*built_in(), *also]))
    return path


def load(what: PathLike) -> Scenario:
    """The scenario with this built-in name, or in this file."""
    return from_table(Table.read(locate(what), VERSION))


@functools.cache
def emitter_kinds() -> Mapping[str, Emitter]:
    """The ready-made emitters by name. Each stands at (0, 0), so use `moved_to`."""
    top = Table.read(asset("emitters.toml"))
    return {name: top.table(name).settings(Emitter((0.0, 0.0), name)) for name in top.content}


def from_table(top: Table, also: Iterable[str] = ()) -> Scenario:
    """The scenario that a file's top level describes. The keys in `also` are allowed, and left for the caller."""
    top.allow([*_KEYS, *also])
    dimensions = top.get("dimensions", 2)
    if dimensions not in tuple(USUAL):
        raise top.error(f"dimensions must be 2 or 3, not {brief(dimensions)}.")
    dimensions = int(dimensions)
    species = _species(top.table("species"))
    flocks = tuple(_flock(table, species, dimensions) for table in top.tables("flocks", MAX_FLOCKS))
    world = top.table("world")
    with top.blamed():
        boids = sum(flock.count for flock in flocks) if flocks and "boids" not in world else USUAL[dimensions][1]
        settings = world.settings(WorldSettings(boids=boids))
        title = top.text("title", "") or top.path.stem.capitalize()
        about, hint = top.text("about", ""), top.text("hint", "")
        return Scenario(title, species, settings, dimensions, flocks, entities_in(top, dimensions), about, hint)


def entities_in(top: Table, dimensions: int) -> tuple[Entity, ...]:
    """The obstacles, walls, forces and emitters listed in a table, at normalised positions."""
    discs, walls = top.tables("obstacles", Obstacle.most), top.tables("walls", Obstacle.most)
    if len(discs) + len(walls) > Obstacle.most:
        raise top.error(f"A world holds at most {Obstacle.most} obstacles and walls together.")
    return (
        *(_placed(table, Obstacle((0.0, 0.0)), dimensions) for table in discs),
        *(_wall(table, dimensions) for table in walls),
        *(_force(table, dimensions) for table in top.tables("forces", Force.most)),
        *(_emitter(table, dimensions) for table in top.tables("emitters", Emitter.most)),
    )


def _species(listed: Table) -> tuple[Species, ...]:
    """The species, each with a colour and a shape of its own unless told otherwise. None means the usual three."""
    shared = listed.table(EVERY_SPECIES)
    if not listed.content.keys() - {EVERY_SPECIES}:
        listed = Table(listed.path, _USUAL_SPECIES, listed.where)
    names = [name for name in listed.content if name != EVERY_SPECIES]
    if len(names) > MAX_SPECIES:
        raise listed.error(f"A world needs 1 to {MAX_SPECIES} species, not {len(names)}.")
    spare_colours = (colour for name, colour in COLOURS.items() if name not in names)
    species = []
    for name, shape in zip(names, SHAPES, strict=False):
        table = listed.table(name)
        with table.blamed():
            plain = Species(name, table.names("hunts"), colour=COLOURS.get(name) or next(spare_colours), shape=shape)
            species.append(table.settings(shared.settings(plain), also=["hunts"]))
    for each in species:
        for prey in each.hunts:
            if prey not in names:
                raise listed.table(each.name).error(unknown("species in hunts", prey, names))
    with listed.blamed():
        check_species(species)
    return tuple(species)


def _flock(table: Table, species: tuple[Species, ...], dimensions: int) -> Flock:
    flock = table.settings(Flock(species[0].name, (0.5, 0.5)), also=["species", "position"])
    with table.blamed():
        chosen = species[index_of(table.get("species", flock.species if len(species) == 1 else None), species)]
    return dataclasses.replace(flock, species=chosen.name, position=table.point("position", dimensions))


def _placed(table: Table, entity: Entity, dimensions: int, also: Iterable[str] = ()) -> Entity:
    return table.settings(entity, ["position", *also]).moved_to(table.point("position", dimensions))


def _wall(table: Table, dimensions: int) -> Entity:
    radius = table.settings(Wall((0.0, 0.0)), also=["start", "end"]).radius
    start, end = (table.point(key, dimensions, WALL_OVERHANG) for key in ("start", "end"))
    if len(start) != len(end):
        raise table.error("start and end must have the same number of coordinates.")
    return dataclasses.replace(Wall.between(start, end), radius=radius)


def _force(table: Table, dimensions: int) -> Entity:
    table.allow(["kind", "position", *Force.declared()])
    return _placed(table, FORCES[table.choice("kind", FORCES)]((0.0, 0.0)), dimensions, ["kind"])


def _emitter(table: Table, dimensions: int) -> Entity:
    plain = emitter_kinds()[table.choice("kind", emitter_kinds())] if "kind" in table else Emitter((0.0, 0.0))
    return _placed(table, plain, dimensions, ["kind"])
