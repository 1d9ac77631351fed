"""The tool that draws walls."""

import math

from game.render.view import NO_HIGHLIGHTS, Highlights, Marker, Pixel
from game.sim.base.units import Point
from game.sim.space.obstacles import Wall
from game.ui.input.pointer import Pointer
from game.ui.tools.select import MoveDrag, round_size
from game.ui.tools.tool import Drag, DragPath, Tool
from game.ui.workspace import Workspace

THICKNESS, TOLERANCE, SHORTEST = 8, 4, 6  # points on screen


class _Stroke(Drag):
    """Lays one piece of wall after another. A piece grows for as long as the line drawn stays close to straight."""

    def __init__(self, workspace: Workspace, pixel: Pixel, straight: bool, longest: float | None) -> None:
        self._workspace, self._straight, self._longest = workspace, straight, longest
        self._path = DragPath(workspace, workspace.view.to_world(pixel))
        self._line = [self._path.start]  # where the pointer has been since the last piece
        self._point = workspace.length_of(1, self._path.start)  # world units

    def move(self, pixel: Pixel) -> None:
        self._path.extend(pixel)
        if not self._straight and self._bends(self._path.end) and self._lay():
            self._line = self._line[-1:]
        self._line.append(self._path.end)

    def end(self) -> None:
        self._lay()

    def show(self) -> Highlights:
        return Highlights(ghost=self._piece(self._line[-1])) if len(self._line) > 1 else NO_HIGHLIGHTS

    def _bends(self, end: Point) -> bool:
        """Whether a piece that ran on to `end` would stray from the line."""
        piece = self._piece(end)
        x, y = piece.position
        stray = max(piece.distance_from((each[0] - x, each[1] - y)) for each in self._line) + piece.radius
        return stray > TOLERANCE * self._point

    def _piece(self, end: Point) -> Wall:
        start = self._line[0]
        if self._longest and (length := math.dist(start, end)) > self._longest:
            share = self._longest / length * (1 - 1e-9)  # so that rounding cannot take it over the limit
            end = tuple(a + (b - a) * share for a, b in zip(start, end, strict=True))
        wall = Wall.between(start, end)
        return wall if self._longest else wall.changed({"radius": round_size(wall, THICKNESS / 2 * self._point)})

    def _lay(self) -> bool:
        """Place the piece drawn so far, if it is long enough."""
        if math.dist(self._line[0], self._line[-1]) < SHORTEST * self._point:
            return False
        self._workspace.place(self._piece(self._line[-1]))
        return True


class WallTool(Tool):
    """Draws freehand, or straight with Shift. Given a `longest`, each drag is one straight wall, and can move one."""

    name = "Wall"
    tip = "Draw a wall"

    def __init__(self, workspace: Workspace, longest: float | None = None) -> None:
        super().__init__(workspace)
        self._longest = longest

    def hint(self) -> str:
        return "Drag to draw a wall" + ("" if self._longest else "; Shift keeps it straight")

    def press(self, pointer: Pointer) -> Drag:
        if self._longest and (id := self.workspace.entity_at(pointer.position, Wall)) is not None:
            return MoveDrag(self.workspace, id, pointer.position)
        self.check_budget()
        return _Stroke(self.workspace, pointer.position, pointer.shift or bool(self._longest), self._longest)

    def preview(self, pixel: Pixel) -> Highlights:
        point = self.workspace.view.to_world(pixel)
        return Highlights(markers=(Marker(point, self.workspace.length_of(THICKNESS / 2, point)),))
