"""Reads challenge files: a scenario with a goal, a budget of tools, marks for the stars, hints and a solution."""

import dataclasses
import functools
from pathlib import Path
from typing import NamedTuple

from game.arcade.budget import (
    BUDGETS,
    Budget,
    FlyBudget,
    FogBudget,
    PaintBudget,
    PlaceBudget,
    TapBudget,
    TuneBudget,
    WireBudget,
)
from game.arcade.challenge import MOST_STARS, Challenge, Hint, things_of
from game.arcade.goal import GOALS, Goal
from game.arcade.goals import LONGEST_LABEL, Sort, TurnOn
from game.arcade.no_build import MAX_ZONES, NoBuildZone
from game.sim.base.errors import InputError, brief
from game.sim.base.settings import Setting
from game.sim.base.space import Space
from game.sim.base.units import Point
from game.sim.editing import placement, tuning
from game.sim.entities import Relay
from game.sim.model.state import MAX_ID
from game.sim.model.world_settings import MAX_EXTENT
from game.sim.scenario import Scenario
from game.storage.assets import asset
from game.storage.toml import scenarios, solutions
from game.storage.toml.entities import emitter_kinds, ids_in
from game.storage.toml.tables import Table

MAX_TOOLS = 8
MAX_PLACES = 50
USUAL_SEED = 1
PASTED = Path("Pasted level")
ZONE_RADIUS = Setting("radius", 0.1, "The radius of a round no-build zone.", 0.001, MAX_EXTENT, "u")


class Folder(NamedTuple):
    """The levels that were read from one folder."""

    levels: tuple[Challenge, ...]
    problems: tuple[str, ...]  # a message for each file that could not be read


def built_in() -> tuple[Challenge, ...]:
    """The levels that ship with the game, in the order of their files' numbers."""
    return built_in_folder().levels


@functools.cache
def built_in_folder() -> Folder:
    return load_folder(asset("challenges"))


@functools.cache
def score_attack_arena() -> Scenario:
    return scenarios.load(asset("score_attack.toml"))


def load_folder(folder: Path) -> Folder:
    """Every level in a folder, in the order of the files' names. A bad file is reported and skipped."""
    levels = []
    problems = []
    for path in sorted(folder.glob(f"*{scenarios.SUFFIX}")):
        try:
            levels.append(load(path))
        except InputError as error:
            problems.append(str(error))
    return Folder(tuple(levels), tuple(problems))


def is_level(what: Table | Path) -> bool:
    """Whether a file has a goal. An unreadable file gives False, and the code that opens it next reports the error."""
    try:
        return "goal" in (what if isinstance(what, Table) else Table.read(what, scenarios.VERSION))
    except InputError:
        return False


def load(path: Path) -> Challenge:
    return from_table(Table.read(path, scenarios.VERSION))


def from_text(text: str) -> Challenge:
    """The level in text that was pasted. There is no file name, so the level's name is made from its title."""
    level = from_table(Table.parse(text, PASTED, scenarios.VERSION))
    return dataclasses.replace(level, name="-".join(level.scenario.title.lower().split()))


def name_of(path: Path) -> str:
    """The file's name without its number, so that levels can be put in another order."""
    return path.stem.lstrip("0123456789-") or path.stem


def stars_key(challenge: Challenge) -> str:
    """The key under which a level's stars are stored. A player's level never has the key of a built-in one."""
    return challenge.name if any(challenge is each for each in built_in()) else f"own/{challenge.name}"


def from_table(top: Table) -> Challenge:
    scenario = scenarios.from_table(top, also=["goal", "places", "tools", "hints", "solution", "chapter", "no_build"])
    goal = _goal(top, scenario)
    tools = tuple(_tool(table, scenario, goal) for table in top.tables("tools", MAX_TOOLS))
    if len({(tool.kind, tool.variant) for tool in tools}) < len(tools):
        raise top.error("Each kind of tool may be listed only once, or once for each species, layer or emitter.")
    if not all(goal.mode.allows(tool) for tool in tools):
        raise top.error("With by_parts, every tool must be one that places something that stays, and not a button.")
    if any(isinstance(tool, FlyBudget) for tool in tools) and not scenario.settings.boids:
        raise top.error("The tool fly needs a boid, and this world has none.")
    hints = tuple(_hint(table, tools) for table in top.tables("hints"))
    seed = USUAL_SEED if scenario.seed is None else scenario.seed
    solution = solutions.replay_in(top.table("solution")) if "solution" in top else None
    thresholds = _thresholds(top.table("goal"), goal)
    chapter = top.text("chapter", "")
    zones = tuple(_zone(table, scenario) for table in top.tables("no_build", MAX_ZONES))
    return Challenge(name_of(top.path), scenario, seed, goal, tools, thresholds, hints, solution, chapter, zones)


def _zone(table: Table, scenario: Scenario) -> NoBuildZone:
    def place(key: str) -> Point:
        return tuple(x * extent for x, extent in zip(table.point(key), scenario.size, strict=True))

    table.allow(["position", "radius", "start", "end"])
    if scenario.dimensions != 2:
        raise table.error("A no-build zone works in 2D only.")
    if table.content.keys() == {"position", "radius"}:
        with table.blamed():
            return NoBuildZone.circle(place("position"), float(ZONE_RADIUS.check(table.get("radius"))))
    if table.content.keys() == {"start", "end"}:
        return NoBuildZone.rectangle(place("start"), place("end"))
    raise table.error("Give a position and a radius for a circle, or a start and an end for a rectangle's corners.")


