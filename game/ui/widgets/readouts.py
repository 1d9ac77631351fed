"""Controls that only show something."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import pygame

from game.render.palette import ACCENT, DIM, TEXT, Colour
from game.ui.widgets import stock
from game.ui.widgets.control import SMALLEST_TYPE, Control, Element, Live, now
from game.ui.widgets.manager import font_of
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

    def show(self, element: Element) -> None:
        element.label(self.text.upper(), (0, element.size.y - 7), "@heading")


@dataclass(eq=False)
class Text(Control):
    """A paragraph. Its height fits the text that it starts with, unless `lines` reserves a number of lines."""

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

    def show(self, element: Element) -> None:
        step = self.size * LINE_HEIGHT
        area = element.area
        most = max(math.floor(area.height / step + 0.2), 1)
        lines = element.ui.ruler.wrap(self.label, area.width + 1, self.size, self.bold)
        if len(lines) > most:
            lines = (*lines[: most - 1], " ".join(lines[most - 1 :]))
        x, anchor = (area.centerx, "center") if self.centred else (0, "midleft")
        y = area.centery if most == 1 else step / 2
        for place, line in enumerate(lines):
            element.label(line, (x, y + place * step), "", now(self.colour), anchor, font=(self.size, self.bold))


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
        return ruler.measure(f"{self.name} {now(self.value)}", *font_of("@note")) + 24

    def state(self) -> object:
        return now(self.value), now(self.colour)

    def show(self, element: Element) -> None:
        taken = element.label(now(self.value), element.area.midright, "@note", now(self.colour), "midright")
        element.label(self.name, element.area.midleft, "@note", room=element.size.x - taken - 6)


@dataclass(eq=False)
class Counter(Control):
    """A large number for the top bar, with room for `digits` digits. In a crowded bar a glyph replaces its name."""

    name: str
    value: Live[str | int]
    colour: Live[Colour] = TEXT
    glyph: Callable[[pygame.Surface, pygame.Rect], None] | None = None
    digits: int = 5
    polled_together = True

    def __post_init__(self) -> None:
        self.tip = self.name

    @property
    def label(self) -> str:
        return self.name

    def width(self, ruler: Ruler, squeeze: int) -> float:
        name = 0 if squeeze >= 2 and self.glyph else ruler.measure(self.name, *font_of("@name")) + 7
        glyph = 24 if self.glyph else 0
        return glyph + name + ruler.measure("0" * self.digits, *font_of("@count")) + 2

    def state(self) -> object:
        return now(self.value), now(self.colour)

    def show(self, element: Element) -> None:
        ruler = element.ui.ruler
        y = element.area.centery
        x = 24.0 if self.glyph else 0.0
        self.show_glyph(element, 20)
        if not self.glyph or element.size.x >= self.width(ruler, 0) - 2:
            x += element.label(self.name, (x, y), "@name") + 7
        figure = str(now(self.value))
        room = element.size.x - x
        font = ruler.fit(figure, room, font_of("@count"), SMALLEST_TYPE)
        element.label(figure, (x, y - 0.5), "@count", now(self.colour), room=room, font=font)

    def show_glyph(self, element: Element, size: float) -> None:
        if glyph := self.glyph:
            area = (0, element.area.centery - size / 2, size, size)
            element.picture(lambda pen: glyph(pen.surface, pen.surface.get_rect()), area)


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
    """A bar filled to a fraction from 0 to 1."""

    share: Live[float]
    colour: Live[Colour] = ACCENT

    def height(self, ruler: Ruler, width: float) -> float:
        return 14

    def state(self) -> tuple[float, Colour]:
        return round(min(max(now(self.share), 0), 1), 3), now(self.colour)

    def show(self, element: Element) -> None:
        share, colour = self.state()
        element.add(
            stock.Bar, (0, element.area.centery - 4, element.size.x, 8), stock.Appearance(colour=colour, share=share)
        )
