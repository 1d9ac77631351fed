"""Areas that hold controls: plain panels, bars, and columns that scroll."""

import enum
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pygame
from pygame_gui.core import UIContainer

from game.render.palette import ACCENT, DIM, TEXT
from game.ui.widgets import stock
from game.ui.widgets.control import Control, Element, Host
from game.ui.widgets.pen import GAP, Ruler

PANEL_MARGIN = 12  # points between a panel's edge and its controls
CONTROL_HEIGHT = 28
WHEEL_STEP = 48  # points for each notch of the wheel


class Layer(enum.IntEnum):
    """The drawing order: a higher layer covers a lower one. A panel's widgets are a layer or two above it."""

    PANEL = 2
    PAGE = 5
    DIALOG = 10  # each further dialog is `DIALOG` higher
    EDITOR = 500
    NOTE = 510


class Panel:
    """A rectangle of the window that holds controls. Its `area` is in points.

    With a `style` from the theme it has a background, and without one it is transparent. If it is `solid`, the pointer
    cannot reach what lies beneath.
    """

    def __init__(self, ui: Host, area: pygame.FRect, layer: int, style: str = "", solid: bool = True) -> None:
        self.ui = ui
        self.area = area
        self.rect = ui.ruler.rect(area)
        self.solid = solid
        self.elements: list[Element] = []
        self.widget = (
            stock.Background(self.rect, {"manager": ui.manager}, style, layer, ui.ruler.scale, solid)
            if style
            else UIContainer(self.rect, ui.manager, starting_height=layer)
        )
        self._placement = {"manager": ui.manager, "container": self.widget, "parent_element": self.widget}
        ui.dirty = True

    def put(self, control: Control, area: pygame.FRect) -> None:
        """Place a control, in points from the window's corner."""
        for part, place in control.parts(area):
            rect = self.ui.ruler.rect(place).move(-self.rect.x, -self.rect.y)
            if rect.width > 0 and rect.height > 0:
                self.elements.append(Element(self.ui, part, rect, self._placement))

    def update(self, hovered: Element | None = None, focused: Element | None = None) -> None:
        """Poll the controls that are due, and update the widgets of those that have changed."""
        for each in self.elements:
            if each.is_due():
                each.hovered = each is hovered
                each.focused = each is focused
                each.update(self.rect.colliderect(each.rect))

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

    def scroll(self, notches: float) -> bool:
        """Scroll by some notches of the wheel, and return whether the panel moved."""
        return False

    def reveal(self, element: Element) -> None:
        """Scroll so that one of the panel's elements is in sight."""

    def refold(self) -> None:
        """Lay the panel out again if a `Fold` has opened or closed."""

    def close(self) -> None:
        self.widget.kill()  # type: ignore[no-untyped-call]
        self.ui.dirty = True


class Fold(Control):
    """A row that shows or hides the `count` rows after it in a column. Open folds are remembered by `name`."""

    takes_focus = True
    is_open = False
    _label = "More"
    tip = "Settings that are seldom needed"

    def __init__(self, name: str, count: int) -> None:
        self.name = name
        self.count = count

    def height(self, ruler: Ruler, width: float) -> float:
        return 24

    def show(self, element: Element) -> None:
        colour = ACCENT if element.focused else TEXT if element.hovered else None
        self.show_chevron(element, element.label(self.label, element.area.midleft, "@name", colour) + 12)

    def show_chevron(self, element: Element, x: float) -> None:
        icon = "chevron_up" if self.is_open else "chevron"
        colour = TEXT if element.hovered else DIM
        element.picture(lambda pen: pen.icon(icon, (7, 7), colour, 14), (x - 7, element.area.centery - 6, 14, 14))

    def activate(self, element: Element) -> None:
        element.ui.click(self, lambda: element.ui.open_folds.symmetric_difference_update({self.name}))


def unfolded(ui: Host, rows: Iterable[Control]) -> list[Control]:
    """The rows that no closed fold hides."""
    shown = []
    hidden = 0
    for row in rows:
        if hidden:
            hidden -= 1
            continue
        shown.append(row)
        if isinstance(row, Fold):
            row.is_open = row.name in ui.open_folds
            hidden = 0 if row.is_open else row.count
    return shown


