"""The one scene in which every game is played. It looks after the countdown, pausing, retrying and the ending."""

import dataclasses

import numpy as np
import pygame

from game.editing.pilot import PAD_HINT
from game.editing.tools.toolbox import no_tools
from game.render.hud import Hud
from game.render.view import Display, Highlights
from game.scenes.arcade.banner import EndBanner
from game.scenes.arcade.effects import GameEffects
from game.scenes.arcade.mode import GameContext, GameMode
from game.scenes.common.time_controls import RealTime, Rewind
from game.scenes.common.world import WorldScene
from game.sim.model.state import State
from game.ui import Action, Button, Dialog, Layout, Pointer, Text

AFTERMATH = 40  # ticks for which the world runs on between the end of a run and its last card
BOID_SIZE = 1.15  # a little larger than in the sandbox, so that boids are recognised at a glance


class GameScene(WorldScene):
    """Plays the game that a `mode` describes, and draws the `effects` that the mode starts.

    When the player flies a boid, time is `RealTime`, and "back", "pause" and "reset" all open a card with Resume, Retry
    and Quit. So no single click or key ends a flight.
    In a puzzle or a replay, time is `Rewind`, and "back" quits at once.
    """

    notice = ""  # a message to show as a toast when the scene is entered

    def __init__(self, mode: GameMode, effects: GameEffects) -> None:
        super().__init__(mode.first_run(), no_tools if mode.replay else mode.tools)
        self.mode = mode
        self.effects = effects
        self.toolbox.presses_buttons = not mode.replay
        self.time: RealTime | Rewind
        if self.state.pilot and not mode.replay:
            self.time = RealTime(self.workspace, self.playback, lambda: self.ui, mode.countdown_beat)
        else:
            self.time = Rewind(self.workspace, self.playback, lambda: self.ui, self.toolbox, self.tick)
        self.workspace.view.display = Display(boid_size=BOID_SIZE if self.workspace.flat else 1)
        self._banner: EndBanner | None = None
        self._get_ready()

    @property
    def in_flight(self) -> bool:
        """Whether the player is flying a boid in a run that has not ended."""
        return isinstance(self.time, RealTime) and not self.mode.is_over()

    @property
    def _awaits_ending(self) -> bool:
        """Whether a flight has just ended, and its last card has not been shown yet."""
        return isinstance(self.time, RealTime) and 0 < self._ticks_since_end < AFTERMATH

    # Starting and leaving.

    def enter(self) -> None:
        context = GameContext(
            workspace=self.workspace,
            ui=self.ui,
            playback=self.playback,
            effects=self.effects,
            go=self.go,
            restart=self.restart,
            reset_steering=self.pilot.let_go,
            is_counting_down=lambda: self.time.countdown > 0,
            ghosts=lambda: self.highlights().all_ghosts,
        )
        self.mode.enter(context)
        if self.notice:
            self.ui.toast(self.notice)

    def leave(self) -> None:
        self.mode.leave()

    def restart(self) -> None:
        """Begin another attempt, or play a replay again."""
        self.toolbox.let_go()
        self._close_banner()
        self.begin(self.mode.first_run() if self.mode.replay else self.mode.next_attempt())
        self._get_ready()

    def _get_ready(self) -> None:
        """Prepare for a run that has only just begun."""
        self.effects.clear()
        self._ticks_since_end = 0
        self.playback.paused = self.mode.starts_paused
        self.time.start()
        self.pilot.let_go()

    # Controls.

    def actions(self) -> dict[str, Action]:
        actions = {**super().actions(), **self.time.actions(), "reset": self.retry, "back": self.back}
        if not self.mode.replay:
            actions |= self.time.undo_actions()
        if isinstance(self.time, RealTime):
            actions["pause"] = self.pause
        return actions | self.mode.actions()

    def layout(self) -> Layout:
        return dataclasses.replace(
            super().layout(),
            title=self.mode.title(),
            status=self.mode.counters(),
            controls=[*self.mode.buttons(), *self.time.buttons()],
            tabs=self.mode.tabs(),
            bottom=self.time.bottom(),
            docks_tools=bool(self.toolbox.tools),
        )

    def layout_key(self) -> object:
        return super().layout_key(), self.mode.layout_key()

    def things_to_try(self) -> list[str]:
        if self.mode.replay:
            return ["Drag the timeline to any moment of this run", "Press [ to watch it more slowly"]
        return self.mode.things_to_try()

    def hint(self) -> str:
        if self.mode.replay:
            return "A recorded run"
        return self.mode.extend_hint(PAD_HINT if self.state.pilot and self.ui.gamepad.in_use else super().hint())

    def point(self, pointer: Pointer) -> None:
        """In a flight the mouse cannot move the camera. In a replay it can do nothing else."""
        if self.mode.point(pointer) or self._banner:
            return
        if self.mode.replay:
            self.toolbox.point(pointer)
        elif not (isinstance(self.time, RealTime) and pointer.moves_camera):
            super().point(pointer)

    def retry(self) -> None:
        """Start again, but in a flight ask first: R is next to the steering keys, and a boost click may hit Retry."""
        if self.in_flight and not self.playback.paused:
            self.ui.interrupt(self._paused_card("Press R again to retry."))
            self.playback.paused = True
        elif self._awaits_ending:
            self._show_ending()
        else:
            self.restart()

    def back(self) -> None:
        if self.in_flight:
            self.pause()
        elif self._awaits_ending:
            self._show_ending()
        else:
            self.mode.quit()

    def pause(self) -> None:
        """Stop a flight, and offer to resume, retry or quit."""
        if self.in_flight and not self.ui.blocked:
            self.playback.paused = True
            self.ui.open(self._paused_card())

    def _paused_card(self, note: str = "") -> Dialog:
        rows = [*self.mode.recap()]
        if note:
            rows.append(Text(note, centred=True))
        resume = Button("Resume", self._resume, selected=True, key="Esc")
        buttons = resume, Button("Retry", "reset"), Button("Quit", self.mode.quit)
        return Dialog("Paused", rows, buttons, on_escape=self._resume)

    def _resume(self) -> None:
        self.playback.paused = False

    def focus_lost(self) -> None:
        if self.mode.replay or self.ui.blocked or self.mode.is_over():
            return
        self.playback.paused = True
        if self.in_flight:
            self.ui.interrupt(self._paused_card())

    # Time.

    def tick(self) -> None:
        if question := self.mode.question(on_escape=self.pause):
            self.ui.interrupt(question)
        elif self._banner and self._banner.is_on_top:
            pass  # the world stands still under the banner
        elif self.time.countdown:
            self.time.count_down()
        else:
            self._play_tick()
        self.mode.after_tick()

    def _play_tick(self) -> None:
        if not self.mode.replay:
            self.apply_input()
        self.mode.step()
        self.sounds.after_tick(self.state, self.ui.speaker)
        self.effects.after_tick(self.state.tick)
        self._ticks_since_end = self._ticks_since_end + 1 if self.mode.is_over() else 0
        if self._ticks_since_end == 1 and not self.mode.replay:
            self._record_result()
        if self._ticks_since_end == AFTERMATH:
            self._show_ending()

    def update(self, seconds: float) -> None:
        self.mode.update()
        super().update(seconds)
        if self.state.pilot and not self.workspace.flat:  # in 3D the camera stays behind whichever boid is the pilot
            self.workspace.view.following = self.state.pilot.id
        self.effects.update(seconds)
        if self.in_flight:
            # Reading this key stops the gamepad from working the menus, also in the countdown.
            self.ui.steering.held("boost")
        if self.in_flight and self.ui.blocked:  # whichever card this is, a countdown will follow it
            self.pilot.let_go()
            self.time.resume()
        if isinstance(self.time, RealTime):
            speed = self.effects.playback_speed(self.state.tick, self.mode.is_over())
            self.playback.speed = 1 if self.options.calm else speed
        if self._banner and not self.ui.blocked:
            if self.mode.is_over() and self._banner.is_on_top:
                self._banner.update(seconds)
            else:  # the player has rewound the run, or dismissed the banner
                self._close_banner()

    # The ending.

    def _record_result(self) -> None:
        won = self.mode.record_result()
        self.ui.speaker.play("win" if won else "lose")
        if won:
            self.effects.throw_confetti()

    def _show_ending(self) -> None:
        self._ticks_since_end = AFTERMATH
        self.toolbox.let_go()
        if self.mode.ends_with_banner:
            self._banner = EndBanner(self.ui, self.mode.ending())
        else:
            self.ui.interrupt(self.mode.ending())

    def _close_banner(self) -> None:
        if self._banner:
            self._banner.close()
            self._banner = None

    # Drawing.

    def highlights(self) -> Highlights:
        """The mode's markers and, unless a card is open, the preview of the chosen tool."""
        shown = Highlights() if self.ui.dialog else super().highlights()
        return dataclasses.replace(
            shown, markers=(*self.mode.markers(), *shown.markers), pilots=not self.mode.is_shared
        )

    def draw(self, view: pygame.Surface, blend: float) -> None:
        if self.time.countdown or self._banner:
            blend = 1.0  # the world is standing still
        camera = self.workspace.view
        now = self.state.tick + blend
        world = self._banner.make_room(view, self.options.calm) if self._banner else view
        camera.draw(world, self._state_to_draw(), blend, self.highlights())
        self.mode.draw_over_world(world, blend)
        self.effects.draw_bursts(world, camera, now)
        if not (self.ui.blocked or self._banner):
            zones = [each for each in self.mode.markers() if each.filled]
            hud = Hud(world, camera, zones, self.mode.entrances(), self.mode.is_shared)
            self.effects.draw_feedback(hud, now)
            if not self.mode.is_over():
                hud.fuel()
            self.mode.draw_hud(hud)
            self.time.draw(hud)
        self.effects.draw_confetti(view, camera)

    def _state_to_draw(self) -> State:
        """The present state or, if the mode hides a fallen pilot, a copy without that boid."""
        state = self.state
        if self.mode.hides_fallen_pilot and self.mode.is_over() and state.pilot_row is not None:
            others = state.boids.only(np.arange(len(state.boids)) != state.pilot_row)
            return dataclasses.replace(state, boids=others, pilot=None)
        return state
