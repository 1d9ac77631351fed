"""Controls that only show something."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import pygame

from game.render.palette import ACCENT, DIM, RAISED, TEXT, Colour
from game.ui.widgets.control import Control, Live, now
from game.ui.widgets.pen import LINE_HEIGHT, Pen, Ruler


@dataclass(eq=False)
class Heading(Control):
    """The name of the group of rows below it."""

    text: str

    @property
    def label(self) -> str:
        return self.text

    def height(self, ruler: Ruler, width: float) -> float:
        return 22

    def paint(self, pen: Pen) -> None:
        pen.text(self.text.upper(), (0, pen.area.bottom - 7), DIM, 11, bold=True)


@dataclass(eq=False)
class Text(Control):
    """A paragraph. It is as tall as its first words need, unless `lines` reserves room for later ones."""

    text: Live[str]
    colour: Live[Colour] = DIM
    size: float = 13
    bold: bool = False
    centred: bool = False
    lines: int = 0

    @property
    def label(self) -> str:
        return now(self.text)

    def height(self, ruler: Ruler, width: float) -> float:
        return (self.lines or len(ruler.wrap(self.label, width, self.size, self.bold))) * self.size * LINE_HEIGHT

    def width(self, ruler: Ruler, squeeze: int) -> float:
        return ruler.measure(self.label, self.size, self.bold) + (12 if callable(self.text) else 2)

    def state(self) -> object:
        return self.label, now(self.colour)

    def paint(self, pen: Pen) -> None:
        step = self.size * LINE_HEIGHT
        most = max(math.floor(pen.area.height / step + 0.2), 1)
        lines = pen.wrap(self.label, pen.area.width + 1, self.size, self.bold)
        if len(lines) > most:
            lines = (*lines[: most - 1], " ".join(lines[most - 1 :]))
        x, anchor = (pen.area.centerx, "center") if self.centred else (0, "midleft")
        y = pen.area.centery if most == 1 else step / 2
        for place, line in enumerate(lines):
            pen.text(line, (x, y + place * step), now(self.colour), self.size, self.bold, anchor)


@dataclass(eq=False)
class Figure(Control):
    """A name on the left and its value on the right."""

    name: str
    value: Live[str]
    colour: Live[Colour] = TEXT
    tip: str = ""

    @property
    def label(self) -> str:
        return self.name

    def height(self, ruler: Ruler, width: float) -> float:
        return 18

    def width(self, ruler: Ruler, squeeze: int) -> float:
        return ruler.measure(f"{self.name} {now(self.value)}", 13) + 24

    def state(self) -> object:
        return now(self.value), now(self.colour)

    def paint(self, pen: Pen) -> None:
        taken = pen.text(now(self.value), pen.area.midright, now(self.colour), 13, anchor="midright")
        pen.text(self.name, pen.area.midleft, DIM, 13, room=pen.area.width - taken - 6)


@dataclass(eq=False)
class Counter(Control):
    """A large figure for the top bar, with room for `digits` of it. A crowded bar keeps its glyph, not its name."""

    name: str
    value: Live[str | int]
    colour: Live[Colour] = TEXT
    glyph: Callable[[pygame.Surface, pygame.Rect], None] | None = None
    digits: int = 5
    in_step = True

    def __post_init__(self) -> None:
        self.tip = self.name

    @property
    def label(self) -> str:
        return self.name

    def width(self, ruler: Ruler, squeeze: int) -> float:
        name = 0 if squeeze >= 2 and self.glyph else ruler.measure(self.name) + 7
        return 24 * bool(self.glyph) + name + ruler.measure("0" * self.digits, 18, bold=True) + 2

    def state(self) -> object:
        return now(self.value), now(self.colour)

    def paint(self, pen: Pen) -> None:
        x, y = pen.area.midleft
        if self.glyph:
            self.glyph(pen.surface, pen.rect((0, y - 10, 20, 20)))
            x += 24
        if not self.glyph or pen.area.width >= self.width(pen, 0) - 2:
            x += pen.text(self.name, (x, y), DIM) + 7
        figure, room = str(now(self.value)), pen.area.width - x
        size = next((size for size in (18, 15, 13) if pen.measure(figure, size, bold=True) <= room), 11)
        pen.text(figure, (x, y - 0.5), now(self.colour), size, bold=True, room=room)


class Canvas(Control):
    """A picture such as a chart. `paint(surface, scale)` draws it, again whenever `version` changes."""

    def __init__(
        self,
        height: float,
        paint: Callable[[pygame.Surface, float], object],
        version: Callable[[], object] = lambda: None,
        label: str = "",
    ) -> None:
        self._height = height
        self._paint = paint
        self._version = version
        self._label = label

    def height(self, ruler: Ruler, width: float) -> float:
        return self._height

    def state(self) -> object:
        return self._version()

    def paint(self, pen: Pen) -> None:
        self._paint(pen.surface, pen.scale)


@dataclass(eq=False)
class Meter(Control):
    """A bar filled to a share from 0 to 1."""

    share: Live[float]
    colour: Live[Colour] = ACCENT

    def height(self, ruler: Ruler, width: float) -> float:
        return 14

    def state(self) -> tuple[float, Colour]:
        return round(min(max(now(self.share), 0), 1), 3), now(self.colour)

    def paint(self, pen: Pen) -> None:
        share, colour = self.state()
        pen.box((0, pen.area.centery - 4, pen.area.width, 8), RAISED)
        pen.box((0, pen.area.centery - 4, pen.area.width * share, 8), colour)
