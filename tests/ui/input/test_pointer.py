"""Who gets the mouse."""

from types import SimpleNamespace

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


def scroll(game, target, x, y):
    """What is left of a trackpad's small movements once SDL has added them up to a notch."""
    game.move(target)
    game.send(pygame.Event(pygame.MOUSEWHEEL, x=x, y=y, precise_x=0.1 * x, precise_y=0.1 * y))
    return game.scene.pointers[-1]


def test_a_trackpad_loses_none_of_its_movement(game):
    assert scroll(game, game.in_view(), 0, 1).wheel == 1
    top = game.find("Cohesion").rect.top
    scroll(game, "Cohesion", 0, -1)
    assert top - game.find("Cohesion").rect.top == 48


def test_the_camera_moves_without_a_right_button(game):
    assert scroll(game, game.in_view(), 1, 0).delta == (-30, 0)
    game.hold("lalt")
    assert scroll(game, game.in_view(), 0, 1).delta == (0, 30)
    game.drag((300, 300), (340, 280), steps=1)
    assert (kinds(game), game.scene.pointers[-1].delta) == (["pan"] * 3, (40, -20))
    game.release("lalt")
    game.click((300, 300))
    assert kinds(game)[3:] == ["press", "release"]


def test_a_drag_has_the_whole_path_of_the_mouse(game):
    game.down((100, 144))
    game.send(*(pygame.Event(pygame.MOUSEMOTION, pos=each) for each in [(150, 144), (150, 244), (100, 144)]))
    press, drag = game.scene.pointers[-2:]
    assert (press.path, drag.path) == (((100, 100),), ((150, 100), (150, 200), (100, 100)))


def test_a_retina_screen_reports_the_mouse_in_points(game):
    window = SimpleNamespace(size=(640, 360), get_surface=lambda: game.app.shell.screen)
    x, y = game.place("Reset")
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        game.send(pygame.Event(kind, pos=(x // 2, y // 2), button=1, window=window))
    assert game.scene.fired == ["reset"]


def test_on_a_retina_screen_the_wheel_acts_where_the_pointer_is(game):
    window = SimpleNamespace(size=(640, 360), get_surface=lambda: game.app.shell.screen)
    points = (200, 150)
    game.send(pygame.Event(pygame.MOUSEMOTION, pos=points, window=window))
    game.send(
        pygame.Event(pygame.MOUSEBUTTONDOWN, pos=points, button=4, window=None),
        pygame.Event(pygame.MOUSEBUTTONUP, pos=points, button=4, window=None),
        pygame.Event(pygame.MOUSEWHEEL, x=0, y=1, window=window),
    )
    last = game.scene.pointers[-1]
    assert (last.kind, last.position) == ("wheel", (400 - game.ui.view.x, 300 - game.ui.view.y))


def test_losing_the_focus_ends_a_drag_and_lets_go_of_the_keys(game):
    game.down(game.in_view())
    game.hold("w")
    assert game.ui.steering.held("up")
    game.send(pygame.Event(pygame.WINDOWFOCUSLOST))
    assert kinds(game) == ["press", "release"]
    assert not game.ui.steering.held("up")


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
