"""A level while it is being made. A draft is immutable: every edit makes a new one."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from game.arcade.budget import Budget
from game.arcade.challenge import Challenge, Hint, referee_in, things_of
from game.arcade.goal import GOALS, MODE_SETTING, Goal, others_can_become, unhatched, within
from game.arcade.goals import Fill, Race, Sort, TurnOn
from game.arcade.no_build import NoBuildZone
from game.arcade.replay import Replay
from game.arcade.scoring import Marks
from game.scenes.level_editor import budgets
from game.sim.base.errors import InputError
from game.sim.base.units import Point
from game.sim.entities import Relay
from game.sim.model.layer import Layer
from game.sim.model.releases import Flock
from game.sim.model.species import Species
from game.sim.model.state import State
from game.sim.model.world_settings import MAX_BOIDS
from game.sim.scenario import Scenario
from game.storage.toml import challenges, level_export

UNTITLED = "My level"
FIRST_PLACES = 3  # for a goal that takes several
RING_IN_3D = 0.11  # world units of radius; depth is hard to judge
FIRST_COUNT = 30  # the most that a new goal asks to have brought to a place


@dataclass(frozen=True, eq=False)
class Draft:
    """Everything that is needed to write a level file that can be read back.

    The seed is kept in `world`. The places are kept in `places` and not in `goal`, so that they survive a change to
    another kind of goal.
    """

    world: Scenario
    goal: Goal
    title: str = UNTITLED
    briefing: str = ""
    places: tuple[Point, ...] = ()  # normalised
    tools: tuple[Budget, ...] = ()
    hints: tuple[Hint, ...] = ()
    own_marks: Marks | None = None  # the author's star thresholds, or None to use the suggested ones
    solution: Replay | None = None
    win: float | None = None  # the solution's mark, once that is known
    no_build: tuple[NoBuildZone, ...] = ()  # their corners are normalised

    @classmethod
    def of(cls, level: Challenge) -> Self:
        world = replace(level.scenario, seed=level.seed)
        goal = replace(level.goal, places=())
        places = tuple(level_export.normalised(place, world.size) for place in level.goal.places)
        solution = level.solution if level.can_show_solution() else None
        own = level.thresholds if solution or level.thresholds != goal.scoring.suggested(level.tools, None) else None
        zones = tuple(each.with_corners(lambda at: level_export.normalised(at, world.size)) for each in level.no_build)
        return cls(world, goal, world.title, world.about, places, level.tools, level.hints, own, solution, None, zones)

    @classmethod
    def first(cls, world: Scenario, state: State) -> Self:
        """The draft that a new level starts as: a cup and walls for a world of particles, or else a pen and a lure."""
        pours = state.sources and not len(state.boids)
        kind, tool = ("fill", "wall" if world.dimensions == 2 else "rock") if pours else ("herd", "lure")
        return cls(world, GOALS["grow"]()).with_goal(kind, state).with_tool(tool)

    @property
    def kind(self) -> str:
        return level_export.kind_of(self.goal)

    @property
    def marks(self) -> Marks:
        return self.own_marks or self.goal.scoring.suggested(self.tools, self.win)

    @property
    def most_places(self) -> int:
        """The greatest number of places that the goal can use."""
        if isinstance(self.goal, Race):
            return challenges.MAX_PLACES
        return len(self.world.species) if isinstance(self.goal, Sort) else self.goal.least_places

    def placed_goal(self, size: Point) -> Goal:
        """The goal with its places, in a world of this size."""
        return replace(self.goal, places=tuple(_in_world(each, size) for each in self.places[: self.most_places]))

    def placed_zones(self, size: Point) -> tuple[NoBuildZone, ...]:
        """The no-build zones, in a world of this size."""
        return tuple(each.with_corners(lambda corner: _in_world(corner, size)) for each in self.no_build)

    @property
    def relays(self) -> list[int]:
        """The ids of the world's relays."""
        return [id for id, entity in things_of(self.world).items() if isinstance(entity, Relay)]

    @functools.cached_property
    def text(self) -> str:
        """The text of the level's file."""
        world = _with_a_first_boid(self.world) if self.tool("fly") else self.world
        world = replace(world, title=self.title, about=self.briefing, hint="")
        goal = self.placed_goal(world.size)
        seed = world.seed or 0
        level = Challenge("", world, seed, goal, self.tools, self.marks, self.hints, self.solution)
        return level_export.text(replace(level, no_build=self.placed_zones(world.size)))

    @functools.cached_property
    def terms(self) -> str:
        """The text of all that a solution depends on: the world, the goal and the budget."""
        return replace(self, title="", briefing="", hints=(), own_marks=(0,), solution=None).text

    @functools.cached_property
    def level(self) -> Challenge:
        """The level as it is read back from `text`. Testing plays this, so the author plays what others will get."""
        return challenges.from_text(self.text)

    @functools.cached_property
    def advice(self) -> str:
        """A sentence about the level's most obvious flaw, or "" if it has none."""
        try:
            state = self.level.begin().state
        except InputError as error:
            return str(error)
        referee = referee_in(state)
        species = self.goal.species
        can_come = species and (unhatched(state, species) or others_can_become(state, species) or self.tool("nest"))
        if species and not (state.counts()[species] or can_come):
            return f"There is no {species.capitalize()} yet. Release some, under Build."
        if isinstance(self.goal, Fill) and not state.sources:
            return "Nothing pours yet. Place an emitter, under Build."
        if isinstance(self.goal, TurnOn) and not state.entities[self.goal.relay].wired_from:
            return "Nothing can turn the marked relay on yet. Lead a wire to it, under Build."
        if not self.tool("nest") and (reason := referee.goal.failure_reason(state)):
            return f"It would be lost at once. {reason}"
        if referee.goal.met(state, referee.progress):
            return "It would be won at once. Ask for more."
        if isinstance(self.goal, Race) and not self.tool("fly"):
            return "Rings need a pilot. Hand out Fly, under Tools."
        return "" if self.tools else "The player can do nothing yet. Hand out a tool, under Tools."

    def tool(self, kind: str) -> Budget | None:
        return next((each for each in self.tools if each.kind == kind), None)

    def can_fly(self, state: State) -> bool:
        return state.boids.row_of(0) is not None and bool(_with_a_first_boid(self.world).settings.boids)

    def with_goal(self, kind: str, state: State) -> Self:
        """The draft with another kind of goal, whose first settings can be achieved in this world."""
        made = GOALS[kind]
        if type(self.goal) is made:
            return self
        species = (self.goal.species or _first_species(state)) if made.has_species else ""
        kept = ("seconds", MODE_SETTING) if made.can_be_puzzle else ("seconds",)
        goal = made(species).changed({name: self.goal.values()[name] for name in kept})
        if isinstance(goal, Race) and self.world.dimensions == 3:
            goal = goal.changed({"radius": RING_IN_3D})
        if isinstance(goal, TurnOn):
            if not self.relays:
                raise InputError("This goal needs a relay. Place one, under Build, and wire it to what it waits for.")
            goal = replace(goal, relay=self.relays[-1])
        draft = replace(self, goal=goal, own_marks=None)
        if draft.most_places < goal.least_places:
            raise InputError(f"{kind.capitalize()} needs {goal.least_places} species. Add one, under Build.")
        while len(draft.places) < max(goal.least_places, min(draft.most_places, FIRST_PLACES)):
            draft = replace(draft, places=(*draft.places, draft.next_place()))
        if species and "count" in goal.declared() and state.counts()[species]:
            draft = replace(draft, goal=goal.changed({"count": _first_count(draft.placed_goal(state.size), state)}))
        if isinstance(goal, Race) and self.can_fly(state) and not self.tool("fly"):
            return replace(draft, tools=()).with_tool("fly")
        return draft

    def goal_with(self, **fields: Any) -> Goal:
        """The goal with other values in fields that are no settings, such as its relay or its label."""
        return replace(self.goal, **fields)

    def next_place(self) -> Point:
        """A position for one more place. Successive places lie on a circle round the world's centre."""
        turn = 1.4 * len(self.places)
        place = round(0.5 + 0.28 * math.cos(turn), 2), round(0.5 + 0.28 * math.sin(turn), 2), 0.45
        return place[: self.world.dimensions]

    def with_tool(self, tool: str | Budget) -> Self:
        """The draft with one more budget. Given the name of a kind, it adds that kind's starting budget."""
        if len(self.tools) >= challenges.MAX_TOOLS:
            raise InputError(f"A level hands out at most {challenges.MAX_TOOLS} tools. Take one away first.")
        if isinstance(tool, str):
            tool = budgets.first(tool, self.goal.species or self.world.species[0].name, self.world)
        return replace(self, tools=(*self.tools, tool))

    def with_budget(self, kind: str, values: Mapping[str, object]) -> Self:
        return replace(self, tools=tuple(each.changed(values) if each.kind == kind else each for each in self.tools))

    def without_tool(self, kind: str) -> Self:
        return replace(self, tools=tuple(each for each in self.tools if each.kind != kind))

    def with_world(self, world: Scenario) -> Self:
        """The draft with a changed world. The goal and the tools follow a species or a layer that was renamed."""
        names = _new_names(self.world.species, world.species) | _new_names(self.world.layers, world.layers)
        goal = replace(self.goal, species=names.get(self.goal.species, self.goal.species))
        return replace(self, world=world, goal=goal, tools=tuple(budgets.renamed(each, names) for each in self.tools))

    def mended(self, state: State) -> Self:
        """The draft without references to things that are gone: a species, a relay, the boid to fly, a tool."""
        draft = self if self.can_fly(state) else self.without_tool("fly")
        lost_its_relay = isinstance(draft.goal, TurnOn) and draft.goal.relay not in draft.relays
        if lost_its_relay and draft.relays:
            draft = replace(draft, goal=draft.goal_with(relay=draft.relays[-1]))
        elif lost_its_relay or draft.most_places < draft.goal.least_places:
            draft = draft.with_goal("herd", state)
        goal = draft.goal
        if goal.species and goal.species not in state.counts():
            goal = replace(goal, species=_first_species(state))
        tools = budgets.mended(draft.tools, draft.world, goal)
        ends = [*(each.kind for each in tools), "boost"]
        hints = (Hint(h.text) if isinstance(h.until, str) and h.until not in ends else h for h in draft.hints)
        return replace(draft, goal=goal, tools=tools, hints=tuple(hints))


