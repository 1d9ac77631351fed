"""Turns SDL's text input on only while it is needed, and sends typing to a dialog that expects it."""

import pygame

from game.ui.dialog_stack import DialogStack
from game.ui.input.keys import Keyboard
from game.ui.input.navigation import Navigation
from game.ui.input.text_editor import TextEditor
from game.ui.widgets.sliders import TextField


class TextInput:
    """SDL reports typed characters as TEXTINPUT events, apart from the key presses, while its text input is on."""

    def __init__(self, editor: TextEditor, keyboard: Keyboard, dialogs: DialogStack, navigation: Navigation) -> None:
        self._editor = editor
        self._keyboard = keyboard
        self._dialogs = dialogs
        self._navigation = navigation
        self._is_on = True  # SDL starts with it on
        self._field_rect: pygame.Rect | None = None  # where SDL was last told that the typing is
        self.pixel_density = 1.0  # pixels in each of the system's points: 2 on a Retina screen. The app sets it.

    @property
    def dialog_expects_typing(self) -> bool:
        dialog = self._dialogs.top
        return dialog is not None and dialog.typing

    def start_typing(self) -> None:
        """If the top dialog expects typing, open the editor on its first text field."""
        if not self.dialog_expects_typing:
            return
        for panel in self._navigation.focus.panels:
            for element in panel.elements:
                if isinstance(element.control, TextField):
                    element.control.activate(element)
                    return

    def sync(self) -> None:
        """Tell SDL whether the player is typing, and where."""
        self._switch()
        self._place_candidates()  # second, because SDL forgets a place that is set while text input is off

    def _place_candidates(self) -> None:
        """An input method shows its list of candidate words beside this rectangle, which SDL takes in points."""
        rect = self._editor.rect
        if rect:
            rect = pygame.Rect([round(each / self.pixel_density) for each in rect])
        if rect and rect != self._field_rect:
            pygame.key.set_text_input_rect(rect)
        self._field_rect = rect

    def _switch(self) -> None:
        """Turn text input on or off.

        While it is on, an input method (as for Japanese) takes the letter keys, so hotkeys would not work. It must be
        on while Alt is down, though, because only text input tells which character AltGr types.
        """
        wanted = self._editor.is_open or self._keyboard.alt or self.dialog_expects_typing
        if wanted == self._is_on:
            return
        self._is_on = wanted
        if wanted:
            pygame.key.start_text_input()
        else:
            pygame.key.stop_text_input()
