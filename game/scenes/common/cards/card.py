"""A card: a clickable picture of a world, with its title and description."""

import re
from collections.abc import Iterator, Sequence

import pygame

from game.render.boxes import rounded_box
from game.render.palette import ACCENT, CONTROL, DIM, FIELD, PANEL, RAISED, TEXT
from game.render.view import Display, Highlights, Marker
from game.render.views import view_for
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation
from game.ui import Action, Clickable
from game.ui.widgets.control import SMALLEST_TYPE
from game.ui.widgets.pen import Pen

THUMBNAIL = (600, 400)  # pixels; the picture is shrunk to fit its card
PREVIEW_TICKS = 20  # ticks before a first, rough picture, so that no card stays empty for long
CAPTION = 82  # points of height for the title and the description below a picture
_LOW_CARD = 90  # points of height
_LINES = 3  # the most lines that a card's description may take

# The work of making a card's picture, in short steps. A step yields None, or a picture that replaces any earlier one.
PictureSteps = Iterator[pygame.Surface | None]


class Card(Clickable):
    """A picture with a title and a description. A subclass says how the picture is made."""

    caption = CAPTION  # with 0 the title lies over the picture, and only the tooltip has the description
    is_built_in = False  # a built-in world never changes, so its picture is kept for the next visit

    def __init__(self, title: str, about: str, action: Action) -> None:
        super().__init__(title, action, about)
        self.about = about
        self.picture: pygame.Surface | None = None

    def make_picture(self, colour_blind: bool) -> PictureSteps:
        raise NotImplementedError

    def picture_cost(self, colour_blind: bool) -> int:
        """A rough measure of how long the picture takes. The cheapest pictures are made first."""
        return 0

    def state(self) -> object:
        return self.picture

    def paint(self, pen: Pen) -> None:
        pen.box(pen.area, CONTROL if pen.focused else PANEL, 10, ACCENT if pen.focused else RAISED)
        frame = pygame.FRect(6, 6, pen.area.width - 12, pen.area.height - self.caption - 6)
        if not self.caption:
            frame = pen.area.inflate(-6, -6)
        pen.box(frame, FIELD)
        if self.picture:
            pen.surface.blit(_framed(self.picture, pen.rect(frame).size, pen.pixels(7)), pen.rect(frame))
        room = pen.area.width - 24
        if not self.caption:
            self._paint_title_over(pen, frame)
            return
        pen.text(self.label, (12, frame.bottom + 16), TEXT, 15, bold=True, room=room)
        for place, line in enumerate(self._description(pen, room)):
            pen.text(line, (12, frame.bottom + 35 + 16 * place), DIM, 12, room=room)

    def _paint_title_over(self, pen: Pen, frame: pygame.FRect) -> None:
        """Write the title on a plate in the picture's corner. A long one is made smaller before it is cut short."""
        size: float = 12 if is_low(pen) else 14
        height = 19 if is_low(pen) else 26
        room = frame.width - 18
        size, _ = pen.fit(self.label, room, (size, True), SMALLEST_TYPE)
        width = min(pen.measure(self.label, size, bold=True), room) + 18
        pen.box((frame.x, frame.bottom - height, width, height), CONTROL if pen.focused else PANEL)
        pen.text(self.label, (12, frame.bottom - height / 2), TEXT, size, bold=True, room=room)

    def _description(self, pen: Pen, room: float) -> Sequence[str]:
        """As many whole sentences as fit. The tooltip has them all."""
        sentences = re.split(r"(?<=\.) ", self.about)
        while len(lines := pen.wrap(" ".join(sentences), room, 12)) > _LINES and len(sentences) > 1:
            sentences.pop()
        return [*lines[: _LINES - 1], " ".join(lines[_LINES - 1 :])]


class ScenarioCard(Card):
    """A card whose picture is made by running a scenario for a few seconds."""

    picture_tick = 200  # the tick at which the final picture is taken

    def __init__(self, scenario: Scenario, action: Action) -> None:
        super().__init__(scenario.title, scenario.about, action)
        self.scenario = scenario

    def start(self) -> Simulation:
        """The run to take the picture of."""
        return Simulation(self.scenario, seed=1)

    def markers(self, simulation: Simulation) -> Sequence[Marker]:
        """The markers to draw over the world, such as the places of a level's goal."""
        return ()

    def picture_cost(self, colour_blind: bool) -> int:
        """The player's own cards all count as 0, so their pictures are made in the order of the page."""
        return self.scenario.settings.boids if self.is_built_in else 0

    def make_picture(self, colour_blind: bool) -> PictureSteps:
        """Run the world one tick in each step. Yield an early picture, and later the final one."""
        simulation = self.start()
        view = view_for(simulation)
        view.colour_blind = colour_blind
        view.display = Display(seam=False)
        for tick in range(1, self.picture_tick + 1):
            yield None
            simulation.step()
            if tick in (PREVIEW_TICKS, self.picture_tick):
                yield None
                picture = pygame.Surface(THUMBNAIL, depth=32)
                view.draw(picture, view.simulation.state, 1.0, Highlights(markers=tuple(self.markers(simulation))))
                yield picture


def is_low(pen: Pen) -> bool:
    """Whether a card is so low that plates of the usual size would hide most of its picture."""
    return pen.area.height < _LOW_CARD


def _framed(picture: pygame.Surface, size: tuple[int, int], corner: int) -> pygame.Surface:
    """The middle of a picture, scaled to cover `size`, with rounded corners."""
    middle = pygame.Rect((0, 0), size).fit(picture.get_rect())
    framed = pygame.Surface(size, pygame.SRCALPHA)
    rounded_box(framed, framed.get_rect(), (255, 255, 255), corner)
    framed.blit(pygame.transform.smoothscale(picture.subsurface(middle), size), special_flags=pygame.BLEND_RGB_MULT)
    return framed
