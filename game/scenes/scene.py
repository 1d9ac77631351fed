"""What every scene is: the hooks that the window's loop calls."""

import enum
from collections.abc import Callable
from pathlib import Path

import pygame

from game.render.palette import FIELD
from game.storage.preferences import Options, Preferences
from game.ui import Action, Interface, Layout, Playback, Pointer


class Exit(enum.Enum):
    """Ways out of a scene that it cannot name as scenes, since the menu is what imports it."""

    MENU = enum.auto()
    QUIT = enum.auto()


class Scene:
    """One screen of the game. It is made without a window; the loop sets the attributes below before `enter`.

    An `InputError` from any hook becomes a toast.
    """

    ui: Interface
    preferences: Preferences
    scene_for: Callable[[Path], "Scene"]  # opens a file; the catalogue that knows how imports every scene

    def __init__(self) -> None:
        self.playback = Playback()
        self._next: Scene | Exit | None = None

    @property
    def options(self) -> Options:
        return self.preferences.options

    def go(self, next: "Scene | Exit") -> None:
        """Leave for another scene, once the present event or tick is over."""
        self._next = next

    def successor(self) -> "Scene | Exit | None":
        """The scene to change to, if any. It is handed over once, so that a scene can be entered again."""
        following, self._next = self._next, None
        return following

    def enter(self) -> None:
        """The scene is about to be shown."""

    def actions(self) -> dict[str, Action]:
        """What its hotkeys and buttons do, by their names in the key table."""
        return {"back": lambda: self.go(Exit.MENU)}

    def layout(self) -> Layout:
        """Its controls. Like `actions`, this is asked for after `enter` and after each `ui.refresh()`."""
        return Layout()

    def tick(self) -> None:
        """Advance by 1/60 s. It is not called while paused or under a modal dialog."""

    def update(self, seconds: float) -> None:
        """Real time has passed. It is called once a frame, paused or not."""

    def draw(self, view: pygame.Surface, blend: float) -> None:
        """Paint all of `view`, `blend` of the way from the state before the last tick to the state after it."""
        view.fill(FIELD)

    def point(self, pointer: Pointer) -> None:
        """The player did something to the world with the mouse."""

    def open_file(self, path: Path) -> None:
        """A file was dropped on the window."""
        self.go(self.scene_for(path))

    def focus_lost(self) -> None:
        """The player turned to another window."""

    def leave(self) -> None:
        """The scene is being replaced, or the game is closing."""

    def rescue(self) -> Path | None:
        """After an unexpected error: save what the player would lose, and return where."""
        return None
