"""How rocks, walls, forces, emitters and parts stand in a scenario file, both read and written."""

import dataclasses
import functools
import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from game.sim.base.errors import brief, is_printable, unknown
from game.sim.base.settings import Settings
from game.sim.build import ends_of
from game.sim.entities import FORCES, PARTS, Barrier, Emitter, Entity, Force, Nest, Obstacle, Wall
from game.sim.entities.entity import NEEDS
from game.sim.model.state import MAX_ID
from game.storage.assets import asset
from game.storage.toml.tables import Table

TABLES = ("obstacles", "walls", "forces", "emitters", "parts")  # the order in which their entities get ids
MOST_KINDS = 100  # that a player can keep
MOST_KINDS_IN_FILE = 1000  # an export lists the world's own kinds, and also the kept ones that its emitters use
LONGEST_KIND_NAME = 24
WALL_OVERHANG = 2  # worlds; a wall that crosses a seam has an end outside the unit square
_MOST = {"obstacles": Obstacle.most, "walls": Obstacle.most, "forces": Force.most, "emitters": Emitter.most}
SOURCES = "sensor, drain, clock, button or relay"
_ORIGIN = (0.0, 0.0)
_ENDS = ("start", "end")  # the keys that place a wall or a gate
_TABLES_OF_ONE_KIND = ("obstacles", "walls")  # these need no `kind`

# How to read each field that is neither a place nor a setting, given the table and the names of the world's species.
_Reader = Callable[[Table, Sequence[str]], object]
_OTHER_FIELDS: dict[str, _Reader] = {
    "stroke": lambda table, species: table.whole("stroke", MAX_ID, 0),
    "passes": lambda table, species: table.names("passes"),
    "acts_on": lambda table, species: table.names("acts_on"),
    "species": lambda table, species: table.choice("species", species, species[0] if len(species) == 1 else None),
    "wires": lambda table, species: ids_in(table, "wires"),
    "inverted_wires": lambda table, species: ids_in(table, "inverted_wires"),
    "needs": lambda table, species: table.choice("needs", NEEDS, Entity.needs),
}


def ids_in(table: Table, key: str) -> tuple[int, ...]:
    given = table.get(key, [])
    ids = given if isinstance(given, list) else [given]
    if not all(type(each) is int for each in ids):
        raise table.error(f"{key} must list the ids of things, such as [3, 4], not {brief(given)}.")
    return tuple(ids)


@functools.cache
def _built_in_kinds() -> Mapping[str, Emitter]:
    top = Table.read(asset("emitters.toml"))
    return {name: top.table(name).settings(Emitter(_ORIGIN, name)) for name in top.content}


def emitter_kinds(own: Iterable[Emitter] = ()) -> dict[str, Emitter]:
    """The ready-made emitters by name, and then a scenario's `own`. Each stands at (0, 0), so use `moved_to`."""
    return {**_built_in_kinds(), **{each.kind: each for each in own}}


def kinds_in(listed: Table) -> tuple[Emitter, ...]:
    """The kinds of emitter that `[kinds.NAME]` tables define. Each may start from a built-in `kind`."""
    if len(listed.content) > MOST_KINDS_IN_FILE:
        raise listed.error(f"It has {len(listed.content):,} kinds, and the most allowed is {MOST_KINDS_IN_FILE:,}.")
    kinds = []
    for name in listed.content:
        if not (0 < len(name) <= LONGEST_KIND_NAME and is_printable(name)):
            raise listed.error(
                f"A kind's name must be 1 to {LONGEST_KIND_NAME} printable characters, not {brief(name)}."
            )
        table = listed.table(name)
        kinds.append(dataclasses.replace(table.settings(_emitter(table, _built_in_kinds()), ["kind"]), kind=name))
    return tuple(kinds)


def entities_in(
    top: Table, dimensions: int, kinds: Iterable[Emitter], species: Sequence[str]
) -> tuple[tuple[int, ...], tuple[Entity, ...]]:
    """The ids, if any are given, and the entities that a file lists, at normalised positions."""
    tables = [(name, table) for name in TABLES for table in top.tables(name, _MOST.get(name, 1000))]
    known = emitter_kinds(kinds)
    entities = tuple(_entity(name, table, dimensions, known, species) for name, table in tables)
    for entity in {each.plural: each for each in entities}.values():
        if sum(each.plural == entity.plural for each in entities) > entity.most:
            family = "obstacles and walls together" if isinstance(entity, Obstacle) else entity.plural
            raise top.error(f"A world holds at most {entity.most} {family}.")
    given = [table.whole("id", MAX_ID - 1) if "id" in table else None for _, table in tables]
    spare = itertools.count(max((id for id in given if id is not None), default=-1) + 1)
    ids = tuple(next(spare) if id is None else id for id in given)
    if max(ids, default=0) >= MAX_ID:
        raise top.error("No ids are left for the things that have none. Use smaller ids.")
    sources = {id for id, entity in zip(ids, entities, strict=True) if entity.sends_signal}
    for (_, table), entity in zip(tables, entities, strict=True):
        if strays := set(entity.wired_from) - sources:
            raise table.error(f"It has a wire from {min(strays)}, but no {SOURCES} has that id.")
    return ids if ids != tuple(range(len(ids))) else (), entities


