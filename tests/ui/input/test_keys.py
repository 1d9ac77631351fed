"""Hotkeys, typing, and what the interface says about keys."""

import re
import sys

import pygame
import pytest

from game import ui
from game.sim.base.errors import InputError
from game.ui.input import clipboard
from game.ui.input.keys import KEYS, action_for
from tests.driver import key_event


def test_every_key_does_what_its_label_says(game):
    chords = {chord: name for name, key in KEYS.items() for chord in key.chords.split()}
    assert {chord: action_for(key_event(chord)) for chord in chords} == chords
    assert set(chords.values()) == set(KEYS)


@pytest.mark.parametrize("chord", ["ctrl+shift+s", "ctrl+alt+z", "shift+f", "alt+r", "alt+.", "shift+.", "ctrl+space"])
def test_a_chord_that_is_not_in_the_table_does_nothing(game, chord):
    event = key_event(chord)
    event.unicode = chr(event.key)  # as pygame fills it in while text input is off
    assert action_for(event) is None


def test_shift_spoils_no_key_while_it_boosts(game):
    game.ui.steering.held("boost")
    game.press("shift+space")
    assert game.scene.playback.paused


def test_every_key_that_a_laptop_lacks_has_a_second():
    def lacking(chord):
        return re.search(r"F\d|Home|End|Delete", chord)

    assert [name for name, key in KEYS.items() if all(map(lacking, key.chords.split()))] == []


def test_a_mac_is_told_of_cmd(game, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    game.press("h")
    assert "Cmd+S: Save" in game.labels()
    assert ui.Button("Undo", "undo").tip.endswith("[Cmd+Z]")


@pytest.mark.parametrize(
    ("key", "scancode", "mod", "typed", "action"),
    [
        (pygame.K_AMPERSAND, pygame.KSCAN_1, 0, "&", "tool_1"),  # French
        (pygame.K_SEMICOLON, pygame.KSCAN_COMMA, pygame.KMOD_LSHIFT, ".", "step"),  # French
        (pygame.K_8, pygame.KSCAN_8, pygame.KMOD_LCTRL | pygame.KMOD_RALT, "[", "slower"),  # German, on Windows
        (pygame.K_r, pygame.KSCAN_R, pygame.KMOD_CAPS | pygame.KMOD_NUM, "R", "reset"),
        (pygame.K_s, pygame.KSCAN_S, pygame.KMOD_LGUI, "", "save"),
        (pygame.K_SEMICOLON, pygame.KSCAN_COMMA, pygame.KMOD_LSHIFT, ";", "step"),  # French, with text input off
        (pygame.K_9, pygame.KSCAN_9, 0, "]", "faster"),  # German, on X11
        (pygame.K_z, pygame.KSCAN_Y, pygame.KMOD_LCTRL, "", "undo"),  # German
        (pygame.K_SEMICOLON, pygame.KSCAN_Z, pygame.KMOD_LCTRL, "", None),  # Dvorak
        (pygame.K_KP_2, pygame.KSCAN_KP_2, pygame.KMOD_NUM, "2", "tool_2"),
        (ord("к"), pygame.KSCAN_R, 0, "", "reset"),  # Russian
        (ord("ы"), pygame.KSCAN_S, pygame.KMOD_LCTRL, "", "save"),
        (ord("х"), pygame.KSCAN_LEFTBRACKET, 0, "", "slower"),
        (ord("π"), pygame.KSCAN_P, 0, "π", "fly"),  # Greek
        (ord("ζ"), pygame.KSCAN_Z, pygame.KMOD_LCTRL | pygame.KMOD_LSHIFT, "", "redo"),
        (pygame.K_SEMICOLON, pygame.KSCAN_Q, 0, ";", "rotate_left"),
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


@pytest.mark.parametrize("name", ["鸟群", "むれ", "להקה", "می\u200cروم", "\u200cا", "a\u200d"])
def test_any_alphabet_can_be_typed_and_rubbed_out(game, name):
    game.click("World")
    game.enter("Seed", name)
    assert game.scene.seed == name
    game.click("Seed")
    game.press("end", "shift+left", "home", "shift+right", "end", *["backspace"] * len(name))
    game.type("x")
    game.press("enter")
    assert game.scene.seed == "x"


def test_a_field_copies_and_pastes_on_a_russian_keyboard(game):
    def command(letter, scancode):
        key = {"key": ord(letter), "scancode": scancode, "mod": pygame.KMOD_LCTRL, "unicode": ""}
        stray = pygame.Event(pygame.TEXTINPUT, text=letter)
        game.send(pygame.Event(pygame.KEYDOWN, key), stray, pygame.Event(pygame.KEYUP, key))

    game.click("World")
    game.click("Seed")
    command("с", pygame.KSCAN_C)
    assert clipboard.get() == "4"
    clipboard.put("стая\r\n")
    command("м", pygame.KSCAN_V)
    game.press("enter")
    assert game.scene.seed == "стая"


@pytest.mark.parametrize("words", ["a\0", "\udc80"])
def test_the_clipboard_refuses_what_it_cannot_hold(game, words):
    clipboard.put("kept")
    with pytest.raises(InputError, match="clipboard"):
        clipboard.put(words)
    assert clipboard.get() == "kept"


def test_text_input_is_on_only_for_a_field_or_for_altgr(game, monkeypatch):
    told = []
    monkeypatch.setattr(pygame.key, "start_text_input", lambda: told.append("on"))
    monkeypatch.setattr(pygame.key, "stop_text_input", lambda: told.append("off"))
    game.press("w", "lshift")
    assert told == []
    game.enter("Cohesion", "1")
    game.press("lalt")
    assert told == ["on", "off", "on", "off"]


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
    assert not game.ui.steering.held("down")
    game.send(colemak_r)
    assert game.ui.steering.held("down")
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
