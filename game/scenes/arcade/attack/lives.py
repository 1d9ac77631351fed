"""The counter in the top bar that shows how many lives the player has."""

from collections.abc import Callable
from dataclasses import dataclass

from game.editing.tools import Workspace
from game.render.appearance import draw_icon
from game.render.palette import RAISED
from game.ui import Control
from game.ui.widgets.pen import Pen, Ruler

LIFE_ICONS = 3  # any further lives are shown as a number, such as "+2"


@dataclass(eq=False)
class Lives(Control):
    """A row of icons in the shape of the player's boid. One is lit for each life that is left."""

    workspace: Workspace
    count: Callable[[], int]
    tip = "Lives"

    @property
    def label(self) -> str:
        return f"{self.count()} lives"

    def width(self, ruler: Ruler, squeeze: int) -> float:
        return 20 * LIFE_ICONS + 34

    def state(self) -> tuple[int, str]:
        """The lives, and the shape in which the player's flock is drawn."""
        return self.count(), self.workspace.view.outfit.shapes(self.workspace.state)[0]

    def paint(self, pen: Pen) -> None:
        lives, shape = self.state()
        colour = self.workspace.colour_of(0)
        for life in range(LIFE_ICONS):
            area = pen.rect((20 * life, pen.area.centery - 10, 20, 20))
            draw_icon(pen.surface, area, shape, colour if life < lives else RAISED)
        if lives > LIFE_ICONS:
            pen.text(f"+{lives - LIFE_ICONS}", (20 * LIFE_ICONS + 2, pen.area.centery), colour, 15, True)
