"""The window's loop: events, whole ticks, a frame drawn between them, and changes of scene."""

import contextlib
import gc
import math
import sys
import time
import traceback
from pathlib import Path
from typing import NamedTuple

import pygame

from game.app.capture import Capture
from game.app.timestep import TICK_BUDGET, Timestep
from game.app.window import frames_per_second, open_window
from game.compute import accelerator
from game.scenes.catalogue import scene_for
from game.scenes.menu import MenuScene
from game.scenes.scene import Exit, Scene
from game.sim.base.errors import InputError
from game.storage import atomic
from game.storage.home import home
from game.storage.preferences import Preferences
from game.ui import Button, Dialog, IconButton, Interface, Text
from game.ui.input.pointer import merge_motion
from game.ui.sounds import Speaker
from game.version import __version__

FADE = 0.2  # seconds
OVERLOAD_NOTICE = "Too much to keep up with: running slower"


class Timing(NamedTuple):
    """The seconds that one frame spent on each job."""

    tick: float
    draw: float
    ui: float


class App:
    """The window and the scene in it. A `headless` one needs no display, never fades and never drops a tick."""

    def __init__(self, scene: Scene | None = None, size: tuple[int, int] | None = None, headless: bool = False) -> None:
        accelerator.keep_freed_memory()
        self.window = open_window(size, headless)
        self.screen = self.window.get_surface()
        self.preferences = Preferences()
        self.ui = Interface(self.screen.size, self.preferences.options.interface_scale)
        self.ui.speaker = Speaker(self._volume)
        self.capture = Capture(self.ui)
        self.running = True
        self._headless = headless
        self._full_screen = False
        self._timestep = Timestep(math.inf if headless else TICK_BUDGET)
        self._following: Scene | Exit | None = None
        self._last_frame: pygame.Surface | None = None  # of the scene before, while it fades
        self._fade_left = 0.0
        self._add_shell_controls()
        self._enter(scene or MenuScene())

    def loop(self) -> None:
        """Run frames, no faster than the display shows them, until the player quits."""
        interval = 1 / frames_per_second()
        last = due = time.perf_counter()
        while self.running:
            start = time.perf_counter()
            self.frame(pygame.event.get(), start - last)
            last, now = start, time.perf_counter()
            due = max(due + interval, now)
            time.sleep(due - now)

    def frame(self, events: list[pygame.Event], seconds: float) -> Timing:
        """Handle the events, let `seconds` pass, and show the result."""
        start = time.perf_counter()
        self._fit_window()
        for event in merge_motion(events):
            self._handle(event)
            self._settle()
            if not self.running:
                return Timing(0, 0, time.perf_counter() - start)
        self.ui.update(seconds)
        handled = time.perf_counter()
        self._advance(seconds)
        ticked = time.perf_counter()
        self._settle()
        self._fit_window()
        settled = time.perf_counter()
        self.scene.draw(self.screen.subsurface(self.ui.view), self._timestep.blend)
        drawn = time.perf_counter()
        self.ui.draw(self.screen, seconds)
        self._fade(seconds)
        self.capture.update(self.screen, seconds)
        overlaid = time.perf_counter()
        self.window.flip()
        shown = time.perf_counter()
        interface = (handled - start) + (settled - ticked) + (overlaid - drawn)
        return Timing(ticked - handled, (drawn - settled) + (shown - overlaid), interface)

    def quit(self) -> None:
        """Leave the scene, so that it can save, and end the loop."""
        if self.running:
            self.running = False
            self._leave()

    def close(self) -> None:
        """Quit if that is still to do, and take the window away."""
        self.quit()
        self.ui.editor.cancel()
        self.window.destroy()
        for message in self.capture.finish():
            print(message, file=sys.stderr)

    def show_fatal_error(self, message: str) -> None:
        """Drop the scene unsaved and show a message until the player quits, for one who has no terminal in sight."""
        self._following = None
        self._enter(Scene())
        quit = Button("Quit", self.quit, selected=True)
        self.ui.open(Dialog("Sorry", [Text(message, size=14)], [quit], width=620, on_escape=self.quit))
        self.running = pygame.display.get_driver() != "dummy"
        self.loop()

    def _add_shell_controls(self) -> None:
        """The keys and buttons that are the same in every scene."""
        self.ui.shell_actions = {
            "picture": self.capture.take_picture,
            "record": lambda: self.capture.toggle_recording(self.screen.size, self.preferences.options.record_as),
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

    def _fit_window(self) -> None:
        self.screen = self.window.get_surface()
        self.ui.fit(self.screen.size, self.preferences.options.interface_scale)

    def _handle(self, event: pygame.Event) -> None:
        with self.ui.reporting():
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self.quit()
            elif event.type == pygame.WINDOWFOCUSLOST:
                self.ui.let_go()
                self.scene.focus_lost()
            elif event.type == pygame.DROPFILE:
                self.scene.open_file(Path(event.file))
            else:
                self.ui.handle(event)

    def _advance(self, seconds: float) -> None:
        """Run the ticks that are due, and then the scene's own clock."""
        playback = self.scene.playback
        if self._may_tick():
            self._timestep.run(seconds, playback.speed, self._tick)
        else:
            self._timestep.hold()
        playback.overloaded = self._timestep.overloaded
        self.ui.notice = OVERLOAD_NOTICE if playback.overloaded else ""
        with self.ui.reporting():
            self.scene.update(seconds)

    def _may_tick(self) -> bool:
        self._following = self._following or self.scene.successor()
        return not (self.scene.playback.paused or self.ui.blocked or self._following)

    def _tick(self) -> bool:
        try:
            self.scene.tick()
        except InputError as error:  # the next tick would only fail in the same way
            self.scene.playback.paused = True
            self.ui.toast(str(error), bad=True)
        return self._may_tick()

    def _settle(self) -> None:
        """Change scene if the present one has asked to, and bring the interface up to date."""
        following, self._following = self._following or self.scene.successor(), None
        if following is Exit.QUIT:
            self.quit()
        elif following:
            self._leave()
            if not (self._headless or self.preferences.options.calm):
                self._last_frame, self._fade_left = self.window.get_surface().copy(), FADE
            self._enter(following if isinstance(following, Scene) else MenuScene())
            gc.collect()  # a scene and its controls form a cycle, which would keep its whole history for minutes
        self.ui.settle()

    def _enter(self, scene: Scene) -> None:
        self.scene = scene
        scene.ui, scene.preferences, scene.scene_for = self.ui, self.preferences, scene_for
        self._timestep.hold()
        self.ui.serve(scene)
        with self.ui.reporting():
            scene.enter()
        self.ui.settle()

    def _leave(self) -> None:
        self.ui.let_go()
        for job in (self.scene.leave, self.preferences.save):
            try:
                job()
            except InputError as error:
                self.ui.toast(str(error), bad=True)
                if not self.running:  # nobody will see the toast
                    print(error, file=sys.stderr)

    def _fade(self, seconds: float) -> None:
        self._fade_left -= min(seconds, 1 / 30)  # a scene that was slow to load still gets its fade
        if self._last_frame and self._fade_left > 0:
            self._last_frame.set_alpha(round(255 * self._fade_left / FADE))
            self.screen.blit(self._last_frame)
            self.ui.dirty = True
        else:
            self._last_frame = None


def run(scene: Scene | None = None) -> int:
    """Play, from `scene` or else from the menu, and return the exit code."""
    accelerator.prepare_in_background()
    app = App(scene)
    try:
        with contextlib.suppress(KeyboardInterrupt):
            app.loop()
        app.quit()
    except Exception:
        app.running = False  # the scene is in no state to be left in the usual way
        message = report_crash(app.scene)
        print(message, file=sys.stderr)
        with contextlib.suppress(Exception):  # the terminal has the message, whatever state the window is in
            app.show_fatal_error(message)
        return 1
    finally:
        app.close()
    return 0


def report_crash(scene: Scene) -> str:
    """While an unexpected error is being handled: save the world and a log, and return what to tell the player."""
    log = f"Flockyard {__version__}, Python {sys.version}, {accelerator.backend()}\n\n{traceback.format_exc()}"
    lines = ["Flockyard met an unexpected error and has to stop."]
    try:
        if saved := scene.rescue():
            lines.append(f"Your world is saved in {saved}")
    except Exception as error:
        lines.append(f"Your world could not be saved: {error}")
    path = home() / "crash.log"
    try:
        atomic.write(path, log, make_folder=True)
        lines.append(f"The details are in {path}")
    except InputError:
        lines.append(log)
    return "\n".join(lines)
