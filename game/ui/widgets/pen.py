"""Measures and paints in points: a point is one pixel in a 1280×720 window, and more in a larger one."""

import functools

import pygame
from pygame.typing import Point, RectLike

from game.render import text
from game.render.boxes import rounded_box
from game.render.palette import TEXT, Colour
from game.ui.widgets.icons import icon

SMALLEST_WINDOW = (960, 600)  # pixels; every layout also fits in this many points
TYPE_SIZE = 14
LINE_HEIGHT = 1.42  # of the type size
CORNER_RADIUS = 7
GAP = 6


@functools.lru_cache(maxsize=1)
def scale_for(size: tuple[int, int], preferred: float) -> float:
    """Pixels per point, for a window of this size.

    The scale grows a little more slowly than the window. It changes in steps of 0.05, so that cached pictures can be
    reused while the window is resized.
    """
    fit = min(size[0] / 1280, size[1] / 720)
    largest = min(size[0] / SMALLEST_WINDOW[0], size[1] / SMALLEST_WINDOW[1])
    return max(int(20 * min(max(0.25 + 0.75 * fit, 0.9) * preferred, largest) + 1e-9) / 20, 0.5)


class Ruler:
    """Converts points to pixels, and measures text in points."""

    def __init__(self, scale: float) -> None:
        self.scale = scale

    def pixels(self, points: float) -> int:
        return round(points * self.scale)

    def rect(self, area: RectLike) -> pygame.Rect:
        """Convert an area to pixels. Its edges are rounded, not its size, so areas that touch still touch."""
        box = pygame.FRect(area)
        left, top = self.pixels(box.left), self.pixels(box.top)
        return pygame.Rect(left, top, self.pixels(box.right) - left, self.pixels(box.bottom) - top)

    def measure(self, words: str, size: float = TYPE_SIZE, bold: bool = False) -> float:
        return text.width(words, self.pixels(size), bold) / self.scale

    def fit(self, words: str, room: float, font: tuple[float, bool], smallest: float) -> tuple[float, bool]:
        """A font's size and boldness, made smaller until the words fit or it is down to `smallest`."""
        size, bold = font
        while size > smallest and self.measure(words, size, bold) > room:
            size -= 1
        return size, bold

    def wrap(self, words: str, room: float, size: float = TYPE_SIZE, bold: bool = False) -> tuple[str, ...]:
        return text.wrap(words, self.pixels(size), self.pixels(room), bold)


class Pen(Ruler):
    """Paints one control's picture, in points. It also says whether that control is hovered or focused."""

    def __init__(self, surface: pygame.Surface, scale: float, hovered: bool = False, focused: bool = False) -> None:
        super().__init__(scale)
        self.surface = surface
        self.area = pygame.FRect(0, 0, surface.width / scale, surface.height / scale)
        self.hovered = hovered
        self.focused = focused

    def box(self, area: RectLike, colour: Colour, corner: float = CORNER_RADIUS, outline: Colour | None = None) -> None:
        box = self.rect(area)
        radius = self.pixels(corner)
        if outline:
            rounded_box(self.surface, box, outline, radius)
            line = max(self.pixels(1), 1)
            box = box.inflate(-2 * line, -2 * line)
            radius = radius - line
        rounded_box(self.surface, box, colour, radius)

    def dot(self, centre: Point, radius: float, colour: Colour) -> None:
        box = pygame.Rect(0, 0, 2 * self.pixels(radius), 2 * self.pixels(radius))
        box.center = self.pixels(centre[0]), self.pixels(centre[1])
        rounded_box(self.surface, box, colour, box.width)

    def icon(self, name: str, centre: Point, colour: Colour, size: float = 16) -> None:
        picture = icon(name, self.pixels(size), colour)
        self.surface.blit(picture, picture.get_rect(center=(self.pixels(centre[0]), self.pixels(centre[1]))))

    def text(
        self,
        words: str,
        at: Point,
        colour: Colour = TEXT,
        size: float = TYPE_SIZE,
        bold: bool = False,
        anchor: str = "midleft",
        room: float | None = None,
    ) -> float:
        """Write one line, cut short to fit `room` (the whole control unless given), and return its width."""
        height = self.pixels(size)
        words = text.shorten(words, height, self.pixels(self.area.width if room is None else room) + 1, bold)
        place = text.draw(self.surface, words, (at[0] * self.scale, at[1] * self.scale), height, colour, bold, anchor)
        return place.width / self.scale
