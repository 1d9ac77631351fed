"""What challenges and score attack share: a run that ends, the words over it, and watching a replay."""

import dataclasses
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import pygame

from game.arcade.replay import Replay
from game.render.hud import POPUP_TICKS, Hud, Popup
from game.render.view import Display, Highlights, Marker
from game.scenes.sandbox.counters import digits_of
from game.scenes.time_controls import RealTime, Rewind
from game.scenes.world import WorldScene
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.simulation import Simulation
from game.ui import Action, Dialog
from game.ui.tools.toolbox import ToolMaker, no_tools

AFTERMATH = 40  # ticks for which the world runs on between the end and its card
BOID_SIZE = 1.15  # a little larger than in the sandbox, to be read at a glance


class GameScene(WorldScene, ABC):
    """A run that `start` begins, and that ends. Given a `replay`, it is only watched.

    A puzzle or a replay has `Rewind` for its time controls, and a flight has `RealTime`.
    """

    beat = TICKS_PER_SECOND // 2  # ticks for each number of the countdown

    def __init__(self, start: Callable[..., Simulation], replay: Replay | None, tools: ToolMaker = no_tools) -> None:
        super().__init__(replay.cue(start) if replay else start(), no_tools if replay else tools)
        self.replay, self._start = replay, start
        self.time = RealTime(self, self.beat) if self.state.pilot and not replay else Rewind(self)
        self.workspace.view.display = Display(boid_size=BOID_SIZE if self.workspace.flat else 1)
        self.get_ready()

    @abstractmethod
    def next_attempt(self) -> Simulation:
        """The run that Retry begins."""

    @abstractmethod
    def step(self) -> None:
        """Step the workspace, and make what happened seen and heard."""

    @abstractmethod
    def is_over(self) -> bool: ...

    @abstractmethod
    def conclude(self) -> None:
        """The player's run has just ended: keep what it earned."""

    @abstractmethod
    def ending(self) -> Dialog:
        """The card that follows the end."""

    @abstractmethod
    def markers(self) -> Sequence[Marker]:
        """The places to point out in the world."""

    @abstractmethod
    def draw_hud(self, hud: Hud) -> None:
        """Write over the world."""

    def get_ready(self) -> None:
        """Prepare for a run that has only just begun."""
        self.popups: list[Popup] = []
        self.hit_at = -math.inf  # the tick at which the pilot was last caught
        self._ended_for = 0  # ticks
        self.playback.paused = False
        self.time.start()
        self.pilot.let_go()

    def restart(self) -> None:
        self.toolbox.let_go()
        self.begin(self.replay.cue(self._start) if self.replay else self.next_attempt())
        self.get_ready()

    def actions(self) -> dict[str, Action]:
        editing = {} if self.replay else self.time.undo_actions()
        return {**super().actions(), **self.time.actions(), **editing, "reset": self.restart}

    def layout_key(self) -> object:
        return super().layout_key(), digits_of(self.workspace)

    def hint(self) -> str:
        return "A recorded run" if self.replay else super().hint()

    def focus_lost(self) -> None:
        if not (self.replay or self.ui.blocked):
            self.playback.paused = True

    def tick(self) -> None:
        if self.time.countdown:
            self.time.count_down()
            return
        if not self.replay:
            self.apply_input()
        self.step()
        self.popups = [each for each in self.popups if 0 <= self.state.tick - each.tick < POPUP_TICKS]
        self._ended_for = self._ended_for + 1 if self.is_over() else 0
        if self._ended_for == 1 and not self.replay:
            self.conclude()
        if self._ended_for == AFTERMATH:
            self.toolbox.let_go()
            self.ui.open(self.ending())

    def update(self, seconds: float) -> None:
        """In 3D the camera stays behind whoever is the pilot."""
        super().update(seconds)
        if self.state.pilot and not self.workspace.flat:
            self.workspace.view.following = self.state.pilot.id

    def highlights(self) -> Highlights:
        shown = super().highlights()
        return dataclasses.replace(shown, markers=(*self.markers(), *shown.markers))

    def draw(self, view: pygame.Surface, blend: float) -> None:
        blend = 1.0 if self.time.countdown else blend
        super().draw(view, blend)
        hud, now = Hud(view, self.workspace.view), self.state.tick + blend
        for popup in self.popups:
            hud.popup(popup, now)
        if not self.ui.blocked:
            hud.sting(now - self.hit_at)
            self.draw_hud(hud)
            self.time.draw(hud)
