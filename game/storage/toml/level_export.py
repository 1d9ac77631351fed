"""Writes a level as one file, solution included. Reading it back gives the same level."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path

from game.arcade.budget import Budget, TapBudget, WireBudget
from game.arcade.challenge import Challenge
from game.arcade.goal import GOALS, Goal
from game.arcade.goals import TurnOn
from game.sim.base.units import Point
from game.sim.editing.releases import DIGITS
from game.storage import atomic
from game.storage.toml import messages, solutions
from game.storage.toml.scenario_export import block, scenario_text


def write(level: Challenge, path: Path) -> None:
    atomic.write(path, text(level))


def text(level: Challenge) -> str:
    return messages.marked("\n".join(_blocks(level)))


def kind_of(goal: Goal) -> str:
    return next(name for name, kind in GOALS.items() if type(goal) is kind)


def normalised(place: Point, size: Point) -> Point:
    """A place as a level file gives it: each coordinate as a fraction of the world's size."""
    return tuple(round(min(max(x / extent, 0.0), 1.0), DIGITS) for x, extent in zip(place, size, strict=True))


def _blocks(level: Challenge) -> Iterator[str]:
    goal = level.goal
    yield block("", {"chapter": level.chapter} if level.chapter else {}) + scenario_text(
        dataclasses.replace(level.scenario, seed=level.seed)
    )
    marks = [int(mark) if mark == int(mark) else mark for mark in level.thresholds]
    yield block("[goal]", {"kind": kind_of(goal), **_keys(goal), "stars": marks})
    for place in goal.places:
        yield block("[[places]]", {"position": normalised(place, level.scenario.size)})
    for zone in level.no_build:
        low, high = (normalised(corner, level.scenario.size) for corner in (zone.low, zone.high))
        keys = {"position": low, "radius": zone.radius} if zone.is_circle else {"start": low, "end": high}
        yield block("[[no_build]]", keys)
    for tool in level.tools:
        yield block("[[tools]]", _keys(tool))
    for hint in level.hints:
        yield block("[[hints]]", {"text": hint.text} | ({} if hint.until == 1 else {"until": hint.until}))
    if level.solution:
        yield solutions.text_of(level.solution)


def _keys(record: Goal | Budget) -> dict[str, object]:
    """The record's names, ids and settings. A setting that is off by default and still off is left out."""
    fields = {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
    names: dict[str, object] = {key: value for key, value in fields.items() if isinstance(value, str) and value}
    match record:
        case TurnOn():
            names["relay"] = record.relay
        case TapBudget():
            names["emits"] = record.emitter.kind
        case WireBudget():
            names |= {key: fields[key] for key in ("open", "sealed") if fields[key]}
    return names | {key: value for key, value in record.values().items() if value or record.declared()[key].default}
