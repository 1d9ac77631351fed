"""Areas that hold controls: plain panels, bars, and columns that scroll."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pygame
from pygame_gui.core import UIContainer

from game.render.palette import DIM, PANEL, RAISED, Colour
from game.ui.widgets.control import Control, Element
from game.ui.widgets.pen import GAP, Pen, Ruler

if TYPE_CHECKING:
    from game.ui.interface import Interface

MARGIN = 12  # points between a panel's edge and its controls
CONTROL_HEIGHT = 28
WHEEL_STEP = 48  # points a notch


class Layer(enum.IntEnum):
    """What is drawn over what. A panel's controls are one layer above it."""

    PANEL = 2
    PAGE = 4
    DIALOG = 10  # each further dialog is `DIALOG` higher
    EDITOR = 500
    NOTE = 510


@dataclass(eq=False)
class Plate(Control):
    """The flat backdrop of a panel, or with `corner` the rounded one of a card."""

    corner: float = 0
    outline: Colour | None = None

    def paint(self, pen: Pen) -> None:
        pen.box(pen.area, PANEL, self.corner, self.outline)


CARD = Plate(11, RAISED)


class Panel:
    """A rectangle of the window, in points. If it is `solid`, the pointer cannot reach what lies beneath."""

    def __init__(
        self, ui: "Interface", area: pygame.FRect, layer: int, backdrop: Control | None = None, solid: bool = True
    ) -> None:
        self.ui = ui
        self.area = area
        self.rect = ui.ruler.rect(area)
        self.solid = solid
        self.elements: list[Element] = []
        self._container = UIContainer(self.rect, ui.manager, starting_height=layer)
        ui.dirty = True
        if backdrop:
            Element(ui, backdrop, pygame.Rect((0, 0), self.rect.size), self._container)

    def put(self, control: Control, area: pygame.FRect) -> None:
        """Place a control, in points from the window's corner."""
        for part, place in control.parts(area):
            rect = self.ui.ruler.rect(place).move(-self.rect.x, -self.rect.y)
            if rect.width > 0 and rect.height > 0:
                self.elements.append(Element(self.ui, part, rect, self._container))

    def line_up(self, controls: Sequence[Control], area: pygame.FRect, gap: float = GAP) -> None:
        """Place controls from left to right across `area`, squeezing them until they fit."""
        room = area.width - gap * (len(controls) - 1)
        for squeeze in range(4):
            widths = [each.width(self.ui.ruler, squeeze) for each in controls]
            if sum(widths) <= room + 0.01:
                break
        spare = max(room - sum(widths), 0) / max(sum(each.stretches for each in controls), 1)
        shrink = min(room / max(sum(widths), 1), 1)
        x = area.x
        for control, wanted in zip(controls, widths, strict=True):
            width = wanted * shrink + spare * control.stretches
            self.put(control, pygame.FRect(x, area.centery - CONTROL_HEIGHT / 2, width, CONTROL_HEIGHT))
            x += width + gap

    def element_at(self, position: tuple[int, int]) -> Element | None:
        return next((each for each in self.elements if each.rect.collidepoint(position)), None)

    def scroll(self, notches: float) -> None:
        """The wheel turned over it."""

    def reveal(self, element: Element) -> None:
        """Bring one of its elements into sight."""

    def close(self) -> None:
        self._container.kill()
        self.ui.dirty = True


def stack_height(rows: Sequence[Control], ruler: Ruler, width: float) -> float:
    """The points that a column of this width needs to show all its rows."""
    return sum(row.height(ruler, width - 2 * MARGIN) + GAP for row in rows)


class Column(Panel):
    """Rows from top to bottom, which scroll by the wheel or a bar if there are too many."""

    def __init__(
        self, ui: "Interface", area: pygame.FRect, layer: int, rows: Sequence[Control], offset: float = 0
    ) -> None:
        super().__init__(ui, area, layer)
        y, width = area.y, area.width - 2 * MARGIN
        for row in rows:
            height = row.height(ui.ruler, width)
            self.put(row, pygame.FRect(area.x + MARGIN, y, width, height))
            y += height + GAP
        self.length = y - area.y
        self.offset = 0.0  # points scrolled
        self._homes = {each: each.relative_rect.topleft for each in self.elements}
        if self.length > area.height + 1:
            self.put(_ScrollBar(self), pygame.FRect(area.right - MARGIN + 1, area.y, MARGIN - 1, area.height))
        self.scroll_to(offset)

    def scroll(self, notches: float) -> None:
        self.scroll_to(self.offset - notches * WHEEL_STEP)

    def reveal(self, element: Element) -> None:
        hidden_above = min(element.rect.top - self.rect.top, 0)
        hidden_below = max(element.rect.bottom - self.rect.bottom, 0)
        self.scroll_to(self.offset + (hidden_above or hidden_below) / self.ui.scale)

    def scroll_to(self, offset: float) -> None:
        offset = max(min(offset, self.length - self.area.height), 0)
        if offset != self.offset:
            self.offset, self.ui.dirty = offset, True
            for element, (x, y) in self._homes.items():
                element.set_relative_position((x, y - self.ui.ruler.pixels(offset)))


@dataclass(eq=False)
class _ScrollBar(Control):
    column: Column
    _grip: float = 0

    def _thumb(self) -> pygame.FRect:
        height = self.column.area.height
        return pygame.FRect(3, self.column.offset * height / self.column.length, 4, height**2 / self.column.length)

    def state(self) -> object:
        return self.column.offset

    def paint(self, pen: Pen) -> None:
        pen.box(self._thumb(), DIM if pen.hovered else RAISED)

    def press(self, element: Element, at: pygame.Vector2) -> None:
        thumb = self._thumb()
        self._grip = at.y - thumb.top if thumb.top <= at.y <= thumb.bottom else thumb.height / 2
        self.drag(element, at)

    def drag(self, element: Element, at: pygame.Vector2) -> None:
        self.column.scroll_to((at.y - self._grip) * self.column.length / self.column.area.height)
