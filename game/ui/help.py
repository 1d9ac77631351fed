"""The help card: a few things to try in the current scene, and then its keys and gestures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pygame

from game.render.palette import ACCENT, TEXT
from game.ui.input.keys import as_printed
from game.ui.widgets.buttons import Button, Row
from game.ui.widgets.control import Control, Element
from game.ui.widgets.dialogs import Dialog, Opener
from game.ui.widgets.manager import font_of
from game.ui.widgets.pen import GAP, Pen, Ruler
from game.ui.widgets.readouts import Text

KEY_COLUMN = 160  # points
_IDEA_INDENT = 22  # points


class HelpCard:
    """Opens and closes the card, so that there is never more than one."""

    def __init__(self, ui: Opener) -> None:
        self._ui = ui
        self._card: Dialog | None = None

    def toggle(self, ideas: Sequence[str], buttons: Sequence[Button], keys: Sequence[tuple[str, str]]) -> None:
        """Close the card if it is on top, and otherwise open it on top.

        It opens with the `ideas` and the scene's own `buttons`. The `keys` are lines of (keys, what they do). They are
        one click further, unless there are no ideas.
        """
        if self._card:
            was_on_top = self._ui.dialog is self._card
            self._ui.close(self._card)
            if was_on_top:
                return
        if ideas:
            to_keys = Button("Keys", lambda: self._open(_keys_card(keys)), "Every key and gesture that works here")
            rows = [_Idea(idea) for idea in ideas]
            self._open(Dialog("Things to try", rows, [to_keys, *buttons, _close_button()], width=660))
        else:
            self._open(_keys_card(keys))

    def _open(self, card: Dialog) -> None:
        self._card = card
        self._ui.open(card)


class _Idea(Control):
    """One thing to try, after a dot."""

    def __init__(self, words: str) -> None:
        self._text = Text(words, TEXT, 15)

    def height(self, ruler: Ruler, width: float) -> float:
        return self._text.height(ruler, width - _IDEA_INDENT) + GAP

    def parts(self, area: pygame.FRect) -> Iterator[tuple[Control, pygame.FRect]]:
        yield self, pygame.FRect(area.topleft, (_IDEA_INDENT, 20))
        yield self._text, pygame.FRect(area.x + _IDEA_INDENT, area.y, area.width - _IDEA_INDENT, area.height - GAP)

    def paint(self, pen: Pen) -> None:
        pen.dot((7, 10), 3, ACCENT)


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


def _close_button() -> Button:
    return Button("Close", lambda: None, key="Esc")


def _keys_card(lines: Sequence[tuple[str, str]]) -> Dialog:
    """Set the lines out in two columns."""
    cells: list[Control] = [_KeyLine(as_printed(key), meaning) for key, meaning in lines]
    if len(cells) % 2:
        cells.append(Row())  # an empty cell, so that the columns are of equal length
    half = len(cells) // 2
    rows = [Row(left, right) for left, right in zip(cells[:half], cells[half:], strict=True)]
    return Dialog("Keys", rows, [_close_button()], width=860)
