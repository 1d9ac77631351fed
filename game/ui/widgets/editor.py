"""The one text field, which opens over a control while its value is typed."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame
from pygame_gui import UIManager
from pygame_gui.elements import UITextEntryLine

from game.render import text
from game.render.palette import ACCENT, FIELD, TEXT, Colour
from game.ui.widgets.control import Element
from game.ui.widgets.panels import Layer
from game.ui.widgets.pen import Ruler

LONGEST_ENTRY = 300  # characters


def theme(ruler: Ruler) -> dict[str, object]:
    """pygame_gui's theme for the field. pygame_gui cannot scale, so it is made anew for each scale."""
    colours: dict[str, Colour] = {
        "dark_bg": FIELD,
        "normal_border": ACCENT,
        "normal_text": TEXT,
        "text_cursor": ACCENT,
        "selected_bg": ACCENT,
        "selected_text": FIELD,
    }
    return {
        "text_entry_line": {
            "colours": {name: "#{:02X}{:02X}{:02X}".format(*colour) for name, colour in colours.items()},
            "font": {"name": "noto_sans", "size": str(ruler.pixels(13))},
            "misc": {
                "shape": "rounded_rectangle",
                "shape_corner_radius": str(ruler.pixels(5)),
                "border_width": str(max(ruler.pixels(1), 1)),
                "shadow_width": "0",  # shadows are cached for every size, without limit
                "padding": f"{ruler.pixels(4)},0",
            },
        }
    }


def _typable(character: str) -> bool:
    """pygame_gui raises on a NUL, and on any stretch of text that has no width, such as a zero-width space."""
    return character.isprintable() and text.width(character, 13) > 0


class _Field(UITextEntryLine):
    """Refuses what cannot be shown, whether it is typed or pasted."""

    def validate_text_string(self, text_to_validate: str) -> bool:
        return all(map(_typable, text_to_validate))

    def _process_entered_character(self, character: str) -> bool:
        return _typable(character) and super()._process_entered_character(character)


@dataclass(frozen=True)
class _Edit:
    field: UITextEntryLine
    owner: Element
    original: str
    accept: Callable[[str], object]
    on_enter: Callable[[], object] | None


class Editor:
    """Takes every key while it is open. Enter or a click elsewhere accepts the text, and Esc drops it."""

    def __init__(self, manager: UIManager) -> None:
        self._manager = manager
        self._edit: _Edit | None = None
        self._themed_for = 0.0

    @property
    def is_open(self) -> bool:
        return self._edit is not None

    def open(
        self,
        owner: Element,
        area: pygame.FRect,
        words: str,
        accept: Callable[[str], object],
        on_enter: Callable[[], object] | None = None,
    ) -> None:
        """Start typing over `words`, in an `area` given in the owner's points."""
        self.cancel()
        ruler = owner.ui.ruler
        if self._themed_for != ruler.scale:
            self._themed_for = ruler.scale
            self._manager.get_theme().load_theme(theme(ruler))
        words = "".join(filter(_typable, words[:LONGEST_ENTRY]))
        field: UITextEntryLine = _Field(ruler.rect(area).move(owner.rect.topleft), self._manager, initial_text=words)
        field.change_layer(Layer.EDITOR)
        field.set_text_length_limit(LONGEST_ENTRY)
        field.focus()
        field.select_range = [0, len(words)]
        field.edit_position = len(words)
        field.cursor_has_moved_recently = True
        self._edit = _Edit(field, owner, words, accept, on_enter)

    def cancel(self) -> None:
        if self._edit:
            self._edit.field.unfocus()  # killing a focused field would leave key repeat on
            self._edit.field.kill()
            self._edit.owner.ui.dirty = True
            self._edit = None

    def update(self) -> None:
        """Drop the text if its control has gone."""
        if self._edit and not any(self._edit.owner in panel.elements for panel in self._edit.owner.ui.reachable):
            self.cancel()

    def take(self, event: pygame.Event) -> bool:
        """Offer it an event, and learn whether the event is used up."""
        edit = self._edit
        if edit is None:
            return False
        if event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self.cancel()
        elif event.type == pygame.KEYDOWN and event.key in (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_TAB):
            self._accept(edit)
            if edit.on_enter and event.key != pygame.K_TAB:
                edit.on_enter()
        elif event.type == pygame.MOUSEWHEEL or (
            event.type == pygame.MOUSEBUTTONDOWN and not edit.field.rect.collidepoint(event.pos)
        ):
            self._accept(edit)
            return edit.owner.ui.cursor is not None  # a click on another control counts; one on the world does not
        else:
            edit.field.process_event(event)
        return event.type in (pygame.KEYDOWN, pygame.TEXTINPUT, pygame.MOUSEBUTTONDOWN)

    def _accept(self, edit: _Edit) -> None:
        words = edit.field.get_text()
        self.cancel()
        if words != edit.original:
            edit.accept(words)
