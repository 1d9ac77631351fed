"""Reads Onslaught's arena, and the file of its waves and grounds."""

import functools
from pathlib import Path

from game.arcade.onslaught.waves import HUNTERS, Campaign, Wave
from game.sim.entities import Entity
from game.storage.assets import asset
from game.storage.toml import entities, scenarios
from game.storage.toml.tables import Table


@functools.cache
def built_in() -> Campaign:
    return load(asset("onslaught", "waves.toml"))


def load(path: Path) -> Campaign:
    arena = scenarios.load(asset("onslaught", "arena.toml"))
    top = Table.read(path)
    top.allow(["waves", "grounds"])

    def entities_in(table: Table) -> tuple[Entity, ...]:
        return entities.entities_in(table, 2, arena.kinds, [each.name for each in arena.species])[1]

    def wave(table: Table) -> Wave:
        hunter = table.table("hunter").settings(arena.species[HUNTERS])
        plain = Wave(table.text("title"), table.text("advice"), hunter, entities_in(table))
        return table.settings(plain, also=["title", "advice", "hunter", *entities.TABLES])

    for table in top.tables("grounds"):
        table.allow(entities.TABLES)
    waves = tuple(map(wave, top.tables("waves")))
    grounds = tuple(map(entities_in, top.tables("grounds")))
    if len(waves) < 2 or not grounds:
        raise top.error("It needs at least two [[waves]] and one [[grounds]].")
    return Campaign(arena, waves, grounds)
