"""A grid of worlds to choose from, each pictured by running it."""

import itertools
import math
import re
from collections.abc import Generator, Iterator, Sequence

import pygame

from game.render.boxes import rounded_box
from game.render.palette import ACCENT, CONTROL, DIM, FIELD, PANEL, RAISED, TEXT
from game.render.view import Display, Highlights, Marker
from game.render.views import view_for
from game.scenes.common.slices import work_for
from game.scenes.scene import Scene
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation
from game.ui import Action, Clickable, Control, Heading
from game.ui.widgets.pen import Pen

THUMBNAIL = (600, 400)  # pixels; it is shrunk to fit its card
PREVIEW = 20  # ticks before a first, rough picture, so that no card stays empty for long
WORK_SLICE = 0.012  # seconds a frame
_MARGIN, _GAP, CAPTION = 24, 14, 82
_HEADING, _TITLE = 20, 26  # points of height: a group's name, and a title that lies over a picture
_WIDEST = 2.4  # a picture's width over its height
_LINES = 3  # of a card's description

_finished: dict[tuple[str, bool], pygame.Surface] = {}  # by title and colour-blind palette; kept for the next visit


class Card(Clickable):
    """A world's picture, title and description."""

    settling = 200  # ticks before the picture is taken
    group = ""  # neighbours that share one stand together, under this heading
    caption = CAPTION  # points below the picture; with none the title lies over it, and the tooltip describes it

    def __init__(self, scenario: Scenario, action: Action) -> None:
        self.scenario = scenario
        self.picture: pygame.Surface | None = None
        super().__init__(scenario.title, action, scenario.about)

    def start(self) -> Simulation:
        return Simulation(self.scenario, seed=1)

    def effort(self, colour_blind: bool) -> int:
        """Roughly what its picture costs, so that a large world keeps no others waiting."""
        return self.scenario.settings.boids

    def markers(self, simulation: Simulation) -> Sequence[Marker]:
        return ()

    def develop(self, colour_blind: bool) -> Generator[pygame.Surface | None, None, None]:
        """Run its world a tick at a time, yielding None or, twice, a picture of it."""
        simulation = self.start()
        view = view_for(simulation)
        view.colour_blind, view.display = colour_blind, Display(seam=False)
        for tick in range(1, self.settling + 1):
            yield None
            simulation.step()
            if tick in (PREVIEW, self.settling):
                yield None
                picture = pygame.Surface(THUMBNAIL, depth=32)
                view.draw(picture, 1.0, Highlights(markers=tuple(self.markers(simulation))))
                yield picture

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
            width = min(pen.measure(self.label, 14, bold=True), room) + 18
            pen.box((frame.x, frame.bottom - _TITLE, width, _TITLE), CONTROL if pen.focused else PANEL)
            pen.text(self.label, (12, frame.bottom - _TITLE / 2), TEXT, 14, bold=True, room=room)
            return
        pen.text(self.label, (12, frame.bottom + 16), TEXT, 15, bold=True, room=room)
        for place, line in enumerate(self._description(pen, room)):
            pen.text(line, (12, frame.bottom + 35 + 16 * place), DIM, 12, room=room)

    def _description(self, pen: Pen, room: float) -> Sequence[str]:
        """As many whole sentences as fit. The tooltip has them all."""
        sentences = re.split(r"(?<=\.) ", self.scenario.about)
        while len(lines := pen.wrap(" ".join(sentences), room, 12)) > _LINES and len(sentences) > 1:
            sentences.pop()
        return [*lines[: _LINES - 1], " ".join(lines[_LINES - 1 :])]


def _framed(picture: pygame.Surface, size: tuple[int, int], corner: int) -> pygame.Surface:
    """The middle of a picture, scaled to cover `size`, with rounded corners."""
    middle = pygame.Rect((0, 0), size).fit(picture.get_rect())
    framed = pygame.Surface(size, pygame.SRCALPHA)
    rounded_box(framed, framed.get_rect(), (255, 255, 255), corner)
    framed.blit(pygame.transform.smoothscale(picture.subsurface(middle), size), special_flags=pygame.BLEND_RGB_MULT)
    return framed


class Gallery(Scene):
    """The pictures are made a few ticks in each frame, so the gallery answers at once."""

    def make_cards(self) -> Sequence[Card]:
        raise NotImplementedError

    def enter(self) -> None:
        self.cards = self.make_cards()
        self._work = self._take_pictures()

    def update(self, seconds: float) -> None:
        work_for(WORK_SLICE, self._work)

    def _take_pictures(self) -> Iterator[None]:
        """Every card's rough picture first, and then every card's last."""
        colour_blind = self.options.colour_blind
        for card in self.cards:
            card.picture = _finished.get((card.label, colour_blind))
        quickest_first = sorted(self.cards, key=lambda card: card.effort(colour_blind))
        jobs = {card: card.develop(colour_blind) for card in quickest_first if card.picture is None}
        for last in (False, True):
            for card, job in jobs.items():
                while (picture := next(job)) is None:
                    yield
                card.picture = picture
                if last:
                    _finished[card.label, colour_blind] = picture
                    job.close()

    def board(self, view: pygame.FRect) -> Iterator[tuple[Control, pygame.FRect]]:
        """A block of cards for each group, in the arrangement that gives the largest pictures."""
        groups = [(name, list(cards)) for name, cards in itertools.groupby(self.cards, lambda card: card.group)]
        if not groups:
            return
        room, most = view.inflate(_GAP - 2 * _MARGIN, _GAP - 2 * _MARGIN), max(len(cards) for _, cards in groups)
        heading, caption = _HEADING if any(name for name, _ in groups) else 0, self.cards[0].caption

        def cell(across: int, columns: int) -> tuple[float, float]:
            """A card's room, with this many blocks `across` the view and this many `columns` in each."""
            width = room.width / (across * columns)
            height = (room.height / math.ceil(len(groups) / across) - heading) / math.ceil(most / columns)
            height = min(height, width / 1.5 + caption)
            return min(width, _WIDEST * (height - caption)), height

        arrangements = itertools.product(range(1, len(groups) + 1), range(1, most + 1))
        across, columns = max(arrangements, key=lambda each: cell(*each)[0] * max(cell(*each)[1] - caption - _GAP, 0))
        width, height = cell(across, columns)
        block = pygame.FRect(0, 0, columns * width, heading + math.ceil(most / columns) * height)
        grid = pygame.FRect(0, 0, across * block.width, math.ceil(len(groups) / across) * block.height)
        grid.center = room.center
        for number, (name, cards) in enumerate(groups):
            left, top = grid.x + number % across * block.width, grid.y + number // across * block.height
            if name:
                yield Heading(name), pygame.FRect(left + _GAP / 2 + 2, top, block.width - _GAP, heading)
            for place, card in enumerate(cards):
                row, column = divmod(place, columns)
                area = pygame.FRect(left + column * width, top + heading + row * height, width, height)
                yield card, area.inflate(-_GAP, -_GAP)