def _entity(name: str, table: Table, dimensions: int, kinds: Mapping[str, Emitter], species: Sequence[str]) -> Entity:
    plain: Entity
    if name == "emitters":
        plain = _emitter(table, kinds)
    elif name in ("forces", "parts"):
        classes: Mapping[str, type[Entity]] = FORCES if name == "forces" else PARTS
        if "kind" not in table:  # perhaps it is misspelt
            every = (key for each in classes.values() for key in [*each.declared(), *_other_fields(each(_ORIGIN))])
            table.allow(["kind", "position", "id", *dict.fromkeys(every)])
        plain = classes[table.choice("kind", classes)](_ORIGIN)
    else:
        plain = (Wall if name == "walls" else Obstacle)(_ORIGIN)
    if plain.flat_only and dimensions != 2:
        raise table.error(f"A {plain.kind_name} works in 2D only.")
    keys, placed = _read_place(table, plain, dimensions)
    required = ["species"] if isinstance(plain, Nest) else []
    readers = {key: read for key, read in _other_fields(plain).items() if key in table or key in required}
    fields: dict[str, Any] = {key: read(table, species) for key, read in readers.items()}
    kind = [] if name in _TABLES_OF_ONE_KIND else ["kind"]
    with table.blamed():
        entity = dataclasses.replace(table.settings(placed, [*kind, *keys, *_other_fields(plain), "id"]), **fields)
    if stranger := next((each for each in entity.species_named if each not in species), None):
        raise table.error(unknown("species", stranger, species))
    return entity


def _read_place(table: Table, plain: Entity, dimensions: int) -> tuple[Sequence[str], Entity]:
    """The keys that say where an entity is, and `plain` moved there."""
    if isinstance(plain, Barrier):
        start, end = (table.point(key, dimensions, WALL_OVERHANG) for key in _ENDS)
        if len(start) != len(end):
            raise table.error("start and end must have the same number of coordinates.")
        return _ENDS, plain.with_ends(start, end)
    for index, key in enumerate(plain.place_fields):
        plain = plain.with_anchor(index, table.point(key, dimensions, 0 if key == "position" else WALL_OVERHANG))
    return plain.place_fields, plain


def _other_fields(entity: Entity) -> dict[str, _Reader]:
    return {name: read for name, read in _OTHER_FIELDS.items() if hasattr(entity, name)}


def _emitter(table: Table, kinds: Mapping[str, Emitter]) -> Emitter:
    return kinds[table.choice("kind", kinds)] if "kind" in table else Emitter(_ORIGIN)


def table_of(entity: Entity) -> str:
    """The one of `TABLES` that an entity is listed under."""
    return "parts" if type(entity) in PARTS.values() else "walls" if isinstance(entity, Wall) else entity.plural


def keys_of(entity: Entity, kinds: Mapping[str, Emitter]) -> dict[str, Any]:
    """What an entity's table holds: where it is, and the settings in which it differs from its kind."""
    plain = kinds.get(entity.kind, Emitter(_ORIGIN)) if isinstance(entity, Emitter) else type(entity)(_ORIGIN)
    named = entity.kind in kinds if isinstance(entity, Emitter) else table_of(entity) not in _TABLES_OF_ONE_KIND
    keys: dict[str, Any] = {"kind": entity.kind_name} if named else {}
    if isinstance(entity, Barrier):
        keys |= dict(zip(_ENDS, ends_of(entity), strict=True))
    else:
        keys |= dict(zip(entity.place_fields, entity.places(), strict=True))
    for name in _other_fields(entity):
        if name == "passes" or getattr(entity, name) != getattr(type(entity), name):  # the class has the default
            keys[name] = getattr(entity, name)
    return keys | changes(entity, plain)


def changes(settings: Settings, plain: Settings) -> dict[str, Any]:
    """The values in which `settings` differ from `plain`."""
    return {name: value for name, value in settings.values().items() if value != getattr(plain, name)}
