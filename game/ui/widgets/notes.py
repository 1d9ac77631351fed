"""Notes float over everything for a while. They are toasts (short messages) and tooltips."""

import math
from dataclasses import dataclass

import pygame

from game.render.palette import TEXT
from game.ui.widgets.control import Element, Host
from game.ui.widgets.layout import TOOL_BAR, PanelFrame
from game.ui.widgets.panels import Layer, Panel
from game.ui.widgets.pen import GAP, LINE_HEIGHT
from game.ui.widgets.readouts import Text

TIP_DELAY = 0.45  # seconds
MOST_TOASTS = 3
MOST_NOTE_LINES = 8
CARD_HEIGHT = 100  # points; a taller control is a card, and its tooltip is shown inside it
_SIZE = 13
_CARD_SIZES = (_SIZE, 12, 11)  # a tooltip inside a card takes the largest of these that fits
_PADDING = 9


@dataclass
class Toast:
    message: str
    bad: bool
    since: float  # this and the next are times on the interface's clock
    until: float


class Notes:
    """Shows the newest few toasts above the tool bar, and the tip of the control that the pointer rests on."""

    def __init__(self, ui: Host, frame: PanelFrame) -> None:
        self._ui = ui
        self.frame = frame
        self.toasts: list[Toast] = []
        self.tip = ""
        self._toast_panels: list[Panel] = []
        self._under_card = False
        self._tip_panel: Panel | None = None
        self._resting_on: Element | None = None
        self._resting_since = 0.0

    def toast(self, message: str, bad: bool) -> None:
        """Show a message for long enough to read it. A message that is already up is not shown twice."""
        until = self._ui.clock + min(2.5 + len(message) / 18, 12)
        if self.toasts and self.toasts[-1].message == message:
            self.toasts[-1].until = until
            return
        others = [each for each in self.toasts if each.message != message]
        self.toasts = [*others, Toast(message, bad, self._ui.clock, until)][-MOST_TOASTS:]
        self.build()

    def change_frame(self, frame: PanelFrame) -> None:
        """A new scene has begun. Warnings stay, and so does a toast that is about the change of scene itself."""
        self.frame = frame
        self.toasts = [each for each in self.toasts if each.bad or each.since == self._ui.clock]
        self.build()

    def clear(self) -> None:
        """Remove every note, as before a screenshot. The tooltip returns when the pointer moves to another control."""
        if self._tip_panel:
            self._tip_panel.close()
        self.toasts = []
        self._tip_panel = None
        self.tip = ""
        self._resting_since = math.inf
        self.build()

    def build(self) -> None:
        """Stack the toasts, newest lowest. With a modal dialog open they go at the very bottom, off its buttons."""
        for panel in self._toast_panels:
            panel.close()
        self._toast_panels = []
        view = self.frame.view
        bottom = view.bottom - (TOOL_BAR + 4) * (2 if self.frame.layout.tool_options else 1) - 16
        self._under_card = self._ui.blocked
        bottom = self._ui.area.bottom - GAP if self._under_card else bottom
        for toast in reversed(self.toasts):
            area = self._area_for(toast.message, min(560, view.width - 60)).move_to(midbottom=(view.centerx, bottom))
            self._toast_panels.append(self._bubble(toast.message, area, "@warning" if toast.bad else "@toast"))
            bottom = area.top - GAP

    def update(self, element: Element | None) -> None:
        """Remove old toasts. Show the tooltip of `element` once the pointer or the focus has rested on it."""
        ui = self._ui
        if any(each.until < ui.clock for each in self.toasts) or (self.toasts and self._under_card != ui.blocked):
            self.toasts = [each for each in self.toasts if each.until >= ui.clock]
            self.build()
        if element is not self._resting_on:
            self._resting_on = element
            self._resting_since = ui.clock
            if self._tip_panel:
                self._tip_panel.close()
            self._tip_panel = None
            self.tip = ""
        elif element and element.control.tip and not self.tip and ui.clock - self._resting_since > TIP_DELAY:
            self._show_tip(element)

    def _show_tip(self, element: Element) -> None:
        """Show a tooltip where it hides no other control: inside a card if it fits, or to the left of the side panel.

        Any other tooltip goes below its control, or above it if there is no room below.
        """
        ui = self._ui
        self.tip = element.control.tip
        area = self._area_for(self.tip, 280)
        owner = pygame.FRect([value / ui.ruler.scale for value in element.rect])
        size = _SIZE
        if caption := self._caption_in(owner):
            area, size = caption
        elif owner.left >= self.frame.view.right:
            area.topright = self.frame.view.right - GAP, owner.top
        elif owner.bottom + area.height + 60 < ui.area.bottom:
            area.midtop = owner.centerx, owner.bottom + 10
        else:
            is_tool = any(element.control is each for each in self.frame.layout.tools)
            options = TOOL_BAR + 4 if is_tool and self.frame.layout.tool_options else 0  # they lie above the tools
            area.midbottom = owner.centerx, owner.top - 10 - options
        self._tip_panel = self._bubble(self.tip, area.clamp(ui.area.inflate(-8, -8)), "@tip", size)

    def _caption_in(self, owner: pygame.FRect) -> tuple[pygame.FRect, int] | None:
        """The area and the type size of the tooltip inside its control, if that is a card with room for it."""
        if owner.height > CARD_HEIGHT:
            for size in _CARD_SIZES:
                area = self._area_for(self.tip, owner.width - 2 * _PADDING - 12, size)
                if area.height + 4 <= owner.height:
                    return area.move_to(midbottom=owner.midbottom).move(0, -4), size
        return None

    def _area_for(self, words: str, room: float, size: int = _SIZE) -> pygame.FRect:
        lines = self._ui.ruler.wrap(words, room, size)[:MOST_NOTE_LINES]
        width = max(self._ui.ruler.measure(line, size) for line in lines) + 2 * _PADDING + 4
        return pygame.FRect(0, 0, width, len(lines) * size * LINE_HEIGHT + 2 * _PADDING - 4)

    def _bubble(self, words: str, area: pygame.FRect, style: str, size: int = _SIZE) -> Panel:
        panel = Panel(self._ui, area, Layer.NOTE, style, solid=False)
        panel.put(Text(words, TEXT, size), area.inflate(-2 * _PADDING - 3, -2 * _PADDING + 4))
        panel.update()
        return panel
