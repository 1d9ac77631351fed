"""The mouse tool that draws, moves, resizes and removes a level's no-build zones."""

import functools
import itertools
import math
from dataclasses import replace

from game.arcade.no_build import MAX_ZONES, NoBuildZone
from game.editing.tools import Tool, Workspace
from game.editing.tools.handles import GRIP
from game.editing.tools.tool import Drag, DragPath
from game.render.view import Pixel
from game.scenes.level_editor.document import Document
from game.scenes.level_editor.places import DECIMALS
from game.sim.base.errors import InputError
from game.sim.base.units import Point
from game.storage.toml.challenges import ZONE_RADIUS
from game.ui import Button, Control, Pointer

SHAPES = {"Rectangle": "Drag from one corner to the other", "Circle": "Drag from the middle to the rim"}


class Zones(Tool):
    """Like `Places`, it edits the draft, and sends no command to the world."""

    name = "No-build zone"
    tip = "Mark where the player may build nothing"

    def __init__(self, workspace: Workspace, document: Document) -> None:
        super().__init__(workspace)
        self._document = document
        self._shape = "Rectangle"

    @property
    def zones(self) -> tuple[NoBuildZone, ...]:
        """In world units."""
        return self._document.draft.placed_zones(self.workspace.state.size)

    def hint(self) -> str:
        if self.zones:
            return "Drag to draw or move a zone; a corner or a rim resizes it. Right-click removes it"
        return SHAPES[self._shape]

    def options(self) -> list[Control]:
        def button(shape: str) -> Button:
            choose = functools.partial(setattr, self, "_shape", shape)
            return Button(shape, choose, SHAPES[shape], selected=lambda: self._shape == shape)

        return [button(shape) for shape in SHAPES]

    def cycle(self) -> None:
        self._shape = "Circle" if self._shape == "Rectangle" else "Rectangle"

    def press(self, pointer: Pointer) -> Drag:
        place = self.workspace.view.to_world(pointer.position)
        grip = self.workspace.locator.length_of(GRIP, place)
        for index, zone in reversed(list(enumerate(self.zones))):
            if (fixed := _fixed_point(zone, place, grip)) is not None:
                return _Shaping(self, index, fixed, place, zone.is_circle, "resizing the zone")
        if (inside := self._index_at(place)) is not None:
            return _Moving(self, inside, place)
        if len(self.zones) >= MAX_ZONES:
            raise InputError(f"A level has at most {MAX_ZONES} no-build zones. Remove one first.")
        return _Shaping(self, len(self.zones), place, place, self._shape == "Circle", "adding a zone")

    def remove_at(self, pixel: Pixel) -> bool:
        index = self._index_at(self.workspace.view.to_world(pixel))
        if index is not None:
            self._splice(index, (), "removing a zone")
        return index is not None

    def put(self, index: int, zone: NoBuildZone, label: str) -> None:
        """Replace a zone or, with the next free index, add one. Whatever lies outside the world is cut off."""
        size = self.workspace.state.size

        def normalised(corner: Point) -> Point:
            return tuple(
                round(min(max(x / extent, 0.0), 1.0), DECIMALS) for x, extent in zip(corner, size, strict=True)
            )

        self._splice(index, (zone.with_corners(normalised),), label)

    def _splice(self, index: int, zones: tuple[NoBuildZone, ...], label: str) -> None:
        draft = self._document.draft
        spliced = (*draft.no_build[:index], *zones, *draft.no_build[index + 1 :])
        self._document.edit(label, replace(draft, no_build=spliced))

    def _index_at(self, place: Point) -> int | None:
        """Of the zones that hold this place, the last."""
        return max((k for k, zone in enumerate(self.zones) if zone.distance_to(place, place) <= 0), default=None)


def _fixed_point(zone: NoBuildZone, place: Point, grip: float) -> Point | None:
    """If a drag from this place resizes the zone, the point that stays: a circle's middle, or the opposite corner."""
    if zone.is_circle:
        distance = math.dist(place, zone.low)
        return zone.low if abs(distance - zone.radius) < grip < distance else None
    corners = list(itertools.product(*zip(zone.low, zone.high, strict=True)))
    pairs = zip(corners, reversed(corners), strict=True)
    return next((opposite for corner, opposite in pairs if math.dist(place, corner) < grip), None)


class _Shaping(Drag):
    """Stretches a zone from a fixed point to the pointer. A zone that would be too small to see is not made."""

    def __init__(self, tool: Zones, index: int, fixed: Point, start: Point, is_circle: bool, label: str) -> None:
        self._tool = tool
        self._index = index
        self._fixed = fixed
        self._path = DragPath(tool.workspace, start)
        self._is_circle = is_circle
        self._label = label

    def move(self, pixel: Pixel) -> None:
        self._path.extend(pixel)
        end = self._path.end
        if self._is_circle:
            size = min(round(math.dist(self._fixed, end), DECIMALS), ZONE_RADIUS.high)
            zone = NoBuildZone.circle(self._fixed, size)
        else:
            size = min(abs(a - b) for a, b in zip(self._fixed, end, strict=True))
            zone = NoBuildZone.rectangle(self._fixed, end)
        if size >= self._tool.workspace.locator.length_of(GRIP, end):
            self._tool.put(self._index, zone, self._label)


class _Moving(Drag):
    """Moves a zone. It stops at the edge of the world."""

    def __init__(self, tool: Zones, index: int, start: Point) -> None:
        self._tool = tool
        self._index = index
        self._zone = tool.zones[index]
        self._path = DragPath(tool.workspace, start)

    def move(self, pixel: Pixel) -> None:
        self._path.extend(pixel)
        zone = self._zone
        axes = zip(self._path.offset, zone.low, zone.high, self._tool.workspace.state.size, strict=True)
        across, down = (min(max(step, -low), extent - high) for step, low, high, extent in axes)
        moved = zone.with_corners(lambda corner: (corner[0] + across, corner[1] + down))
        self._tool.put(self._index, moved, "moving the zone")
