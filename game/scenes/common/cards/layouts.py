"""Where the cards of a grid go. All lengths are in points.

Cards stand in blocks, one for each group, and a block may have a heading. A layout chooses the size of the blocks and
of the cells in them, and `place_cards` then does the same for every layout.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import pygame

from game.scenes.common.cards.card import CAPTION
from game.ui import Control, Heading, Row

MARGIN = 24  # between the cards and the edge of the view
CARD_GAP = 14  # between two cards
HEADING = 20  # the height of a group's name
FOOTER = 32  # the height that a card gives up to the buttons below it
USUAL_ASPECT = 1.5  # a picture's width over its height
NARROWEST_ASPECT = 1.3
WIDEST_ASPECT = 2.4


class Cell(NamedTuple):
    """One place in the grid. The `card` may be any control, such as a message about a file that cannot be read."""

    card: Control
    group: str = ""  # neighbouring cells of one group form a block, with this as its heading
    buttons: Sequence[Control] = ()  # shown in a row below the card


class Blocks(NamedTuple):
    """The measurements that a layout has chosen."""

    first: pygame.FRect  # the area of the top left block; the others have the same size
    across: int  # the number of blocks side by side
    columns: int  # the number of cells side by side in one block
    cell_size: tuple[float, float]  # including the gap
    heading: float = 0
    gap: float = CARD_GAP
    button_height: float = 0


class CardLayout(Protocol):
    @property
    def page_size(self) -> int | None:
        """The number of cards on a page, or None if all are shown at once."""

    def measure(self, view: pygame.FRect, groups: Sequence[Sequence[Cell]]) -> Blocks: ...


class LargestPictures:
    """Shows every card, in whichever arrangement of the blocks gives the largest pictures."""

    page_size = None

    def measure(self, view: pygame.FRect, groups: Sequence[Sequence[Cell]]) -> Blocks:
        room = view.inflate(CARD_GAP - 2 * MARGIN, CARD_GAP - 2 * MARGIN)
        longest = max(map(len, groups))

        def cell_size(across: int, columns: int) -> tuple[float, float]:
            width = room.width / (across * columns)
            block_height = room.height / math.ceil(len(groups) / across)
            height = min((block_height - HEADING) / math.ceil(longest / columns), width / NARROWEST_ASPECT)
            return min(width, WIDEST_ASPECT * height), height

        def picture_area(arrangement: tuple[int, int]) -> float:
            width, height = cell_size(*arrangement)
            return width * max(height - CARD_GAP, 0)

        arrangements = itertools.product(range(1, len(groups) + 1), range(1, longest + 1))
        across, columns = max(arrangements, key=picture_area)
        width, height = cell_size(across, columns)
        block = pygame.FRect(0, 0, columns * width, HEADING + math.ceil(longest / columns) * height)
        whole = pygame.FRect(0, 0, across * block.width, math.ceil(len(groups) / across) * block.height)
        whole.center = room.center
        return Blocks(block.move_to(topleft=whole.topleft), across, columns, (width, height), HEADING)


class RowPerGroup:
    """Shows every card, with one row for each group, so that numbered cards read in order."""

    page_size = None
    gap = 10

    def measure(self, view: pygame.FRect, groups: Sequence[Sequence[Cell]]) -> Blocks:
        room = view.inflate(self.gap - 2 * MARGIN, -MARGIN)
        columns = max(map(len, groups))
        row_height = room.height / len(groups)
        cell_size = room.width / columns, row_height - HEADING
        return Blocks(room.move_to(height=row_height), 1, columns, cell_size, HEADING, self.gap)


@dataclass(frozen=True)
class Pages:
    """Shows a fixed number of cards at a time, each with a caption and a row of buttons."""

    button_height: float
    extra_height: float = 0  # how much taller than usual a cell may be in a tall window
    columns: int = 4
    rows: int = 2

    @property
    def page_size(self) -> int:
        return self.columns * self.rows

    def measure(self, view: pygame.FRect, groups: Sequence[Sequence[Cell]]) -> Blocks:
        room = view.inflate(CARD_GAP - 2 * MARGIN, CARD_GAP - 2 * MARGIN)
        width = room.width / self.columns
        height = min(room.height / self.rows, width / USUAL_ASPECT + CAPTION + FOOTER + self.extra_height)
        return Blocks(room, 1, self.columns, (width, height), button_height=self.button_height)


def place_cards(
    cells: Sequence[Cell], layout: CardLayout, view: pygame.FRect
) -> Iterator[tuple[Control, pygame.FRect]]:
    """Each heading, card and row of buttons, with its area. There must be at least one cell."""
    groups = [list(group) for _, group in itertools.groupby(cells, lambda cell: cell.group)]
    blocks = layout.measure(view, groups)
    width, height = blocks.cell_size
    gap = blocks.gap
    for number, group in enumerate(groups):
        block_row, block_column = divmod(number, blocks.across)
        left = blocks.first.x + block_column * blocks.first.width
        top = blocks.first.y + block_row * blocks.first.height
        if name := group[0].group:
            yield Heading(name), pygame.FRect(left + gap / 2 + 2, top, blocks.first.width - gap, blocks.heading)
        for place, cell in enumerate(group):
            row, column = divmod(place, blocks.columns)
            area = pygame.FRect(left + column * width, top + blocks.heading + row * height, width, height)
            area = area.inflate(-gap, -gap)
            if cell.buttons:
                yield cell.card, area.move_to(height=area.height - FOOTER)
                strip = pygame.FRect(area.x, area.bottom - blocks.button_height, area.width, blocks.button_height)
                yield Row(*cell.buttons), strip
            else:
                yield cell.card, area
