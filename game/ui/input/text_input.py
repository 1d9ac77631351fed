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
