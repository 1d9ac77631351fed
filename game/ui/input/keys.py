"""The table of hotkeys, and the state of the keyboard.

The key handler, the tooltips, the help card and the docs all read the one table, so they cannot disagree.
"""

import string
import sys
from collections.abc import Callable
from dataclasses import dataclass

import pygame

REPEAT_DELAY = 0.35  # seconds
REPEAT_INTERVAL = 1 / 30  # seconds


@dataclass(frozen=True)
class Key:
    """A hotkey. A chord is a key with its modifiers, such as Ctrl+S.

    A hotkey has a second chord where laptops lack the first, or where the operating system takes it.
    """

    chords: str  # with spaces between them
    help: str
    repeats: bool = False  # the action repeats while the key is held
    anywhere: bool = False  # the key also works while a modal dialog is open

    @property
    def label(self) -> str:
        """The first chord."""
        return self.chords.split()[0]

    @property
    def labels(self) -> str:
        return " or ".join(self.chords.split())


KEYS = {
    "pause": Key("Space", "Pause or play"),
    "step": Key(".", "Step forward", repeats=True),
    "step_back": Key(",", "Step back", repeats=True),
    "end": Key("End Ctrl+Right", "Jump to the end"),
    "reset": Key("R", "Reset"),
    "new_seed": Key("Shift+R", "Reset with a new seed"),
    "slower": Key("[", "Run slower"),
    "faster": Key("]", "Run faster"),
    **{f"tool_{number}": Key(str(number), "Choose a tool") for number in range(1, 10)},
    "paint": Key("B", "Choose the Paint tool"),
    "follow": Key("F", "Follow the selection"),
    "fly": Key("P", "Fly a boid yourself"),
    "fling": Key("X J", "Fling your followers"),
    "hint": Key("T", "Ask for a hint in a puzzle"),
    "home": Key("Home 0", "Bring everything into view"),
    "select_all": Key("Ctrl+A", "Select everything"),
    "rotate_left": Key("Q", "Turn the selection left", repeats=True),
    "rotate_right": Key("E", "Turn the selection right", repeats=True),
    "mirror": Key("V", "Mirror the selection"),
    "snap": Key("G", "Snap to the grid, or stop"),
    "duplicate": Key("Ctrl+D", "Duplicate the selection"),
    "delete": Key("Delete Backspace", "Remove the selection"),
    "copy": Key("Ctrl+C", "Copy"),
    "cut": Key("Ctrl+X", "Cut"),
    "paste": Key("Ctrl+V", "Paste"),
    "undo": Key("Ctrl+Z", "Undo the last edit"),
    "redo": Key("Ctrl+Shift+Z Ctrl+Y", "Redo what was undone"),
    "save": Key("Ctrl+S", "Save"),
    "open": Key("Ctrl+O", "Open a file"),
    "panels": Key("Tab", "Hide or show the panels"),
    "next_control": Key("F6 K", "Go to the next control", repeats=True, anywhere=True),
    "previous_control": Key("Shift+F6 Shift+K", "Go to the control before", repeats=True, anywhere=True),
    "mute": Key("M", "Sound off or on", anywhere=True),
    "help": Key("F1 H", "Show help", anywhere=True),
    "record": Key("F9 Ctrl+R", "Start or stop recording", anywhere=True),
    "full_screen": Key("F11 Ctrl+F", "Full screen", anywhere=True),
    "picture": Key("F12 Ctrl+P", "Save a picture", anywhere=True),
    "back": Key("Esc", "Let go, or else go back"),
}

# By position on the keyboard, so that WASD is the same cluster on every layout.
STEERING = {
    "up": (pygame.KSCAN_W, pygame.KSCAN_UP),
    "left": (pygame.KSCAN_A, pygame.KSCAN_LEFT),
    "down": (pygame.KSCAN_S, pygame.KSCAN_DOWN),
    "right": (pygame.KSCAN_D, pygame.KSCAN_RIGHT),
    "boost": (pygame.KSCAN_LSHIFT, pygame.KSCAN_RSHIFT),
}

COMMAND = pygame.KMOD_CTRL | pygame.KMOD_GUI
_ALT = pygame.KMOD_ALT | pygame.KMOD_MODE  # the second is AltGr
_SIGNS = {".": "PERIOD", ",": "COMMA", "[": "LEFTBRACKET", "]": "RIGHTBRACKET"}
_BY_CHORD = {chord: name for name, key in KEYS.items() for chord in key.chords.split()}
_AT_POSITION = {  # by scancode: the character that a US keyboard has in that position
    getattr(pygame, f"KSCAN_{_SIGNS.get(each, each)}"): each
    for each in (*string.ascii_uppercase, *string.digits, *_SIGNS)
}
_NAMED = {
    getattr(pygame, "K_ESCAPE" if name == "Esc" else f"K_{name.upper()}"): name
    for name in {chord.rpartition("+")[2] for chord in _BY_CHORD}
    if len(name) > 1
}
_OTHER_SIGNS = {(pygame.KSCAN_Q, ";"), (pygame.KSCAN_Q, "/")}  # Greek and Hebrew keyboards have these for Q


def is_command(event: pygame.Event) -> bool:
    """Whether a key was pressed with Ctrl or Cmd. Windows reports AltGr as Ctrl+Alt."""
    return bool(event.mod & COMMAND and not event.mod & _ALT)


