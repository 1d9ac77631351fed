"""The card grid: its pages, and the order in which pictures are made."""

import pygame
import pytest

from game.scenes.common.cards import grid
from game.scenes.common.cards.card import Card
from game.scenes.common.cards.layouts import Cell, Pages
from tests.driver import Driver


class LoggingCard(Card):
    """Has a rough picture and a final one, and writes down when each is made."""

    def __init__(self, title, log):
        super().__init__(title, "", lambda: None)
        self.log = log

    def make_picture(self, colour_blind):
        for stage in ("rough", "final"):
            yield None
            self.log.append(f"{stage} {self.label}")
            yield pygame.Surface((4, 4))


@pytest.fixture
def game(monkeypatch):
    monkeypatch.setattr(grid, "PICTURE_SLICE", -1)  # one step in each frame
    with Driver(grid.CardGridScene(Pages(button_height=20, columns=2, rows=1)), (960, 600)) as driver:
        yield driver


@pytest.mark.parametrize(
    ("titles", "asked", "page", "shown"),
    [("abcde", 1, 1, "cd"), ("abcde", 9, 2, "e"), ("abcd", -1, 0, "ab"), ("abcd", 2, 1, "cd"), ("", 3, 0, "")],
)
def test_the_nearest_page_that_exists_is_shown(game, titles, asked, page, shown):
    game.scene.show_cards(titles, lambda title: Cell(LoggingCard(title, [])), asked)
    assert game.scene.page == page
    assert "".join(card.label for card in game.scene.cards) == shown


def test_every_card_gets_a_rough_picture_before_any_gets_its_final_one(game):
    log = []
    game.scene.show_cards("ab", lambda title: Cell(LoggingCard(title, log)))
    game.frames(2)
    assert log == ["rough a"]
    game.frames(3)
    assert log == ["rough a", "rough b", "final a", "final b"]
