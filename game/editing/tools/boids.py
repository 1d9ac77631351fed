"""The tools that add boids and erase them."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from game.editing.tools.tool import Drag, DragPath, Tool, points_along
from game.editing.workspace import Workspace
from game.render.palette import WARNING
from game.render.view import Highlights, Marker, Pixel
from game.sim.base.particle_pool import POSITION
from game.sim.base.units import Point
from game.sim.editing.commands import EraseBoids, EraseWater, Spawn
from game.sim.water.drops import drops_of
from game.ui.input.pointer import Pointer
from game.ui.widgets.buttons import Button
from game.ui.widgets.control import Control

COUNTS = (1, 25, 100, 500)
PERSONAL_SPACE = {2: 0.01, 3: 0.035}  # by dimensions: the radius, in world units, that one new boid is given
BRUSH = 26  # points
ERASER_STEP = 6  # points between the places where a moving eraser looks. Even the thinnest wall is twice as wide to it.
FEW_SPECIES = 4  # with more species than this, the counts share one button


class _Launch(Drag):
    """Shows the way that a flock will fly, and releases it at the end."""

    def __init__(self, tool: "SpawnTool", pixel: Pixel) -> None:
        self._tool = tool
        workspace = tool.workspace
        self._path = DragPath(workspace, workspace.locator.surface_at(pixel))
        # The drag is measured over the ground. From a rock, it begins at the ground under the press.
        rock = workspace.view.rock_at(pixel)
        x, y = (workspace.view.to_screen(workspace.locator.ground_under(rock)) if rock else None) or pixel
        self._grip = x - pixel[0], y - pixel[1]

    def move(self, pixel: Pixel) -> None:
        self._path.extend((pixel[0] + self._grip[0], pixel[1] + self._grip[1]))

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
        self.name = "Spawn"
        self._counts = (count,) if count else COUNTS
        self.count = count or COUNTS[1]
        self.species = 0

    @property
    def species(self) -> int:
        """The index of the chosen species. It is looked up by name, or by its old index if it has been renamed."""
        names = self._names
        index, name = self._chosen
        self.species = names.index(name) if name in names else min(index, len(names) - 1)
        return self._chosen[0]

    @species.setter
    def species(self, index: int) -> None:
        self._chosen = index, self._names[index]

    @property
    def _names(self) -> list[str]:
        return [each.name for each in self.workspace.state.species]

    def hint(self) -> str:
        return f"Click to release {self.count}, drag to aim"

    def options(self) -> list[Control]:
        def button(label: str, option: str, value: int, tip: str) -> Button:
            choose = functools.partial(setattr, self, option, value)
            return Button(label, choose, tip, selected=lambda: getattr(self, option) == value)

        species = [
            button(name.capitalize(), "species", k, "The species to release") for k, name in enumerate(self._names)
        ]
        counts = [button(f"×{count}", "count", count, "How many to release") for count in self._counts]
        if len(species) > FEW_SPECIES and len(counts) > 1:
            return [*species, Button(lambda: f"×{self.count}", self._next_count, "How many to release. Click for more")]
        return [each for group in (species, counts) if len(group) > 1 for each in group]

    def options_key(self) -> object:
        return self._names, self.species

    def _next_count(self) -> None:
        self.count = COUNTS[(COUNTS.index(self.count) + 1) % len(COUNTS)]

    def cycle(self) -> None:
        self.species = (self.species + 1) % len(self._names)

    def inherit(self, other: Tool) -> None:
        if isinstance(other, SpawnTool) and other.count in self._counts:
            self._chosen = other._chosen
            self.count = other.count

    def press(self, pointer: Pointer) -> Drag:
        self.check_budget()
        return _Launch(self, pointer.position)

    def preview(self, pixel: Pixel) -> Highlights:
        return Highlights(markers=(self.marker(self.workspace.locator.surface_at(pixel)),))

    def marker(self, point: Point) -> Marker:
        return Marker(point, self._spread, colour=self.workspace.colour_of(self.species), filled=False)

    def release(self, point: Point, heading: float | None) -> None:
        """Release the flock. With no heading, boids scatter, whereas planes fly toward the middle together."""
        workspace = self.workspace
        size = workspace.state.size
        if heading is None and not workspace.flat:
            heading = math.atan2(size[1] / 2 - point[1], size[0] / 2 - point[0])
        name = workspace.state.species[self.species].name
        spread = self._spread if self.count > 1 else 0.0
        workspace.do(Spawn(name, workspace.locator.at_flying_height(point), self.count, spread, heading))

    @property
    def _spread(self) -> float:
        dimensions = len(self.workspace.state.size)
        return round(PERSONAL_SPACE[dimensions] * math.pow(self.count, 1 / dimensions), 3)


class _Erasing(Drag):
    def __init__(self, tool: "Erase", pixel: Pixel) -> None:
        self._tool = tool
        self._pixel = pixel
        self.tick()

    def sweep(self, path: Sequence[Pixel]) -> None:
        """Erase everything along the path, however fast the pointer moved."""
        tool = self._tool
        scale = self._tool.workspace.view.scale
        brushed = self._pixel
        for pixel in points_along(self._pixel, path, ERASER_STEP * scale):
            while tool.erase_entity(pixel):
                pass
            if math.dist(pixel, brushed) > BRUSH / 3 * scale or pixel == path[-1]:
                tool.brush_away(brushed := pixel)
        self._pixel = path[-1]

    def tick(self) -> None:
        self._tool.erase_entity(self._pixel)
        self._tool.brush_away(self._pixel)

    def show(self) -> Highlights:
        return self._tool.preview(self._pixel)


class Erase(Tool):
    """Removes the entities and wires under the pointer and the boids and water under its brush."""

    name = "Erase"
    tip = "Rub things out. A right click removes one with any tool"
    takes_buttons = True
    shows_wires = True

    def hint(self) -> str:
        return "Click or drag to rub things out"

    def press(self, pointer: Pointer) -> Drag:
        return _Erasing(self, pointer.position)

    def preview(self, pixel: Pixel) -> Highlights:
        brush = self._brush(pixel)
        markers = (Marker(*brush, colour=WARNING, filled=False),) if brush else ()
        return Highlights(hovered=self.workspace.things.at(pixel), markers=markers)

    def erase_entity(self, pixel: Pixel) -> bool:
        """Remove the entity or else the wire at a pixel, and say whether there was one.

        Only one piece of a drawn wall goes, so a gap can be made in it.
        """
        workspace = self.workspace
        if (id := workspace.things.at(pixel)) is not None:
            workspace.things.edit({id: None})
            return True
        if wire := workspace.wiring.at(pixel):
            workspace.wiring.remove(wire)
        return wire is not None

    def brush_away(self, pixel: Pixel) -> None:
        """Erase the boids and the water under the brush. Where there is nothing, no command is logged."""
        workspace = self.workspace
        if brush := self._brush(pixel):
            centre, radius = brush
            state = workspace.state
            within = state.space.distances(centre, state.boids.position) <= radius
            if set(np.flatnonzero(within)[:2].tolist()) - {state.pilot_row}:
                workspace.do(EraseBoids(centre, radius))
            drops = state.particles.live[POSITION][: len(centre), drops_of(state)].T
            if (state.space.distances(centre, drops) <= radius).any():
                workspace.do(EraseWater(centre, radius))

    def _brush(self, pixel: Pixel) -> tuple[Point, float] | None:
        """The brush's centre and radius. In 3D a pixel has no depth, so the brush lies round the plane under it."""
        workspace = self.workspace
        if workspace.flat:
            centre = workspace.view.to_world(pixel)
        else:
            id = workspace.view.boid_at(pixel)
            if id is None or (row := workspace.state.boids.row_of(id)) is None:
                return None
            centre = workspace.locator.position_of(row)
        return centre, workspace.locator.length_of(BRUSH, centre)
