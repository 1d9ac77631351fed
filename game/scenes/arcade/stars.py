"""Draws a row of stars."""

from dataclasses import dataclass

from pygame.typing import Point

from game.arcade.challenge import MOST_STARS
from game.render.palette import ACCENT, DIM, RAISED, TEXT
from game.ui import Control, Element, Live
from game.ui.widgets.control import now
from game.ui.widgets.pen import Pen, Ruler

STAR_SPACING = 1.1  # from one star's centre to the next, as a multiple of a star's size


def draw_stars(pen: Pen, centre: Point, size: float, lit: int) -> None:
    for place in range(MOST_STARS):
        x = centre[0] + (place - (MOST_STARS - 1) / 2) * size * STAR_SPACING
        pen.icon("star", (x, centre[1]), ACCENT if place < lit else RAISED, size)


@dataclass(eq=False)
class Stars(Control):
    """Three stars, of which some are lit, over a caption."""

    lit: Live[int]
    size: float = 18
    caption: str = ""
    tip: str = ""

    @property
    def label(self) -> str:
        return f"{now(self.lit)} of {MOST_STARS} stars"

    def height(self, ruler: Ruler, width: float) -> float:
        return self.size + 8 + (22 if self.caption else 0)

    def width(self, ruler: Ruler, squeeze: int) -> float:
        return MOST_STARS * self.size * STAR_SPACING + 12

    def state(self) -> int:
        return now(self.lit)

    def show(self, element: Element) -> None:
        x, y = element.area.center
        if self.caption:
            y -= 11
        element.picture(lambda pen: draw_stars(pen, (x, y), self.size, now(self.lit)))
        element.label(self.caption, (x, element.size.y - 12), "@note", TEXT if now(self.lit) else DIM, "center")
