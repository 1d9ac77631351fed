"""The mode of a building puzzle: the player places parts, the world runs by itself, and each change restarts it."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import pygame

from game.arcade.challenge import players_build
from game.arcade.goals import Fill, Meet, TurnOn
from game.arcade.players_build import PlayersBuild
from game.render.hud import Hud
from game.render.palette import DIM, TEXT, WARNING
from game.scenes.arcade.mode import GameContext
from game.scenes.arcade.modes.challenge import LEVEL_CARD_WIDTH, ChallengeMode
from game.scenes.arcade.paths import PathPreview
from game.scenes.arcade.placed_parts import may_stand
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.editing.commands import Move, Remove, Replace
from game.sim.entities import FORCES, Entity
from game.storage import puzzle_builds
from game.ui import Action, Button, Control, Dialog, Pointer, Text

FAILED_RUN_TICKS = 2 * TICKS_PER_SECOND  # how long a failed run carries on before it is rewound
AS_LEFT = "Your build is as you left it. Press Space to run it, or change something"


class _FailedRun(NamedTuple):
    """The latest run, if it failed and the player has changed nothing since."""

    reason: str
    build: PlayersBuild
    waiting: bool  # the run was rewound and paused, until the player changes something


class PuzzleMode(ChallengeMode):
    """A challenge that cannot be lost. When a run fails, the player changes the build and it runs again.

    The build is kept when the puzzle is left, and is in place again when it is next opened.
    """

    _kept = PlayersBuild()  # the build that was read from the disk
    _showing_kept = False  # the world is paused, so that the player can look at that build before it runs
    _dragging = False
    _has_tried = False  # some run has reached a verdict
    _failed_run: _FailedRun | None = None
    _preview: PathPreview | None = None

    def enter(self, context: GameContext) -> None:
        if isinstance(self.challenge.goal, Fill | TurnOn):
            self._preview = PathPreview(context.workspace)
        super().enter(context)

    def _first_build(self) -> PlayersBuild:
        if self._key:  # a test from the level editor always starts empty
            with self.ui.reporting():
                self._kept = self._parts_that_fit(puzzle_builds.load(self._key))
        if self._setup.built is not None:
            return self._setup.built
        if self._kept:
            self._showing_kept = True
            self.context.playback.paused = True
        return self._kept

    def _parts_that_fit(self, build: PlayersBuild) -> PlayersBuild:
        """The parts that the level allows. It may have changed since they were kept."""
        trial = self.challenge.begin()
        if left_out := len(build.add_to(trial)):
            self.ui.toast(f"This level no longer allows {left_out} of the parts that you had placed.", bad=True)
        return players_build(trial)

    def leave(self) -> None:
        """Keep the build. One that is unchanged is not written, as another running game may have kept a newer one."""
        if self._key and not self.replay:
            build = players_build(self.simulation)
            if build != self._kept:
                puzzle_builds.keep(self._key, build)

    def _parts(self) -> PlayersBuild:
        """What the player has built."""
        return self.referee.players_build(self.state)

    # Playing.

    def point(self, pointer: Pointer) -> bool:
        if pointer.kind in ("press", "release"):
            self._dragging = pointer.kind == "press"
        return False

    def update(self) -> None:
        if self.ui.blocked:
            self._dragging = False  # the open card will get the release of the mouse button
        if not (self._dragging or self.ui.router.busy):  # a restart would end the drag of a part or of a slider
            self._react_to_changes()
        if self._preview:
            self._preview.update(self._parts_to_preview())

    def _react_to_changes(self) -> None:
        """If the player has changed the build, run it from the start and stop showing the last failure."""
        if (self.referee.rebuilt or self._has_moved_parts()) and not self.replay:
            self._restart_keeping_undo()
        if self._showing_kept and (self.state.tick or self._parts() != self._kept):
            self._showing_kept = False
            if not self.state.tick:
                self.context.playback.paused = False
        if self._failed_run and self._parts() != self._failed_run.build:
            if self._failed_run.waiting:
                self.context.playback.paused = False
            self._failed_run = None

    def _has_moved_parts(self) -> bool:
        """A part that was moved or removed may have pushed boids aside, even before the first tick."""
        return any(isinstance(entry.command, Move | Replace | Remove) for entry in self.simulation.timeline.log)

    def _restart_keeping_undo(self) -> None:
        edits = self.workspace.edits
        paused = self.context.playback.paused
        self.context.restart()
        edits.simulation = self.simulation
        self.workspace.edits = edits
        self.context.playback.paused = paused

    def _parts_to_preview(self) -> Sequence[Entity]:
        """The parts that are not placed yet, but that the dotted paths should allow for.

        That is the part being drawn. Until the cup begins to fill, it is also a force that is under the pointer.
        """
        ghosts = [each for each in self.context.ghosts() if may_stand(each, self.state)]
        if self._dragging:
            return ghosts
        return [] if self.referee.progress.done else [each for each in ghosts if each.kind_name in FORCES]

    def after_tick(self) -> None:
        """Rewind a failed run and pause it. `Fill` and `Meet` run on, because their paths show what went wrong."""
        verdict = self.referee.verdict
        if verdict is None:
            return
        self._has_tried = True
        if self.is_over() or self.replay or self.referee.rebuilt:
            return
        runs_on = self._dragging or isinstance(self.challenge.goal, Fill | Meet)
        waiting = self.state.tick == verdict.tick + FAILED_RUN_TICKS and not runs_on
        self._failed_run = _FailedRun(verdict.reason, self._parts(), waiting)
        if waiting:
            self.context.playback.paused = True
            self.simulation.seek(0)

    # Hints.

    def _show_hints(self) -> None:
        """Show the hints that have been given so far. If there are none yet, give the first."""
        self._give_hints(max(self._setup.hints_given, 1))

    def _give_hints(self, count: int) -> None:
        self._setup = dataclasses.replace(self._setup, hints_given=count)
        hints = self.challenge.hints
        rows = [Text(f"{k}. {hint.text}", TEXT if k == count else DIM, 15) for k, hint in enumerate(hints[:count], 1)]
        buttons = [Button("Carry on", lambda: None, selected=True, key="Enter")]
        if count < len(hints):
            buttons.append(Button("Next hint", lambda: self._give_hints(count + 1), "It gives away a little more"))
        self.ui.open(Dialog(f"Hint {count} of {len(hints)}", rows, buttons, width=LEVEL_CARD_WIDTH))

    # Controls and drawing.

    def actions(self) -> dict[str, Action]:
        return {"hint": self._show_hints} if self.challenge.hints and not self.replay else {}

    def things_to_try(self) -> list[str]:
        ideas = super().things_to_try()
        if "hint" in self.actions():
            ideas.append("If you are stuck, press T for a hint")
        return ideas

    def buttons(self) -> list[Control]:
        buttons = super().buttons()
        if "hint" in self.actions():
            buttons.append(Button("Hint", "hint", "Get a hint, or read the earlier ones again", "bolt"))
        if self._has_solution and not self.replay:
            tip = "Watch one way, after a first try"
            buttons.append(Button("Solution", self._watch_solution, tip, "help", enabled=lambda: self._has_tried))
        return buttons

    def draw_over_world(self, view: pygame.Surface, blend: float) -> None:
        super().draw_over_world(view, blend)
        if self._preview:
            self._preview.draw(view)

    def _draw_advice(self, hud: Hud) -> None:
        """Only say how the build stands. Hints wait until they are asked for."""
        if self._showing_kept:
            hud.line(AS_LEFT)
        elif self._failed_run and self._failed_run.build:
            hud.line(f"{self._failed_run.reason} Change something, and it runs again", WARNING)
