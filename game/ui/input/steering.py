"""Tells a scene which way the player is steering, with the keyboard or a gamepad."""

from game.ui.input.gamepad import Gamepad
from game.ui.input.keys import Keyboard
from game.ui.input.navigation import Navigation


class Steering:
    """While a scene keeps asking, the steering keys and the stick do not act as hotkeys or move through menus.

    The gamepad does not steer while the player is using it to move among the window's controls.
    """

    def __init__(self, keyboard: Keyboard, gamepad: Gamepad, navigation: Navigation) -> None:
        self._keyboard = keyboard
        self._gamepad = gamepad
        self._navigation = navigation

    def held(self, name: str) -> bool:
        """Whether a steering key is down: "left", "right", "up", "down" or "boost"."""
        if self._keyboard.held(name):
            return True
        return name == "boost" and self._gamepad.boost and not self._navigation.has_window_focus

    @property
    def stick(self) -> tuple[float, float]:
        """A gamepad's left stick as (right, down), with a length from 0 to 1."""
        self._keyboard.note_steering()
        return (0.0, 0.0) if self._navigation.has_window_focus else self._gamepad.stick
