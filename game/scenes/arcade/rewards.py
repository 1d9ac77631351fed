"""The Rewards card, with a picture of each reward, and the outfit that the chosen ones make."""

from collections.abc import Sequence

from game.arcade.rewards import REWARDS, Reward
from game.render.appearance import draw_icon
from game.render.outfit import Outfit
from game.render.palette import CONTROL, DIM, FIELD, Colour, mix
from game.render.strokes import Strokes
from game.render.view import Display
from game.storage.trophies import Trophies
from game.ui import Action, Button, Control, Dialog, Element, Row, Text
from game.ui.widgets.pen import Pen, Ruler

ACROSS = 3  # rewards side by side
PREVIEW_SPEED = 80  # points a second, which sets the length of a trail in a picture
PREVIEW_FLOCK = ((-10, 20), (4, 42), (-16, 64))  # in points: how far ahead each boid is, and how far down
PREVIEW_SIZE = 24  # points
TRAIL_PIECES = 12
NOTE = "Stars unlock looks for your flock, in the levels and in score attack. Click one to put it on or take it off."


def outfit_of(worn: Sequence[Reward], wearers: Sequence[str]) -> Outfit:
    """The outfit that some rewards give to the species with these names."""
    shape = next((each.shape for each in worn if each.shape), "")
    trail = next((each.trail for each in worn if each.trail), 0.0)
    return Outfit(tuple(wearers), shape, trail)


class _Preview(Control):
    """A few boids that wear one reward. They are grey until it is unlocked."""

    def __init__(self, reward: Reward, colour: Colour, toggle: Action | None) -> None:
        self._reward = reward
        self._colour = colour if toggle else DIM
        self._toggle = toggle

    def height(self, ruler: Ruler, width: float) -> float:
        return 84

    def paint(self, pen: Pen) -> None:
        ground = CONTROL if pen.hovered and self._toggle else FIELD
        pen.box(pen.area, ground, 10)
        length = PREVIEW_SPEED * (self._reward.trail or Display().trail_length)
        for offset, y in PREVIEW_FLOCK:
            x = pen.area.centerx + length / 2 + offset
            ink = Strokes()
            for piece in range(TRAIL_PIECES):
                start, end = (((x - length * k / TRAIL_PIECES) * pen.scale, y * pen.scale) for k in (piece, piece + 1))
                left = 1 - piece / TRAIL_PIECES
                ink.line(start, end, (1 + 2 * left) * pen.scale, mix(ground, self._colour, 0.6 * left))
            ink.paint(pen.surface)
            area = pen.rect((x - PREVIEW_SIZE / 4, y - PREVIEW_SIZE / 2, PREVIEW_SIZE, PREVIEW_SIZE))
            draw_icon(pen.surface, area, self._reward.shape or "arrow", self._colour)

    def activate(self, element: Element) -> None:
        if self._toggle:
            element.ui.click(self, self._toggle)


def rewards_card(trophies: Trophies, colour: Colour) -> Dialog:
    """The card on which rewards are put on and taken off. `colour` is that of the boids in its pictures."""

    def picture_and_button(reward: Reward) -> tuple[Control, Control]:
        def is_worn() -> bool:
            return reward in trophies.worn()

        def toggle() -> None:
            trophies.equip(reward, not is_worn())

        if trophies.total_stars < reward.stars:
            locked = Button(f"{reward.name}: {reward.stars} stars", lambda: None, icon="lock", enabled=False)
            return _Preview(reward, colour, None), locked
        return _Preview(reward, colour, toggle), Button(reward.name, toggle, selected=is_worn)

    rows: list[Control] = [Text(NOTE, centred=True)]
    for first in range(0, len(REWARDS), ACROSS):
        pictures, buttons = zip(*map(picture_and_button, REWARDS[first : first + ACROSS]), strict=True)
        rows += [Row(*pictures), Row(*buttons)]
    return Dialog("Rewards", rows, [Button("Close", lambda: None, selected=True)], width=640)
