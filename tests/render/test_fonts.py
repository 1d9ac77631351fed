"""Text in other alphabets."""

import pygame
import pytest

from game.render import fonts, text


def pixels(words):
    return pygame.image.tobytes(text.render(words, 20), "RGBA")


@pytest.mark.parametrize("letters", ["鸟群", "鳥龜", "むれ", "새떼", "לה", "سر", "жπ"])
def test_letters_are_not_drawn_as_boxes(letters):
    assert len({pixels(each) for each in (*letters, "\uffff", "\U00013000")}) == 4


def test_a_system_font_fills_in():
    pygame.font.init()
    if not pygame.font.match_font("notosansthai"):
        pytest.skip("needs the Noto Sans Thai font")
    assert pixels("น") != pixels("ก")


def test_arabic_letters_join_unless_a_non_joiner_parts_them():
    assert text.width("ببب", 20) < 0.7 * 3 * text.width("ب", 20)
    assert text.width("ب\u200cب", 20) == pytest.approx(2 * text.width("ب", 20), abs=2)


def test_hebrew_runs_from_the_right():
    word, first = text.render("שי", 40), text.render("ש", 40)

    def ink(picture):
        return pygame.mask.from_surface(picture).count()

    right_end = word.subsurface(first.get_rect(right=word.width))
    assert ink(right_end) == pytest.approx(ink(first), rel=0.05)


@pytest.mark.parametrize(
    ("line", "left_to_right"),
    [
        ("Saved אב גד.flock", ["Saved ", "גד", " ", "אב", ".flock"]),
        ("אב 12.5 גד!", ["!", "גד", " ", "12.5", " ", "אב"]),
        ("אב red fox", ["red fox", " ", "אב"]),
        ("Café 12", ["Café 12"]),
    ],
)
def test_mixed_directions_stand_in_reading_order(line, left_to_right):
    assert [words for words, _ in fonts.runs(line)] == left_to_right
