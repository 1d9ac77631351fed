"""The mode of a building puzzle: the player places parts, the world runs by itself, and each change restarts it."""

from collections.abc import Sequence
from typing import NamedTuple

import pygame

from game.arcade.goals import Fill, Meet
from game.render.hud import Hud
from game.render.palette import WARNING
from game.scenes.arcade.mode import GameContext
from game.scenes.arcade.modes.challenge import ChallengeMode
from game.scenes.arcade.paths import PathPreview
from game.sim.base.units import TICKS_PER_SECOND
from game.sim.entities import FORCES, Entity
from game.ui import Button, Control, Pointer

FAILED_RUN_TICKS = 2 * TICKS_PER_SECOND  # how long a failed run carries on before it is rewound


class _FailedRun(NamedTuple):
    """The latest run, if it failed and the player has changed nothing since."""

    reason: str
    build: list[Entity]  # the parts that the player had placed
    waiting: bool  # the run was rewound and paused, until the player changes something


class PuzzleMode(ChallengeMode):
    """A challenge that cannot be lost. When a run fails, the player changes the build and it runs again."""

    _dragging = False
    _has_tried = False  # some run has reached a verdict
    _failed_run: _FailedRun | None = None
    _preview: PathPreview | None = None

    def enter(self, context: GameContext) -> None:
        if isinstance(self.challenge.goal, Fill):
            self._preview = PathPreview(context.workspace)
        super().enter(context)

    def _parts(self) -> list[Entity]:
        """What the player has placed."""
        return self.referee.own_entities(self.state)

    # Playing.

    def point(self, pointer: Pointer) -> bool:
        if pointer.kind in ("press", "release"):
            self._dragging = pointer.kind == "press"
        return False

    def update(self) -> None:
        if self.ui.blocked:
            self._dragging = False  # the open card will get the release of the mouse button
        if not self._dragging:
            self._react_to_changes()
        if self._preview:
            self._preview.update(self._parts_to_preview())

    def _react_to_changes(self) -> None:
        """If the player has changed the build, run it from the start and stop showing the last failure."""
        if self.referee.rebuilt and not self.replay:
            self._restart_keeping_undo()
        if self._failed_run and self._parts() != self._failed_run.build:
            if self._failed_run.waiting:
                self.context.playback.paused = False
            self._failed_run = None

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
        ghosts = self.context.ghosts()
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

    # Controls and drawing.

    def buttons(self) -> list[Control]:
        buttons = super().buttons()
        if self._has_solution and not self.replay:
            tip = "Watch one way, after a first try"
            buttons.append(Button("Solution", self._watch_solution, tip, "help", enabled=lambda: self._has_tried))
        return buttons

    def draw_over_world(self, view: pygame.Surface, blend: float) -> None:
        super().draw_over_world(view, blend)
        if self._preview:
            self._preview.draw(view)

    def _draw_advice(self, hud: Hud) -> None:
        if self._failed_run and self._failed_run.build:
            hud.line(f"{self._failed_run.reason} Change something, and it runs again", WARNING)
        else:
            super()._draw_advice(hud)
