"""Keeps the window within the free part of its display, at the same apparent size on each display."""

import contextlib

import pygame

from game.app import displays

TITLE_BAR = 32  # pixels at a scale of 1; SDL's position and size of a window leave it out


def room_on(display: int) -> pygame.Rect | None:
    """Where the window's contents may be, so that its title bar shows too. None if that is not known."""
    area = displays.usable_area(display)
    if not area:
        return None
    title_bar = round(TITLE_BAR * displays.scale_of(display))
    return pygame.Rect(area.x, area.y + title_bar, area.width, area.height - title_bar)


def centred(size: tuple[int, int], room: pygame.Rect) -> pygame.Rect:
    """A window in the middle of the room. SDL would centre it on the whole display, and so partly under a task bar."""
    place = pygame.Rect((0, 0), size)
    place.center = room.center
    place.top = max(place.top, room.top)  # a window that is too tall must still show its title bar
    return place


class Placement:
    """Follows the window from one display to another. SDL keeps its size in pixels, whatever the new display is."""

    def __init__(self, window: pygame.Window) -> None:
        self.display = 0  # the index of the display that the window is on
        self._window = window
        self._scale = displays.scale_of(self.display)

    def move_to(self, display: int, refit: bool) -> None:
        """Note the window's new display. With `refit`, resize the window to suit that display."""
        old_scale = self._scale
        self._scale = displays.scale_of(display)
        self.display = display
        room = room_on(display)
        if not (refit and room):
            return
        window = self._window
        wanted = pygame.Vector2(window.size) * self._scale / old_scale
        width = max(min(round(wanted.x), room.width), window.minimum_size[0])
        height = max(min(round(wanted.y), room.height), window.minimum_size[1])
        if (width, height) == window.size:
            return  # the player may still be dragging the window, so do not move it without need
        place = pygame.Rect(window.position, (width, height)).clamp(room)
        with contextlib.suppress(pygame.error):  # some desktops do not let a program move its window
            window.size = place.size
            window.position = place.topleft
