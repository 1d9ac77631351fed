"""Turns a challenge's budget into mouse tools, which keep within it."""

import dataclasses
import math

from game.arcade.budget import (
    Budget,
    FogBudget,
    ForceBudget,
    GateBudget,
    NestBudget,
    PlaceBudget,
    PortalBudget,
    SpawnBudget,
    WallBudget,
)
from game.arcade.challenge import referee_in
from game.editing.tools import ForceTool, Hold, PartTool, Rock, SpawnTool, Tool, WallTool, Workspace
from game.editing.tools.handles import GRIP, EntityDrag
from game.editing.tools.placing import Placer
from game.editing.tools.tool import Drag
from game.editing.tools.walls import wall_between
from game.render.view import Pixel
from game.sim.base.units import Point
from game.sim.build import ends_of
from game.sim.entities import PARTS, Emitter, Entity, Force, Portal, Wall
from game.ui import Pointer

TURNING = "; drag an end to turn it"


def _within_reach(anchor: Point, place: Point, reach: float) -> Point:
    return ends_of(wall_between(anchor, place, reach))[1]


class _EndDrag(EntityDrag):
    """Moves one end of a wall, or one mouth of a portal, no farther than `reach` from the other."""

    def __init__(self, workspace: Workspace, id: int, ends: list[Point], end: int, reach: float, pixel: Pixel) -> None:
        super().__init__(workspace, id, ends[end], pixel)
        self._ends, self._end, self._reach = ends, end, reach

    def move(self, pixel: Pixel) -> None:
        ends, entity = self._ends, self.entity
        ends[self._end] = _within_reach(ends[1 - self._end], self.workspace.point_at(self.held_at(pixel)), self._reach)
        if isinstance(entity, Portal):
            self.workspace.edit({self.id: dataclasses.replace(entity, position=ends[0], exit=ends[1])})
        elif isinstance(entity, Wall) and any((line := Wall.between(*ends)).half):
            self.workspace.edit({self.id: dataclasses.replace(entity, position=line.position, half=line.half)})


def _take_end(workspace: Workspace, pixel: Pixel) -> Drag | None:
    """The drag of an end of the player's wall or gate, or of a mouth of their portal, if one is at this pixel."""
    id, view = workspace.entity_at(pixel, (Wall, Portal)), workspace.view
    if id is None or not workspace.flat:
        return None
    entity = workspace.state.entities[id]
    budgets = (each for each in referee_in(workspace.state).tools if isinstance(each, WallBudget | PortalBudget))
    reach = next(each.length for each in budgets if each.is_for(entity))
    assert isinstance(entity, Wall | Portal)
    ends = [entity.position, entity.exit] if isinstance(entity, Portal) else list(ends_of(entity))
    gap, end = min((math.dist(pixel, view.to_screen(place) or pixel), end) for end, place in enumerate(ends))
    at_end = isinstance(entity, Portal) or gap < 1.5 * GRIP * view.scale
    return _EndDrag(workspace, id, ends, end, reach, pixel) if at_end else None


class _Held(Hold):
    """A held force that never stays."""

    def hint(self) -> str:
        return f"Hold the left button to {self.name.lower()}"

    def press(self, pointer: Pointer) -> Drag:
        return super().press(Pointer(pointer.kind, pointer.position))


class _Walls(WallTool):
    def hint(self) -> str:
        return super().hint() + TURNING * self.workspace.flat

    def press(self, pointer: Pointer) -> Drag:
        return _take_end(self.workspace, pointer.position) or super().press(pointer)


class _Parts(PartTool):
    def __init__(self, workspace: Workspace, budget: PlaceBudget) -> None:
        super().__init__(workspace, budget.template)
        self._budget = budget
        if isinstance(budget, GateBudget | NestBudget) and budget.species:
            self.name = f"{budget.species.capitalize()} {budget.kind}"
        if isinstance(budget, NestBudget) and budget.size == 1:
            self.name, self.tip = budget.species.capitalize(), "Click to place one, or drag one that is there"

    def hint(self) -> str:
        if isinstance(self._budget, NestBudget) and self._budget.size == 1:
            return self.tip
        return super().hint() + TURNING * isinstance(self._budget, GateBudget)

    def press(self, pointer: Pointer) -> Drag:
        return _take_end(self.workspace, pointer.position) or super().press(pointer)

    def make(self, point: Point) -> Entity:
        return self._shortened(super().make(point))

    def dragged(self, start: Point, end: Point) -> Entity:
        return self._shortened(super().dragged(start, end))

    def _shortened(self, part: Entity) -> Entity:
        if isinstance(part, Portal) and isinstance(self._budget, PortalBudget):
            return dataclasses.replace(part, exit=_within_reach(part.position, part.exit, self._budget.length))
        return part


class _Fog(Placer):
    name = "Fog"
    tip = "Lay a bank of fog. Nobody sees into it, or out of it"
    family = Emitter

    def __init__(self, workspace: Workspace, budget: FogBudget) -> None:
        super().__init__(workspace, budget.radius)
        self._template = budget.template

    def hint(self) -> str:
        return "Click to lay fog, drag to move it"

    def make(self, point: Point) -> Entity:
        return self._template.moved_to(self.workspace.at_flying_height(point))

    def _own_at(self, pixel: Pixel) -> int | None:
        """However wide it is."""
        return self.workspace.entity_at(pixel, Emitter)


def tools_for(workspace: Workspace) -> list[Tool]:
    """A tool for each budget that is used with the mouse."""
    return [tool for budget in referee_in(workspace.state).tools if (tool := _tool(workspace, budget))]


def _tool(workspace: Workspace, budget: Budget) -> Tool | None:
    tool: Tool
    if isinstance(budget, ForceBudget) and isinstance(force := budget.template, Force):
        if budget.held:
            return _Held(workspace, type(force), budget.radius, budget.strength)
        tool = ForceTool(workspace, type(force), budget.radius, budget.strength)
        tool.name = budget.kind.capitalize()
    elif isinstance(budget, PlaceBudget) and budget.kind in PARTS:
        tool = _Parts(workspace, budget)
    elif isinstance(budget, FogBudget):
        tool = _Fog(workspace, budget)
    elif isinstance(budget, WallBudget):
        tool = _Walls(workspace, budget.length)
    elif isinstance(budget, PlaceBudget):
        tool = Rock(workspace, budget.radius)
    elif isinstance(budget, SpawnBudget):
        tool = SpawnTool(workspace, count=budget.size)
    else:
        return None
    tool.left = lambda: referee_in(workspace.state).left(workspace.state, budget)
    return tool
