"""Reads challenge files: a scenario with a goal, a budget of tools, marks for the stars, hints and a solution."""

import dataclasses
import functools
from pathlib import Path
from typing import NamedTuple

from game.arcade.budget import BUDGETS, Budget, FlyBudget, FogBudget, PlaceBudget, TuneBudget
from game.arcade.challenge import MOST_STARS, Challenge, Hint
from game.arcade.goal import GOALS, Goal
from game.arcade.goals import Sort
from game.sim.base.errors import InputError, brief
from game.sim.base.space import Space
from game.sim.editing import placement, tuning
from game.sim.scenario import Scenario
from game.storage.assets import asset
from game.storage.toml import scenarios, solutions
from game.storage.toml.entities import emitter_kinds
from game.storage.toml.tables import Table

MAX_TOOLS = 8
MAX_PLACES = 50
USUAL_SEED = 1
PASTED = Path("Pasted level")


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
    level = from_table(Table.parse(text.encode(errors="replace"), PASTED, scenarios.VERSION))
    return dataclasses.replace(level, name="-".join(level.scenario.title.lower().split()))


def name_of(path: Path) -> str:
    """The file's name without its number, so that levels can be put in another order."""
    return path.stem.lstrip("0123456789-") or path.stem


def stars_key(challenge: Challenge) -> str:
    """The key under which a level's stars are stored. A player's level never has the key of a built-in one."""
    return challenge.name if any(challenge is each for each in built_in()) else f"own/{challenge.name}"


def from_table(top: Table) -> Challenge:
    scenario = scenarios.from_table(top, also=["goal", "places", "tools", "hints", "solution", "chapter"])
    goal = _goal(top, scenario)
    tools = tuple(_tool(table, scenario) for table in top.tables("tools", MAX_TOOLS))
    if len({(tool.kind, tool.species_name) for tool in tools}) < len(tools):
        raise top.error("Each kind of tool may be listed only once; a gate or a nest, once for each species.")
    if not all(goal.mode.allows(tool) for tool in tools):
        raise top.error("With by_parts, every tool must be one that places something that stays.")
    if any(isinstance(tool, FlyBudget) for tool in tools) and not scenario.settings.boids:
        raise top.error("The tool fly needs a boid, and this world has none.")
    hints = tuple(_hint(table, tools) for table in top.tables("hints"))
    seed = USUAL_SEED if scenario.seed is None else scenario.seed
    solution = solutions.replay_in(top.table("solution")) if "solution" in top else None
    thresholds = _thresholds(top.table("goal"), goal)
    return Challenge(
        name_of(top.path), scenario, seed, goal, tools, thresholds, hints, solution, top.text("chapter", "")
    )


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
    other_keys = ["kind", "stars", "species"] if species else ["kind", "stars"]
    return table.settings(kind(species, tuple(places)), also=other_keys)


def _thresholds(table: Table, goal: Goal) -> tuple[float, ...]:
    marks = table.get("stars")
    numbers = isinstance(marks, list) and all(type(mark) in (int, float) and 0 <= mark < 1e9 for mark in marks)
    if numbers and len(marks) == MOST_STARS and marks == sorted(marks, reverse=not goal.by_points):
        return tuple(map(float, marks))
    order = goal.scoring.order
    raise table.error(f"stars must be the marks for one, two and three stars ({order}), not {brief(marks)}.")


def _tool(table: Table, scenario: Scenario) -> Budget:
    kind = table.choice("kind", BUDGETS)
    tool = BUDGETS[kind].budget(kind)
    other_keys = ["kind"]
    if isinstance(tool, TuneBudget):
        other_keys.append("name")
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


def _hint(table: Table, tools: tuple[Budget, ...]) -> Hint:
    table.allow(["text", "until"])
    until = table.get("until", 1)
    if type(until) in (int, float) and 0 <= until <= 1:
        return Hint(table.text("text"), float(until))
    if not isinstance(until, str):
        raise table.error(f"until must be a kind of tool or a share from 0 to 1, not {brief(until)}.")
    return Hint(table.text("text"), table.choice("until", [*(tool.kind for tool in tools), "boost"]))
