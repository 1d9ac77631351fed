"""Reads scenario files: the built-in ones by name, and a user's by path, in the same way."""

import collections
import dataclasses
import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from game.sim.base.errors import InputError, brief, unknown
from game.sim.base.rng import check_seed
from game.sim.model.layer import Layer, check_layers
from game.sim.model.releases import ErasedArea, Flock, PlacedBoids, Release, RemovedBoids
from game.sim.model.species import COLOURS, EVERY_SPECIES, MAX_SPECIES, SHAPES, Species, check_species, index_of
from game.sim.model.state import MAX_ID
from game.sim.model.world_settings import WorldSettings
from game.sim.scenario import USUAL, Scenario
from game.storage.assets import asset
from game.storage.paths import PathLike, as_path
from game.storage.toml import entities, layers
from game.storage.toml.tables import Table

VERSION = 1
SUFFIX = ".toml"
PASTED_WORLD = Path("Pasted world")  # the file name of pasted text in messages, and its title if it has none
MAX_FLOCKS = 256  # of each species; a limit on all together could be passed by adding a species, which adds a flock
MAX_RELEASES = 10_000

_TEXTS = ("title", "about", "hint")
_KEYS = (
    *_TEXTS,
    "version",
    "seed",
    "dimensions",
    "world",
    "species",
    "flocks",
    "releases",
    "kinds",
    "layers",
    "paint",
    *entities.TABLES,
)
_USUAL_SPECIES = {"red": {"hunts": "blue"}, "blue": {"hunts": "green"}, "green": {"hunts": "red"}}


def built_in() -> list[str]:
    """The names of the scenarios that ship with the game."""
    return sorted(path.stem for path in asset("scenarios").glob(f"*{SUFFIX}"))


def names_bug_problem(what: PathLike) -> bool:
    return isinstance(what, str) and what.strip().lower() == "bugs"


def names_versus(what: PathLike) -> bool:
    return isinstance(what, str) and what.strip().lower() == "versus" and not os.path.isfile(what)


def locate(what: PathLike, also: Iterable[str] = ()) -> Path:
    """The file that a built-in name or a path stands for.

    For a mistyped name, the error suggests the most similar of the built-in names and the names in `also`.
    """
    path = as_path(what)
    if isinstance(what, str):
        if (name := what.strip().lower()) in built_in():
            return asset("scenarios", name + SUFFIX)
        if what == path.stem and not os.path.isfile(path):
            if names_bug_problem(what):
                raise InputError("The bug problem is not a scenario: see 'flockyard bugs --help', or game.Pursuit.")
            if names_versus(what):
                raise InputError("Versus is a game, and not a scenario: open it with 'flockyard play versus'.")
            raise unknown("built-in name or file", what, sorted([*built_in(), *also]))
    return path


def load(what: PathLike) -> Scenario:
    """The scenario with this built-in name, or in this file."""
    return from_table(Table.read(locate(what), VERSION))


def pasted(text: str) -> Table:
    """The top-level table of TOML text that comes from the clipboard."""
    return Table.parse(text, PASTED_WORLD, VERSION)


def from_text(text: str) -> Scenario:
    return from_table(pasted(text))


def from_table(top: Table, also: Iterable[str] = ()) -> Scenario:
    """The scenario that a file's top level describes. The keys in `also` are allowed, and left for the caller."""
    top.allow([*_KEYS, *also])
    dimensions = top.get("dimensions", 2)
    if dimensions not in tuple(USUAL):
        raise top.error(f"dimensions must be 2 or 3, not {brief(dimensions)}.")
    dimensions = int(dimensions)
    layer_list = layers.layers_in(top.table("layers"))
    species = _species(top.table("species"), layer_list)
    flocks = _flocks(top, species, dimensions)
    world = top.table("world")
    with top.blamed():
        boids = sum(flock.count for flock in flocks) if flocks and "boids" not in world else USUAL[dimensions][1]
        settings = world.settings(WorldSettings(boids=boids))
        title = top.text("title", "") or top.path.stem.capitalize()
        about = top.text("about", "")
        hint = top.text("hint", "")
        seed = check_seed(top.get("seed")) if "seed" in top else None
        kinds = entities.kinds_in(top.table("kinds"))
        ids, listed = entities.entities_in(top, dimensions, kinds, [each.name for each in species])
        releases = tuple(_release(table, species, dimensions) for table in top.tables("releases", MAX_RELEASES))
        scenario = Scenario(
            title, species, settings, dimensions, flocks, listed, about, hint, seed, ids, releases, kinds, layer_list
        )
        return dataclasses.replace(scenario, strokes=layers.strokes_in(top, layer_list))