def _goal(top: Table, scenario: Scenario) -> Goal:
    table = top.table("goal")
    kind = GOALS[table.choice("kind", GOALS)]
    species = table.choice("species", [each.name for each in scenario.species]) if kind.has_species else ""
    space = Space(scenario.size, False, scenario.settings.ground * scenario.size[-1])
    places = []
    for place in top.tables("places", MAX_PLACES):
        place.allow(["position"])
        places.append(placement.to_world(place.point("position", scenario.dimensions), space))
    if len(places) < kind.least_places:
        needs = "a place" if kind.least_places == 1 else f"{kind.least_places} places"
        raise table.error(f"This kind of goal needs {needs}: add a [[places]] table with a position.")
    if kind is Sort and len(places) > len(scenario.species):
        raise table.error("There are more pens than species to sort into them.")
    if kind is TurnOn:
        return table.settings(_relay_goal(table, scenario), also=["kind", "stars", "relay", "label"])
    other_keys = ["kind", "stars", "species"] if species else ["kind", "stars"]
    return table.settings(kind(species, tuple(places)), also=other_keys)


def _relay_goal(table: Table, scenario: Scenario) -> TurnOn:
    relay = table.whole("relay", MAX_ID)
    if not isinstance(things_of(scenario).get(relay), Relay):
        raise table.error(f"relay must be the id of a relay, and no relay has the id {relay}.")
    label = table.text("label", "")
    if len(label) > LONGEST_LABEL:
        raise table.error(f"label must be at most {LONGEST_LABEL} characters, to fit in the top bar.")
    return TurnOn(relay=relay, label=label)


def _thresholds(table: Table, goal: Goal) -> tuple[float, ...]:
    marks = table.get("stars")
    numbers = isinstance(marks, list) and all(type(mark) in (int, float) and 0 <= mark < 1e9 for mark in marks)
    if numbers and len(marks) == MOST_STARS and marks == sorted(marks, reverse=not goal.by_points):
        return tuple(map(float, marks))
    order = goal.scoring.order
    raise table.error(f"stars must be the marks for one, two and three stars ({order}), not {brief(marks)}.")


def _tool(table: Table, scenario: Scenario, goal: Goal) -> Budget:
    kind = table.choice("kind", BUDGETS)
    tool = BUDGETS[kind].budget(kind)
    other_keys = ["kind"]
    if isinstance(tool, TuneBudget):
        other_keys.append("name")
    elif isinstance(tool, TapBudget):
        other_keys.append("emits")
        kinds = emitter_kinds(scenario.kinds)
        tool = tool.of_kind(kinds[table.choice("emits", (name for name in kinds if name != "fog"), "water")])
    elif isinstance(tool, WireBudget):
        other_keys += ["open", "sealed"]
        tool = WireBudget(kind, open=_open_things(table, scenario, goal), sealed=_things_in(table, "sealed", scenario))
    elif isinstance(tool, PaintBudget):
        other_keys.append("layer")
        layers = [each.name for each in scenario.layers]
        if not layers:
            raise table.error("There is no [layers.NAME] table to paint.")
        tool = dataclasses.replace(tool, layer=table.choice("layer", layers, layers[0] if len(layers) == 1 else None))
    if tool.per_species:
        other_keys.append("species")
    tool = table.settings(tool, also=other_keys)
    if tool.needs_species or "species" in table:
        names = [each.name for each in scenario.species]
        tool = tool.for_species(table.choice("species", names, names[0] if len(names) == 1 else None))
    if isinstance(tool, FogBudget):
        tool = dataclasses.replace(tool, emitter=emitter_kinds(scenario.kinds)["fog"])
    if isinstance(tool, PlaceBudget):
        with table.blamed():
            if not tool.template.works_in_3d and scenario.dimensions != 2:
                raise InputError(f"A {kind} works in 2D only.")
    if isinstance(tool, TuneBudget):
        tool = dataclasses.replace(tool, name=table.text("name").lower())
        with table.blamed():
            for end in (tool.low, tool.high):
                tuning.tuned(scenario.settings, scenario.species, tool.name, end)
        if tool.low >= tool.high:
            raise table.error("low must be less than high.")
    return tool


def _open_things(table: Table, scenario: Scenario, goal: Goal) -> tuple[int, ...]:
    if scenario.dimensions != 2:
        raise table.error("A wire works in 2D only.")
    ids = _things_in(table, "open", scenario)
    if isinstance(goal, TurnOn) and goal.relay in ids:
        raise table.error("The goal's relay cannot be open to the player's wires.")
    return ids


def _things_in(table: Table, key: str, scenario: Scenario) -> tuple[int, ...]:
    """The ids that a key lists, in order. Each must be the id of one of the level's things."""
    ids = set(ids_in(table, key))
    if strays := ids - things_of(scenario).keys():
        raise table.error(f"{key} lists {min(strays)}, but nothing has that id.")
    return tuple(sorted(ids))


def _hint(table: Table, tools: tuple[Budget, ...]) -> Hint:
    table.allow(["text", "until"])
    until = table.get("until", 1)
    if type(until) in (int, float) and 0 <= until <= 1:
        return Hint(table.text("text"), float(until))
    if not isinstance(until, str):
        raise table.error(f"until must be a kind of tool or a share from 0 to 1, not {brief(until)}.")
    return Hint(table.text("text"), table.choice("until", [*(tool.kind for tool in tools), "boost"]))
