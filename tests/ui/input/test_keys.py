"""Hotkeys, typing, and what the interface says about keys."""

import pygame
import pytest

from game.ui.input.keys import KEYS, action_for
from tests.driver import key_event


def test_every_key_does_what_its_label_says(game):
    assert {name: action_for(key_event(key.label)) for name, key in KEYS.items()} == {name: name for name in KEYS}


@pytest.mark.parametrize(
    ("key", "scancode", "mod", "typed", "action"),
    [
        (pygame.K_AMPERSAND, pygame.KSCAN_1, 0, "&", "tool_1"),  # French
        (pygame.K_SEMICOLON, pygame.KSCAN_COMMA, pygame.KMOD_LSHIFT, ".", "step"),  # French
        (pygame.K_8, pygame.KSCAN_8, pygame.KMOD_LCTRL | pygame.KMOD_RALT, "[", "slower"),  # German, on Windows
        (pygame.K_r, pygame.KSCAN_R, pygame.KMOD_CAPS | pygame.KMOD_NUM, "R", "reset"),
        (pygame.K_s, pygame.KSCAN_S, pygame.KMOD_LGUI, "", "save"),
        (pygame.K_TAB, pygame.KSCAN_TAB, pygame.KMOD_LALT, "", None),
    ],
)
def test_keys_work_on_other_keyboards(key, scancode, mod, typed, action):
    assert action_for(pygame.Event(pygame.KEYDOWN, key=key, scancode=scancode, mod=mod, unicode=typed)) == action


def test_typing_fires_no_hotkey_and_hotkeys_return_afterwards(game):
    game.click("World")
    game.enter("Seed", "r f.,[3m")
    assert game.scene.seed == "r f.,[3m"
    assert (game.scene.fired, game.scene.tool, game.scene.options.mute) == ([], 0, False)
    assert game.scene.playback == type(game.scene.playback)()
    assert pygame.key.get_repeat() == (0, 0)
    game.press("r")
    assert game.scene.fired == ["reset"]


def test_characters_that_cannot_be_shown_are_not_typed(game):
    game.click("World")
    game.enter("Seed", "\u200b\ufe0f\0é1")
    assert game.scene.seed == "é1"


def test_escape_drops_what_was_typed_and_a_click_elsewhere_keeps_it(game):
    scene = game.scene
    game.click("World")
    game.click("Seed")
    game.type("77")
    game.press("esc")
    assert (game.scene, scene.seed) == (scene, "4")
    game.click("Seed")
    game.type("78")
    game.click(game.in_view())
    assert scene.seed == "78"
    assert "press" not in [pointer.kind for pointer in scene.pointers]


def test_space_still_pauses_after_a_switch_was_clicked(game):
    game.click("Trails")
    game.press("space")
    assert (game.scene.knobs.trails, game.scene.playback.paused) == (False, True)


def test_a_held_step_key_repeats_until_it_is_let_go(game):
    game.hold(".")
    game.frames(10)
    assert game.scene.fired == ["step"]
    game.frames(30)
    game.release(".")
    steps = len(game.scene.fired)
    game.frames(10)
    assert len(game.scene.fired) == steps > 5


def test_a_steering_key_is_no_hotkey_while_a_scene_steers(game):
    colemak_r = pygame.Event(pygame.KEYDOWN, key=pygame.K_r, scancode=pygame.KSCAN_S, mod=0, unicode="r")
    assert not game.ui.held("down")
    game.send(colemak_r)
    assert game.ui.held("down")
    assert game.scene.fired == []


def test_a_tooltip_names_the_key_and_goes_with_its_control(game):
    game.move("Pause")
    game.frames(40)
    assert "Space" in game.ui.notes.tip
    game.press("tab")
    assert game.ui.notes.tip == ""


def test_help_lists_the_keys_that_work_here_and_stops_play(game):
    game.press("f1", "r")
    game.frames(5)
    assert {"Space: Pause or play", "1–7: Choose a tool", "Right drag: Move the camera"} <= set(game.labels())
    assert not any(label.startswith("Ctrl+O") for label in game.labels())
    assert (game.scene.ticks, game.scene.fired) == (0, [])
    game.press("f1")
    assert game.ui.dialog is None
