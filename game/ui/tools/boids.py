"""The tools that add boids and erase them."""

import functools
import math

import numpy as np

from game.render.palette import WARNING
from game.render.view import Highlights, Marker, Pixel
from game.sim.base.units import Point
from game.sim.editing.commands import EraseBoids, Spawn
from game.ui.input.pointer import Pointer
from game.ui.tools.tool import Drag, DragPath, Tool
from game.ui.widgets.buttons import Button
from game.ui.widgets.control import Control
from game.ui.workspace import Workspace

COUNTS = (1, 25, 100, 500)
ELBOW_ROOM = {2: 0.01, 3: 0.035}  # by dimensions: the radius, in world units, that one new boid is given
BRUSH = 26  # points


class _Launch(Drag):
    """Shows the way that a flock will fly, and releases it at the end."""

    def __init__(self, tool: "SpawnTool", pixel: Pixel) -> None:
        self._tool = tool
        self._path = DragPath(tool.workspace, tool.workspace.view.to_world(pixel))

    def move(self, pixel: Pixel) -> None:
        self._path.extend(pixel)

    def end(self) -> None:
        x, y, *_ = self._path.offset
        self._tool.release(self._path.start, math.atan2(y, x) if x or y else None)

    def show(self) -> Highlights:
        start, end = self._path.start, self._path.end
        return Highlights(aim=(start, end) if start != end else None, markers=(self._tool.marker(start),))


class SpawnTool(Tool):
    """Releases a flock. The player chooses its species, and its `count` unless that is given."""

    tip = "Release boids. Its key again picks the next species"

    def __init__(self, workspace: Workspace, count: int | None = None) -> None:
        super().__init__(workspace)
        self.name = "Spawn" if workspace.flat else "Flock"
        self._choices = range(len(workspace.state.species))
        self._counts = (count,) if count else COUNTS
        self.species, self.count = 0, count or COUNTS[1]

    def hint(self) -> str:
        return f"Click to release {self.count}, drag to aim"

    def options(self) -> list[Control]:
        def button(label: str, option: str, value: int, tip: str) -> Button:
            choose = functools.partial(setattr, self, option, value)
            return Button(label, choose, tip, selected=lambda: getattr(self, option) == value)

        names = [each.name.capitalize() for each in self.workspace.state.species]
        species = [button(names[k], "species", k, "The species to release") for k in self._choices]
        counts = [button(f"×{count}", "count", count, "How many to release") for count in self._counts]
        return [each for group in (species, counts) if len(group) > 1 for each in group]

    def cycle(self) -> None:
        self.species = (self.species + 1) % len(self._choices)

    def inherit(self, other: Tool) -> None:
        if isinstance(other, SpawnTool) and other.species in self._choices and other.count in self._counts:
            self.species, self.count = other.species, other.count

    def press(self, pointer: Pointer) -> Drag:
        self.check_budget()
        return _Launch(self, pointer.position)

    def preview(self, pixel: Pixel) -> Highlights:
        return Highlights(markers=(self.marker(self.workspace.view.to_world(pixel)),))

    def marker(self, point: Point) -> Marker:
        return Marker(point, self._spread, colour=self.workspace.colour_of(self.species), filled=False)

    def release(self, point: Point, heading: float | None) -> None:
        """Boids that are not aimed scatter, whereas planes make for the middle together."""
        workspace, size = self.workspace, self.workspace.state.size
        if heading is None and not workspace.flat:
            heading = math.atan2(size[1] / 2 - point[1], size[0] / 2 - point[0])
        name = workspace.state.species[self.species].name
        spread = self._spread if self.count > 1 else 0.0
        workspace.do(Spawn(name, workspace.at_flying_height(point), self.count, spread, heading))

    @property
    def _spread(self) -> float:
        dimensions = len(self.workspace.state.size)
        return round(ELBOW_ROOM[dimensions] * math.pow(self.count, 1 / dimensions), 3)


class _Erasing(Drag):
    def __init__(self, tool: "Erase", pixel: Pixel) -> None:
        self._tool = tool
        self.move(pixel)

    def move(self, pixel: Pixel) -> None:
        self._pixel = pixel
        self._tool.erase_at(pixel)

    def tick(self) -> None:
        self._tool.erase_at(self._pixel)

    def show(self) -> Highlights:
        return self._tool.preview(self._pixel)


class Erase(Tool):
    """Removes the entities under the pointer and the boids under its brush."""

    name = "Erase"
    tip = "Rub things out. A right click removes one with any tool"

    def hint(self) -> str:
        return "Click or drag to rub things out"

    def press(self, pointer: Pointer) -> Drag:
        return _Erasing(self, pointer.position)

    def preview(self, pixel: Pixel) -> Highlights:
        brush = self._brush(pixel)
        markers = (Marker(*brush, colour=WARNING, filled=False),) if brush else ()
        return Highlights(hovered=self.workspace.entity_at(pixel), markers=markers)

    def erase_at(self, pixel: Pixel) -> None:
        """Remove what is there. Where there is nothing, no command is logged."""
        workspace = self.workspace
        if (id := workspace.entity_at(pixel)) is not None:
            workspace.remove_entity(id)
        if brush := self._brush(pixel):
            centre, radius = brush
            state = workspace.state
            within = state.space.distances(centre, state.boids.position) <= radius
            if set(np.flatnonzero(within)[:2].tolist()) - {state.pilot_row}:
                workspace.do(EraseBoids(centre, radius))

    def _brush(self, pixel: Pixel) -> tuple[Point, float] | None:
        """Its centre and radius. In 3D a pixel has no depth, so it lies round the plane that is pointed at."""
        workspace = self.workspace
        if workspace.flat:
            centre = workspace.view.to_world(pixel)
        else:
            id = workspace.view.boid_at(pixel)
            if id is None or (row := workspace.state.boids.row_of(id)) is None:
                return None
            centre = workspace.position_of(row)
        return centre, workspace.length_of(BRUSH, centre)
