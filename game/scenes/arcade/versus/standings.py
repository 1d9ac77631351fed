"""How each seat of Versus stands, for the top bar and the cards."""

from collections.abc import Callable

import pygame

from game.arcade.versus.flocks import prey_of
from game.arcade.versus.match import WINS_NEEDED
from game.arcade.versus.referee import round_in
from game.editing.tools import Workspace
from game.render.appearance import draw_icon
from game.render.palette import ACCENT, CONTROL, DIM, FIELD, RAISED, TEXT
from game.ui import Control
from game.ui.widgets.pen import Pen, Ruler


class Standing(Control):
    """One seat: its shape and player, the shape that it hunts, its points, and a dot for each round that it has won.

    The leader's is outlined.
    """

    polled_together = True

    def __init__(self, workspace: Workspace, seat: int, player: str, wins: Callable[[int], int]) -> None:
        self._workspace = workspace
        self._seat = seat
        self._wins = wins
        self._label = player
        own, prey = (workspace.state.species[each].name.capitalize() for each in (seat, prey_of(seat)))
        self.tip = f"{own} hunts {prey}. A gold dot is a round won"

    def width(self, ruler: Ruler, squeeze: int) -> float:
        return 196 - 8 * squeeze

    def height(self, ruler: Ruler, width: float) -> float:
        return 34

    def state(self) -> object:
        game = round_in(self._workspace.state)
        return game.sides[self._seat].score, game.leader, self._wins(self._seat), self._workspace.colour_of(self._seat)

    def paint(self, pen: Pen) -> None:
        seat = self._seat
        game = round_in(self._workspace.state)
        leads = game.leader == seat
        colour = self._workspace.colour_of(seat)
        right, y = pen.area.midright
        pen.box(pen.area, CONTROL if leads else FIELD, outline=ACCENT if leads else None)
        self._shape(pen, seat, (16, y), 18)
        pen.text(self.label, (30, y - 6), TEXT, 12, bold=True)
        taken = pen.text("hunts", (30, y + 6), DIM, 10)
        self._shape(pen, prey_of(seat), (40 + taken, y + 6), 12)
        pen.text(str(game.sides[seat].score), (right - 22, y), colour, 20, bold=True, anchor="midright")
        for win in range(WINS_NEEDED):
            pen.dot((right - 12, y - 5 + 10 * win), 3.5, ACCENT if win < self._wins(seat) else RAISED)

    def _shape(self, pen: Pen, seat: int, centre: tuple[float, float], side: float) -> None:
        area = pen.rect(pygame.FRect(0, 0, side, side).move_to(center=centre))
        draw_icon(pen.surface, area, self._workspace.state.species[seat].shape, self._workspace.colour_of(seat))
