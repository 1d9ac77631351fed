"""Keeps the last clicks and key presses of play from answering a card that the player has not seen yet."""

import pygame

from game.ui.dialog_stack import DialogStack
from game.ui.input.keys import STEERING
from game.ui.widgets.dialogs import Dialog

# All three are in seconds.
GUARD_TIME = 0.6  # a little longer than a player needs to notice a card
QUIET_TIME = 0.3  # a press that follows an ignored one this soon is ignored too
LONGEST_GUARD = 2.0  # after this, even a player who never stops pressing is heard

_CONFIRMING_KEYS = (pygame.K_SPACE, pygame.K_RETURN, pygame.K_KP_ENTER)


def is_play_input(event: pygame.Event) -> bool:
    """Whether this is a press that players make quickly and often: a click, a pad, a steering key, Space or Enter."""
    if event.type == pygame.KEYDOWN:
        steers = any(event.scancode in codes for codes in STEERING.values())
        return steers or event.key in _CONFIRMING_KEYS or hasattr(event, "pad")
    return event.type == pygame.MOUSEBUTTONDOWN


class CardGuard:
    """For a moment after a card has interrupted play, play input is ignored. Other keys, such as R or 1, still work."""

    def __init__(self, dialogs: DialogStack) -> None:
        self._dialogs = dialogs
        self._card: Dialog | None = None
        self._age = 0.0  # seconds since the card opened
        self._ends_at = 0.0  # the age at which the card starts to take play input

    def start(self, card: Dialog) -> None:
        self._card = card
        self._age = 0.0
        self._ends_at = GUARD_TIME

    def update(self, seconds: float) -> None:
        self._age += seconds

    def ignores(self, event: pygame.Event) -> bool:
        """Whether to ignore this event. Each ignored press can make the guard last a little longer."""
        if self._age >= self._ends_at or self._dialogs.top is not self._card or not is_play_input(event):
            return False
        self._ends_at = min(max(self._ends_at, self._age + QUIET_TIME), LONGEST_GUARD)
        return True
