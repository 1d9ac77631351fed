"""The cross-fade from one scene to the next."""

import pygame

FADE_SECONDS = 0.2


class Fade:
    """Draws the last frame of the old scene over the new one, a little more transparent each time."""

    def __init__(self) -> None:
        self._old_frame: pygame.Surface | None = None
        self._seconds_left = 0.0

    def start(self, screen: pygame.Surface) -> None:
        self._old_frame = screen.copy()
        self._seconds_left = FADE_SECONDS

    def draw(self, screen: pygame.Surface, seconds: float) -> bool:
        """Let `seconds` pass, and return whether anything was drawn."""
        self._seconds_left -= min(seconds, 1 / 30)  # capped, so that a scene that was slow to load still fades in
        if self._old_frame is None or self._seconds_left <= 0:
            self._old_frame = None
            return False
        self._old_frame.set_alpha(round(255 * self._seconds_left / FADE_SECONDS))
        screen.blit(self._old_frame)
        return True
