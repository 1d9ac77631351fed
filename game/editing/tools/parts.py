"""The tools that place the parts of a machine."""

import dataclasses
import functools
import math
from typing import NamedTuple

from game.editing.tools.handles import GRIP, round_size
from game.editing.tools.placing import ForceTool, Placer
from game.editing.tools.tool import Drag, DragPath, Tool
from game.editing.tools.walls import THICKNESS, within_reach
from game.editing.tools.wires import WireTool
from game.editing.workspace import Workspace
from game.render.view import Highlights, Pixel
from game.sim.base.units import Point
from game.sim.entities import (
    PARTS,
    Barrier,
    Clock,
    Drain,
    Entity,
    Fan,
    Gate,
    Nest,
    Portal,
    PushButton,
    Relay,
    Sensor,
    Vortex,
)
from game.ui.input.pointer import Pointer
from game.ui.widgets.buttons import Button
from game.ui.widgets.control import Control

SPAN = 130  # points on screen: the length of a gate that is placed by a click, and the gap between a portal's mouths
_ORIGIN = (0.0, 0.0)


class Placing:
    """How the mouse places one kind of part. This is the way for a plain disc, such as a drain."""

    hint = ""  # for the bottom bar, if a drag does more than size the part
    drag_sizes_it = True  # in the sandbox; a level fixes the size

    def clicked(self, part: Entity, workspace: Workspace) -> Entity:
        """The part as a click leaves it. It has already been moved to the click."""
        return part

    def dragged(self, part: Entity, start: Point, end: Point, workspace: Workspace, longest: float) -> Entity:
        """The part as a drag leaves it, given the part that a click at `start` would leave."""
        return part.moved_to(workspace.snapping.snapped(end))


class _Small(Placing):
    """For a part whose size changes nothing."""

    hint = "Click to place a {kind}, then choose Wire"
    drag_sizes_it = False


class _Aimed(Placing):
    hint = "Click to place a {kind}, drag to aim it"

    def dragged(self, part: Entity, start: Point, end: Point, workspace: Workspace, longest: float) -> Entity:
        return part.changed({"direction": workspace.snapping.bearing(end[0] - start[0], end[1] - start[1])})


class _TwoMouths(Placing):
    hint = "Drag from one mouth to the other"
    drag_sizes_it = False

    def clicked(self, part: Entity, workspace: Workspace) -> Entity:
        """The second mouth lies toward the middle of the world."""
        x, y = part.position
        gap = max(workspace.locator.length_of(SPAN, part.position), 3 * part.radius)
        return part.with_anchor(
            1, workspace.snapping.snapped((x + math.copysign(gap, workspace.state.size[0] / 2 - x), y))
        )

    def dragged(self, part: Entity, start: Point, end: Point, workspace: Workspace, longest: float) -> Entity:
        place = workspace.snapping.snapped(end)
        return part.with_anchor(1, place) if math.dist(start, place) >= 2 * part.radius else part


class _Line(Placing):
    hint = "Drag to draw a {kind}"
    drag_sizes_it = False

    def clicked(self, part: Entity, workspace: Workspace) -> Entity:
        """It stands upright, unless a level has given it a length."""
        assert isinstance(part, Barrier)
        if any(part.half):
            return part
        x, y = part.position
        reach = workspace.locator.length_of(SPAN, part.position) / 2
        return dataclasses.replace(part, half=(0.0, y - workspace.snapping.snapped((x, y + reach))[1] or -reach))

    def dragged(self, part: Entity, start: Point, end: Point, workspace: Workspace, longest: float) -> Entity:
        assert isinstance(part, Barrier)
        place = workspace.snapping.snapped(end)
        return part if place == start else part.with_ends(start, within_reach(start, place, longest))


class PartEntry(NamedTuple):
    template: Entity  # what the sandbox places
    radius: float  # points on screen, when it is placed by a click
    placing: Placing
    tip: str


# A row for each kind of part, in the order of the Parts tool's buttons.
PART_TOOLS: dict[type[Entity], PartEntry] = {
    Fan: PartEntry(Fan(_ORIGIN), 120, _Aimed(), "Blows boids and particles one way"),
    Drain: PartEntry(Drain(_ORIGIN), 26, Placing(), "Removes and counts whatever enters it"),
    Portal: PartEntry(Portal(_ORIGIN), 26, _TwoMouths(), "What enters one mouth comes out of the other"),
    Gate: PartEntry(
        Gate(_ORIGIN, one_way=True), THICKNESS / 2, _Line(), "A wall that lets some through, or one way only"
    ),
    Nest: PartEntry(Nest(_ORIGIN), 26, Placing(), "Releases boids of one species"),
    Sensor: PartEntry(Sensor(_ORIGIN), 40, Placing(), "Turns its wires on while enough is inside it"),
    Clock: PartEntry(Clock(_ORIGIN), 16, _Small(), "Turns its wires on and off, again and again"),
    PushButton: PartEntry(PushButton(_ORIGIN), 16, _Small(), "Turns its wires on when you click it"),
    Relay: PartEntry(Relay(_ORIGIN), 16, _Small(), "Passes a signal on. It can delay it, hold it or toggle"),
}