def _new_names(old: Sequence[Species | Layer], new: Sequence[Species | Layer]) -> dict[str, str]:
    """Each old name with its new one. If one of them has come or gone, none was renamed."""
    if len(old) != len(new):
        return {}
    return {before.name: after.name for before, after in zip(old, new, strict=True)}


def _in_world(place: Point, size: Point) -> Point:
    return tuple(x * extent for x, extent in zip(place, size, strict=True))


def _with_a_first_boid(world: Scenario) -> Scenario:
    """A level with the fly tool must start with boids. If it has none, the first flock released becomes those boids."""
    first = next(iter(world.releases), None)
    if world.settings.boids or not isinstance(first, Flock):
        return world
    return replace(world.tuned({"boids": first.count}), flocks=(first,), releases=world.releases[1:])


def _first_count(goal: Goal, state: State) -> int:
    """A new goal's count: more than the pen holds already or, with no pen, more than the flock's size."""
    flock = state.counts()[goal.species]
    if not goal.places:
        return min(flock + max((len(state.boids) - flock) // 4, 1), MAX_BOIDS)
    penned = within(state, state.boids.position, goal.places[0], float(goal.values().get("radius", 0)))
    return min(int((penned & goal.own(state)).sum()) + min(max(flock // 2, 1), FIRST_COUNT), flock)


def _first_species(state: State) -> str:
    """The species of the first boid, which is the one that a player would fly."""
    return state.species[int(state.boids.species[0]) if len(state.boids) else 0].name