def stack_height(rows: Sequence[Control], ruler: Ruler, width: float) -> float:
    """The height in points that a column of this width needs to show all its rows."""
    return sum(row.height(ruler, width - 2 * PANEL_MARGIN) + GAP for row in rows)


class Column(Panel):
    """Rows from top to bottom, which scroll by the wheel or a bar if there are too many."""

    def __init__(self, ui: Host, area: pygame.FRect, layer: int, rows: Sequence[Control], offset: float = 0) -> None:
        super().__init__(ui, area, layer)
        self._rows = rows
        self._lay_out(offset)

    def _lay_out(self, offset: float) -> None:
        ui = self.ui
        area = self.area
        rows = unfolded(self.ui, self._rows)
        self._open_folds = set(ui.open_folds)
        self.length = stack_height(rows, ui.ruler, area.width)
        self.offset = 0.0  # points scrolled
        sheet = pygame.Rect(0, 0, self.rect.width, max(ui.ruler.pixels(self.length), self.rect.height))
        self._sheet = UIContainer(sheet, ui.manager, starting_height=0, container=self.widget)
        fixed = self._placement
        self._placement = {**self._placement, "container": self._sheet}
        y = area.y
        width = area.width - 2 * PANEL_MARGIN
        for row in rows:
            height = row.height(ui.ruler, width)
            self.put(row, pygame.FRect(area.x + PANEL_MARGIN, y, width, height))
            y += height + GAP
        self._placement = fixed
        if self.length > area.height + 1:
            self.put(
                _ScrollBar(self), pygame.FRect(area.right - PANEL_MARGIN + 1, area.y, PANEL_MARGIN - 1, area.height)
            )
        self.scroll_to(offset)

    def refold(self) -> None:
        """If a fold has opened or closed, lay the rows out again, and scroll to show the first new rows."""
        if self._open_folds != self.ui.open_folds:
            opened = self.ui.open_folds - self._open_folds
            self.elements = []
            self.ui.dirty = True
            self.widget.get_container().clear()
            self._lay_out(self.offset)
            for place, each in enumerate(self.elements):
                if isinstance(each.control, Fold) and each.control.name in opened:
                    self.reveal(self.elements[min(place + min(each.control.count, 4), len(self.elements) - 1)])

    def scroll(self, notches: float) -> bool:
        before = self.offset
        self.scroll_to(before - notches * WHEEL_STEP)
        return self.offset != before

    def reveal(self, element: Element) -> None:
        hidden_above = min(element.rect.top - self.rect.top, 0)
        hidden_below = max(element.rect.bottom - self.rect.bottom, 0)
        self.scroll_to(self.offset + (hidden_above or hidden_below) / self.ui.ruler.scale)

    def scroll_to(self, offset: float) -> None:
        offset = max(min(offset, self.length - self.area.height), 0)
        if offset != self.offset:
            self.offset = offset
            self.ui.dirty = True
            self._sheet.set_relative_position((0, -self.ui.ruler.pixels(offset)))


@dataclass(eq=False)
class _ScrollBar(Control):
    column: Column
    _grip: float = 0

    def state(self) -> object:
        return self.column.offset

    def show(self, element: Element) -> None:
        appearance = stock.Appearance(
            share=self.column.offset / self.column.length, span=element.size.y / self.column.length
        )
        element.add(stock.ScrollBar, (3, 0, 4, element.size.y), appearance)

    def press(self, element: Element, at: pygame.Vector2) -> None:
        shrink = element.size.y / self.column.length
        grip = at.y - self.column.offset * shrink
        thumb = element.size.y * shrink
        self._grip = grip if 0 <= grip <= thumb else thumb / 2
        self.drag(element, at)

    def drag(self, element: Element, at: pygame.Vector2) -> None:
        self.column.scroll_to((at.y - self._grip) * self.column.length / self.column.area.height)
