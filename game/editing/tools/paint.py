"""The tool that paints layers."""

import dataclasses
import functools
import math
from collections.abc import Iterable, Sequence

import numpy as np

from game.editing.layers import add_layer, fill_layer, kinds_for
from game.editing.tools.tool import Drag, Tool, points_along
from game.editing.tools.walls import STRIDE
from game.editing.workspace import Workspace
from game.render.palette import TEXT, WARNING
from game.render.view import NO_HIGHLIGHTS, Highlights, Marker, Pixel
from game.sim.base.errors import InputError
from game.sim.base.units import Point
from game.sim.editing.layer_commands import Paint
from game.sim.layers.grid import CELL_WIDTH
from game.sim.model.layer import OVERHANG, BrushStroke
from game.sim.model.world_settings import MAX_EXTENT
from game.ui.input.pointer import Pointer
from game.ui.widgets.buttons import Button
from game.ui.widgets.control import Control

RADII = {"Small": 10, "Medium": 32, "Large": 90}  # points on screen
FILL = "Fill"  # the brush that covers the whole world
BRUSHES = (*RADII, FILL)
SPACING = 10  # points on screen between the points of a stroke. Closer ones would paint nearly the same cells.
DECIMALS = 4  # of a stroke's numbers, which are written into scenario files
FEW_LAYERS = 6  # with more than this on offer, the brushes share one button


def _rounded(numbers: Iterable[float]) -> Point:
    return tuple(round(float(each), DECIMALS) for each in numbers)


class Painting(Drag):
    """Paints a dab, and then a straight piece for each move of the pointer. `Paint` joins them into one stroke.

    The paint runs out after `longest` world units.
    """

    def __init__(self, tool: "PaintTool", pixel: Pixel, longest: float = math.inf) -> None:
        self._tool = tool
        self._workspace = workspace = tool.workspace
        self._pixel = pixel
        start = workspace.view.to_world(pixel)
        self._spacing = max(workspace.locator.length_of(SPACING, start), CELL_WIDTH)
        dab = _rounded(x / side for x, side in zip(start, workspace.state.size, strict=True))
        self._piece = BrushStroke(tool.layer, (dab,), tool.radius_at(start), tool.value)  # the last one painted
        # Rounding can move a point by a little, so that much is kept in hand.
        self._length_left = longest - max(workspace.state.size) * 10**-DECIMALS
        workspace.do(Paint(self._piece, joins=longest == math.inf))

    def sweep(self, path: Sequence[Pixel]) -> None:
        for pixel in points_along(self._pixel, path, STRIDE):
            self._pixel = pixel
            self._paint_to_pointer(self._spacing)

    def end(self) -> None:
        self._paint_to_pointer(CELL_WIDTH / 2)

    def show(self) -> Highlights:
        return self._tool.ring(self._workspace.view.to_world(self._pixel), self._piece.radius)

    def _paint_to_pointer(self, shortest: float) -> None:
        """Paint on from the end of the stroke, unless the pointer is nearer to it than `shortest` world units."""
        state = self._workspace.state
        start = self._piece.path[-1]
        if any(abs(x - 0.5) > OVERHANG for x in start):  # it has gone round the world twice, so begin another stroke
            start = _rounded(x % 1 for x in start)
        place = tuple(x * side for x, side in zip(start, state.size, strict=True))
        step = state.space.offset(place, self._workspace.view.to_world(self._pixel))  # the short way, across any seam
        length = math.hypot(*step)
        if length >= shortest and self._length_left >= CELL_WIDTH / 2:
            end = _rounded((place + step * min(self._length_left / length, 1)) / state.size)
            piece = dataclasses.replace(self._piece, path=(start, end))
            self._workspace.do(Paint(piece))
            self._piece = piece
            self._length_left -= math.dist(place, np.multiply(end, state.size))


