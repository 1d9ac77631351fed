"""The tool that draws walls."""

import dataclasses
import math
from collections.abc import Sequence

import numpy as np

from game.editing.tools.handles import round_size
from game.editing.tools.select import MoveDrag
from game.editing.tools.tool import Drag, DragPath, Tool, points_along
from game.editing.workspace import Workspace
from game.render.view import NO_HIGHLIGHTS, Highlights, Marker, Pixel
from game.sim.base.units import Point
from game.sim.entities import Barrier, Wall
from game.ui.input.pointer import Pointer

THICKNESS, TOLERANCE, SHORTEST = 8, 4, 6  # points on screen
STRIDE = 60  # points; a longer jump of the pointer could be taken for the short way across a seam


def within_reach(start: Point, end: Point, longest: float | None) -> Point:
    """`end`, pulled back toward `start` if it is farther away than `longest`."""
    if longest and (length := math.dist(start, end)) > longest:
        share = longest / length * (1 - 1e-9)  # so that rounding cannot take it over the limit
        return tuple(a + (b - a) * share for a, b in zip(start, end, strict=True))
    return end


def wall_between(start: Point, end: Point, longest: float | None) -> Wall:
    return Wall.between(start, within_reach(start, end, longest))


class _Stroke(Drag):
    """Lays one piece of wall after another. A piece grows for as long as the line drawn stays close to straight."""

    def __init__(self, workspace: Workspace, pixel: Pixel, shift: bool, longest: float | None) -> None:
        self._workspace = workspace
        self._pixel = pixel
        self._shift = shift
        self._longest = longest
        self._straight = shift or bool(longest) or workspace.snapping.on
        self._stroke = 0  # a wall of one piece needs no number
        self._path = DragPath(workspace, workspace.snapping.point_at(pixel))
        self._line = [self._path.start]  # where the pointer has been since the last piece
        self._point = workspace.locator.length_of(1, self._path.start)  # world units

    def sweep(self, path: Sequence[Pixel]) -> None:
        for pixel in points_along(self._pixel, path, STRIDE):
            self.move(pixel)

    def move(self, pixel: Pixel) -> None:
        self._pixel = pixel
        self._path.extend(pixel)
        if not self._straight and self._bends(self._path.end):
            self._stroke = self._stroke or next(self._workspace.things.unused_strokes())
            if self._lay():
                self._line = self._line[-1:]
        self._line.append(self._snapped_end())

    def _snapped_end(self) -> Point:
        """The end of the line. While snapping it is on the grid or, with Shift, at a multiple of 15°."""
        workspace = self._workspace
        path = self._path
        if not (workspace.snapping.on and self._shift):
            return workspace.snapping.snapped(path.end)
        angle = math.radians(workspace.snapping.bearing(*path.offset))
        length = math.hypot(*path.offset)
        return path.start[0] + length * math.cos(angle), path.start[1] + length * math.sin(angle)

    def end(self) -> None:
        self._lay()

    def show(self) -> Highlights:
        return Highlights(ghost=self._piece(self._line[-1])) if len(self._line) > 1 else NO_HIGHLIGHTS

    def _bends(self, end: Point) -> bool:
        """Whether a piece that ran on to `end` would stray from the line."""
        piece = self._piece(end)
        x, y = np.subtract(self._line, piece.position).T
        stray = float(np.max(piece.signed_distance((x, y, 0 * x))[0])) + piece.radius
        return stray > TOLERANCE * self._point

    def _piece(self, end: Point) -> Wall:
        wall = dataclasses.replace(wall_between(self._line[0], end, self._longest), stroke=self._stroke)
        return wall if self._longest else wall.changed({"radius": round_size(wall, THICKNESS / 2 * self._point)})

    def _lay(self) -> bool:
        """Place the piece drawn so far, if it is long enough."""
        if math.dist(self._line[0], self._line[-1]) < SHORTEST * self._point:
            return False
        self._workspace.things.place(self._piece(self._line[-1]))
        return True


class WallTool(Tool):
    """Draws freehand, or straight with Shift. Given a `longest`, each drag is one straight wall, and can move one."""

    name = "Wall"
    tip = "Draw a wall"

    def __init__(self, workspace: Workspace, longest: float | None = None) -> None:
        super().__init__(workspace)
        self._longest = longest

    def hint(self) -> str:
        if self.workspace.snapping.on:
            return "Drag along the grid; Shift keeps to steps of 15°"
        return "Drag to draw a wall" + ("" if self._longest else "; Shift keeps it straight")

    def press(self, pointer: Pointer) -> Drag:
        if self._longest and (id := self.workspace.things.at(pointer.position, Barrier)) is not None:
            return MoveDrag(self.workspace, id, pointer.position)
        self.check_budget()
        return _Stroke(self.workspace, pointer.position, pointer.shift, self._longest)

    def preview(self, pixel: Pixel) -> Highlights:
        point = self.workspace.snapping.point_at(pixel)
        return Highlights(markers=(Marker(point, self.workspace.locator.length_of(THICKNESS / 2, point)),))
