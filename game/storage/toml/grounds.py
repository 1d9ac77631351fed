"""Reads the grounds of Versus."""

import dataclasses
import functools

from game.sim.model.releases import Flock
from game.sim.scenario import Scenario
from game.storage.assets import asset
from game.storage.toml import entities, scenarios
from game.storage.toml.tables import Table


@functools.cache
def built_in() -> tuple[Scenario, ...]:
    """Each ground as a whole scenario, with a flock of each species. Its `hint` is the ground's advice."""
    arena = scenarios.load(asset("versus", "arena.toml"))
    names = [each.name for each in arena.species]

    def ground(table: Table) -> Scenario:
        table.allow(["title", "advice", "starts", *entities.TABLES])
        ids, things = entities.entities_in(table, 2, arena.kinds, names)
        starts = table.numbers("starts", 2).tolist()
        flocks = tuple(Flock(name, tuple(start), aligned=False) for name, start in zip(names, starts, strict=True))
        title = table.text("title")
        return dataclasses.replace(
            arena, title=title, hint=table.text("advice"), entities=things, ids=ids, flocks=flocks
        )

    return tuple(map(ground, Table.read(asset("versus", "grounds.toml")).tables("grounds")))
