"""Decides which group of controls has the keyboard focus: a menu's, a dialog's, or the whole window's."""

from collections.abc import Callable, Sequence

from game.ui.dialog_stack import DialogStack
from game.ui.input.focus import Focus
from game.ui.widgets.control import Action
from game.ui.widgets.panels import Panel


class Navigation:
    """Usually the focus is in the top dialog, or else on the scene's board (the controls of a menu or a gallery).

    F6 starts the window focus, with which the keys reach every control in the window. Esc or a click ends it.
    """

    def __init__(self, dialogs: DialogStack, all_panels: Callable[[], Sequence[Panel]]) -> None:
        self._dialogs = dialogs
        self._all_panels = all_panels
        self._board_focus = Focus()
        self._window_focus: Focus | None = None

    @property
    def has_window_focus(self) -> bool:
        """Whether the window focus has been started, even if a modal dialog has since opened over it."""
        return self._window_focus is not None

    @property
    def uses_window_focus(self) -> bool:
        """Whether the keys go to the window focus now."""
        return self.focus is self._window_focus

    @property
    def focus(self) -> Focus:
        """The focus that gets the keys now."""
        if self._window_focus and not self._dialogs.is_modal:
            return self._window_focus
        return self.usual_focus

    @property
    def usual_focus(self) -> Focus:
        """The top dialog's focus, or else the board's."""
        return self._dialogs.top_focus or self._board_focus

    def actions(self) -> dict[str, Action]:
        """The actions that move the focus, by their names in the key table."""
        return {"next_control": lambda: self.step(1), "previous_control": lambda: self.step(-1)}

    def step(self, direction: int) -> None:
        """Move the focus to the next control (1) or the one before (−1), or leave it where it is (0).

        Outside a modal dialog, the first call starts the window focus: on the first control, or for −1 on the last.
        """
        if self._dialogs.is_modal or self._window_focus:
            self.focus.step(direction)
        else:
            self._window_focus = Focus()
            self.sync()
            self._window_focus.step(min(direction, 0))

    def end_window_focus(self) -> None:
        self._window_focus = None

    def set_board(self, board: Panel | None) -> None:
        self._board_focus.panels = [board] if board else []

    def sync(self) -> None:
        """Give the window focus the panels that exist now."""
        if self._window_focus:
            self._window_focus.panels = self._all_panels()

    def reset(self) -> None:
        """Forget where the focus was, for a new scene."""
        self._board_focus = Focus()
        self._window_focus = None
