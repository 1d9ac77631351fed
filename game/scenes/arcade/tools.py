"""Makes a mouse tool for each budget of a challenge. The tools offer only what their budgets allow."""

import functools
import math
from collections.abc import Callable
from typing import Any

from game.arcade.budget import Budget, ForceBudget, NestBudget, PaintBudget, PlaceBudget, TapBudget, WireBudget
from game.arcade.challenge import referee_in
from game.arcade.no_build import NoBuildZone, path_in_world
from game.editing.tools import ForceTool, Hold, PartTool, Rock, SpawnTool, Tool, WallTool, Workspace
from game.editing.tools.handles import GRIP, EntityDrag, has_loose_ends
from game.editing.tools.paint import Painting, PaintTool
from game.editing.tools.placing import Placer
from game.editing.tools.select import MoveDrag
from game.editing.tools.tool import Drag, DragPath
from game.editing.tools.walls import within_reach
from game.editing.tools.wires import WireTool
from game.render.view import NO_HIGHLIGHTS, Highlights, Pixel
from game.scenes.arcade.placed_parts import PlacingTool
from game.sim.base.errors import InputError
from game.sim.base.units import Point
from game.sim.editing.layer_commands import RemoveStroke
from game.sim.editing.releases import DIGITS
from game.sim.entities import FORCES, PARTS, Entity
from game.ui import Control, Pointer

TURNING_HINT = "; drag an end to turn it"
SAME_POINT = 1e-9  # world units; two ends that are closer than this differ only by a rounding error


def _longest(budget: PlaceBudget) -> float:
    """The greatest distance that a budget allows between the two anchors of an entity."""
    return math.dist(*budget.template.anchors())


def _limited_end(start: Point, end: Point, longest: float) -> Point:
    """`end`, moved to within `longest` of `start`, and rounded as a file would hold it."""
    return tuple(round(x, DIGITS) + 0.0 for x in within_reach(start, end, longest))


class _EndDrag(EntityDrag):
    """Moves one of the two anchors of an entity, and keeps it no farther than `longest` from the other."""

    def __init__(self, workspace: Workspace, id: int, index: int, longest: float, pixel: Pixel) -> None:
        super().__init__(workspace, id, workspace.state.entities[id].anchors()[index], pixel)
        self._index = index
        self._longest = longest

    def move(self, pixel: Pixel) -> None:
        other_end = self.entity.anchors()[1 - self._index]
        end = _limited_end(other_end, self.workspace.snapping.point_at(self.held_at(pixel)), self._longest)
        if has_loose_ends(self.entity) or math.dist(end, other_end) > SAME_POINT:  # a line must have a length
            self.workspace.things.edit({self.id: self.entity.with_anchor(self._index, end)})


def _drag_of_end(workspace: Workspace, pixel: Pixel) -> Drag | None:
    """If the pixel is on an end of something that the player placed, start to drag that end.

    The ends are the two ends of a wall or a gate, or the two mouths of a portal.
    """
    id = workspace.things.at(pixel)
    if id is None or not workspace.flat:
        return None
    entity = workspace.state.entities[id]
    if len(entity.anchors()) != 2:
        return None
    gaps = [math.dist(pixel, workspace.view.to_screen(anchor) or pixel) for anchor in entity.anchors()]
    if not has_loose_ends(entity) and min(gaps) >= 1.5 * GRIP * workspace.view.scale:
        return None
    budgets = (each for each in referee_in(workspace.state).tools if isinstance(each, PlaceBudget))
    budget = next(each for each in budgets if each.is_for(entity))
    return _EndDrag(workspace, id, gaps.index(min(gaps)), _longest(budget), pixel)


class _HeldForce(Hold):
    """A force that acts only while the button is down. Shift does not leave it in place, as it does in the sandbox."""

    def hint(self) -> str:
        return f"Hold the left button to {self.name.lower()}"

    def press(self, pointer: Pointer) -> Drag:
        return super().press(Pointer(pointer.kind, pointer.position))


class _LimitedWall(WallTool):
    """Draws straight walls of a limited length, and drags their ends."""

    def hint(self) -> str:
        return super().hint() + (TURNING_HINT if self.workspace.flat else "")

    def press(self, pointer: Pointer) -> Drag:
        return _drag_of_end(self.workspace, pointer.position) or super().press(pointer)


