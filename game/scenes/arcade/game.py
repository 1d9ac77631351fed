"""What challenges and score attack share: a run that can be paused and that ends, its effects, and replays."""

import dataclasses
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

import pygame

from game.arcade.challenge import ChallengeReferee
from game.arcade.replay import Replay
from game.editing.pilot import PAD_HINT
from game.editing.tools.toolbox import ToolMaker, no_tools
from game.render import effects
from game.render.effects import Burst, Shake
from game.render.flat.field import OUTSIDE
from game.render.hud import POPUP_TICKS, Hud, Popup
from game.render.view import Display, Highlights, Marker
from game.scenes.common.counters import digits_of
from game.scenes.common.time_controls import RealTime, Rewind
from game.scenes.common.world import WorldScene
from game.scenes.scene import Exit
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.simulation import Simulation
from game.ui import Action, Button, Dialog, Pointer

AFTERMATH = 40  # ticks for which the world runs on between the end and its card
SLOW_SPEED = 0.3
SLOW_TICKS, LAST_SLOW_TICKS = 10, 26  # after the pilot is caught, and after that ends the run
HIT_SHAKE = 9  # points
MAKING_ROOM = 0.25  # seconds in which the world draws back from under the last card
BOID_SIZE = 1.15  # a little larger than in the sandbox, to be read at a glance


