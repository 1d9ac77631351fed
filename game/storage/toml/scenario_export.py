"""Writes a build as a scenario file, as short as a person would type it. Reading it back gives the same build."""

import dataclasses
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from game.sim.entities import Emitter
from game.sim.model.releases import ErasedArea, Flock, PlacedBoids, Release, RemovedBoids
from game.sim.model.species import Species
from game.sim.model.world_settings import WorldSettings
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation
from game.storage import atomic
from game.storage.toml import entities, layers, messages, scenarios, writing
from game.storage.toml.entities import changes

MOST_LISTED = 10_000  # boids and releases that a file names one by one; more would make it too large to read


def write(simulation: Simulation, path: Path) -> None:
    atomic.write(path, text(simulation))


def text(simulation: Simulation) -> str:
    """A world's build and seed as TOML. The file runs as the world would after a reset, except for its `omissions`."""
    build = dataclasses.replace(simulation.build(), seed=simulation.seed)
    if not _releases_fit(build):
        build = dataclasses.replace(build, releases=())
    return messages.marked(scenario_text(build))


def omissions(simulation: Simulation) -> list[str]:
    """The parts of this world that a scenario file cannot hold, as phrases to show to the player."""
    rules = [f"the Python rule {name}" for name in simulation.latest_build.custom_weights]
    return rules + (
        [] if _releases_fit(simulation.build()) else [f"boids placed by hand, which are more than {MOST_LISTED:,}"]
    )


def scenario_text(scenario: Scenario) -> str:
    return "\n".join(_blocks(scenario))


def block(heading: str, values: Mapping[str, object]) -> str:
    """A table as text: its heading and `key = value` lines."""
    lines = "".join(f"{writing.assignment(key, value)}\n" for key, value in values.items())
    return f"{heading}\n{lines}" if heading else lines


def heading(*names: str) -> str:
    """A heading such as `[species.red]`, with each name in quotation marks if it needs them."""
    return f"[{'.'.join(map(writing.key, names))}]"


def _blocks(scenario: Scenario) -> Iterator[str]:
    texts = {"title": scenario.title, "about": scenario.about, "hint": scenario.hint}
    top = {"version": scenarios.VERSION, **{key: value for key, value in texts.items() if value}}
    if scenario.seed is not None:
        top["seed"] = scenario.seed
    yield block("", top | {"dimensions": scenario.dimensions})
    yield block("[world]", {"boids": scenario.settings.boids} | changes(scenario.settings, WorldSettings()))
    for layer in scenario.layers:
        yield block(heading("layers", layer.name), layers.keys_of_layer(layer))
    for each in scenario.species:
        identity = {"hunts": each.hunts, "colour": each.colour, "shape": each.shape}
        becomes = {"becomes": each.becomes} if each.becomes else {}
        yield block(heading("species", each.name), identity | becomes | changes(each, Species(each.name)))
        for key in ("attraction", *layers.USES):
            if pairs := getattr(each, key):
                yield block(heading("species", each.name, key), dict(pairs))
    for flock in scenario.flocks:
        yield block("[[flocks]]", _release(flock))
    for release in scenario.releases:
        yield block("[[releases]]", _release(release))
    yield from _entities(scenario)
    for keys in layers.keys_of_strokes(scenario.strokes):
        yield block("[[paint]]", keys)


def _entities(scenario: Scenario) -> Iterator[str]:
    """The tables of the scenario's own kinds of emitter, then those of its entities.

    The reader numbers entities in the order of their tables, so ids are written only if that would give different ones,
    or if wires refer to them.
    """
    known = entities.emitter_kinds(scenario.kinds)
    emitters = [each for each in scenario.entities if isinstance(each, Emitter)]
    others = {each.kind: each for each in reversed(emitters) if each.kind not in (*known, Emitter.kind)}
    own = [*scenario.kinds, *others.values()]
    for kind in own:
        yield block(heading("kinds", kind.kind), changes(kind, Emitter((0.0, 0.0))))
    by_id = dict(zip(scenario.ids or range(len(scenario.entities)), scenario.entities, strict=True))
    order = sorted(by_id, key=lambda id: (entities.TABLES.index(entities.table_of(by_id[id])), id))
    numbered = order != list(range(len(order))) or any(each.wired_from for each in scenario.entities)
    for id in order:
        keys = entities.keys_of(by_id[id], entities.emitter_kinds(own))
        yield block(f"[[{entities.table_of(by_id[id])}]]", keys | ({"id": id} if numbered else {}))


def _release(release: Release) -> dict[str, Any]:
    match release:
        case Flock():
            place = {"species": release.species, "position": release.position, "count": release.count}
            return place | changes(release, Flock(release.species, release.position))
        case PlacedBoids():
            headings = [float(str(each)) for each in release.headings]  # the fewest digits for the same float32
            return {
                "kind": "boids",
                "species": release.species,
                "positions": release.positions.tolist(),
                "headings": headings,
            }
        case ErasedArea():
            return {"kind": "erase", "position": release.position, "radius": release.radius}
    assert isinstance(release, RemovedBoids)
    species = {"species": release.species} if release.species else {}
    return {"kind": "remove", **species, "ids": release.ids.tolist()}


def _releases_fit(build: Scenario) -> bool:
    """Whether the build's releases are few enough to be listed in a file."""

    def listed(each: Release) -> int:
        """The room that a release takes, counted in boids. Its table alone takes about as much as three."""
        if isinstance(each, PlacedBoids):
            return 3 + len(each.headings)
        if isinstance(each, RemovedBoids):
            return 3 + len(each.ids)
        return 3

    return sum(map(listed, build.releases)) <= MOST_LISTED
