"""The banner at the end of a challenge, and the way that the world moves down to make room for it."""

import pygame

from game.render.flat.field import OUTSIDE
from game.ui import Dialog, Interface

SLIDE_SECONDS = 0.25  # the time that the world takes to move down
BANNER_GAP = 10  # points between the banner and the world


class EndBanner:
    """A card at the top of the view. It is not modal, so the player can still see the world and rewind it."""

    def __init__(self, ui: Interface, card: Dialog) -> None:
        self._ui = ui
        self._card = card
        self._age = 0.0  # seconds
        self._bottom = 0  # pixels from the top of the view
        card.modal = False
        ui.interrupt(card)

    @property
    def is_on_top(self) -> bool:
        """Whether the banner is still open, with no other card over it."""
        return self._ui.dialog is self._card

    def close(self) -> None:
        self._ui.close(self._card)

    def update(self, seconds: float) -> None:
        """Call this once a frame while the banner is on top. Its rows and its buttons are then the last two panels."""
        self._age += seconds
        self._bottom = max(panel.rect.bottom for panel in self._ui.panels[-2:]) - self._ui.view.top

    def make_room(self, view: pygame.Surface, calm: bool) -> pygame.Surface:
        """Fill the strip behind the banner, and return the rest of the view. In `calm` mode there is no sliding."""
        share = 1 if calm else 1 - max(1 - self._age / SLIDE_SECONDS, 0) ** 2  # quadratic ease-out
        top = min(round(share * (self._bottom + self._ui.ruler.pixels(BANNER_GAP))), 2 * view.height // 3)
        view.fill(OUTSIDE, (0, 0, view.width, top))
        return view.subsurface(0, top, view.width, view.height - top)
