"""The first screen of Versus, where the players take their seats."""

import functools
from collections.abc import Iterator

import pygame

from game.arcade.bots.versus import STRENGTHS
from game.arcade.versus.flocks import SEATS, hunter_of, prey_of
from game.arcade.versus.referee import PILOT_POINTS, ROUND, SECOND
from game.render.appearance import draw_icon, species_colour
from game.render.palette import DIM, PANEL, TEXT, Colour
from game.scenes.arcade.versus.round import VersusScene
from game.scenes.arcade.versus.seats import empty_seats, is_seated, name_of
from game.scenes.common.backdrop import Backdrop
from game.scenes.common.seeds import other_seed
from game.scenes.scene import Scene
from game.sim.base.rng import check_seed
from game.storage.toml import grounds
from game.ui import Action, Button, Control, Layout, Row, Text
from game.ui.input.devices import MOUSE, Device
from game.ui.widgets.pen import Pen

CARD = (270, 262)  # the size of a seat's card, in points
MARGIN = 16  # inside a card, and between two
HEIGHT = 470  # of everything together
INVITATION = "To take a seat, press W, an arrow key, or A on a gamepad"
RULES = (
    "Lead your flock into its prey. A catch scores inside your ring, or when you fling your followers ahead. "
    f"Catching a pilot scores {PILOT_POINTS}. "
    f"A round lasts {ROUND // SECOND} seconds, and the first to win two takes the match."
)


class LobbyScene(Scene):
    """A card for each seat. The first match has this `seed`, if one is given."""

    def __init__(self, seed: int | None = None) -> None:
        super().__init__()
        self.seats = empty_seats()
        self._seed = None if seed is None else check_seed(seed)

    def enter(self) -> None:
        self._backdrop = Backdrop()
        self.ui.devices.on_press = self._join

    def _join(self, device: Device) -> bool:
        """Give the first free seat to a device that has none."""
        free = [number for number, seat in enumerate(self.seats) if seat.device is None]
        if self.ui.blocked or not free or is_seated(device, self.seats):
            return False
        self._seat(free[0], device)
        return True

    def _seat(self, number: int, device: Device | None) -> None:
        """Put a device in a seat. With None, give the seat to a bot."""
        self.seats[number].device = device
        self.ui.speaker.play("pickup" if device else "lost", number)
        self.ui.navigation.reset()  # to Start
        self.ui.refresh()

    def _start(self) -> None:
        seed = other_seed(0) if self._seed is None else self._seed
        self._seed = None
        self.go(VersusScene(self.seats, seed, back=self))

    def actions(self) -> dict[str, Action]:
        return {**super().actions(), "pause": self._start}

    def tick(self) -> None:
        self._backdrop.tick(None)

    def update(self, seconds: float) -> None:
        self.playback.speed = 0.5 if self.options.calm else 1
        for number, seat in enumerate(self.seats):
            if seat.device and not self.ui.devices.is_present(seat.device):
                self._seat(number, None)

    def draw(self, view: pygame.Surface, blend: float) -> None:
        self._backdrop.draw(view, blend, self.options, 3 * view.width)

    def layout(self) -> Layout:
        return Layout(title="Versus", board=self._board, help=[("W, an arrow, a pad's A", "Take a seat")])

    def _board(self, view: pygame.FRect) -> Iterator[tuple[Control, pygame.FRect]]:
        width = SEATS * (CARD[0] + MARGIN) - MARGIN
        left = view.centerx - width / 2
        top = view.centery - HEIGHT / 2
        below = top + 56 + CARD[1] + MARGIN
        anybody = any(seat.device for seat in self.seats)
        start = Button("Start" if anybody else "Watch the bots", "pause", "Begin the match", selected=anybody)
        middle = pygame.FRect(view.centerx - 110, below + 66, 220, 40)
        beside = middle.move_to(left=middle.right + MARGIN, width=170)
        yield start, middle if anybody else beside  # first, so that it has the focus
        if not is_seated(MOUSE, self.seats) and not all(seat.device for seat in self.seats):
            # Start then appears in the same place, so two clicks begin a match.
            join = Button("Play with the mouse", functools.partial(self._join, MOUSE), selected=not anybody)
            yield join, beside if anybody else middle
        yield Text(INVITATION, TEXT, 18, bold=True, centred=True), pygame.FRect(left, top + 10, width, 28)
        for number in range(SEATS):
            card = pygame.FRect((left + number * (CARD[0] + MARGIN), top + 56), CARD)
            yield _SeatCard(self, number), card
            row = pygame.FRect(card.left + MARGIN, card.bottom - MARGIN - 32, card.width - 2 * MARGIN, 32)
            if self.seats[number].device:
                yield Button("Leave it to a bot", functools.partial(self._seat, number, None)), row
            else:
                yield self._strengths(number), row
        yield Text(RULES, DIM, 14, centred=True), pygame.FRect(left + 60, below + 4, width - 120, 44)

    def _strengths(self, number: int) -> Row:
        seat = self.seats[number]

        def button(level: int) -> Button:
            strength = STRENGTHS[level]
            choose = functools.partial(setattr, seat, "strength", strength)
            return Button(strength.name, choose, "How well this bot plays", selected=lambda: seat.strength == strength)

        return Row(*map(button, range(len(STRENGTHS))))


class _SeatCard(Control):
    """A seat's species, its prey and its hunter, and who flies it. The seat's buttons are laid over it."""

    def __init__(self, lobby: LobbyScene, number: int) -> None:
        self._lobby = lobby
        self._number = number
        self._species = grounds.built_in()[0].species

    def state(self) -> object:
        return name_of(self._number, self._lobby.seats), self._colour(self._number)

    def _colour(self, number: int) -> Colour:
        return species_colour(self._species, number, self._lobby.options.colour_blind)

    def paint(self, pen: Pen) -> None:
        number = self._number
        device = self._lobby.seats[number].device
        middle = pen.area.centerx
        pen.box(pen.area, PANEL, 12, outline=self._colour(number) if device else None)
        self._name(pen, number, (middle - 52, 36), 24)
        for y, words, other in ((74, "hunts", prey_of(number)), (96, "flees", hunter_of(number))):
            pen.text(words, (middle - 18, y), DIM, anchor="midright")
            self._name(pen, other, (middle - 8, y), 14)
        pen.text(name_of(number, self._lobby.seats), (middle, 132), TEXT if device else DIM, 18, True, "center")
        if device:
            for line, keys in enumerate((("Steer", device.steer), ("Boost", device.boost), ("Fling", device.fling))):
                pen.text(keys[0], (middle - 18, 160 + 18 * line), DIM, 13, anchor="midright")
                pen.text(keys[1], (middle - 8, 160 + 18 * line), TEXT, 13)

    def _name(self, pen: Pen, number: int, left: tuple[float, float], size: float) -> None:
        """A species' shape, and its name beside that."""
        species = self._species[number]
        area = pygame.FRect(0, 0, 1.3 * size, 1.3 * size).move_to(midleft=left)
        draw_icon(pen.surface, pen.rect(area), species.shape, self._colour(number))
        pen.text(species.name.capitalize(), (area.right + size / 3, left[1]), self._colour(number), size, bold=True)
