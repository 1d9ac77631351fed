"""The game loop. Each frame handles the events, runs the ticks that are due, changes scene if asked to, and draws.

It is the fixed-timestep loop of Glenn Fiedler, "Fix Your Timestep!" (2004). A tick always advances the world by 1/60 s,
however long a frame takes, so a run is the same on every computer. `timestep.py` turns real time into whole ticks. The
time that is left over says how far to blend between the last two states, which keeps the motion smooth.
"""

import math

import pygame

from game.app.pacing import FramePacer
from game.app.scene_switcher import SceneSwitcher
from game.app.shell import Shell
from game.app.stopwatch import Stopwatch, Timing
from game.app.timestep import TICK_BUDGET, Timestep
from game.scenes.scene import Scene
from game.ui.input.pointer import merge_motion


class App:
    """Runs scenes in a window. A `headless` app needs no display, never fades and never drops a tick."""

    def __init__(self, scene: Scene | None = None, size: tuple[int, int] | None = None, headless: bool = False) -> None:
        self.shell = Shell(size, headless)
        self.ui = self.shell.ui
        self.scenes = SceneSwitcher(self.shell, scene)
        self.pacer = FramePacer()
        self.timestep = Timestep(math.inf if headless else TICK_BUDGET)
        self.scenes.on_enter = self.timestep.hold  # a new scene starts with no ticks due
        self.signalled = False  # the operating system has told the game to end

    @property
    def scene(self) -> Scene:
        return self.scenes.current

    def loop(self) -> None:
        """Run frames until the player quits."""
        self.pacer.restart()
        while self.scenes.running and not self.signalled:
            seconds = self.pacer.begin_frame()
            self.frame(pygame.event.get(), seconds)
            self.pacer.wait_for_next_frame(self.shell.display)

    def frame(self, events: list[pygame.Event], seconds: float) -> Timing:
        """Handle the events, let `seconds` of real time pass, and show the result. Return how long each part took."""
        stopwatch = Stopwatch()
        seconds = self.pacer.cap_after_idling(seconds, events)

        # 1. Events. Any of them may change the scene, and the rest then go to the new one.
        self.shell.fit_window()
        for event in merge_motion(events):
            with self.ui.reporting():
                self._handle(event)
            self.scenes.change_if_asked()
            if not self.scenes.running:
                return stopwatch.lap("ui")
        self.ui.update(seconds)
        stopwatch.lap("ui")

        # 2. Ticks: none, one or several, as many as fit in the time that has passed.
        self._advance(seconds)
        stopwatch.lap("tick")

        # 3. A change of scene, if a tick asked for one.
        self.scenes.change_if_asked()
        self.shell.fit_window()
        self.shell.update()
        self.pacer.note_activity(bool(events) or self._may_tick() or self.shell.is_busy, seconds)
        stopwatch.lap("ui")

        # 4. The picture: first the world, then the interface over it.
        if self.shell.needs_drawing:
            self.shell.draw_world(self.scene, self.timestep.blend, seconds)
            stopwatch.lap("draw")
            self.shell.draw_interface(seconds)
            stopwatch.lap("ui")
            self.shell.window.flip()
        return stopwatch.lap("draw")

    def close(self) -> None:
        """Leave the scene, so that it can save, and close the window."""
        self.scenes.quit()
        self.shell.close()

    def _handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.scenes.ask_to_quit()
        else:
            self.shell.handle(event, self.scene)

    def _advance(self, seconds: float) -> None:
        """Run the ticks that are due. Then call the scene's `update`, which runs even while it is paused."""
        playback = self.scene.playback
        if self._may_tick():
            self.timestep.run(seconds, playback.speed, self._tick)
        else:
            self.timestep.hold()
        playback.overloaded = self.timestep.overloaded
        self.shell.show_slowdowns(playback.overloaded)
        with self.ui.reporting():
            self.scene.update(seconds)

    def _may_tick(self) -> bool:
        return not (self.scenes.is_leaving() or self.scene.playback.paused or self.ui.blocked)

    def _tick(self) -> bool:
        """Run one tick, and return whether another may follow it."""
        with self.ui.reporting():
            self.scene.tick()
            return self._may_tick()
        self.scene.playback.paused = True  # the tick failed, and the next would fail in the same way
        return False
