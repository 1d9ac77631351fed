"""The base of every screen that is a grid of cards: it turns the pages, and makes the pictures a slice at a time."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import pygame

from game.scenes.common.cards.card import Card
from game.scenes.common.cards.layouts import HEADER, CardLayout, Cell, place_cards, place_header
from game.scenes.common.slices import work_for
from game.scenes.scene import Scene
from game.ui import Control

PICTURE_SLICE = 0.012  # seconds of each frame that are spent on making pictures

Item = TypeVar("Item")

# The final pictures of built-in worlds, by the card's label and by whether the palette is the colour-blind one.
_built_in_pictures: dict[tuple[str, bool], pygame.Surface] = {}


class CardGridScene(Scene):
    """A screen of cards. It answers at once, because the pictures are filled in over the frames that follow.

    A subclass calls `show_cards` from `enter`, and gives `board` to its layout.
    """

    def __init__(self, card_layout: CardLayout) -> None:
        super().__init__()
        self._card_layout = card_layout
        self.page = 0
        self.page_count = 1
        self._cells: list[Cell] = []
        self._picture_work: Iterator[None] = iter(())

    @property
    def cards(self) -> list[Card]:
        """The cards on the present page."""
        return [cell.card for cell in self._cells if isinstance(cell.card, Card)]

    def show_cards(self, items: Sequence[Item], make_cell: Callable[[Item], Cell], page: int = 0) -> None:
        """Show one page of `items`, or the nearest page that exists. Cells are made only for that page."""
        if size := self._card_layout.page_size:
            self.page_count = max(math.ceil(len(items) / size), 1)
            self.page = min(max(page, 0), self.page_count - 1)
            items = items[self.page * size : (self.page + 1) * size]
        self._cells = [make_cell(item) for item in items]
        self._picture_work = _make_pictures(self.cards, self.options.colour_blind)
        self.ui.refresh()

    def has_page(self, page: int) -> bool:
        return 0 <= page < self.page_count

    def update(self, seconds: float) -> None:
        work_for(PICTURE_SLICE, self._picture_work)

    def board(self, view: pygame.FRect) -> Iterator[tuple[Control, pygame.FRect]]:
        """Every control with its area. The cards come before the header, so that the first card has the focus."""
        left, right = self.header()
        header_height = HEADER if left or right else 0
        below = view.move_to(top=view.top + header_height, height=view.height - header_height)
        if self._cells:
            yield from place_cards(self._cells, self._card_layout, below)
        elif message := self.empty_message():
            text, height = message
            yield text, pygame.FRect(0, 0, view.width, height).move_to(center=view.center)
        yield from place_header(left, right, view, self.ui.ruler)

    def header(self) -> tuple[Sequence[Control], Sequence[Control]]:
        """The controls above the cards, at the left and at the right. The arrow keys and a pad can reach them."""
        return (), ()

    def empty_message(self) -> tuple[Control, float] | None:
        """What to show in the middle when there are no cards, and its height in points."""
        return None


def _make_pictures(cards: Sequence[Card], colour_blind: bool) -> Iterator[None]:
    """Give every card a first picture, and only then work on the final ones. It yields after each short step."""
    for card in cards:
        if card.is_built_in:
            card.picture = _built_in_pictures.get((card.label, colour_blind))
    waiting = [card for card in cards if card.picture is None]
    waiting.sort(key=lambda card: card.picture_cost(colour_blind))
    jobs = {card: card.make_picture(colour_blind) for card in waiting}

    for card, steps in jobs.items():
        for picture in steps:
            if picture is not None:
                card.picture = picture
                break
            yield

    for card, steps in jobs.items():
        for picture in steps:
            if picture is None:
                yield
            else:
                card.picture = picture
        if card.is_built_in and card.picture is not None:
            _built_in_pictures[card.label, colour_blind] = card.picture
