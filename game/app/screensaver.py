"""Lets the screen dim and the computer sleep while the game is open, except during play with a gamepad."""

import math

import pygame

AWAKE_AFTER_PAD = 300  # seconds for which the screen stays on after a pad was last touched


class Screensaver:
    """pygame forbids the screensaver by default.

    The system sees the keyboard and the mouse by itself. It may not count a gamepad as activity, so we do that here.
    """

    def __init__(self) -> None:
        self._forbidden_until = -math.inf
        pygame.display.set_allow_screensaver(True)

    def note_pad_input(self, now: float) -> None:
        self._forbidden_until = now + AWAKE_AFTER_PAD

    def update(self, now: float) -> None:
        allowed = now >= self._forbidden_until
        if allowed != pygame.display.get_allow_screensaver():
            pygame.display.set_allow_screensaver(allowed)
