"""Changes from one scene to the next: the old scene saves its work, and the new one is given the interface."""

import contextlib
import gc
import sys
from collections.abc import Callable

from game.app.shell import Shell
from game.render.palette import WARNING
from game.scenes.catalogue import CATALOGUE
from game.scenes.menu import MenuScene
from game.scenes.scene import Exit, Scene
from game.sim.base.errors import InputError
from game.sim.boids.custom.mistakes import failure_of
from game.ui import Button, Dialog, Text

NOT_KEPT = "This world could not be kept"


class SceneSwitcher:
    """Holds the current scene. It starts with `first`, or with the menu."""

    def __init__(self, shell: Shell, first: Scene | None) -> None:
        self.running = True  # False once the player has quit
        self.on_enter: Callable[[], object] = lambda: None  # called at each later change of scene
        self._shell = shell
        self._ui = shell.ui
        self._next: Scene | Exit | None = None  # the change that has been asked for and not yet made
        self._to_continue: Scene | None = None  # the scene that the menu's Continue goes back to
        self._waiting: list[Scene] = []  # see `Scene.is_waiting`
        self._ui.takes_error = self._takes_error
        self._enter(first or MenuScene())

    def ask_to_quit(self) -> None:
        """Quit at the next `change_if_asked`. If the scene cannot save, the player may choose to stay."""
        self._next = Exit.QUIT

    def is_leaving(self) -> bool:
        """Whether a change of scene has been asked for."""
        self._next = self._next or self.current.successor()
        return self._next is not None

    def change_if_asked(self) -> None:
        """Make any change of scene that has been asked for, and bring the interface up to date."""
        following = self._next or self.current.successor()
        self._next = None
        if following and self._leave(following, may_stay=True):
            self._go(following)
        self._ui.sync()

    def quit(self) -> None:
        """Leave the scene, so that it can save, and end the loop. The player is not asked anything."""
        if self.running:
            self.running = False
            self._leave(Exit.QUIT, may_stay=False)

    def abandon(self) -> None:
        """Replace the scene with an empty one, without letting it save."""
        self._next = None
        self._waiting.clear()
        self._enter(Scene())

    def _go(self, following: Scene | Exit) -> None:
        if following is Exit.QUIT:
            self.running = False
            return
        self._shell.start_fade()
        if self.current.can_continue():
            self._to_continue = self.current
        if self.current.is_waiting():
            self._waiting.append(self.current)
        self._enter(following if isinstance(following, Scene) else MenuScene(self._to_continue))
        # A scene and its controls refer to each other. Left to itself, Python would keep the old scene, and its whole
        # history, in memory for minutes.
        gc.collect()

    def _enter(self, scene: Scene) -> None:
        self.current = scene
        if scene in self._waiting:
            self._waiting.remove(scene)
        scene.ui = self._ui
        scene.preferences = self._shell.preferences
        scene.catalogue = CATALOGUE
        self.on_enter()
        self._ui.set_scene(scene)
        with self._ui.reporting():
            scene.enter()
        self._ui.sync()

    def _leave(self, following: Scene | Exit, may_stay: bool) -> bool:
        """Save the scene and the preferences. Return False if the player is being asked whether to stay."""
        self._ui.events.release_all()
        try:
            self.current.leave()
        except InputError as error:
            if may_stay:
                self._offer_to_stay(error, following)
                return False
            self._report_failed_save(error, following)
        if following is Exit.QUIT and self._waiting:
            self._enter(self._waiting[-1])
            return self._leave(following, may_stay)
        try:
            self._shell.preferences.save()
        except InputError as error:
            self._report_failed_save(error, following)
        return True

    def _report_failed_save(self, error: InputError, following: Scene | Exit) -> None:
        self._ui.toast(str(error), bad=True)
        if following is Exit.QUIT:  # the window is closing, so nobody will see the toast
            with contextlib.suppress(OSError):  # the terminal may have been closed too
                print(error, file=sys.stderr)

    def _offer_to_stay(self, error: InputError, following: Scene | Exit) -> None:
        can_save = "save" in self.current.actions()
        buttons = [
            Button("Stay", lambda: None, selected=not can_save, key="Esc"),
            Button("Leave anyway", lambda: self._go(following)),
        ]
        if can_save:
            buttons.insert(0, Button("Save elsewhere", "save", selected=True))
        if not (self._ui.dialog and self._ui.dialog.title == NOT_KEPT):
            self._ui.open(Dialog(NOT_KEPT, [Text(str(error), size=14)], buttons, colour=WARNING, width=560))

    def _takes_error(self, error: Exception) -> bool:
        """Pass an error from a user's rule to the current scene. Return False for any other error."""
        if failure := failure_of(error):
            self.current.rule_failed(error, failure)
        return failure is not None