class GameScene(WorldScene, ABC):
    """A run that `start` begins, and that ends. Given a `replay`, it is only watched.

    A puzzle or a replay has `Rewind` for its time controls, and a flight has `RealTime`. In a flight "back" and
    "pause" open a card with Resume, Retry and Quit; anywhere else "back" is `quit`.
    """

    beat = TICKS_PER_SECOND // 2  # ticks for each number of the countdown
    world_outlasts_run = True  # its last picture stays in sight, below the card

    def __init__(self, start: Callable[..., Simulation], replay: Replay | None, tools: ToolMaker = no_tools) -> None:
        super().__init__(replay.cue(start) if replay else start(), no_tools if replay else tools)
        self.replay, self._start = replay, start
        self.time = RealTime(self, self.beat) if self.state.pilot and not replay else Rewind(self)
        self.workspace.view.display = Display(boid_size=BOID_SIZE if self.workspace.flat else 1)
        self._last_card: Dialog | None = None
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

    def is_won(self) -> bool:
        """Whether the run that has just ended deserves confetti."""
        referee = self.state.referee
        return isinstance(referee, ChallengeReferee) and bool(referee.verdict and referee.verdict.stars)

    def quit(self) -> None:
        """Leave for wherever the player came from."""
        self.go(Exit.MENU)

    @property
    def in_flight(self) -> bool:
        """Whether the player is flying against the clock."""
        return isinstance(self.time, RealTime) and not self.is_over()

    def get_ready(self) -> None:
        """Prepare for a run that has only just begun."""
        self.popups: list[Popup] = []
        self.bursts: list[Burst] = []
        self._shake = Shake()
        self._since_win = math.inf  # seconds
        self.hit_at = -math.inf  # the tick at which the pilot was last caught
        self._ended_for = 0  # ticks
        self.playback.paused = False
        self.time.start()
        self.pilot.let_go()

    def restart(self) -> None:
        self.toolbox.let_go()
        self._close_last_card()
        self.begin(self.replay.cue(self._start) if self.replay else self.next_attempt())
        self.get_ready()

    def actions(self) -> dict[str, Action]:
        editing = {} if self.replay else self.time.undo_actions()
        pausing = {"pause": self.pause} if isinstance(self.time, RealTime) else {}
        return {
            **super().actions(),
            **self.time.actions(),
            **editing,
            **pausing,
            "reset": self.restart,
            "back": self.back,
        }

    def back(self) -> None:
        if self.in_flight:
            self.pause()
        else:
            self.quit()

    def pause(self) -> None:
        """Stop a flight, and ask what is to become of it."""
        if self.in_flight and not self.ui.blocked:
            self.playback.paused = True
            resume = Button("Resume", self._resume, selected=True, key="Esc")
            buttons = resume, Button("Retry", "reset"), Button("Quit", self.quit)
            self.ui.open(Dialog("Paused", (), buttons, on_escape=self._resume))

    def _resume(self) -> None:
        self.playback.paused = False
        self.pilot.let_go()
        self.time.resume()

    def shake(self, strength: float) -> None:
        """Jolt the picture by so many points, unless it is already shaking harder."""
        if strength > self._shake.left(self.state.tick):
            self._shake = Shake(self.state.tick, strength)

    def celebrate(self) -> None:
        self._since_win = 0.0

    def layout_key(self) -> object:
        return super().layout_key(), digits_of(self.workspace)

    def hint(self) -> str:
        if self.replay:
            return "A recorded run"
        return PAD_HINT if self.state.pilot and self.ui.gamepad.in_use else super().hint()

    def focus_lost(self) -> None:
        if self.in_flight:
            self.pause()
        elif not (self.replay or self.ui.blocked or self.is_over()):
            self.playback.paused = True

    def point(self, pointer: Pointer) -> None:
        if not self._last_card:
            super().point(pointer)

    def tick(self) -> None:
        if self._last_card and self.ui.dialog is self._last_card:
            return
        if self.time.countdown:
            self.time.count_down()
            return
        if not self.replay:
            self.apply_input()
        self.step()
        tick = self.state.tick
        self.popups = [each for each in self.popups if 0 <= tick - each.tick < POPUP_TICKS]
        self.bursts = [each for each in self.bursts if 0 <= tick - each.tick < effects.BURST_TICKS]
        if self.hit_at == tick:
            self.shake(HIT_SHAKE)
        self._ended_for = self._ended_for + 1 if self.is_over() else 0
        if self._ended_for == 1 and not self.replay:
            self.conclude()
            if self.is_won():
                self.celebrate()
        if self._ended_for == AFTERMATH:
            self._open_last_card()

    def _open_last_card(self) -> None:
        self.toolbox.let_go()
        card = self.ending()
        if self.world_outlasts_run:
            card.modal, self._last_card = False, card
            self._card_age, self._card_bottom = 0.0, 0
        self.ui.open(card)

    def _close_last_card(self) -> None:
        if self._last_card:
            self.ui.close(self._last_card)
            self._last_card = None

    def update(self, seconds: float) -> None:
        """In 3D the camera stays behind whoever is the pilot."""
        super().update(seconds)
        if self.state.pilot and not self.workspace.flat:
            self.workspace.view.following = self.state.pilot.id
        self._since_win += seconds
        if self.in_flight:
            self.ui.held("boost")  # asking keeps the stick from the menus, during the countdown too
        if isinstance(self.time, RealTime):
            slow = 0 <= self.state.tick - self.hit_at < (LAST_SLOW_TICKS if self.is_over() else SLOW_TICKS)
            self.playback.speed = SLOW_SPEED if slow and not self.options.calm else 1
        if self._last_card and not self.ui.blocked:
            if self.is_over() and self.ui.dialog is self._last_card:
                self._card_age += seconds
                self._card_bottom = max(panel.rect.bottom for panel in self.ui.panels[-2:]) - self.ui.view.top
            else:  # the player has rewound, or dismissed it
                self._close_last_card()

    def highlights(self) -> Highlights:
        shown = super().highlights()
        return dataclasses.replace(shown, markers=(*self.markers(), *shown.markers))

    def draw_world(self, view: pygame.Surface, blend: float) -> None:
        """Paint all that shakes."""
        self.workspace.view.draw(view, blend, self.highlights())

    def draw(self, view: pygame.Surface, blend: float) -> None:
        blend = 1.0 if self.time.countdown or self._last_card else blend
        camera, now = self.workspace.view, self.state.tick + blend
        world = self._below_card(view) if self._last_card else view
        self.draw_world(world, blend)
        effects.draw_bursts(world, camera, self.bursts, now - 1)
        hud = Hud(world, camera, [each for each in self.markers() if each.filled])
        if not (self.ui.blocked or self._last_card):
            effects.draw_shake(world, camera, self._shake, now)
            for popup in self.popups:
                hud.popup(popup, now)
            hud.sting(now - self.hit_at)
            if not self.is_over():
                hud.fuel()
            self.draw_hud(hud)
            self.time.draw(hud)
        effects.draw_confetti(view, camera, self._since_win)

    def _below_card(self, view: pygame.Surface) -> pygame.Surface:
        """The part of the view that the last card leaves free. The world eases into it."""
        share = 1 if self.options.calm else 1 - max(1 - self._card_age / MAKING_ROOM, 0) ** 2
        top = min(round(share * (self._card_bottom + self.ui.ruler.pixels(10))), 2 * view.height // 3)
        view.fill(OUTSIDE, (0, 0, view.width, top))
        return view.subsurface(0, top, view.width, view.height - top)
