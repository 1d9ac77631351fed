"""Typing with an input method, and copying from a text field."""

import pygame
import pytest

from game import ui
from game.ui.input import clipboard


def compose(game, words):
    game.send(pygame.Event(pygame.TEXTEDITING, text=words, start=len(words), length=0))


@pytest.fixture
def seed_field(game):
    game.click("World")
    game.click("Seed")


def test_a_composition_is_drawn_until_it_is_cancelled(game, seed_field):
    def picture():
        return pygame.image.tobytes(game.app.shell.screen.subsurface(game.ui.editor.rect), "RGB")

    game.send()  # the cursor appears in the field's second frame
    before = picture()
    compose(game, "mure")
    assert picture() != before
    compose(game, "")
    assert picture() == before


@pytest.mark.parametrize("key", ["enter", "esc", "tab", "backspace", "down"])
def test_the_keys_of_a_composition_do_not_reach_the_dialog(game, key):
    names = []
    field = ui.TextField("Name", lambda: "", names.append, on_enter=game.ui.close)
    game.ui.open(ui.Dialog("Save", [field], typing=True))
    game.type("a")
    compose(game, "むれ")
    game.press(key)
    game.send(pygame.Event(pygame.TEXTINPUT, text="群れ"))
    assert game.ui.dialog and names == []
    game.press("enter")
    assert (game.ui.dialog, names) == (None, ["a群れ"])


def test_losing_the_focus_gives_the_keys_back(game, seed_field):
    compose(game, "むれ")
    game.send(pygame.Event(pygame.WINDOWFOCUSLOST))
    game.press("esc")
    assert not game.ui.editor.is_open


def test_the_candidates_are_placed_in_points_after_input_starts(game, monkeypatch):
    told = []
    monkeypatch.setattr(pygame.key, "start_text_input", lambda: told.append("on"))
    monkeypatch.setattr(pygame.key, "set_text_input_rect", told.append)
    game.click("World")
    game.click("Seed")
    pixels = game.ui.editor.rect
    assert told == ["on", pixels]
    game.ui.text_input.pixel_density = 2
    game.ui.sync()
    assert [*told[-1]] == pytest.approx([each / 2 for each in pixels], abs=0.5)


def test_cut_moves_the_selection_to_the_clipboard(game, seed_field):
    game.type("123")
    game.press("ctrl+a", "ctrl+x", "enter")
    assert (clipboard.get(), game.scene.seed) == ("123", "")


@pytest.mark.parametrize("chord", ["ctrl+c", "ctrl+x"])
def test_a_busy_clipboard_is_a_toast_and_loses_no_text(game, seed_field, monkeypatch, chord):
    def busy(words):
        raise pygame.error("Couldn't open clipboard")

    monkeypatch.setattr(pygame.scrap, "put_text", busy)
    game.press(chord, "enter")
    assert "clipboard cannot be written" in game.toasts()[-1]
    assert game.scene.seed == "4"


def test_a_clipboard_that_is_busy_for_a_moment_is_tried_again(monkeypatch):
    tries = []

    def busy_at_first(words):
        tries.append(words)
        if len(tries) == 1:
            raise pygame.error("Couldn't open clipboard")

    monkeypatch.setattr(pygame.scrap, "put_text", busy_at_first)
    clipboard.put("a")
    assert tries == ["a", "a"]
