"""Writes a world's present set-up as a scenario file, as short as a person would type it."""

import collections
import dataclasses
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from game.sim.base.settings import Settings
from game.sim.base.units import Point
from game.sim.editing.commands import Spawn
from game.sim.model.emitter import Emitter
from game.sim.model.releases import Flock
from game.sim.model.species import Species
from game.sim.model.world_settings import MAX_BOIDS, MAX_EXTENT, WorldSettings
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation
from game.sim.space.entity import Entity
from game.sim.space.forces import Force
from game.sim.space.obstacles import Wall
from game.storage import atomic
from game.storage.toml import scenarios

DIGITS = 6  # of a normalised coordinate


def write(simulation: Simulation, path: Path) -> None:
    atomic.write(path, text(simulation))


def text(simulation: Simulation) -> str:
    """The settings and things as they are now, with the flocks that the world began with or was given."""
    scenario = _present_set_up(simulation)
    top = {"version": scenarios.VERSION, "title": scenario.title, "about": scenario.about, "hint": scenario.hint}
    top["dimensions"] = scenario.dimensions
    blocks = [_lines({key: value for key, value in top.items() if value})]
    world = {"boids": scenario.settings.boids} | _changes(scenario.settings, WorldSettings())
    blocks.append(f"[world]\n{_lines(world)}")
    for each in scenario.species:
        looks = {"hunts": list(each.hunts), "colour": each.colour, "shape": each.shape}
        heading = tomli_w.dumps({"species": {each.name: {}}})
        blocks.append(heading + _lines(looks | _changes(each, Species(each.name))))
    for flock in scenario.flocks:
        place = {"species": flock.species, "position": _rounded(flock.position), "count": flock.count}
        blocks.append(f"[[flocks]]\n{_lines(place | _changes(flock, Flock(flock.species, flock.position)))}")
    for entity in scenario.entities:
        blocks.append(f"[[{'walls' if isinstance(entity, Wall) else entity.plural}]]\n{_lines(_described(entity))}")
    return "\n".join(blocks)


def _present_set_up(simulation: Simulation) -> Scenario:
    """A world that grew to fit its boids has its size written out, so that nothing in it grows a second time."""
    state, scenario = simulation.state, simulation.scenario
    scenario = dataclasses.replace(scenario, settings=simulation.timeline.origin.settings)
    began_with, shrink = len(simulation.timeline.origin.boids), tuple(1 / extent for extent in state.size)
    flocks = [each.changed({"spread": min(each.spread * scenario.growth, MAX_EXTENT)}) for each in scenario.flocks]
    settings, species = state.settings, state.species
    if len(state.boids) != began_with:
        settings = settings.changed({"boids": len(state.boids)})
        flocks = flocks + _released(simulation) if flocks or not began_with else []
        if not flocks and len(state.boids):
            shares = (round(100 * count / len(state.boids), 2) for count in state.counts().values())
            species = tuple(each.changed({"share": share}) for each, share in zip(species, shares, strict=True))
    entities = tuple(entity.stretched(shrink) for entity in state.entities.values())
    flocks = flocks[: scenarios.MAX_FLOCKS]
    present = dataclasses.replace(scenario, settings=settings, species=species, flocks=tuple(flocks), entities=entities)
    if present.size == state.size and present.growth == 1:
        return present
    extents = ("width", "height") if scenario.dimensions == 2 else ("width", "depth", "height")
    return present.tuned(dict(zip(extents, state.size, strict=True)))


def _released(simulation: Simulation) -> list[Flock]:
    """The boids that a player has spawned, as flocks. Those spawned at much the same place count as one."""
    size, timeline = simulation.state.size, simulation.timeline
    groups: dict[tuple[str, Point], list[Spawn]] = collections.defaultdict(list)
    for entry in timeline.log[: timeline.applied]:
        if isinstance(spawn := entry.command, Spawn):
            place = tuple(round(x / extent, 1) for x, extent in zip(spawn.position, size, strict=True))
            groups[spawn.species.strip().lower(), place].append(spawn)
    flocks = []
    for (species, _), spawns in groups.items():
        first, count = spawns[0], min(sum(each.count for each in spawns), MAX_BOIDS)
        position = tuple(min(max(x / extent, 0), 1) for x, extent in zip(first.position, size, strict=True))
        heading = round(math.degrees(first.heading or 0) % 360, 1)
        flocks.append(
            Flock(species, position, count, min(first.spread, MAX_EXTENT), heading, first.heading is not None)
        )
    return flocks


def _described(entity: Entity) -> dict[str, Any]:
    plain = type(entity)(entity.position)
    place: dict[str, Any] = {"position": _rounded(entity.position)}
    if isinstance(entity, Wall):
        pairs = list(zip(entity.position, entity.axis, strict=False))
        place = {"start": _rounded(tuple(x - h for x, h in pairs)), "end": _rounded(tuple(x + h for x, h in pairs))}
    elif isinstance(entity, Force):
        place = {"kind": type(entity).__name__.lower()} | place
    elif isinstance(entity, Emitter) and entity.kind in scenarios.emitter_kinds():
        plain, place = scenarios.emitter_kinds()[entity.kind], {"kind": entity.kind} | place
    return place | _changes(entity, plain)


def _changes(settings: Settings, plain: Settings) -> dict[str, Any]:
    return {name: value for name, value in settings.values().items() if value != getattr(plain, name)}


def _rounded(point: Point) -> list[float]:
    return [round(x, DIGITS) for x in point]


def _lines(values: Mapping[str, object]) -> str:
    """`key = value` lines. tomli-w would spread each list over several."""
    return "".join(f"{key} = {_written(value)}\n" for key, value in values.items())


def _written(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]"
    return tomli_w.dumps({"x": value}).removeprefix("x = ").rstrip("\n")
