"""The row of dots that shows which species a force or a fan acts on, in either view."""

from collections.abc import Sequence

from game.render.palette import PANEL, RAISED, Colour
from game.render.strokes import Spot, Strokes

DOT_RADIUS = 3.2  # points
DOT_SPACING = 9


def add_dots(ink: Strokes, colours: Sequence[Colour], centre: Spot, scale: float, opacity: float = 1.0) -> None:
    """Add a dot of each colour. They lie on a dark plate, so that they are not mistaken for boids."""
    if not colours:
        return
    spots = [(centre[0] + (k - (len(colours) - 1) / 2) * DOT_SPACING * scale, centre[1]) for k in range(len(colours))]
    for width, colour in ((15, RAISED), (12, PANEL)):
        ink.line(spots[0], spots[-1], width * scale, colour, opacity)
    for colour, spot in zip(colours, spots, strict=True):
        ink.disc(spot, DOT_RADIUS * scale, colour, opacity)
