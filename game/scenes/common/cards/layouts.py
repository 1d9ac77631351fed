"""Where the cards of a grid go. All lengths are in points.

Cards stand in blocks, one for each group, and a block may have a heading. A layout chooses the size of the blocks and
of the cells in them, and `place_cards` then does the same for every layout.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import pygame

from game.scenes.common.cards.card import CAPTION
from game.ui import Control, Heading, Row
from game.ui.widgets.panels import CONTROL_HEIGHT
from game.ui.widgets.pen import GAP, Ruler

MARGIN = 24  # between the cards and the edge of the view
CARD_GAP = 14  # between two cards
HEADING = 20  # the height of a group's name
HEADER = 34  # the height that the cards give up to a row of controls above them
FOOTER = 32  # the height that a card gives up to the buttons below it
USUAL_ASPECT = 1.5  # a picture's width over its height


class Cell(NamedTuple):
    """One place in the grid. The `card` may be any control, such as a message about a file that cannot be read."""

    card: Control
    group: str = ""  # neighbouring cells of one group form a block, with this as its heading
    buttons: Sequence[Control] = ()  # shown in a row below the card


class Blocks(NamedTuple):
    """The measurements that a layout has chosen."""

    first: pygame.FRect  # the area of the top block; the others have the same size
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


class RowPerGroup:
    """Shows every card, with one row for each group, so that numbered cards read in order."""

    page_size = None
    gap = 10

    def measure(self, view: pygame.FRect, groups: Sequence[Sequence[Cell]]) -> Blocks:
        room = view.inflate(self.gap - 2 * MARGIN, -MARGIN)
        columns = max(map(len, groups))
        row_height = room.height / len(groups)
        cell_size = room.width / columns, row_height - HEADING
        return Blocks(room.move_to(height=row_height), columns, cell_size, HEADING, self.gap)


@dataclass(frozen=True)
class Pages:
    """Shows a fixed number of cards at a time, each with a caption, and perhaps a row of buttons."""

    button_height: float = 0
    columns: int = 4
    rows: int = 2

    @property
    def page_size(self) -> int:
        return self.columns * self.rows

    def measure(self, view: pygame.FRect, groups: Sequence[Sequence[Cell]]) -> Blocks:
        room = view.inflate(CARD_GAP - 2 * MARGIN, CARD_GAP - 2 * MARGIN)
        width = room.width / self.columns
        height = min(room.height / self.rows, width / USUAL_ASPECT + CAPTION + FOOTER)
        return Blocks(room, self.columns, (width, height), button_height=self.button_height)


def place_cards(
    cells: Sequence[Cell], layout: CardLayout, view: pygame.FRect
) -> Iterator[tuple[Control, pygame.FRect]]:
    """Each heading, card and row of buttons, with its area. There must be at least one cell."""
    groups = [list(group) for _, group in itertools.groupby(cells, lambda cell: cell.group)]
    blocks = layout.measure(view, groups)
    width, height = blocks.cell_size
    gap = blocks.gap
    for number, group in enumerate(groups):
        left = blocks.first.x
        top = blocks.first.y + number * blocks.first.height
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


def place_header(
    left: Sequence[Control], right: Sequence[Control], view: pygame.FRect, ruler: Ruler
) -> Iterator[tuple[Control, pygame.FRect]]:
    """Each control of the row above the cards, with its area. The two ends line up with the cards' edges."""
    right_width = sum(control.width(ruler, 0) + GAP for control in right) - GAP
    for controls, x in ((left, view.left + MARGIN), (right, view.right - MARGIN - right_width)):
        for control in controls:
            width = control.width(ruler, 0)
            yield control, pygame.FRect(x, view.top + 16, width, CONTROL_HEIGHT)
            x += width + GAP