class PaintTool(Tool):
    """Paints the world's layers and the ready-made kinds. The first stroke of a kind adds its layer to the world."""

    name = "Paint"
    tip = "Paint grass, food, a scent or a zone. Its key again picks the next"
    key = "paint"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.brush = "Medium"
        self.erasing = False
        self._chosen = ""

    @property
    def offered(self) -> list[str]:
        """The names of the ready-made kinds, and then of the world's other layers."""
        state = self.workspace.state
        return list(dict.fromkeys([*kinds_for(state), *(each.name for each in state.layers)]))

    @property
    def layer(self) -> str:
        """The name of the chosen layer. If none is chosen or it has gone, the world's first, or else the first kind."""
        if self._chosen in self.offered:
            return self._chosen
        layers = self.workspace.state.layers
        return layers[0].name if layers else self.offered[0]

    @layer.setter
    def layer(self, name: str) -> None:
        self._chosen = name

    @property
    def value(self) -> float:
        return 0.0 if self.erasing else 1.0

    def hint(self) -> str:
        verb = "erase" if self.erasing else "paint"
        name = self.layer.capitalize()
        return f"Click to {verb} {name} everywhere" if self.brush == FILL else f"Drag to {verb} {name}"

    def options(self) -> list[Control]:
        kinds = kinds_for(self.workspace.state)

        def button(option: str, value: str, tip: str) -> Button:
            choose = functools.partial(setattr, self, option, value)
            return Button(value.capitalize(), choose, tip, selected=lambda: getattr(self, option) == value)

        layers = [
            button("layer", name, kinds[name].about if name in kinds else "A layer of this world")
            for name in self.offered
        ]
        brushes = [button("brush", name, "The size of the brush") for name in RADII]
        brushes.append(button("brush", FILL, "Cover the whole world with one click"))
        if len(layers) > FEW_LAYERS:
            brushes = [Button(lambda: self.brush, self._next_brush, "The size of the brush. Click for the next")]
        eraser = Button("Eraser", self._toggle_eraser, "Rub out the chosen layer", selected=lambda: self.erasing)
        return [*layers, *brushes, eraser]

    def options_key(self) -> object:
        return self.offered

    def _next_brush(self) -> None:
        self.brush = BRUSHES[(BRUSHES.index(self.brush) + 1) % len(BRUSHES)]

    def _toggle_eraser(self) -> None:
        self.erasing = not self.erasing

    def cycle(self) -> None:
        offered = self.offered
        self.layer = offered[(offered.index(self.layer) + 1) % len(offered)]

    def inherit(self, other: Tool) -> None:
        if isinstance(other, PaintTool):
            self._chosen = other._chosen
            self.brush = other.brush
            self.erasing = other.erasing

    def press(self, pointer: Pointer) -> Drag:
        workspace = self.workspace
        self.layer = name = self.layer  # from now on it stays chosen, whichever layers come and go
        workspace.catch_up()  # the layer may have been added, renamed or removed later in the run
        if name not in workspace.state.cells:
            kind = kinds_for(workspace.state).get(name)
            if kind is None or self.erasing:
                raise InputError(f"This world has no {name.capitalize()} to {'erase' if self.erasing else 'paint'}.")
            add_layer(workspace, name, kind)
        if self.brush == FILL:
            fill_layer(workspace, name, self.value)
            return Drag()
        return Painting(self, pointer.position)

    def preview(self, pixel: Pixel) -> Highlights:
        centre = self.workspace.view.to_world(pixel)
        return NO_HIGHLIGHTS if self.brush == FILL else self.ring(centre, self.radius_at(centre))

    def radius_at(self, point: Point) -> float:
        """The brush's radius in world units. It keeps its size on screen, so zooming in gives a finer one."""
        return min(round(self.workspace.locator.length_of(RADII[self.brush], point), DECIMALS), MAX_EXTENT)

    def ring(self, centre: Point, radius: float) -> Highlights:
        return Highlights(markers=(Marker(centre, radius, colour=WARNING if self.erasing else TEXT, filled=False),))
