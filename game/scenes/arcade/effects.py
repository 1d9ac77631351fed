"""Keeps track of a game's visual effects: rising words, bursts of sparks, screen shake, slow motion and confetti."""

import math

import pygame

from game.render.effects import BURST_TICKS, Burst, Shake, draw_bursts, draw_confetti, draw_shake
from game.render.hud import POPUP_TICKS, Hud, Popup
from game.render.palette import ACCENT
from game.render.view import View
from game.sim.base.units import Point

HIT_SHAKE = 9  # points
SLOW_SPEED = 0.3
SLOW_TICKS = 10  # of slow motion after the pilot is caught
LAST_SLOW_TICKS = 26  # the same, when that catch ends the run
TALLY_TICKS = 25  # points won within this time of each other are shown as one figure...
TALLY_REACH = 0.14  # ...if they are also within this distance, in world units


class GameEffects:
    """The effects that are playing. A mode starts them and the scene draws them. None of them changes the state."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        """Stop every effect, for a new run."""
        self.popups: list[Popup] = []
        self.bursts: list[Burst] = []
        self._shake = Shake()
        self._hit_at = -math.inf  # the tick at which the pilot was last caught
        self._confetti_age = math.inf  # seconds
        self._tally: Popup | None = None  # the latest popup that `add_points` made
        self._tally_points = 0

    def shake(self, strength: float, tick: int) -> None:
        """Shake the picture by `strength` points, unless it is already shaking harder."""
        if strength > self._shake.left(tick):
            self._shake = Shake(tick, strength)

    def hit(self, tick: int) -> None:
        """The pilot was caught: flash the edges of the view, shake it and slow the game down."""
        self._hit_at = tick

    def throw_confetti(self) -> None:
        self._confetti_age = 0.0

    def add_points(self, points: int, position: Point, tick: int) -> None:
        """Show points that were won. Points won close together add up, as several figures would hide each other."""
        last = self._tally
        if last and 0 <= tick - last.tick < TALLY_TICKS and math.dist(position, last.position) < TALLY_REACH:
            points += self._tally_points
            self.popups = [each for each in self.popups if each is not last]
        size = 16 + 2 * min(math.isqrt(points) // 6, 9)
        self._tally = Popup(f"+{points:,}", position, tick, ACCENT, size)
        self._tally_points = points
        self.popups.append(self._tally)

    def after_tick(self, tick: int) -> None:
        """Drop the effects that have finished, and those that lie in the future after a rewind."""
        self.popups = [each for each in self.popups if 0 <= tick - each.tick < POPUP_TICKS]
        self.bursts = [each for each in self.bursts if 0 <= tick - each.tick < BURST_TICKS]
        if self._hit_at == tick:
            self.shake(HIT_SHAKE, tick)

    def update(self, seconds: float) -> None:
        """Confetti goes by real time, so that it still falls when the world has stopped."""
        self._confetti_age += seconds

    def playback_speed(self, tick: int, is_over: bool) -> float:
        """How fast the game should run: in slow motion just after the pilot is caught, and otherwise at 1."""
        duration = LAST_SLOW_TICKS if is_over else SLOW_TICKS
        return SLOW_SPEED if 0 <= tick - self._hit_at < duration else 1

    def draw_bursts(self, surface: pygame.Surface, camera: View, now: float) -> None:
        """`now` is the time in ticks, with the fraction of a tick that has passed."""
        draw_bursts(surface, camera, self.bursts, now - 1)

    def draw_feedback(self, hud: Hud, now: float) -> None:
        """Shake what has been drawn so far. Then draw the popups, and the flash after a hit."""
        draw_shake(hud.surface, hud.view, self._shake, now)
        for popup in self.popups:
            hud.popup(popup, now)
        hud.sting(now - self._hit_at)

    def draw_confetti(self, surface: pygame.Surface, camera: View) -> None:
        draw_confetti(surface, camera, self._confetti_age)
