"""What both games of score attack show: lives, a table of best scores, and a world without its fallen pilot."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

import numpy as np
import pygame

from game.arcade.replay import Replay
from game.editing.tools import Workspace
from game.render.appearance import draw_icon
from game.render.palette import ACCENT, DIM, RAISED, TEXT
from game.scenes.arcade.game import GameScene
from game.scenes.scene import Exit, Scene
from game.sim.simulation import Simulation
from game.ui import Button, Control, Dialog, Row, Text
from game.ui.widgets.pen import Pen, Ruler

SLOTS = 3  # for lives; any more overlap


class Result(Protocol):
    @property
    def score(self) -> int: ...
    @property
    def wave(self) -> int: ...
    @property
    def day(self) -> str: ...


R = TypeVar("R", bound=Result)


@dataclass(eq=False)
class Lives(Control):
    """The player's shape, lit once for each life left."""

    workspace: Workspace
    count: Callable[[], int]
    tip = "Lives"

    @property
    def label(self) -> str:
        return f"{self.state()} lives"

    def width(self, ruler: Ruler, squeeze: int) -> float:
        return 20 * SLOTS + 34

    def state(self) -> int:
        return self.count()

    def paint(self, pen: Pen) -> None:
        for life in range(SLOTS):
            colour = self.workspace.colour_of(0) if life < self.state() else RAISED
            area = pen.rect((20 * life, pen.area.centery - 10, 20, 20))
            draw_icon(pen.surface, area, self.workspace.state.species[0].shape, colour)
        if self.state() > SLOTS:
            pen.text(
                f"+{self.state() - SLOTS}", (20 * SLOTS + 2, pen.area.centery), self.workspace.colour_of(0), 15, True
            )


def score_table(scores: Sequence[R], watch: Callable[[R], object], latest: R | None = None) -> list[Control]:
    def row(place: int, best: R) -> Row:
        score = Text(f"{place}.  {best.score:,}", ACCENT if best == latest else TEXT, 15, bold=True)
        button = Button("Watch", functools.partial(watch, best), "Watch its replay", icon="play")
        return Row(score, Text(f"wave {best.wave}", DIM), Text(best.day, DIM), button)

    rows: list[Control] = [row(place, best) for place, best in enumerate(scores, 1)]
    return rows or [Text("None yet", centred=True)]


def scores_card(rows: list[Control]) -> Dialog:
    return Dialog("Best scores", rows, [Button("Close", lambda: None, key="Esc")], width=480)


class AttackScene(GameScene):
    """`origin` is where Quit leads."""

    world_outlasts_run = False

    def __init__(self, start: Callable[..., Simulation], replay: Replay | None, origin: Scene | Exit) -> None:
        super().__init__(start, replay)
        self.origin = origin

    def quit(self) -> None:
        self.go(self.origin)

    def draw_world(self, view: pygame.Surface, blend: float) -> None:
        """Once the game is over the pilot is left out of the picture, though its boid stays in the state."""
        camera, state, real = self.workspace.view, self.state, self.simulation
        if self.is_over() and state.pilot_row is not None:
            others = state.boids.only(np.arange(len(state.boids)) != state.pilot_row)
            camera.simulation = Simulation(real.scenario, origin=dataclasses.replace(state, boids=others, pilot=None))
        try:
            super().draw_world(view, blend)
        finally:
            camera.simulation = real
