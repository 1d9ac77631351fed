"""The tools that add boids and rub them out."""

import functools
import math

import numpy as np

from game.render.palette import WARNING
from game.render.view import Highlights, Marker, Pixel
from game.sim.commands import EraseBoids
from game.sim.commands import Spawn as SpawnBoids
from game.sim.units import Point
from game.ui.buttons import Button
from game.ui.control import Control
from game.ui.pointer import Pointer
from game.ui.tools.stage import Stage
from game.ui.tools.tool import Drag, Tool, Trace

COUNTS = (1, 25, 100, 500)
ELBOW_ROOM = {2: 0.01, 3: 0.035}  # by dimensions: the radius, in world units, that one new boid is given
BRUSH = 26  # points


class _Launch(Drag):
    """Shows the way that a flock will fly, and releases it at the end."""

    def __init__(self, tool: "Spawn", pixel: Pixel) -> None:
        self._tool = tool
        self._trace = Trace(tool.stage, tool.stage.view.to_world(pixel))

    def move(self, pixel: Pixel) -> None:
        self._trace.extend(pixel)

    def end(self) -> None:
        x, y, *_ = self._trace.offset
        self._tool.release(self._trace.start, math.atan2(y, x) if x or y else None)

    def show(self) -> Highlights:
        start, end = self._trace.start, self._trace.end
        return Highlights(aim=(start, end) if start != end else None, markers=(self._tool.marker(start),))


class Spawn(Tool):
    """Releases a flock. The player chooses its species, and its `count` unless that is given."""

    tip = "Release boids. Its key again picks the next species"

    def __init__(self, stage: Stage, count: int | None = None) -> None:
        super().__init__(stage)
        self.name = "Spawn" if stage.flat else "Flock"
        self._choices = range(len(stage.state.species))
        self._counts = (count,) if count else COUNTS
        self.species, self.count = 0, count or COUNTS[1]

    def hint(self) -> str:
        return f"Click to release {self.count}, drag to aim"

    def options(self) -> list[Control]:
        def button(label: str, option: str, value: int, tip: str) -> Button:
            choose = functools.partial(setattr, self, option, value)
            return Button(label, choose, tip, selected=lambda: getattr(self, option) == value)

        names = [each.name.capitalize() for each in self.stage.state.species]
        species = [button(names[k], "species", k, "The species to release") for k in self._choices]
        counts = [button(f"×{count}", "count", count, "How many to release") for count in self._counts]
        return [each for group in (species, counts) if len(group) > 1 for each in group]

    def cycle(self) -> None:
        self.species = (self.species + 1) % len(self._choices)

    def inherit(self, other: Tool) -> None:
        if isinstance(other, Spawn) and other.species in self._choices and other.count in self._counts:
            self.species, self.count = other.species, other.count

    def press(self, pointer: Pointer) -> Drag:
        self.check_budget()
        return _Launch(self, pointer.position)

    def preview(self, pixel: Pixel) -> Highlights:
        return Highlights(markers=(self.marker(self.stage.view.to_world(pixel)),))

    def marker(self, point: Point) -> Marker:
        return Marker(point, self._spread, colour=self.stage.colour_of(self.species), filled=False)

    def release(self, point: Point, heading: float | None) -> None:
        """Boids that are not aimed scatter, whereas planes make for the middle together."""
        stage, size = self.stage, self.stage.state.size
        if heading is None and not stage.flat:
            heading = math.atan2(size[1] / 2 - point[1], size[0] / 2 - point[0])
        name = stage.state.species[self.species].name
        stage.do(SpawnBoids(name, stage.aloft(point), self.count, self._spread if self.count > 1 else 0.0, heading))

    @property
    def _spread(self) -> float:
        dimensions = len(self.stage.state.size)
        return round(ELBOW_ROOM[dimensions] * math.pow(self.count, 1 / dimensions), 3)


class _Rubbing(Drag):
    def __init__(self, tool: "Erase", pixel: Pixel) -> None:
        self._tool = tool
        self.move(pixel)

    def move(self, pixel: Pixel) -> None:
        self._pixel = pixel
        self._tool.rub(pixel)

    def linger(self) -> None:
        self._tool.rub(self._pixel)

    def show(self) -> Highlights:
        return self._tool.preview(self._pixel)


class Erase(Tool):
    """Removes the things under the pointer and the boids under its brush."""

    name = "Erase"
    tip = "Rub things out. A right click removes one with any tool"

    def hint(self) -> str:
        return "Click or drag to rub things out"

    def press(self, pointer: Pointer) -> Drag:
        return _Rubbing(self, pointer.position)

    def preview(self, pixel: Pixel) -> Highlights:
        brush = self._brush(pixel)
        markers = (Marker(*brush, colour=WARNING, filled=False),) if brush else ()
        return Highlights(hovered=self.stage.thing_at(pixel), markers=markers)

    def rub(self, pixel: Pixel) -> None:
        """Remove what is there. Where there is nothing, no command is logged."""
        stage = self.stage
        if (id := stage.thing_at(pixel)) is not None:
            stage.remove_thing(id)
        if brush := self._brush(pixel):
            centre, radius = brush
            state = stage.state
            within = state.space.distances(centre, state.boids.position) <= radius
            if set(np.flatnonzero(within)[:2].tolist()) - {state.pilot_row}:
                stage.do(EraseBoids(centre, radius))

    def _brush(self, pixel: Pixel) -> tuple[Point, float] | None:
        """Its centre and radius. In 3D a pixel has no depth, so it lies round the plane that is pointed at."""
        stage = self.stage
        if stage.flat:
            centre = stage.view.to_world(pixel)
        elif (id := stage.view.boid_at(pixel)) is not None and (row := stage.state.boids.row_of(id)) is not None:
            centre = stage.position_of(row)
        else:
            return None
        return centre, stage.length_of(BRUSH, centre)