def name_of(event: pygame.Event) -> str:
    """The key's name in the table. Digits, and letters that are not Latin, are named by their keyboard position."""
    sign = chr(event.key).upper() if 0 < event.key < 128 else ""
    placed = _AT_POSITION.get(event.scancode, "")
    if event.key in _NAMED:
        return _NAMED[event.key]
    return placed if placed.isdigit() or not sign or (event.scancode, sign) in _OTHER_SIGNS else sign


def action_for(event: pygame.Event, boosting: bool = False) -> str | None:
    """The name of the action that a key press stands for. While `boosting`, a held Shift is ignored."""
    name = name_of(event)
    shift = bool(event.mod & pygame.KMOD_SHIFT)
    if event.mod & _ALT:  # many layouts need Alt or AltGr to type brackets
        typed = event.unicode in _SIGNS and ord(event.unicode) != event.key
        return _BY_CHORD[event.unicode] if typed else None
    if event.mod & COMMAND:
        return _BY_CHORD.get(f"Ctrl+{'Shift+' * shift}{name}")
    if shift and (event.scancode, name) == (pygame.KSCAN_COMMA, ";"):  # the French full stop
        return _BY_CHORD["."]
    if not name or (event.unicode in _SIGNS and ord(event.unicode) != event.key):  # the keypad, or AltGr on X11
        name = event.unicode
    if shift and not name.isdigit():  # French and Czech keyboards need Shift for digits
        return _BY_CHORD.get(f"Shift+{name}") or (_BY_CHORD.get(name) if boosting else None)
    return _BY_CHORD.get(name)


def as_printed(words: str) -> str:
    """Rename keys to match what is printed on the keyboard: a Mac has Cmd and Option."""
    return words.replace("Ctrl+", "Cmd+").replace("Alt+", "Option+") if sys.platform == "darwin" else words


def key_lines(names: list[str]) -> list[tuple[str, str]]:
    """The help's lines of (keys, what they do) for these actions, in the table's order. The tools share one line."""
    labels: dict[str, list[str]] = {}
    for name, key in KEYS.items():
        if name in names:
            labels.setdefault(key.help, []).append(key.labels)
    return [(keys[0] if len(keys) == 1 else f"{keys[0]}–{keys[-1]}", help) for help, keys in labels.items()]


class Keyboard:
    """Tracks which keys are down and which one is repeating. It learns this from events, and never polls SDL."""

    def __init__(self) -> None:
        self._down: set[int] = set()  # scancodes
        self._repeating: tuple[int, Callable[[], object]] | None = None  # scancode, what it does
        self._until_repeat = 0.0
        self._steering_for = 0.0  # seconds for which the steering keys stay reserved for the scene
        self._gesture: Callable[[bool], object] | None = None  # to be ended when the repeating key is released

    @property
    def shift(self) -> bool:
        return not self._down.isdisjoint(STEERING["boost"])

    @property
    def alt(self) -> bool:
        return not self._down.isdisjoint((pygame.KSCAN_LALT, pygame.KSCAN_RALT))

    @property
    def repeating(self) -> bool:
        return self._repeating is not None

    @property
    def steering(self) -> bool:
        """Whether a scene has recently asked about the steering keys."""
        return self._steering_for > 0

    def note_steering(self) -> None:
        """Reserve the steering keys for the scene, for the next quarter of a second."""
        self._steering_for = 0.25

    def held(self, name: str) -> bool:
        """Whether one of the keys for this name in `STEERING` is down. Asking reserves those keys for steering."""
        self.note_steering()
        return not self._down.isdisjoint(STEERING[name])

    def press(self, event: pygame.Event) -> bool:
        """Record that a key went down, and return whether a scene is steering with it.

        Such a key must not also act as a hotkey. On the Colemak layout, the key that steers down is R, for Reset.
        """
        if event.mod & COMMAND and event.scancode != pygame.KSCAN_RALT:
            return False
        self._down.add(event.scancode)
        return self.steering and any(event.scancode in codes for codes in STEERING.values())

    def repeat(self, event: pygame.Event, action: Callable[[], object]) -> None:
        self._repeating = (event.scancode, action)
        self._until_repeat = REPEAT_DELAY

    def stop_repeating(self) -> None:
        self._repeating = None

    def hold_gesture(self, gesture: Callable[[bool], object]) -> None:
        """If a key is repeating, join all its repeats into one gesture, so that one Undo takes them all back."""
        if self.repeating and not self._gesture:
            self._gesture = gesture
            gesture(True)

    def end_gesture_if_released(self) -> None:
        if (gesture := self._gesture) and not self.repeating:
            self._gesture = None
            gesture(False)

    def release(self, event: pygame.Event) -> None:
        self._down.discard(event.scancode)
        if self._repeating and self._repeating[0] == event.scancode:
            self._repeating = None

    def release_all(self) -> None:
        self._down.clear()
        self._repeating = None

    def update(self, seconds: float) -> Callable[[], object] | None:
        """Let time pass, and return the action to repeat now, if any."""
        self._steering_for -= min(seconds, 0.1)
        self._until_repeat -= min(seconds, 0.1)
        if self._repeating is None or self._until_repeat > 0:
            return None
        self._until_repeat = REPEAT_INTERVAL
        return self._repeating[1]
