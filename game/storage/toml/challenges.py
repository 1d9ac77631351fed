"""Reads challenge files: a scenario with a goal, a budget of tools, thresholds for the stars and hints."""

import dataclasses
import functools
from pathlib import Path

from game.arcade.budget import BUDGETS, Budget, FlyBudget, TuneBudget
from game.arcade.challenge import MOST_STARS, Challenge, Hint
from game.arcade.goals import GOALS, Goal
from game.sim.base.errors import brief
from game.sim.base.rng import check_seed
from game.sim.editing import placement, tuning
from game.sim.scenario import Scenario
from game.sim.space.bounds import Space
from game.storage.assets import asset
from game.storage.toml import scenarios
from game.storage.toml.tables import Table

MAX_TOOLS = 8
MAX_PLACES = 50


@functools.cache
def built_in() -> tuple[Challenge, ...]:
    """The levels that ship with the game, in the order of their files' numbers."""
    return tuple(load(path) for path in sorted(asset("challenges").glob(f"*{scenarios.SUFFIX}")))


@functools.cache
def score_attack_arena() -> Scenario:
    return scenarios.load(asset("score_attack.toml"))


def solution_path(challenge: Challenge) -> Path:
    return asset("challenges", "solutions", f"{challenge.name}.json")


def load(path: Path) -> Challenge:
    """The challenge in this file. Its name is the file's without the number, so levels can be put in another order."""
    top = Table.read(path, scenarios.VERSION)
    scenario = scenarios.from_table(top, also=["seed", "goal", "places", "tools", "hints"])
    goal = _goal(top, scenario)
    tools = tuple(_tool(table, scenario) for table in top.tables("tools", MAX_TOOLS))
    if len({tool.kind for tool in tools}) < len(tools):
        raise top.error("Each kind of tool may be listed only once.")
    if any(isinstance(tool, FlyBudget) for tool in tools) and not scenario.settings.boids:
        raise top.error("The tool fly needs a boid, and this world has none.")
    hints = tuple(_hint(table, tools) for table in top.tables("hints"))
    with top.blamed():
        seed = check_seed(top.get("seed"))
    name = path.stem.lstrip("0123456789-") or path.stem
    return Challenge(name, scenario, seed, goal, tools, _thresholds(top.table("goal"), goal), hints)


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
        raise table.error("This kind of goal needs a place: add a [[places]] table with a position.")
    return table.settings(kind(species, tuple(places)), also=["kind", "stars", *["species"] * bool(species)])


def _thresholds(table: Table, goal: Goal) -> tuple[float, ...]:
    marks = table.get("stars")
    numbers = isinstance(marks, list) and all(type(mark) in (int, float) and 0 <= mark < 1e9 for mark in marks)
    if numbers and len(marks) == MOST_STARS and marks == sorted(marks, reverse=not goal.points):
        return tuple(map(float, marks))
    order = "points, rising" if goal.points else "seconds, falling"
    raise table.error(f"stars must be the marks for one, two and three stars ({order}), not {brief(marks)}.")


def _tool(table: Table, scenario: Scenario) -> Budget:
    kind = table.choice("kind", BUDGETS)
    tool = table.settings(BUDGETS[kind](kind), also=["kind", *["name"] * (kind == "tune")])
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