class _LimitedPart(PartTool):
    """Places the part that a budget allows. If the part has two ends, they stay within the budget's length."""

    def __init__(self, workspace: Workspace, budget: PlaceBudget) -> None:
        super().__init__(workspace, budget.template)
        self._budget = budget
        if budget.species_name:
            self.name = f"{budget.species_name.capitalize()} {budget.kind}"

    def hint(self) -> str:
        is_line = len(self._template.anchors()) == 2 and not has_loose_ends(self._template)
        return super().hint() + (TURNING_HINT if is_line else "")

    def press(self, pointer: Pointer) -> Drag:
        return _drag_of_end(self.workspace, pointer.position) or super().press(pointer)

    def make(self, point: Point) -> Entity:
        return self._shortened(super().make(point))

    def dragged(self, start: Point, end: Point) -> Entity:
        return self._shortened(super().dragged(start, end))

    def _shortened(self, part: Entity) -> Entity:
        """`PartTool` already limits the length of a line, but not the gap between two separate mouths."""
        if not has_loose_ends(part):
            return part
        start, end = part.anchors()
        return part.with_anchor(1, _limited_end(start, end, _longest(self._budget)))


class _SingleBoid(_LimitedPart):
    """Places a nest that releases only one boid. To the player, that is placing the boid itself."""

    def __init__(self, workspace: Workspace, budget: NestBudget) -> None:
        super().__init__(workspace, budget)
        self.name = budget.species.capitalize()
        self.tip = "Click to place one, or drag one that is there"

    def hint(self) -> str:
        return self.tip


class _Fog(Placer):
    name = "Fog"
    tip = "Lay a bank of fog. Nobody sees into it, or out of it"

    def __init__(self, workspace: Workspace, budget: PlaceBudget) -> None:
        super().__init__(workspace, budget.radius)
        self._template = budget.template
        self.family = budget.entity_type

    def hint(self) -> str:
        return "Click to lay fog, drag to move it"

    def make(self, point: Point) -> Entity:
        return self._template.moved_to(self.workspace.locator.at_flying_height(point))

    def _own_at(self, pixel: Pixel) -> int | None:
        """A press inside a bank of fog always picks it up. Other tools ignore an emitter that is this wide."""
        return self.workspace.things.at(pixel, self.family)


class _Aiming(Drag):
    """Turns an emitter that has just been placed toward the pointer. Its speed stays as it is."""

    def __init__(self, workspace: Workspace, id: int) -> None:
        self._workspace = workspace
        self._id = id
        self._path = DragPath(workspace, workspace.state.entities[id].position)

    def move(self, pixel: Pixel) -> None:
        self._path.extend(pixel)
        x, y = self._path.offset[:2]
        if math.hypot(x, y) > self._workspace.locator.length_of(2 * GRIP, self._path.start):
            self._workspace.things.tune(self._id, {"direction": self._workspace.snapping.bearing(x, y)})


class _Tap(_Fog):
    def __init__(self, workspace: Workspace, budget: TapBudget) -> None:
        super().__init__(workspace, budget)
        self.name = f"{budget.variant.capitalize()} tap"
        self.tip = f"Place a source of {budget.variant}"
        self._aimed = budget.aimed

    def hint(self) -> str:
        return "Click to place a tap, drag to " + ("aim it" if self._aimed else "move it")

    def make(self, point: Point) -> Entity:
        return self._template.moved_to(point)

    def shape(self, id: int, pixel: Pixel) -> Drag:
        return _Aiming(self.workspace, id) if self._aimed else MoveDrag(self.workspace, id, pixel)


