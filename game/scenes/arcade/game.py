"""What challenges and score attack share: a countdown, a fair clock, an ending, and watching a recorded run."""

import math
from collections.abc import Callable

import pygame

from game.arcade.replay import Replay
from game.render.hud import POPUP_TICKS, Hud, Popup
from game.render.palette import TEXT, Colour
from game.render.view import Display
from game.scenes.sandbox import SandboxScene
from game.scenes.sandbox.rewind import Clock
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.simulation import Simulation
from game.ui import Action, Button, Control, Dialog, Pointer, Tab, transport
from game.ui.tools import Tool

COUNT = 3
AFTERMATH = 40  # ticks for which the world runs on between the end and its card
BOID_SIZE = 1.15  # a little larger than in the sandbox, to be read at a glance

_TIME_KEYS = ("step", "slower", "faster")
_SANDBOX_KEYS = ("new_seed", "fly", "follow", "delete")


class GameScene(SandboxScene):
    """A run that ends. Given a `replay`, it is only watched.

    Time can be slowed, stepped and rewound in a puzzle or a recording, but not while the player is flying.
    """

    keeps = False
    inspects = False
    beat = TICKS_PER_SECOND // 2  # ticks for each number of the countdown

    def __init__(self, begin: Callable[..., Simulation], replay: Replay | None) -> None:
        self.replay = replay
        self._begin, fresh = begin, replay.cue(begin) if replay else begin()
        self.rewinds = replay is not None or fresh.state.pilot is None
        super().__init__(fresh)
        self.workspace.view.display = Display(boid_size=BOID_SIZE if self.workspace.flat else 1)
        self.get_ready()

    def get_ready(self) -> None:
        """Prepare for a run that has only just begun."""
        self.popups: list[Popup] = []
        self.hit_at = -math.inf  # the tick at which the pilot was last caught
        self._countdown = 0 if self.rewinds else COUNT * self.beat
        self._ended_for = 0  # ticks
        self.playback.paused = False
        self.flying.let_go()

    # What each game fills in.

    def is_over(self) -> bool:
        raise NotImplementedError

    def conclude(self) -> None:
        """The player's run has just ended: keep what it earned."""

    def ending(self) -> Dialog:
        """The card that follows the end."""
        raise NotImplementedError

    def advice(self) -> tuple[str, Colour]:
        """The line at the top of the view."""
        return "", TEXT

    def draw_hud(self, hud: Hud) -> None:
        """Add to what is written over the world."""

    # The sandbox, cut down.

    def make_tools(self) -> list[Tool]:
        return []

    def tabs(self) -> list[Tab]:
        return []

    def tool_bar(self) -> list[Control]:
        return self.toolbox.buttons()

    def controls(self) -> list[Control]:
        if self.rewinds:
            return transport(self.playback)
        return [transport(self.playback, back=False)[0], Button("Retry", "reset", icon="reset")]

    def bottom(self) -> list[Control]:
        return [Clock(self.workspace, self.playback), *([self.rewind.scrub_bar()] if self.rewinds else [])]

    def hint(self) -> str:
        return "A recorded run" if self.replay else super().hint()

    def actions(self) -> dict[str, Action]:
        barred = {*_SANDBOX_KEYS, *(() if self.rewinds else _TIME_KEYS), *(("undo",) if self.replay else ())}
        return {name: action for name, action in super().actions().items() if name not in barred}

    def judge(self) -> None:
        """No species wins here by outlasting the others. In 3D the camera stays behind whoever is the pilot."""
        if self.state.pilot and not self.workspace.flat:
            self.workspace.view.following = self.state.pilot.id

    def point(self, pointer: Pointer) -> None:
        if not self.replay or pointer.moves_camera:
            super().point(pointer)

    def steer(self) -> None:
        if not self.replay:
            super().steer()

    # Time.

    def begin(self, simulation: Simulation) -> None:
        super().begin(self.replay.cue(self._begin) if self.replay else simulation)
        self.get_ready()

    def focus_lost(self) -> None:
        if not (self.replay or self.ui.blocked):
            self.playback.paused = True

    def tick(self) -> None:
        if self._countdown:
            self._count_down()
            return
        super().tick()
        self.popups = [each for each in self.popups if 0 <= self.state.tick - each.tick < POPUP_TICKS]
        self._ended_for = self._ended_for + 1 if self.is_over() else 0
        if self._ended_for == 1 and not self.replay:
            self.conclude()
        if self._ended_for == AFTERMATH:
            self.toolbox.let_go()
            self.ui.open(self.ending())

    def _count_down(self) -> None:
        if self._countdown % self.beat == 0:
            self.ui.speaker.play("count")
        self._countdown -= 1
        if not self._countdown:
            self.ui.speaker.play("go")

    def draw(self, view: pygame.Surface, blend: float) -> None:
        super().draw(view, 1.0 if self._countdown else blend)

    def draw_over(self, view: pygame.Surface, blend: float) -> None:
        super().draw_over(view, blend)
        hud, now = Hud(view, self.workspace.view), self.state.tick + blend
        for popup in self.popups:
            hud.popup(popup, now)
        if self.ui.blocked:
            return
        hud.sting(now - self.hit_at)
        self.draw_hud(hud)
        hud.line(*self.advice())
        if self.playback.paused and not self.rewinds:
            hud.headline("Paused", "Space carries on")
        elif self._countdown:
            hud.headline(str(math.ceil(self._countdown / self.beat)))