class _Laying(Drag):
    """Shows the part as the drag so far would make it, and places it at the end."""

    def __init__(self, tool: "PartTool", pixel: Pixel) -> None:
        self._tool = tool
        self._pressed_at = pixel
        self._path = DragPath(tool.workspace, tool.workspace.snapping.point_at(pixel))
        self._part = tool.make(self._path.start)

    def move(self, pixel: Pixel) -> None:
        """Small movements are ignored, or a shaky click would leave a tiny part."""
        tool = self._tool
        path = self._path
        path.extend(pixel)
        far = math.dist(pixel, self._pressed_at) > 2 * GRIP * tool.workspace.view.scale
        self._part = tool.dragged(path.start, path.end) if far else tool.make(path.start)

    def end(self) -> None:
        self._tool.lay(self._part)

    def show(self) -> Highlights:
        return Highlights(ghost=self._part)


class PartTool(Placer):
    """Places copies of a `template`, whose own position does not matter, and moves those that are there.

    A drag aims a fan, places a portal's second mouth, or draws a gate no longer than the template.
    Nothing else can be changed, so a level can hand this tool out.
    """

    def __init__(self, workspace: Workspace, template: Entity) -> None:
        super().__init__(workspace)
        self._template = template
        self._entry = PART_TOOLS[type(template)]
        self._longest = 2 * math.hypot(*template.half) if isinstance(template, Barrier) else 0.0
        self.family = type(template)
        self.name = template.kind_name.capitalize()
        self.tip = self._entry.tip

    def hint(self) -> str:
        return (self._entry.placing.hint or "Click to place a {kind}").format(kind=self._template.kind_name)

    def begin(self, pixel: Pixel) -> Drag:
        return _Laying(self, pixel)

    def lay(self, part: Entity) -> None:
        self.workspace.things.place(part)

    def make(self, point: Point) -> Entity:
        return self._entry.placing.clicked(self._template.moved_to(point), self.workspace)

    def dragged(self, start: Point, end: Point) -> Entity:
        return self._entry.placing.dragged(self.make(start), start, end, self.workspace, self._longest)


class _FreePart(PartTool):
    """The sandbox's form of the tool. A new part is sized to suit the zoom, or by a drag, and is then selected."""

    def __init__(self, workspace: Workspace, template: Entity) -> None:
        super().__init__(workspace, template)
        self.family = tuple(PARTS.values())

    def hint(self) -> str:
        return super().hint() + ("" if self._entry.placing.hint else ", drag to size it")

    def lay(self, part: Entity) -> None:
        self.workspace.selection.select(entity=self.workspace.things.place(part))

    def grab(self, id: int, pixel: Pixel) -> Drag:
        if id not in self.workspace.selection.ids:
            self.workspace.selection.select(entity=id)
        return super().grab(id, pixel)

    def make(self, point: Point) -> Entity:
        part = self.sized(super().make(point), self._entry.radius)
        if isinstance(part, Nest):  # it needs a species, and a template names none
            return dataclasses.replace(part, species=self.workspace.state.species[0].name)
        return part

    def dragged(self, start: Point, end: Point) -> Entity:
        part = super().dragged(start, end)
        if not self._entry.placing.drag_sizes_it:
            return part
        return part.moved_to(start).changed({"radius": round_size(part, math.dist(start, end))})


class PartsTool(Tool):
    """Every part as an option of one tool, then wires, and then the vortex, which has no tool of its own."""

    name = "Parts"
    tip = "Build a machine of fans, drains, portals, gates, nests, sensors and wires"
    takes_buttons = True
    shows_wires = True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        templates = (each.template for each in PART_TOOLS.values())
        self._tools: dict[str, Tool] = {each.kind_name.capitalize(): _FreePart(workspace, each) for each in templates}
        self._tools[WireTool.name] = WireTool(workspace)
        self._tools[Vortex.__name__] = ForceTool(workspace, Vortex)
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