class _LimitedPaint(PaintTool):
    """Paints one layer with the budget's brush. Each drag is one stroke, and a right click takes one back."""

    key = ""

    def __init__(self, workspace: Workspace, budget: PaintBudget) -> None:
        super().__init__(workspace)
        self._budget = budget
        self.layer = budget.layer
        self.erasing = budget.erases
        self.name = f"{'Erase' if budget.erases else 'Paint'} {budget.layer}"
        self.tip = "Each drag is one stroke, and one part"

    def hint(self) -> str:
        return f"{super().hint()}; right-click takes a stroke back"

    def options(self) -> list[Control]:
        return []

    def cycle(self) -> None:
        """It has only one layer."""

    def radius_at(self, point: Point) -> float:
        return self._budget.radius

    def check_budget(self) -> None:
        if self.spent:
            raise InputError(f"{self.name}: there is no stroke left. Right-click one to take it back.")

    def press(self, pointer: Pointer) -> Drag:
        self.check_budget()
        return Painting(self, pointer.position, self._budget.length)

    def remove_at(self, pixel: Pixel) -> bool:
        state = self.workspace.state
        place = self.workspace.view.to_world(pixel)
        first = referee_in(state).fixed_strokes or 0
        for index, stroke in reversed(list(enumerate(state.strokes))[first:]):
            in_reach = NoBuildZone.circle(place, stroke.radius)
            if in_reach.touches(path_in_world(stroke, state.size), 0, state.space):
                self.workspace.do(RemoveStroke(index))
                return True
        return False


class _LimitedWire(WireTool):
    """Lays wires. While it is chosen, the things that are open to them are outlined."""

    tip = "Let a sensor, a drain, a clock or a relay switch one of your parts, or a thing with a socket"
    takes_buttons = True

    def __init__(self, workspace: Workspace, budget: WireBudget) -> None:
        super().__init__(workspace)
        self._budget = budget

    def hint(self) -> str:
        state = self.workspace.state
        sources = (each for id, each in state.entities.items() if each.sends_signal and id not in self._budget.sealed)
        kinds = list(dict.fromkeys(each.kind_name for each in sources))
        if not kinds:
            return "First place a part that a wire can start from"
        laying = f"Drag from a {' or '.join(kinds)} to {'a socket or ' if self._budget.open else ''}a part of yours"
        has_laid = referee_in(state).left(state, self._budget) < self._budget.count
        return laying + (". Click a wire to invert it" if has_laid else "")

    def preview(self, pixel: Pixel) -> Highlights:
        shown = super().preview(pixel)
        return NO_HIGHLIGHTS if shown.hovered in self._budget.sealed else shown

    def click(self, pixel: Pixel) -> None:
        """A level has no selection."""

    def picks_up(self, entity: Entity) -> bool:
        """The press may be meant for a wire that ends there."""
        return False

    def outlined(self) -> frozenset[int]:
        return frozenset(referee_in(self.workspace.state).opened)


def _force_tool(workspace: Workspace, budget: ForceBudget) -> Tool:
    force = FORCES[budget.kind]
    if budget.held:
        return _HeldForce(workspace, force, budget.radius, budget.strength)
    tool = ForceTool(workspace, force, budget.radius, budget.strength)
    tool.name = budget.kind.capitalize()
    return tool


def _nest_tool(workspace: Workspace, budget: NestBudget) -> Tool:
    return _SingleBoid(workspace, budget) if budget.size == 1 else _LimitedPart(workspace, budget)


# What makes the tool for each `Budget.kind`. A new kind of part needs no row of its own. Flying and sliders have none.
_TOOL_MAKERS: dict[str, Callable[[Workspace, Any], Tool]] = {
    **dict.fromkeys(FORCES, _force_tool),
    **dict.fromkeys(PARTS, _LimitedPart),
    "nest": _nest_tool,
    "fog": _Fog,
    "tap": _Tap,
    "paint": _LimitedPaint,
    "wire": _LimitedWire,
    "wall": lambda workspace, budget: _LimitedWall(workspace, budget.length),
    "rock": lambda workspace, budget: Rock(workspace, budget.radius),
    "spawn": lambda workspace, budget: SpawnTool(workspace, count=budget.size),
}


def tools_for(workspace: Workspace) -> list[Tool]:
    """A tool for each budget that is used with the mouse."""

    def uses_left(budget: Budget) -> int:
        return referee_in(workspace.state).left(workspace.state, budget)

    budgets = referee_in(workspace.state).tools
    tools = []
    for budget in budgets:
        if budget.kind in _TOOL_MAKERS:
            tool = _TOOL_MAKERS[budget.kind](workspace, budget)
            if not isinstance(tool, _HeldForce):  # a held force cannot run out
                tool.left = functools.partial(uses_left, budget)
                if isinstance(budget, PlaceBudget):
                    tool = PlacingTool(tool, budget)
            tool.shows_wires = any(isinstance(each, WireBudget) for each in budgets)
            tools.append(tool)
    return tools
