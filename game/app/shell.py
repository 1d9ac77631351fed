"""The shell is what stays the same in every scene: the window, full screen, mute, and the capture keys."""

import sys
from pathlib import Path

import pygame

from game.app.capture import Capture, in_4k
from game.app.fade import Fade
from game.app.placement import Placement
from game.app.screensaver import Screensaver
from game.app.window import open_window
from game.compute import accelerator
from game.scenes.scene import Scene
from game.sim.base.errors import InputError
from game.storage import notices
from game.storage.preferences import Preferences
from game.ui import IconButton, Interface
from game.ui.input.gamepad import GAMEPAD_EVENTS
from game.ui.sounds import Speaker

OVERLOAD_NOTICE = "Too much to keep up with: running slower"


class Shell:
    """Owns the window, the player's preferences, the interface and the capture of pictures and videos."""

    def __init__(self, size: tuple[int, int] | None, headless: bool) -> None:
        accelerator.keep_freed_memory()
        self.window = open_window(size, headless)
        self.screen = self.window.get_surface()
        self.preferences = Preferences()
        self.ui = Interface(self.screen.size, self.preferences.options.interface_scale)
        self.ui.speaker = Speaker(self._volume)
        self.capture = Capture(self.ui)
        self._fade = Fade()
        self._placement = Placement(self.window)
        self._screensaver = Screensaver()
        self._headless = headless
        self._full_screen = False
        self._maximised = False
        self._minimised = False
        self._notices_shown = len(notices.given()) if headless else 0  # a script has had the earlier ones as warnings
        self._shown_numba_failure: str | None = None
        self._add_controls()
        self.ui.prompt_bar.enabled = not headless
        self.ui.prompt_bar.is_captured = lambda: self._captures_interface and self.capture.is_busy

    @property
    def display(self) -> int:
        """The index of the display that the window is on."""
        return self._placement.display

    @property
    def is_busy(self) -> bool:
        """Whether the interface or a capture needs more frames, even if no event comes."""
        return self.ui.events.is_busy or self.capture.is_busy

    @property
    def needs_drawing(self) -> bool:
        """A minimised window is drawn only while it is being recorded."""
        return not self._minimised or self.capture.recording is not None

    def handle(self, event: pygame.Event, scene: Scene) -> None:
        """Act on an event that concerns the window. Pass any other to the interface."""
        if event.type == pygame.WINDOWDISPLAYCHANGED:
            self._placement.move_to(event.display_index, refit=not (self._full_screen or self._maximised))
        elif event.type in (pygame.WINDOWMINIMIZED, pygame.WINDOWHIDDEN):
            self._minimised = True
        elif event.type in (pygame.WINDOWRESTORED, pygame.WINDOWMAXIMIZED, pygame.WINDOWSHOWN):
            self._minimised = False
            if event.type != pygame.WINDOWSHOWN:
                self._maximised = event.type == pygame.WINDOWMAXIMIZED
            self.ui.dirty = True
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.ui.events.release_all()
            scene.focus_lost()
        elif event.type == pygame.DROPFILE:
            scene.open_file(Path(event.file))
        else:
            self.ui.events.handle(event)
            if event.type in GAMEPAD_EVENTS and self.ui.gamepad.is_touched:
                self._screensaver.note_pad_input(self.ui.clock)

    def update(self) -> None:
        """Call once in each frame. Allow or forbid the screensaver, and show any new notice about a file."""
        self._screensaver.update(self.ui.clock)
        for message in notices.given()[self._notices_shown :]:
            self._notices_shown += 1
            self.ui.toast(message, bad=True)

    def fit_window(self) -> None:
        """Catch up with any change to the window's size or to the interface's scale."""
        self.screen = self.window.get_surface()
        self.ui.text_input.pixel_density = self.screen.width / self.window.size[0]
        self.ui.fit(self.screen.size, self.preferences.options.interface_scale)

    def show_slowdowns(self, overloaded: bool) -> None:
        """Tell the player while ticks are being dropped, and once if numba has failed."""
        self.ui.notice = OVERLOAD_NOTICE if overloaded else ""
        if accelerator.failure() != self._shown_numba_failure:
            self._shown_numba_failure = accelerator.failure()
            self.ui.toast(str(self._shown_numba_failure), bad=True)

    def draw_world(self, scene: Scene, blend: float, seconds: float) -> None:
        """Draw the scene in its part of the screen, and then again for each picture of it that is wanted."""
        surface = self.screen.subsurface(self.ui.view)
        scene.draw(surface, blend)
        if not self._captures_interface:
            self.capture.take(surface, seconds)
        self.capture.draw_pictures(lambda picture: scene.draw_picture(picture, blend))

    def draw_interface(self, seconds: float) -> None:
        """Draw everything that lies over the world: the controls, the fade and the recording indicator."""
        self.ui.draw(self.screen, seconds)
        if self._fade.draw(self.screen, seconds):
            self.ui.dirty = True
        if self._captures_interface:
            self.capture.take(self.screen, seconds)
        self.capture.update(self.screen)

    def start_fade(self) -> None:
        """Fade out what is on the screen now, unless the player has asked for calm visuals."""
        if not (self._headless or self.preferences.options.calm):
            self._fade.start(self.window.get_surface())

    def close(self) -> None:
        """Close the window, and wait for any picture or video that is still being written."""
        self.ui.editor.cancel()
        self.window.destroy()
        for message in self.capture.finish():
            print(message, file=sys.stderr)

    def _add_controls(self) -> None:
        """Add the keys and buttons that are the same in every scene."""
        self.ui.shell_actions = {
            "picture": self._take_picture,
            "picture_in_4k": lambda: self.capture.take_picture(in_4k(self.ui.view.size)),
            "record": self._toggle_recording,
            "mute": self._toggle_mute,
            "full_screen": self._toggle_full_screen,
        }
        self.ui.shell_buttons = [
            IconButton("Picture", "picture", icon="camera"),
            IconButton("Record", "record", icon="record", selected=lambda: self.capture.recording is not None),
            IconButton("Sound", "mute", icon=lambda: "mute" if self.preferences.options.mute else "sound"),
            IconButton("Panels", "panels", icon="panels"),
            IconButton("Full screen", "full_screen", icon="full_screen"),
            IconButton("Help", "help", icon="help"),
        ]

    @property
    def _captures_interface(self) -> bool:
        """Whether captures show the whole window. They always do in a menu or a gallery, which has no world to show."""
        return self.preferences.options.capture_interface or self.ui.frame.layout.board is not None

    def _take_picture(self) -> None:
        if self._captures_interface:
            self.capture.take_screenshot()
        else:
            self.capture.take_picture(self.ui.view.size)

    def _toggle_recording(self) -> None:
        size = self.screen.size if self._captures_interface else self.ui.view.size
        self.capture.toggle_recording(size, self.preferences.options.record_as)

    def _volume(self) -> float:
        options = self.preferences.options
        return 0 if options.mute or self._headless else options.volume

    def _toggle_mute(self) -> None:
        self.preferences.change("mute", not self.preferences.options.mute)
        self.ui.toast("Sound off" if self.preferences.options.mute else "Sound on")
        self.preferences.save()

    def _toggle_full_screen(self) -> None:
        try:
            if self._full_screen:
                self.window.set_windowed()
            else:
                self.window.set_fullscreen(desktop=True)
        except pygame.error as error:
            raise InputError(f"This display cannot change to or from full screen: {error}.") from error
        self._full_screen = not self._full_screen
