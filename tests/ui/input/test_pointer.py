"""Who gets the mouse."""

import pygame
import pytest

from game import ui
from game.ui.input.pointer import merge_motion

ON_PANELS = {"top bar": (560, 20), "side panel": (988, 400), "bottom bar": (3, 700), "slider": "Cohesion"}
ON_PANELS |= {"heading": "Population", "tool": "3 Lure"}


def kinds(game):
    return [pointer.kind for pointer in game.scene.pointers if pointer.kind != "hover"]


@pytest.mark.parametrize("target", ON_PANELS.values(), ids=ON_PANELS)
def test_nothing_that_starts_on_a_panel_reaches_the_world(game, target):
    for button in (1, 2, 3):
        game.click(target, button)
        game.drag(target, game.in_view(), button)
    game.wheel(target, -1)
    assert kinds(game) == []


def test_a_drag_that_starts_in_the_world_stays_with_it_over_a_panel(game):
    game.drag((100, 144), "Pause", steps=2)
    assert kinds(game) == ["press", "drag", "drag", "release"]
    assert next(each for each in game.scene.pointers if each.kind == "press").position == (100, 100)
    assert not game.scene.playback.paused


def test_a_right_click_removes_and_a_right_drag_pans_by_the_whole_distance(game):
    game.drag((300, 300), (302, 301), button=3)
    assert kinds(game) == ["remove"]
    game.scene.pointers.clear()
    game.drag((300, 300), (340, 280), button=3, steps=20)
    pans = [each.delta for each in game.scene.pointers if each.kind == "pan"]
    assert set(kinds(game)) == {"pan"}
    assert tuple(map(sum, zip(*pans, strict=True))) == (40, -20)


def test_a_wheel_notch_is_one_gesture(game):
    game.wheel(game.in_view(), 1)
    assert kinds(game) == ["wheel"]


def test_losing_the_focus_ends_a_drag_and_lets_go_of_the_keys(game):
    game.down(game.in_view())
    game.hold("w")
    assert game.ui.held("up")
    game.send(pygame.Event(pygame.WINDOWFOCUSLOST))
    assert kinds(game) == ["press", "release"]
    assert not game.ui.held("up")


def test_a_button_let_go_elsewhere_does_nothing(game):
    game.drag("Reset", game.in_view())
    assert game.scene.fired == []


def test_a_card_shields_everything_and_a_banner_only_itself(game):
    reset = game.place("Reset")
    game.ui.open(ui.Dialog("Card"))
    game.click(reset)
    game.click((50, 600))
    assert (game.scene.fired, kinds(game)) == ([], [])
    game.press("esc")
    game.ui.open(ui.Dialog("Banner", modal=False))
    for target in ("Banner", reset, (50, 600)):
        game.click(target)
    assert (game.scene.fired, kinds(game)) == (["reset"], ["press", "release"])


def test_motion_is_merged_but_never_across_a_click():
    moves = [pygame.Event(pygame.MOUSEMOTION, pos=(x, 0)) for x in range(4)]
    click = pygame.Event(pygame.MOUSEBUTTONDOWN)
    assert merge_motion([*moves[:2], click, *moves[2:]]) == [moves[1], click, moves[3]]
