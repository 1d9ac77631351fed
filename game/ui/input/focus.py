"""Moves the keyboard focus among the controls of a menu, a dialog or the whole window."""

from collections.abc import Sequence

import pygame

from game.ui.input.keys import COMMAND
from game.ui.widgets.control import Element
from game.ui.widgets.panels import Panel

ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}


class Focus:
    """Tracks the control that Enter would activate, among those of some panels.

    When the panels are rebuilt, the focus moves to the nearest control with the same label, or else to the nearest.
    """

    def __init__(self) -> None:
        self.panels: Sequence[Panel] = ()
        self._last: Element | None = None

    @property
    def element(self) -> Element | None:
        focusable = self._focusable()
        last = self._last
        if not focusable:
            return None
        if last is None:
            self._last = focusable[0]
        elif last not in focusable:
            alike = [each for each in focusable if each.control.label == last.control.label]
            self._last = min(
                alike or focusable, key=lambda each: pygame.Vector2(each.rect.center).distance_to(last.rect.center)
            )
        return self._last

    def move_to(self, element: Element | None) -> None:
        if element in self._focusable():
            self._last = element

    def step(self, direction: int) -> None:
        """Move to the next control (1) or the one before (−1)."""
        if element := self.element:
            focusable = self._focusable()
            self._go(focusable[(focusable.index(element) + direction) % len(focusable)])

    def take(self, event: pygame.Event, every_key: bool) -> bool:
        """Offer the focus a key press, and return whether it was used.

        Space and Tab are hotkeys too, so they are used only if `every_key` is set.
        """
        element = self.element
        if element is None or event.mod & (COMMAND | pygame.KMOD_ALT):
            return False
        if event.key in (pygame.K_RETURN, pygame.K_KP_ENTER) or (every_key and event.key == pygame.K_SPACE):
            self._go(element)
            element.control.activate(element)
        elif event.key == pygame.K_TAB and every_key:
            self.step(-1 if event.mod & pygame.KMOD_SHIFT else 1)
        elif event.key in ARROWS:
            self._move(element, *ARROWS[event.key])
        else:
            return False
        return True

    def _focusable(self) -> list[Element]:
        return [each for panel in self.panels for each in panel.elements if each.control.takes_focus]

    def _go(self, element: Element) -> None:
        self._last = element
        for panel in self.panels:
            if element in panel.elements:
                panel.reveal(element)

    def _move(self, element: Element, across: int, down: int) -> None:
        """Act on an arrow key: adjust the control, or else move to a neighbour, or else scroll to show more rows."""
        direction = pygame.Vector2(across, down)
        own = next(panel for panel in self.panels if element in panel.elements)
        if element.control.nudge(element, across, down):
            self._go(element)
        elif neighbour := self._neighbour(element, direction, own.elements if down else ()):
            self._go(neighbour)
        elif own.scroll(-down):
            pass
        elif neighbour := self._neighbour(element, direction, self._focusable()):
            self._go(neighbour)
        else:
            for panel in self.panels:
                panel.scroll(-down)

    def _neighbour(self, origin: Element, direction: pygame.Vector2, among: Sequence[Element]) -> Element | None:
        """The nearest control in that direction, preferring those in line with this one."""
        start = origin.rect

        def gap(element: Element) -> pygame.Vector2:
            nearest = pygame.Rect(start.center, (0, 0)).clamp(element.rect).topleft
            return pygame.Vector2(nearest) - start.center

        reach = abs(direction.dot(start.size)) / 2 - 1
        ahead = [
            each
            for each in among
            if each.control.takes_focus and each is not origin and gap(each).dot(direction) > reach
        ]
        return min(ahead, key=lambda each: gap(each).dot(direction) + 3 * abs(gap(each).cross(direction)), default=None)
