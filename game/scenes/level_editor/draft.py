"""A level while it is being made: a value that every edit replaces, and that always makes a file that can be read."""

import contextlib
import functools
import math
from dataclasses import dataclass, replace
from typing import Self

from game.arcade.budget import BUDGETS, ENTITIES, Budget, FlyBudget, TuneBudget
from game.arcade.challenge import Challenge, Hint
from game.arcade.goals import GOALS, Goal, Race
from game.arcade.replay import Replay
from game.scenes.level_editor import marks
from game.scenes.level_editor.marks import Marks
from game.sim.base.errors import InputError
from game.sim.base.units import Point
from game.sim.editing import tuning
from game.sim.model.releases import Flock
from game.sim.model.state import State
from game.sim.scenario import Scenario
from game.storage.toml import challenges, level_export

UNTITLED = "My level"
FIRST_RINGS = 3
# What a budget starts with, where its declared default would be too little to play with.
HANDED_OUT: dict[str, dict[str, object]] = {
    "lure": {"radius": 0.4, "held": True},
    "scare": {"radius": 0.25, "held": True},
    "vortex": {"radius": 0.25},
    "wall": {"count": 2, "length": 0.3},
}


@dataclass(frozen=True, eq=False)
class Draft:
    """The `world` has its seed, and the `goal` has no places: they are kept apart, so that another goal finds them."""

    world: Scenario
    goal: Goal
    title: str = UNTITLED
    briefing: str = ""
    places: tuple[Point, ...] = ()  # normalised
    tools: tuple[Budget, ...] = ()
    hints: tuple[Hint, ...] = ()
    own_marks: Marks | None = None  # unless they are left as suggested
    solution: Replay | None = None
    win: float | None = None  # the solution's mark, once that is known

    @classmethod
    def of(cls, level: Challenge) -> Self:
        world, goal = replace(level.scenario, seed=level.seed), replace(level.goal, places=())
        places = tuple(level_export.normalised(place, world.size) for place in level.goal.places)
        solution = level.solution if level.can_show_solution() else None
        own = level.thresholds if solution or level.thresholds != marks.suggested(goal, None) else None
        return cls(world, goal, world.title, world.about, places, level.tools, level.hints, own, solution)

    @classmethod
    def first(cls, world: Scenario, state: State) -> Self:
        """A cup and walls for a world of particles, and a pen and a lure for any other."""
        pours = state.sources and not len(state.boids)
        kind, tool = ("fill", "wall" if world.dimensions == 2 else "rock") if pours else ("herd", "lure")
        return cls(world, GOALS["grow"]()).with_goal(kind, state).with_tool(tool)

    @property
    def kind(self) -> str:
        return level_export.kind_of(self.goal)

    @property
    def marks(self) -> Marks:
        return self.own_marks or marks.suggested(self.goal, self.win)

    @property
    def has_course(self) -> bool:
        """Whether the goal takes any number of places, in order."""
        return isinstance(self.goal, Race)

    @property
    def used_places(self) -> tuple[Point, ...]:
        return self.places if self.has_course else self.places[: self.goal.least_places]

    def placed_goal(self, size: Point) -> Goal:
        """The goal with its places, in a world of this size."""
        places = (tuple(x * extent for x, extent in zip(place, size, strict=True)) for place in self.used_places)
        return replace(self.goal, places=tuple(places))

    @functools.cached_property
    def text(self) -> str:
        """Its file."""
        world = replace(self._flyable_world(), title=self.title, about=self.briefing, hint="")
        goal, seed = self.placed_goal(world.size), world.seed or 0
        return level_export.text(Challenge("", world, seed, goal, self.tools, self.marks, self.hints, self.solution))

    @functools.cached_property
    def terms(self) -> str:
        """All that a solution depends on: the world, the goal and the budget."""
        return replace(self, title="", briefing="", hints=(), own_marks=(0,), solution=None).text

    @functools.cached_property
    def level(self) -> Challenge:
        """What its file reads back as, which is all that is ever played."""
        return challenges.from_text(self.text)

    def tool(self, kind: str) -> Budget | None:
        return next((each for each in self.tools if each.kind == kind), None)

    def with_goal(self, kind: str, state: State) -> Self:
        """With another kind of goal, which starts out within reach of this world."""
        made = GOALS[kind]
        if type(self.goal) is made:
            return self
        species = (self.goal.species or _first_species(state)) if made.has_species else ""
        goal = made(species).changed({"seconds": self.goal.seconds})
        if species and "count" in goal.declared() and (flock := state.counts().get(species)):
            goal = goal.changed({"count": _first_count(goal, flock, len(state.boids))})
        draft = replace(self, goal=goal, own_marks=None)
        while len(draft.places) < max(goal.least_places, FIRST_RINGS * (draft.has_course and not self.has_course)):
            draft = replace(draft, places=(*draft.places, draft.next_place()))
        if isinstance(goal, Race) and len(state.boids) and not self.tool("fly"):
            return replace(draft, tools=()).with_tool("fly")
        return draft

    def next_place(self) -> Point:
        """A free spot, on a round of the world."""
        turn = 1.1 * len(self.places)
        place = round(0.5 + 0.28 * math.cos(turn), 2), round(0.5 + 0.28 * math.sin(turn), 2), 0.45
        return place[: self.world.dimensions]

    def with_tool(self, kind: str) -> Self:
        if len(self.tools) >= challenges.MAX_TOOLS:
            raise InputError(f"A level hands out at most {challenges.MAX_TOOLS} tools. Take one away first.")
        tool = BUDGETS[kind](kind).changed(HANDED_OUT.get(kind, {}))
        if isinstance(tool, TuneBudget):
            tool = slider_for(f"{self.goal.species or self.world.species[0].name}.max_speed", self.world)
        return replace(self, tools=(*self.tools, tool))

    def with_budget(self, tool: Budget) -> Self:
        return replace(self, tools=tuple(tool if each.kind == tool.kind else each for each in self.tools))

    def without_tool(self, kind: str) -> Self:
        return replace(self, tools=tuple(each for each in self.tools if each.kind != kind))

    def mended(self, state: State) -> Self:
        """Without whatever names something that has gone: a species, the boid to fly, or a hint's tool."""
        goal = self.goal
        if goal.species and goal.species not in state.counts():
            goal = replace(goal, species=_first_species(state))
        tools = tuple(each for each in self.tools if self._is_usable(each, state))
        kinds = [*(each.kind for each in tools), "boost"]
        hints = (Hint(h.text) if isinstance(h.until, str) and h.until not in kinds else h for h in self.hints)
        return replace(self, goal=goal, tools=tools, hints=tuple(hints))

    def advice(self, state: State) -> str:
        """What stands in the way of a good level, if anything plainly does."""
        goal = self.placed_goal(state.size)
        if goal.species and not state.counts().get(goal.species):
            return f"There is no {goal.species.capitalize()} yet. Release some, under Build."
        if reason := goal.failure_reason(state):
            return f"It would be lost at once: {reason}"
        if isinstance(goal, Race) and not self.tool("fly"):
            return "Rings need a pilot. Hand out Fly, under Tools."
        if not self.tools:
            return "The player can do nothing yet. Hand out a tool, under Tools."
        return ""

    def _is_usable(self, tool: Budget, state: State) -> bool:
        if isinstance(tool, TuneBudget):
            with contextlib.suppress(InputError):
                return bool(tuning.resolve(tool.name, self.world.species))
            return False
        return not isinstance(tool, FlyBudget) or state.boids.row_of(0) is not None

    def _flyable_world(self) -> Scenario:
        """A file that hands out flying must start with boids, so a first flock released by hand becomes those."""
        world, first = self.world, next(iter(self.world.releases), None)
        if world.settings.boids or not self.tool("fly") or not isinstance(first, Flock):
            return world
        return replace(world.tuned({"boids": first.count}), flocks=(first,), releases=world.releases[1:])


def tool_kinds(dimensions: int) -> list[str]:
    """The budgets that can be handed out in such a world."""
    return [kind for kind in BUDGETS if dimensions == 2 or not _is_flat(kind)]


def slider_for(name: str, world: Scenario) -> TuneBudget:
    """Leave to change a setting, over all its range."""
    key, of_species = tuning.resolve(name, world.species)
    declared = (world.species[0] if of_species else world.settings).declared()[key]
    return TuneBudget("tune", name, declared.low, declared.high)


def _is_flat(kind: str) -> bool:
    return kind == "wall" or (kind in ENTITIES and ENTITIES[kind].flat_only)


def _first_species(state: State) -> str:
    """That of the boid which a player would fly."""
    return state.species[int(state.boids.species[0]) if len(state.boids) else 0].name


def _first_count(goal: Goal, flock: int, everyone: int) -> int:
    """Part of the flock for a pen, and more than there are for a goal that has no place to bring them to."""
    return min(max(flock // 2, 1), 30) if goal.least_places else flock + max((everyone - flock) // 4, 1)
