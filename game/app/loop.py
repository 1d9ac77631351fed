"""The window's loop: events, whole ticks, a frame drawn between them, and changes of scene."""

import contextlib
import gc
import math
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pygame

from game.app.capture import Capture
from game.app.timestep import TICK_BUDGET, Timestep
from game.app.window import frames_per_second, open_window
from game.compute import accelerator
from game.render.palette import WARNING
from game.scenes.catalogue import CATALOGUE
from game.scenes.menu import MenuScene
from game.scenes.scene import Exit, Scene
from game.sim.base.errors import InputError
from game.sim.boids.custom_rules import failure_of
from game.storage import atomic
from game.storage.home import home
from game.storage.preferences import Preferences
from game.ui import Button, Dialog, IconButton, Interface, Text
from game.ui.input.pointer import merge_motion
from game.ui.sounds import Speaker
from game.version import __version__

FADE = 0.2  # seconds
REST_AFTER = 1.2  # seconds without input, by which time the camera has come to rest and a tooltip is up
RESTING_FRAME = 0.5  # seconds between frames while nothing moves, so that toasts still go and files are still watched
NAP = 0.01  # seconds between looks for input meanwhile
ENDING_SIGNALS = ("SIGHUP", "SIGTERM", "SIGBREAK")  # the terminal was closed, or the system is shutting down
NOT_KEPT = "This world could not be kept"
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
        self.signalled = False  # the system has told the game to end
        self._headless = headless
        self._full_screen = False
        self._timestep = Timestep(math.inf if headless else TICK_BUDGET)
        self._following: Scene | Exit | None = None
        self._last_frame: pygame.Surface | None = None  # of the scene before, while it fades
        self._fade_left = 0.0
        self._left: Scene | None = None  # for the menu's Continue
        self._display = 0  # the one that the window is on
        self._minimised = False
        self._quiet_for = 0.0  # seconds since anything happened
        self._numba_failure: str | None = None  # as it has been shown
        self.ui.takes_error = self._takes_error
        self._add_shell_controls()
        self._enter(scene or MenuScene())

    def loop(self) -> None:
        """Run frames, no faster than the window's display shows them, until the player quits."""
        last = due = time.perf_counter()
        while self.running and not self.signalled:
            start = time.perf_counter()
            self.frame(pygame.event.get(), start - last)
            last, now = start, time.perf_counter()
            due = max(due + 1 / frames_per_second(self._display), now)
            time.sleep(due - now)
            while self.at_rest and time.perf_counter() < start + RESTING_FRAME and not pygame.event.peek():
                time.sleep(NAP)

    @property
    def at_rest(self) -> bool:
        """Whether the world stands still, and the next frame would look like the last."""
        return self._quiet_for > REST_AFTER

    def frame(self, events: list[pygame.Event], seconds: float) -> Timing:
        """Handle the events, let `seconds` pass, and show the result."""
        start = time.perf_counter()
        if self.at_rest and events:  # the time before them passed at rest, and is owed to nothing that they start
            seconds = min(seconds, 1 / 60)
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
        moving = events or self._may_tick() or self.ui.is_busy or self.capture.is_busy
        self._quiet_for = 0.0 if moving else self._quiet_for + seconds
        if self._minimised and not self.capture.recording:
            return Timing(ticked - handled, 0, (handled - start) + (settled - ticked))
        self._draw_world(seconds)
        drawn = time.perf_counter()
        self.ui.draw(self.screen, seconds)
        self._fade(seconds)
        if self._captures_interface:
            self.capture.take(self.screen, seconds)
        self.capture.update(self.screen)
        overlaid = time.perf_counter()
        self.window.flip()
        shown = time.perf_counter()
        interface = (handled - start) + (settled - ticked) + (overlaid - drawn)
        return Timing(ticked - handled, (drawn - settled) + (shown - overlaid), interface)

    def quit(self) -> None:
        """Leave the scene, so that it can save, and end the loop. Nobody is asked anything."""
        if self.running:
            self.running = False
            self._leave(Exit.QUIT, may_stay=False)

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
        """A menu or a gallery has no world to show alone."""
        return self.preferences.options.capture_interface or self.ui.frame.layout.board is not None

    def _toggle_recording(self) -> None:
        size = self.screen.size if self._captures_interface else self.ui.view.size
        self.capture.toggle_recording(size, self.preferences.options.record_as)

    def _draw_world(self, seconds: float) -> None:
        view, alone = self.screen.subsurface(self.ui.view), not self._captures_interface
        if alone and self.capture.wants_picture:
            self.ui.router.over_world = False  # for this frame, so that no tool's preview is in the picture
        self.scene.draw(view, self._timestep.blend)
        if alone:
            self.capture.take(view, seconds)

    def _takes_error(self, error: Exception) -> bool:
        if failure := failure_of(error):
            self.scene.rule_failed(error, failure)
        return failure is not None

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
                self._following = Exit.QUIT
            elif event.type == pygame.WINDOWDISPLAYCHANGED:
                self._display = event.display_index
            elif event.type in (pygame.WINDOWMINIMIZED, pygame.WINDOWHIDDEN):
                self._minimised = True
            elif event.type in (pygame.WINDOWRESTORED, pygame.WINDOWMAXIMIZED, pygame.WINDOWSHOWN):
                self._minimised, self.ui.dirty = False, True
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
        if accelerator.failure() != self._numba_failure:
            self._numba_failure = accelerator.failure()
            self.ui.toast(str(self._numba_failure), bad=True)
        with self.ui.reporting():
            self.scene.update(seconds)

    def _may_tick(self) -> bool:
        self._following = self._following or self.scene.successor()
        return not (self.scene.playback.paused or self.ui.blocked or self._following)

    def _tick(self) -> bool:
        with self.ui.reporting():
            self.scene.tick()
            return self._may_tick()
        self.scene.playback.paused = True  # the next tick would only fail in the same way
        return False

    def _settle(self) -> None:
        """Change scene if the present one has asked to, and bring the interface up to date."""
        following, self._following = self._following or self.scene.successor(), None
        if following and self._leave(following, may_stay=True):
            self._go(following)
        self.ui.settle()

    def _go(self, following: Scene | Exit) -> None:
        if following is Exit.QUIT:
            self.running = False
            return
        if not (self._headless or self.preferences.options.calm):
            self._last_frame, self._fade_left = self.window.get_surface().copy(), FADE
        self._left = self.scene if self.scene.can_continue() else self._left
        self._enter(following if isinstance(following, Scene) else MenuScene(self._left))
        gc.collect()  # a scene and its controls form a cycle, which would keep its whole history for minutes

    def _enter(self, scene: Scene) -> None:
        self.scene = scene
        scene.ui, scene.preferences, scene.catalogue = self.ui, self.preferences, CATALOGUE
        self._timestep.hold()
        self.ui.serve(scene)
        with self.ui.reporting():
            scene.enter()
        self.ui.settle()

    def _leave(self, following: Scene | Exit, may_stay: bool) -> bool:
        """Let the scene and the options be saved. Return False if the player is being asked whether to stay."""
        self.ui.let_go()
        for job in (self.scene.leave, self.preferences.save):
            try:
                job()
            except InputError as error:
                if may_stay and job != self.preferences.save:
                    self._offer_to_stay(error, following)
                    return False
                self.ui.toast(str(error), bad=True)
                if following is Exit.QUIT:  # nobody will see the toast
                    with contextlib.suppress(OSError):  # nor, perhaps, the terminal
                        print(error, file=sys.stderr)
        return True

    def _offer_to_stay(self, error: InputError, following: Scene | Exit) -> None:
        buttons = [
            Button("Save elsewhere", "save", selected=True),
            Button("Stay", lambda: None, key="Esc"),
            Button("Leave anyway", lambda: self._go(following)),
        ]
        if not (self.ui.dialog and self.ui.dialog.title == NOT_KEPT):
            self.ui.open(Dialog(NOT_KEPT, [Text(str(error), size=14)], buttons, colour=WARNING, width=560))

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
        with _ending_on_signals(app):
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
    return int(app.scene.unmended_error() is not None)


@contextlib.contextmanager
def _ending_on_signals(app: App) -> Iterator[None]:
    """End after the present frame, and so save. A signal that is ignored, as under `nohup`, stays ignored."""
    with contextlib.ExitStack() as restore:
        for number in (getattr(signal, name) for name in ENDING_SIGNALS if hasattr(signal, name)):
            if threading.current_thread() is threading.main_thread() and signal.getsignal(number) is not signal.SIG_IGN:
                before = signal.signal(number, lambda *_: setattr(app, "signalled", True))
                restore.callback(signal.signal, number, before or signal.SIG_DFL)
        yield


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