def _species(listed: Table, layer_list: tuple[Layer, ...]) -> tuple[Species, ...]:
    """The species in the `[species]` table, or red, blue and green if it lists none.

    Each gets a different colour and shape, unless the file gives them.
    """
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
            colour = COLOURS.get(name) or next(spare_colours)
            attraction = tuple((shared.table("attraction").content | table.table("attraction").content).items())
            plain = Species(name, table.names("hunts"), attraction, colour=colour, shape=shape)
            becomes = table.text("becomes", shared.text("becomes", "")).lower()
            plain = dataclasses.replace(plain, becomes=becomes, **layers.use_of_layers(shared, table))
            check_layers(layer_list, [plain], dimensions=2)  # the scenario checks its own dimensions
            links = ["attraction", "becomes", *layers.USES]
            species.append(table.settings(shared.settings(plain, links), also=["hunts", *links]))
    for each in species:
        named = {
            "hunts": each.hunts,
            "attraction": tuple(dict(each.attraction)),
            "becomes": (each.becomes,),
            "becomes_on": tuple(dict(each.becomes_on).values()),
        }
        for key, others in named.items():
            if undefined := next((other for other in others if other not in names), None):
                raise listed.table(each.name).error(unknown(f"species in {key}", undefined, names))
    with listed.blamed():
        check_species(species)
    return tuple(species)


def _flocks(top: Table, species: tuple[Species, ...], dimensions: int) -> tuple[Flock, ...]:
    flocks = tuple(_flock(table, species, dimensions) for table in top.tables("flocks", MAX_FLOCKS * MAX_SPECIES))
    for name, count in collections.Counter(each.species for each in flocks).items():
        if count > MAX_FLOCKS:
            raise top.error(f"It has {count:,} flocks of {brief(name)}, and the most allowed is {MAX_FLOCKS}.")
    return flocks


def _flock(table: Table, species: tuple[Species, ...], dimensions: int, also: Iterable[str] = ()) -> Flock:
    flock = table.settings(Flock(species[0].name, (0.5, 0.5)), also=["species", "position", *also])
    return dataclasses.replace(flock, species=_named(table, species), position=table.point("position", dimensions))


def _named(table: Table, species: tuple[Species, ...]) -> str:
    """The table's species, which may be left out where there is only one."""
    with table.blamed():
        return species[index_of(table.get("species", species[0].name if len(species) == 1 else None), species)].name


def _release(table: Table, species: tuple[Species, ...], dimensions: int) -> Release:
    """Read one `[[releases]]` table: boids that are added or removed before the first tick."""
    match table.choice("kind", ("flock", "boids", "erase", "remove"), "flock"):
        case "boids":
            table.allow(["kind", "species", "positions", "headings"])
            positions = table.numbers("positions", dimensions)
            headings = table.numbers("headings")
            if len(positions) != len(headings) or (np.abs(positions - 0.5) > 0.5).any() or (abs(headings) > 1e3).any():
                raise table.error("Give one heading in radians for each position, and coordinates from 0 to 1.")
            return PlacedBoids(_named(table, species), positions, headings.astype(np.float32))
        case "erase":
            return table.settings(ErasedArea(table.point("position", dimensions)), also=["kind", "position"])
        case "remove":
            table.allow(["kind", "species", "ids"])
            name = _named(table, species) if "species" in table else ""
            return RemovedBoids(np.clip(table.numbers("ids"), -1, MAX_ID).astype(np.int32), name)
    return _flock(table, species, dimensions, ["kind"])
