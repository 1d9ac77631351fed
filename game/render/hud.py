"""What is written over the world during play: advice, the boost gauge, a countdown, points and a pointer."""

import functools
import math
from dataclasses import dataclass

import numpy as np
import pygame

from game.render import text
from game.render.boxes import rounded_box
from game.render.palette import ACCENT, DIM, FIELD, PANEL, RAISED, TEXT, WARNING, Colour
from game.render.strokes import Strokes, toward
from game.render.view import View
from game.sim.base.units import TICKS_PER_SECOND, Point

POPUP_TICKS = 50
LOW_FUEL = 0.15


@dataclass(frozen=True)
class Popup:
    """A few words that rise from a place and fade."""

    words: str
    position: Point
    tick: int
    colour: Colour = ACCENT


@functools.lru_cache(16)
def _plate(size: tuple[int, int]) -> pygame.Surface:
    """A rounded backing that the world shows through, since boids fly under it."""
    plate = pygame.Surface(size, pygame.SRCALPHA)
    rounded_box(plate, plate.get_rect(), PANEL, min(size[1] // 2, 16))
    plate.set_alpha(205)
    return plate


class Hud:
    """Made anew for each frame. Its lengths are in points."""

    def __init__(self, surface: pygame.Surface, view: View) -> None:
        self._surface, self._view = surface, view
        self._area = surface.get_rect()

    def _pixels(self, points: float) -> int:
        return round(points * self._view.scale)

    def _plate(self, width: int, height: int, y: float) -> pygame.Rect:
        plate = _plate((width, height))
        place = plate.get_rect(center=(self._area.centerx, round(y)))
        self._surface.blit(plate, place)
        return place

    def line(self, words: str, colour: Colour = TEXT) -> None:
        """One line of advice, at the top."""
        if words:
            size = self._pixels(15)
            words = text.shorten(words, size, self._area.width - self._pixels(50), True)
            place = self._plate(text.width(words, size, True) + self._pixels(32), self._pixels(32), self._pixels(26))
            text.draw(self._surface, words, place.center, size, colour, True, "center")

    def headline(self, words: str, below: str = "") -> None:
        """Large words for a moment when nothing moves."""
        large, small = self._pixels(46), self._pixels(15)
        width = max(text.width(words, large, True), text.width(below, small)) + self._pixels(56)
        place = self._plate(width, self._pixels(108 if below else 84), 0.3 * self._area.height)
        text.draw(self._surface, words, (place.centerx, place.top + self._pixels(41)), large, ACCENT, True, "center")
        text.draw(self._surface, below, (place.centerx, place.bottom - self._pixels(24)), small, TEXT, anchor="center")

    def gauge(self, name: str, share: float, colour: Colour, slot: int = 0) -> None:
        """A named bar in the bottom left corner. Each `slot` is one line higher."""
        plate = _plate((self._pixels(204), self._pixels(26)))
        place = plate.get_rect(bottomleft=(self._pixels(10), self._area.bottom - self._pixels(10 + 30 * slot)))
        self._surface.blit(plate, place)
        left = place.left + self._pixels(12), place.centery
        text.draw(self._surface, name, left, self._pixels(11), DIM, True, "midleft")
        bar = pygame.Rect(0, 0, self._pixels(104), self._pixels(8))
        bar.midright = place.right - self._pixels(12), place.centery
        rounded_box(self._surface, bar, RAISED, bar.height)
        rounded_box(self._surface, bar.move_to(width=round(bar.width * min(max(share, 0), 1))), colour, bar.height)

    def fuel(self) -> None:
        """The boost gauge, if somebody is being flown."""
        if pilot := self._view.simulation.state.pilot:
            self.gauge("BOOST", pilot.fuel, WARNING if pilot.fuel < LOW_FUEL else ACCENT if pilot.boosting else TEXT)

    def popup(self, popup: Popup, now: float) -> None:
        age, at = (now - popup.tick) / POPUP_TICKS, self._view.to_screen(popup.position)
        if at and 0 <= age < 1 and self._area.collidepoint(at):
            picture = text.render(popup.words, self._pixels(17), popup.colour, True).copy()
            picture.set_alpha(round(255 * (1 - age**3)))
            rise = self._pixels(18 if self._view.calm else 14 + 30 * math.sqrt(age))
            self._surface.blit(picture, picture.get_rect(center=(at[0], at[1] - rise)).clamp(self._area))

    def sting(self, ticks_ago: float) -> None:
        """A red frame that thins away after the player is hit."""
        if not self._view.calm and 0 <= (left := 1 - ticks_ago / (TICKS_PER_SECOND / 2)) <= 1:
            pygame.draw.rect(self._surface, WARNING, self._area, max(self._pixels(9 * left), 1))

    def pointer(self, target: Point, colour: Colour) -> None:
        """In 3D, an arrow that shows the pilot which way to turn for a place that is not well in view."""
        state, at = self._view.simulation.state, self._view.to_screen(target)
        row = state.pilot_row
        if row is None or (at and self._area.scale_by(0.8).collidepoint(at)):
            return
        x, y, z = state.space.offset(state.boids.position[row], target)
        ahead = state.boids.direction[row]
        turn = math.remainder(math.atan2(y, x) - math.atan2(ahead[1], ahead[0]), math.tau)
        climb = math.atan2(z, math.hypot(x, y)) - float(np.arcsin(np.clip(ahead[2], -1, 1)))
        angle, reach, ink = math.atan2(-climb, turn), 0.3 * self._area.height, Strokes()
        start, end = (toward(self._area.center, angle, reach + self._pixels(out)) for out in (0, 38))
        ink.arrow(start, end, self._pixels(7), FIELD, 0.5)
        ink.arrow(start, end, self._pixels(4), colour)
        ink.paint(self._surface)
