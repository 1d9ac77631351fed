"""Keeps the dialogs that are open, in the order in which they cover each other."""

from dataclasses import dataclass, field

import pygame

from game.ui.input.focus import Focus
from game.ui.widgets.control import Control, Host
from game.ui.widgets.dialogs import Dialog, build_dialog
from game.ui.widgets.panels import Layer, Panel


@dataclass
class _OpenDialog:
    dialog: Dialog
    focus: Focus = field(default_factory=Focus)  # it also holds the dialog's panels

    def close_panels(self) -> None:
        for panel in self.focus.panels:
            panel.close()


class DialogStack:
    """At most one banner (a dialog that is not modal) at the bottom, and any number of modal cards over it."""

    def __init__(self, ui: Host) -> None:
        self._ui = ui
        self._open: list[_OpenDialog] = []  # the last is on top

    @property
    def top(self) -> Dialog | None:
        return self._open[-1].dialog if self._open else None

    @property
    def top_focus(self) -> Focus | None:
        """The keyboard focus within the top dialog."""
        return self._open[-1].focus if self._open else None

    @property
    def is_modal(self) -> bool:
        """Whether the top dialog is modal: it stops play, and nothing under it can be used."""
        return bool(self._open) and self._open[-1].dialog.modal

    @property
    def panels(self) -> list[Panel]:
        """The panels of all the dialogs, from the lowest to the highest."""
        return [panel for each in self._open for panel in each.focus.panels]

    def add(self, dialog: Dialog) -> None:
        """Put a card on top, or a banner at the bottom in place of any other banner. Call `build` afterwards."""
        for other in [each.dialog for each in self._open]:
            if other is dialog or not (other.modal or dialog.modal):
                self.close(other)
        self._open.insert(len(self._open) if dialog.modal else 0, _OpenDialog(dialog))

    def build(self, view: pygame.FRect) -> None:
        """Build every dialog's panels again. `view` is the part of the window that shows the world, in points."""
        for depth, each in enumerate(self._open, start=1):
            each.close_panels()
            each.focus.panels = build_dialog(self._ui, each.dialog, view, Layer.DIALOG * depth)

    def close(self, dialog: Dialog | None = None) -> None:
        """Close this dialog if it is open. With no argument, close the top one."""
        for each in self._open:
            if each.dialog is (dialog or self.top):
                each.close_panels()
                self._open.remove(each)
                return

    def close_for_button(self, control: Control) -> None:
        """Close the dialog that has this control among its buttons, if there is one."""
        for dialog in [each.dialog for each in self._open if control in each.dialog.buttons]:
            self.close(dialog)

    def close_all(self) -> None:
        while self._open:
            self.close()
