"""The help card, which lists the keys and gestures of the current scene."""

from collections.abc import Sequence
from dataclasses import dataclass

import pygame

from game.render.palette import TEXT
from game.ui.input.keys import as_printed
from game.ui.widgets.buttons import Button, Row
from game.ui.widgets.control import Control, Element
from game.ui.widgets.dialogs import Dialog, Opener
from game.ui.widgets.manager import font_of
from game.ui.widgets.pen import Ruler

KEY_COLUMN = 160  # points


class HelpCard:
    """Opens and closes the card, so that there is never more than one."""

    def __init__(self, ui: Opener) -> None:
        self._ui = ui
        self._card: Dialog | None = None

    def toggle(self, lines: Sequence[tuple[str, str]]) -> None:
        """Close the card if it is on top. Otherwise open it on top, with these lines of (keys, what they do)."""
        if self._card:
            was_on_top = self._ui.dialog is self._card
            self._ui.close(self._card)
            if was_on_top:
                return
        self._card = _card_for(lines)
        self._ui.open(self._card)


@dataclass(eq=False)
class _KeyLine(Control):
    key: str
    meaning: str

    @property
    def label(self) -> str:
        return f"{self.key}: {self.meaning}"

    def height(self, ruler: Ruler, width: float) -> float:
        return 20

    def show(self, element: Element) -> None:
        width = element.ui.ruler.measure(self.key, *font_of("@key")) + 16
        cap = pygame.FRect(max(KEY_COLUMN - width, 0), 0, width, element.size.y)
        element.button(self.key, cap, "@key")
        element.label(self.meaning, (cap.right + 10, cap.centery), "@note", TEXT, room=element.size.x - cap.right - 10)


def _card_for(lines: Sequence[tuple[str, str]]) -> Dialog:
    """Set the lines out in two columns."""
    cells: list[Control] = [_KeyLine(as_printed(key), meaning) for key, meaning in lines]
    if len(cells) % 2:
        cells.append(Row())  # an empty cell, so that the columns are of equal length
    half = len(cells) // 2
    rows = [Row(left, right) for left, right in zip(cells[:half], cells[half:], strict=True)]
    return Dialog("Keys", rows, [Button("Close", lambda: None, key="Esc")], width=860)
