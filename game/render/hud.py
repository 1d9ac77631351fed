"""The head-up display (HUD) that is drawn over a game: advice, gauges, a countdown, points, the combo and a pointer."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pygame

from game.render import text
from game.render.boxes import rounded_box
from game.render.palette import ACCENT, DIM, FIELD, PANEL, RAISED, TEXT, WARNING, Colour, mix, rgb
from game.render.strokes import Strokes, toward
from game.render.view import Marker, Pixel, View
from game.sim.base.units import TICKS_PER_SECOND, Point

POPUP_TICKS = 50
LOW_FUEL = 0.15
FADE_DISTANCE = 70  # points from the pilot within which words fade
FAINTEST = 0.2
GAUGE_SLOTS = 3  # the most gauges that stand on top of each other
HOT = rgb("#FF7A3D")  # the colour of the highest combo

_Circle = tuple[Pixel, float]  # its centre and its radius, in pixels


@dataclass(frozen=True)
class Popup:
    """A few words that rise from a place and fade."""

    words: str
    position: Point
    tick: int
    colour: Colour = ACCENT
    size: float = 17  # points


@functools.lru_cache(16)
def _plate(size: tuple[int, int]) -> pygame.Surface:
    """A rounded background for words. It is translucent, because boids fly under it."""
    plate = pygame.Surface(size, pygame.SRCALPHA)
    rounded_box(plate, plate.get_rect(), PANEL, min(size[1] // 2, 16))
    plate.set_alpha(205)
    return plate


def _gap(place: pygame.Rect, at: tuple[float, float]) -> float:
    """How far a pixel is outside a rectangle."""
    return math.hypot(max(place.left - at[0], at[0] - place.right, 0), max(place.top - at[1], at[1] - place.bottom, 0))


def _covered(place: pygame.Rect, circles: Sequence[_Circle]) -> int:
    """How many of the circles lie under a place, wholly or in part."""
    return sum(_gap(place, centre) < radius for centre, radius in circles)


class Hud:
    """Draws the HUD of one frame. Lengths are in points, which the interface's scale turns into pixels.

    Words stand in rows along the top edge. They avoid the `markers`, and fade as the pilot comes near.
    The gauges and the combo stand on the bottom edge, clear of the `entrances` through which hunters come in.
    A HUD that is `shared` by several players singles out no pilot.
    """

    def __init__(
        self,
        surface: pygame.Surface,
        view: View,
        markers: Sequence[Marker] = (),
        entrances: Sequence[Marker] = (),
        shared: bool = False,
    ) -> None:
        self._shared = shared
        self.surface = surface
        self.view = view
        self._markers = self._circles(markers)
        self._entrances = self._circles(entrances)
        self._area = surface.get_rect()
        self._free_from = self._pixels(6)  # the top of the next row

    def _pixels(self, points: float) -> int:
        return round(points * self.view.scale)

    def _pilot(self) -> tuple[float, float] | None:
        state = self.view.simulation.state
        row = state.pilot_row
        return None if row is None or self._shared else self.view.to_screen(tuple(state.boids.position[row].tolist()))

    def _circles(self, markers: Sequence[Marker]) -> list[_Circle]:
        """Where the markers are on the screen. Those behind the camera are left out."""
        circles = []
        for marker in markers:
            x, *rest = marker.centre
            at = self.view.to_screen(marker.centre)
            rim = self.view.to_screen((x + marker.radius, *rest))
            if at and rim:
                circles.append((at, math.dist(at, rim)))
        return circles

    def _clear_of_entrances(self, corner: pygame.Rect) -> pygame.Rect:
        """Slide a place from its corner toward the middle until it covers no entrance. Failing that, leave it."""
        step = self._pixels(12) if corner.centerx < self._area.centerx else -self._pixels(12)
        places = (corner.move(shift, 0) for shift in range(0, self._area.centerx - corner.centerx, step))
        return next((place for place in places if not _covered(place, self._entrances)), corner)

    def _row(self, size: tuple[int, int]) -> pygame.Rect:
        """The place for the next row: in the middle, unless it would cover fewer markers in a corner."""
        middle = pygame.Rect((0, 0), size).move_to(midtop=(self._area.centerx, self._free_from))
        margin = self._pixels(8)
        self._free_from = middle.bottom + self._pixels(4)
        places = middle, middle.move_to(left=margin), middle.move_to(right=self._area.right - margin)
        return min(places, key=lambda place: _covered(place, self._markers))

    def _show(self, picture: pygame.Surface, place: pygame.Rect, opacity: float = 1.0) -> None:
        if at := self._pilot():
            opacity *= min(FAINTEST + _gap(place, at) / self._pixels(FADE_DISTANCE), 1)
        picture.set_alpha(round(255 * opacity))
        self.surface.blit(picture, place)

    def _card(self, width: int, height: int) -> pygame.Surface:
        card = pygame.Surface((width, height), pygame.SRCALPHA)
        card.blit(_plate(card.size))
        return card

    def line(self, words: str, colour: Colour = TEXT) -> None:
        """One line of advice."""
        if words:
            size = self._pixels(15)
            words = text.shorten(words, size, self._area.width - self._pixels(50), True)
            card = self._card(text.width(words, size, True) + self._pixels(28), self._pixels(28))
            text.draw(card, words, card.get_rect().center, size, colour, True, "center")
            self._show(card, self._row(card.size))

    def headline(self, words: str, below: str = "", colour: Colour = TEXT, opacity: float = 1.0) -> None:
        """Large words, with a line under them."""
        large, small = self._pixels(26), self._pixels(15)
        width = max(text.width(words, large, True), text.width(below, small)) + self._pixels(44)
        card = self._card(width, self._pixels(70 if below else 46))
        text.draw(card, words, (width / 2, self._pixels(23)), large, colour, True, "center")
        text.draw(card, below, (width / 2, self._pixels(52)), small, TEXT, anchor="center")
        self._show(card, self._row(card.size), opacity)

    def countdown(self, number: int, share: float) -> None:
        """Show "Starting in 3", and brackets that close in on the pilot as `share` falls to 0.

        The words are white, because gold numbers are the labels of rings.
        """
        self.headline(f"Starting in {number}")
        if at := self._pilot():
            ink = Strokes()
            radius = self._pixels(34 + (0 if self.view.calm else 50 * share * share))
            for corner in range(4):
                ink.ring(at, radius, self._pixels(2), TEXT, 0.9, (corner + 0.5) * math.pi / 2, 0.3)
            ink.paint(self.surface)
            text.draw(self.surface, "YOU", (at[0], at[1] - radius), self._pixels(13), TEXT, True, "center")

    def combo(self, count: int, share: float, ticks_ago: float, heat: float) -> None:
        """Show the combo as a large number that jumps when it rises, and its time left as an arc round the pilot."""
        colour = mix(ACCENT, HOT, heat)
        jump = 0 if self.view.calm else max(1 - ticks_ago / 10, 0)
        card = pygame.Surface((self._pixels(170), self._pixels(116)), pygame.SRCALPHA)
        bar = self._pixels(6)
        middle = card.width / 2
        size = self._pixels(4 * round(12 + 3 * heat + 4 * jump))  # few sizes, so few fonts
        text.draw(card, f"×{count}", (middle, self._pixels(46)), size, mix(colour, TEXT, round(jump)), True, "center")
        text.draw(card, "COMBO", (middle, self._pixels(92)), self._pixels(13), colour, True, "center")
        track = pygame.Rect(0, 0, self._pixels(110), bar).move_to(midbottom=(middle, card.height - bar))
        rounded_box(card, track, RAISED, bar)
        rounded_box(card, track.move_to(width=round(track.width * share)), colour, bar)
        corner = card.get_rect(bottomright=self._area.bottomright).move(0, -self._pixels(6))
        self._show(card, self._clear_of_entrances(corner))
        if at := self._pilot():
            ink = Strokes()
            ink.ring(at, self._pixels(27), self._pixels(2), colour, 0.9, math.pi * (share - 0.5), math.pi * share)
            ink.paint(self.surface)

    def gauge(self, name: str, share: float, colour: Colour, slot: int = 0) -> None:
        """A named bar at the bottom left. Each `slot` is one line higher."""
        card = self._card(self._pixels(204), self._pixels(26))
        text.draw(card, name, (self._pixels(12), card.height / 2), self._pixels(11), DIM, True, "midleft")
        bar = pygame.Rect(0, 0, self._pixels(104), self._pixels(8))
        bar.midright = card.width - self._pixels(12), card.height // 2
        rounded_box(card, bar, RAISED, bar.height)
        rounded_box(card, bar.move_to(width=round(bar.width * min(max(share, 0), 1))), colour, bar.height)
        stack = pygame.Rect(self._pixels(10), 0, card.width, self._pixels(30 * GAUGE_SLOTS))
        stack = self._clear_of_entrances(stack.move_to(bottom=self._area.bottom - self._pixels(10)))
        self._show(card, card.get_rect(bottomleft=stack.bottomleft).move(0, -self._pixels(30 * slot)))

    def fuel(self) -> None:
        """Show the boost gauge, if there is a pilot."""
        if not self._shared and (pilot := self.view.simulation.state.pilot):
            self.gauge("BOOST", pilot.fuel, WARNING if pilot.fuel < LOW_FUEL else ACCENT if pilot.boosting else TEXT)

    def popup(self, popup: Popup, now: float) -> None:
        age = (now - popup.tick) / POPUP_TICKS
        at = self.view.to_screen(popup.position)
        if at and 0 <= age < 1 and self._area.collidepoint(at):
            picture = text.render(popup.words, self._pixels(popup.size), popup.colour, True).copy()
            picture.set_alpha(round(255 * (1 - age**3)))
            rise = self._pixels(18 if self.view.calm else 14 + 30 * math.sqrt(age))
            self.surface.blit(picture, picture.get_rect(center=(at[0], at[1] - rise)).clamp(self._area))

    def sting(self, ticks_ago: float) -> None:
        """A red frame that thins away after the player is hit."""
        if not self.view.calm and 0 <= (left := 1 - ticks_ago / (TICKS_PER_SECOND / 2)) <= 1:
            pygame.draw.rect(self.surface, WARNING, self._area, max(self._pixels(9 * left), 1))

    def pointer(self, target: Point, colour: Colour) -> None:
        """In 3D, an arrow that shows the pilot which way to turn for a place that is not well in view."""
        state = self.view.simulation.state
        at = self.view.to_screen(target)
        row = state.pilot_row
        if row is None or (at and self._area.scale_by(0.8).collidepoint(at)):
            return
        x, y, z = state.space.offset(state.boids.position[row], target)
        ahead = state.boids.direction[row]
        turn = math.remainder(math.atan2(y, x) - math.atan2(ahead[1], ahead[0]), math.tau)
        climb = math.atan2(z, math.hypot(x, y)) - float(np.arcsin(np.clip(ahead[2], -1, 1)))
        angle = math.atan2(-climb, turn)
        reach = 0.3 * self._area.height
        ink = Strokes()
        start, end = (toward(self._area.center, angle, reach + self._pixels(out)) for out in (0, 38))
        ink.arrow(start, end, self._pixels(7), FIELD, 0.5)
        ink.arrow(start, end, self._pixels(4), colour)
        ink.paint(self.surface)
