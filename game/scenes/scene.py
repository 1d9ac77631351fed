"""The base class of every scene: the methods that the window's loop calls."""

import enum
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import pygame

from game.render.palette import FIELD
from game.sim.boids.custom.mistakes import Failure
from game.sim.simulation import Simulation
from game.storage.preferences import Options, Preferences
from game.ui import Action, Button, Interface, Layout, Playback, Pointer


class Exit(enum.Enum):
    """Where a scene may go besides to another scene. The menu imports every scene, so no scene can import the menu."""

    MENU = enum.auto()
    QUIT = enum.auto()


class Catalogue(NamedTuple):
    """Functions with which any scene can open another.

    They are defined in `catalogue.py`. That module imports every scene, so the loop passes them in to avoid a cycle.
    """

    for_file: Callable[[Path], "Scene"]
    for_text: Callable[[str], "Scene"]
    level_editor: Callable[[Simulation, "Scene"], "Scene"]  # given the world, and the scene to come back to


class Scene:
    """One screen of the game. It is made without a window; the loop sets the attributes below before `enter`.

    An `InputError` from any hook becomes a toast.
    """

    ui: Interface
    preferences: Preferences
    catalogue: Catalogue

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
        """The scene to change to, if any. It is returned only once, so that a scene can be entered again."""
        following = self._next
        self._next = None
        return following

    def enter(self) -> None:
        """The scene is about to be shown."""

    def actions(self) -> dict[str, Action]:
        """What the scene's hotkeys and buttons do, by their names in the key table."""
        return {"back": lambda: self.go(Exit.MENU)}

    def layout(self) -> Layout:
        """The scene's controls. Like `actions`, this is asked for after `enter` and after each `ui.refresh()`."""
        return Layout()

    def things_to_try(self) -> Sequence[str]:
        """A few ideas, with which Help opens. Without any, it opens with the keys."""
        return ()

    def help_buttons(self) -> Sequence[Button]:
        """Any buttons of the scene's own, to show below the things to try."""
        return ()

    def tick(self) -> None:
        """Advance by 1/60 s. It is not called while paused or under a modal dialog."""

    def update(self, seconds: float) -> None:
        """Real time has passed. It is called once a frame, paused or not."""

    def draw(self, view: pygame.Surface, blend: float) -> None:
        """Paint all of `view`, `blend` of the way from the state before the last tick to the state after it."""
        view.fill(FIELD)

    def draw_picture(self, picture: pygame.Surface, blend: float) -> None:
        """Like `draw`, for a picture that is to be saved. It has the view's shape, but may be larger."""
        self.draw(picture, blend)

    def point(self, pointer: Pointer) -> None:
        """The player did something to the world with the mouse."""

    def open_file(self, path: Path) -> None:
        """A file was dropped on the window."""
        self.go(self.catalogue.for_file(path))

    def open_text(self, text: str) -> None:
        """A scenario or a level was pasted."""
        self.go(self.catalogue.for_text(text))

    def rule_failed(self, error: Exception, failure: Failure) -> None:
        """A user's rule has raised an error."""
        self.playback.paused = True
        self.ui.toast(str(failure), bad=True)

    def unmended_error(self) -> Exception | None:
        """The error that a user's rule raised, if the world has not run a tick since."""
        return None

    def focus_lost(self) -> None:
        """The player has switched to another window."""

    def leave(self) -> None:
        """The scene is being replaced, or the game is closing. Raise `InputError` to ask the player first."""

    def is_waiting(self) -> bool:
        """Whether the scene has been left only for a while, and may hold work that is not saved.

        Before the game quits, a waiting scene is entered and left once more, so that it can ask the player.
        """
        return False

    def can_continue(self) -> bool:
        """Whether the menu's Continue may come back to this scene object, once it has been left."""
        return False

    def rescue(self) -> Path | None:
        """After an unexpected error: save what the player would lose, and return where."""
        return None
