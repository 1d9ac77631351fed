"""The tools that place the parts of a machine."""

import dataclasses
import functools
import math
from collections.abc import Sequence

from game.editing.tools.handles import GRIP, round_size
from game.editing.tools.placing import FORCE_NAMES, ForceTool, Placer
from game.editing.tools.tool import Drag, DragPath, Tool
from game.editing.tools.walls import THICKNESS, wall_between
from game.editing.workspace import Workspace
from game.render.view import Highlights, Pixel
from game.sim.base.units import Point
from game.sim.entities import PARTS, Drain, Entity, Fan, Force, Gate, Nest, Portal
from game.ui.input.pointer import Pointer
from game.ui.widgets.buttons import Button
from game.ui.widgets.control import Control

# Points on screen, for a part that is placed by a click.
RADII: dict[type[Entity], float] = {Fan: 120, Drain: 26, Portal: 26, Gate: THICKNESS / 2, Nest: 26}
SPAN = 130  # the length of a gate, and from mouth to mouth

TIPS: dict[type[Entity], str] = {
    Fan: "Blows boids and particles one way",
    Drain: "Removes and counts whatever enters it",
    Portal: "What enters one mouth comes out of the other",
    Gate: "A wall that lets some through, or one way only",
    Nest: "Releases boids of one species",
}
DRAGS: dict[type[Entity], str] = {
    Fan: "Click to place a fan, drag to aim it",
    Portal: "Drag from one mouth to the other",
    Gate: "Drag to draw a gate",
}


class _Laying(Drag):
    """Shows the part as the drag so far would make it, and places it at the end."""

    def __init__(self, tool: "PartTool", pixel: Pixel) -> None:
        self._tool, self._pressed_at = tool, pixel
        self._path = DragPath(tool.workspace, tool.workspace.point_at(pixel))
        self._part = tool.make(self._path.start)

    def move(self, pixel: Pixel) -> None:
        """It takes a real drag, lest a shaky click leave a speck."""
        tool, path = self._tool, self._path
        path.extend(pixel)
        far = math.dist(pixel, self._pressed_at) > 2 * GRIP * tool.workspace.view.scale
        self._part = tool.dragged(path.start, path.end) if far else tool.make(path.start)

    def end(self) -> None:
        self._tool.lay(self._part)

    def show(self) -> Highlights:
        return Highlights(ghost=self._part)


class PartTool(Placer):
    """Places copies of a `template`, whose own position does not matter, and moves those that are there.

    A drag aims a fan, takes a portal's second mouth along, or draws a gate no longer than the template. Nothing else
    about it can be changed, which suits a level.
    """

    def __init__(self, workspace: Workspace, template: Entity) -> None:
        super().__init__(workspace)
        self._template, self.family = template, type(template)
        self.name, self.tip = template.kind_name.capitalize(), TIPS[type(template)]
        self._longest = 2 * math.hypot(*template.half) if isinstance(template, Gate) else 0.0

    def hint(self) -> str:
        return DRAGS.get(type(self._template), f"Click to place a {self._template.kind_name}")

    def begin(self, pixel: Pixel) -> Drag:
        return _Laying(self, pixel)

    def lay(self, part: Entity) -> None:
        self.workspace.place(part)

    def make(self, point: Point) -> Entity:
        """As a click leaves it: a gate upright, and a portal's second mouth toward the middle of the world."""
        part, (x, y), workspace = self._template.moved_to(point), point, self.workspace
        span = workspace.length_of(SPAN, point)
        if isinstance(part, Portal):
            step = math.copysign(max(span, 3 * part.radius), workspace.state.size[0] / 2 - x)
            return dataclasses.replace(part, exit=workspace.snapped((x + step, y)))
        if isinstance(part, Gate) and not self._longest:
            return dataclasses.replace(part, half=(0.0, y - workspace.snapped((x, y + span / 2))[1] or -span / 2))
        return part

    def dragged(self, start: Point, end: Point) -> Entity:
        part, place = self.make(start), self.workspace.snapped(end)
        match part:
            case Fan():
                return part.changed({"direction": self.workspace.bearing(end[0] - start[0], end[1] - start[1])})
            case Portal() if math.dist(start, place) >= 2 * part.radius:
                return dataclasses.replace(part, exit=place)
            case Gate() if place != start:
                line = wall_between(start, place, self._longest)
                return dataclasses.replace(part, position=line.position, half=line.half)
            case Drain() | Nest():
                return part.moved_to(place)
        return part


class _FreePart(PartTool):
    """In the sandbox a part suits the zoom, a drag sizes it too, and it is selected so that it can be tuned at once."""

    def __init__(self, workspace: Workspace, template: Entity) -> None:
        super().__init__(workspace, template)
        self.family = tuple(PARTS.values())

    def hint(self) -> str:
        return super().hint() + ("" if type(self._template) in DRAGS else ", drag to size it")

    def lay(self, part: Entity) -> None:
        self.workspace.select(entity=self.workspace.place(part))

    def grab(self, id: int, pixel: Pixel) -> Drag:
        if id not in self.workspace.selection:
            self.workspace.select(entity=id)
        return super().grab(id, pixel)

    def make(self, point: Point) -> Entity:
        part = self.sized(super().make(point), RADII[type(self._template)])
        first = self.workspace.state.species[0].name
        return dataclasses.replace(part, species=first) if isinstance(part, Nest) else part

    def dragged(self, start: Point, end: Point) -> Entity:
        part = super().dragged(start, end)
        if isinstance(part, Portal | Gate):
            return part
        return part.moved_to(start).changed({"radius": round_size(part, math.dist(start, end))})


class PartsTool(Tool):
    """Every part as an option of one tool, and after them the `forces` that have no tool of their own."""

    name = "Parts"
    tip = "Build a machine of fans, drains, portals, gates and nests"

    def __init__(self, workspace: Workspace, forces: Sequence[type[Force]] = ()) -> None:
        super().__init__(workspace)
        origin = (0.0, 0.0)
        templates = Fan(origin), Drain(origin), Portal(origin), Gate(origin, one_way=True), Nest(origin)
        self._tools: dict[str, Tool] = {each.kind_name.capitalize(): _FreePart(workspace, each) for each in templates}
        self._tools |= {FORCE_NAMES[kind]: ForceTool(workspace, kind) for kind in forces}
        self.kind = next(iter(self._tools))

    def hint(self) -> str:
        return self._tools[self.kind].hint()

    def options(self) -> list[Control]:
        def button(kind: str) -> Button:
            choose = functools.partial(setattr, self, "kind", kind)
            return Button(kind, choose, self._tools[kind].tip, selected=lambda: self.kind == kind)

        return [button(kind) for kind in self._tools]

    def cycle(self) -> None:
        kinds = list(self._tools)
        self.kind = kinds[(kinds.index(self.kind) + 1) % len(kinds)]

    def inherit(self, other: Tool) -> None:
        if isinstance(other, PartsTool) and other.kind in self._tools:
            self.kind = other.kind

    def press(self, pointer: Pointer) -> Drag:
        return self._tools[self.kind].press(pointer)

    def preview(self, pixel: Pixel) -> Highlights:
        return self._tools[self.kind].preview(pixel)
