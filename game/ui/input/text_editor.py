"""The text editor: a single line that opens over a control while the player types its value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pygame
from pygame.typing import RectLike
from pygame_gui.elements import UIImage, UITextEntryLine

from game.render import text
from game.storage.toml.tables import MAX_TEXT
from game.ui.input import clipboard
from game.ui.input.composition import show_composition
from game.ui.input.keys import is_command, name_of
from game.ui.widgets import stock
from game.ui.widgets.control import Element
from game.ui.widgets.manager import Manager
from game.ui.widgets.panels import Layer, Panel

_TAKEN = (pygame.KEYDOWN, pygame.TEXTINPUT, pygame.MOUSEBUTTONDOWN)


def _typable(character: str) -> bool:
    """Whether the editor accepts a character. Invisible ones are refused, unless some language needs them to spell."""
    return text.can_show(character) and not "\ufe00" <= character <= "\ufe0f"  # variation selectors


class _TextLine(UITextEntryLine):
    """pygame_gui's text line, for any alphabet. It drops characters that cannot be shown, whether typed or pasted."""

    def rebuild(self) -> None:
        self.font = stock.font(self.ui_theme.get_font(self.combined_element_ids).get_point_size(), False)
        super().rebuild()  # type: ignore[no-untyped-call]

    def process_event(self, event: pygame.Event) -> bool:
        if event.type == pygame.KEYDOWN and is_command(event):
            if (letter := name_of(event)) == "V":
                event = pygame.Event(pygame.TEXTINPUT, text=clipboard.get().strip()[:MAX_TEXT])
            elif letter in ("C", "X"):
                self._copy_selection(cut=letter == "X")
                return True
            elif letter == "A":  # pygame_gui knows it only on Latin keyboards
                event = pygame.Event(event.type, event.dict | {"key": pygame.K_a, "mod": pygame.KMOD_CTRL})
        if event.type == pygame.TEXTINPUT:
            event = pygame.Event(event.type, text="".join(filter(_typable, event.text)))
        return super().process_event(event)

    def _copy_selection(self, cut: bool) -> None:
        start, end = sorted(self.select_range)
        if start < end:
            clipboard.put(self.get_text()[start:end])
            if cut:
                super().process_event(pygame.Event(pygame.KEYDOWN, key=pygame.K_DELETE, mod=0, unicode=""))


@dataclass(frozen=True)
class _Edit:
    field: UITextEntryLine
    owner: Element
    original: str
    accept: Callable[[str], object]
    on_enter: Callable[[], object] | None


class TextEditor:
    """Gets all the keys while it is open. Enter, Tab, Up, Down or a click elsewhere accepts the text. Esc cancels."""

    def __init__(self, manager: Manager) -> None:
        self._manager = manager
        self._edit: _Edit | None = None
        self._composition: UIImage | None = None

    @property
    def is_open(self) -> bool:
        return self._edit is not None

    @property
    def is_composing(self) -> bool:
        """Whether an input method has an unfinished word. The keys then belong to the input method."""
        return self._composition is not None

    @property
    def rect(self) -> pygame.Rect | None:
        """Where the editor is, in the window's pixels, or None if it is closed."""
        return pygame.Rect(self._edit.field.rect) if self._edit else None

    def open(
        self,
        owner: Element,
        area: RectLike,
        words: str,
        accept: Callable[[str], object],
        on_enter: Callable[[], object] | None = None,
    ) -> None:
        """Start typing over `words`, in an `area` given in the owner's points."""
        self.cancel()
        ruler = owner.ui.ruler
        words = "".join(filter(_typable, words[:MAX_TEXT]))
        field: UITextEntryLine = _TextLine(ruler.rect(area).move(owner.rect.topleft), self._manager, initial_text=words)
        field.change_layer(Layer.EDITOR)
        field.set_text_length_limit(MAX_TEXT)
        # pygame_gui's own copy and paste end the game if the clipboard is busy, so `_TextLine` uses ours.
        field.copy_text_enabled = False
        field.paste_text_enabled = False
        self._manager.set_focus_set(field)
        field.select_range = [0, len(words)]
        field.edit_position = len(words)
        field.cursor_has_moved_recently = True
        self._edit = _Edit(field, owner, words, accept, on_enter)

    def end_composition(self) -> None:
        if self._composition:
            self._composition.kill()
            self._composition = None

    def cancel(self) -> None:
        self.end_composition()
        if self._edit:
            self._manager.set_focus_set(None)  # killing a focused field would leave key repeat on
            self._edit.field.kill()
            self._edit.owner.ui.dirty = True
            self._edit = None

    def update(self, reachable: Sequence[Panel]) -> None:
        """Cancel the edit if its control is gone, or is covered by a modal dialog."""
        if self._edit and not any(self._edit.owner in panel.elements for panel in reachable):
            self.cancel()

    def take(self, event: pygame.Event, over_world: bool) -> bool:
        """Offer the editor an event. Return True if the event was used, and should go no further."""
        edit = self._edit
        if edit is None:
            return False
        if event.type in (pygame.TEXTEDITING, pygame.TEXTINPUT):
            self.end_composition()
        if event.type == pygame.TEXTEDITING:
            if event.text:
                self._composition = show_composition(event.text, edit.field, self._manager)
            return True
        if event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self.cancel()
            return True
        if event.type == pygame.KEYDOWN and event.key in (pygame.K_UP, pygame.K_DOWN):
            self._accept(edit)
            return False
        if event.type == pygame.KEYDOWN and event.key in (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_TAB):
            self._accept(edit)
            if edit.on_enter and event.key != pygame.K_TAB:
                edit.on_enter()
        elif event.type == pygame.MOUSEWHEEL or (
            event.type == pygame.MOUSEBUTTONDOWN and not edit.field.rect.collidepoint(event.pos)
        ):
            self._accept(edit)
            return over_world  # a click on another control goes on to that control; a click on the world stops here
        elif event.type in _TAKEN:
            self._manager.process_events(event)
        return event.type in _TAKEN

    def _accept(self, edit: _Edit) -> None:
        words = edit.field.get_text()
        self.cancel()
        if words != edit.original:
            edit.accept(words)
