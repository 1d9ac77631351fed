"""Moves the keyboard focus among the controls of a menu or a dialog."""

from collections.abc import Sequence

import pygame

from game.ui.widgets.control import Element
from game.ui.widgets.panels import Panel

_ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}


class Focus:
    """The control that Enter would work. It keeps its place when the same controls are laid out again."""

    def __init__(self) -> None:
        self.panels: Sequence[Panel] = ()
        self._stops: list[Element] = []
        self._place = 0

    @property
    def element(self) -> Element | None:
        return self._stops[self._place % len(self._stops)] if self._stops else None

    def range_over(self, panels: Sequence[Panel]) -> None:
        self.panels = panels
        self._stops = [each for panel in panels for each in panel.elements if each.control.takes_focus]

    def move_to(self, element: Element | None) -> None:
        if element in self._stops:
            self._place = self._stops.index(element)

    def take(self, event: pygame.Event, every_key: bool) -> bool:
        """Offer it a key press. Without `every_key` it leaves Space and Tab alone, for they are hotkeys too."""
        element = self.element
        if element is None:
            return False
        if event.key in (pygame.K_RETURN, pygame.K_KP_ENTER) or (every_key and event.key == pygame.K_SPACE):
            element.control.activate(element)
            return True
        if event.key == pygame.K_TAB and every_key:
            self._place += -1 if event.mod & pygame.KMOD_SHIFT else 1
        elif event.key not in _ARROWS:
            return False
        elif not element.control.nudge(element, *_ARROWS[event.key]):
            self.move_to(self._neighbour(element.rect, pygame.Vector2(_ARROWS[event.key])))
        for panel in self.panels:
            if self.element in panel.elements:
                panel.reveal(self.element)
        return True

    def _neighbour(self, start: pygame.Rect, way: pygame.Vector2) -> Element | None:
        """The nearest control in that direction, preferring those in line with this one."""

        def gap(element: Element) -> pygame.Vector2:
            nearest = pygame.Rect(start.center, (0, 0)).clamp(element.rect).topleft
            return pygame.Vector2(nearest) - start.center

        reach = abs(way.dot(start.size)) / 2 - 1
        ahead = [each for each in self._stops if gap(each).dot(way) > reach and each.rect != start]
        return min(ahead, key=lambda each: gap(each).dot(way) + 3 * abs(gap(each).cross(way)), default=None)
