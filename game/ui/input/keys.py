"""The one table of keys, which feeds the handler, the tooltips, the help overlay and the docs."""

from dataclasses import dataclass

import pygame

REPEAT_DELAY, REPEAT_INTERVAL = 0.35, 1 / 30  # seconds


@dataclass(frozen=True)
class Key:
    """A hotkey. Its `label` says which modifier it needs."""

    label: str
    code: int
    help: str
    repeats: bool = False  # it fires again and again while held
    anywhere: bool = False  # it works under a dialog too


KEYS = {
    "pause": Key("Space", pygame.K_SPACE, "Pause or play"),
    "step": Key(".", pygame.K_PERIOD, "Step forward", repeats=True),
    "step_back": Key(",", pygame.K_COMMA, "Step back", repeats=True),
    "end": Key("End", pygame.K_END, "Jump to the end"),
    "reset": Key("R", pygame.K_r, "Start again"),
    "new_seed": Key("Shift+R", pygame.K_r, "Start again with a new seed"),
    "slower": Key("[", pygame.K_LEFTBRACKET, "Run slower"),
    "faster": Key("]", pygame.K_RIGHTBRACKET, "Run faster"),
    **{f"tool_{number}": Key(str(number), pygame.K_0 + number, "Choose a tool") for number in range(1, 10)},
    "follow": Key("F", pygame.K_f, "Follow the selection"),
    "fly": Key("P", pygame.K_p, "Fly a boid yourself"),
    "home": Key("Home", pygame.K_HOME, "Bring everything into view"),
    "delete": Key("Delete", pygame.K_DELETE, "Remove the selection"),
    "undo": Key("Ctrl+Z", pygame.K_z, "Undo the last gesture"),
    "save": Key("Ctrl+S", pygame.K_s, "Save"),
    "open": Key("Ctrl+O", pygame.K_o, "Open a file"),
    "panels": Key("Tab", pygame.K_TAB, "Hide or show the panels"),
    "mute": Key("M", pygame.K_m, "Sound off or on", anywhere=True),
    "help": Key("F1", pygame.K_F1, "Show the keys", anywhere=True),
    "record": Key("F9", pygame.K_F9, "Start or stop recording", anywhere=True),
    "full_screen": Key("F11", pygame.K_F11, "Full screen", anywhere=True),
    "picture": Key("F12", pygame.K_F12, "Save a picture", anywhere=True),
    "back": Key("Esc", pygame.K_ESCAPE, "Go back"),
}

# By position on the keyboard, so that WASD is the same cluster on every layout.
STEERING = {
    "up": (pygame.KSCAN_W, pygame.KSCAN_UP),
    "left": (pygame.KSCAN_A, pygame.KSCAN_LEFT),
    "down": (pygame.KSCAN_S, pygame.KSCAN_DOWN),
    "right": (pygame.KSCAN_D, pygame.KSCAN_RIGHT),
    "boost": (pygame.KSCAN_LSHIFT, pygame.KSCAN_RSHIFT),
}

_COMMAND = pygame.KMOD_CTRL | pygame.KMOD_GUI
_BY_CHORD = {(key.code, key.label.rpartition("+")[0]): name for name, key in KEYS.items()}
_BY_SIGN = {key.label: name for name, key in KEYS.items() if len(key.label) == 1 and not key.label.isalpha()}


def action_for(event: pygame.Event) -> str | None:
    """The name of the action that a key press stands for.

    Signs go by the character typed and digits also by position, since French and German keyboards need Shift or AltGr
    for them.
    """
    if event.mod & _COMMAND and not event.mod & pygame.KMOD_ALT:  # Windows reports AltGr as Ctrl+Alt
        return _BY_CHORD.get((event.key, "Ctrl"))
    if event.unicode in _BY_SIGN:
        return _BY_SIGN[event.unicode]
    if event.mod & pygame.KMOD_ALT:
        return None
    if pygame.KSCAN_1 <= event.scancode <= pygame.KSCAN_9:
        return f"tool_{event.scancode - pygame.KSCAN_1 + 1}"
    shifted = _BY_CHORD.get((event.key, "Shift")) if event.mod & pygame.KMOD_SHIFT else None
    return shifted or _BY_CHORD.get((event.key, ""))


def key_lines(names: list[str]) -> list[tuple[str, str]]:
    """(key, what it does) for these actions in the table's order, with the tools on one line."""
    labels: dict[str, list[str]] = {}
    for name, key in KEYS.items():
        if name in names:
            labels.setdefault(key.help, []).append(key.label)
    return [(keys[0] if len(keys) == 1 else f"{keys[0]}–{keys[-1]}", help) for help, keys in labels.items()]


class Keyboard:
    """Which keys are down, known from events alone, and the hotkey that is repeating."""

    def __init__(self) -> None:
        self._down: set[int] = set()  # scancodes
        self._repeating: tuple[int, str] | None = None  # scancode, action
        self._until_repeat = 0.0
        self._steering_for = 0.0  # seconds

    @property
    def shift(self) -> bool:
        return not self._down.isdisjoint(STEERING["boost"])

    def held(self, name: str) -> bool:
        self._steering_for = 0.25
        return not self._down.isdisjoint(STEERING[name])

    def press(self, event: pygame.Event) -> bool:
        """Note a key going down. True if a scene is steering by it: on Colemak, "down" would otherwise reset."""
        if event.mod & _COMMAND:
            return False
        self._down.add(event.scancode)
        return self._steering_for > 0 and any(event.scancode in codes for codes in STEERING.values())

    def repeat(self, event: pygame.Event, action: str) -> None:
        self._repeating, self._until_repeat = (event.scancode, action), REPEAT_DELAY

    def release(self, event: pygame.Event) -> None:
        self._down.discard(event.scancode)
        if self._repeating and self._repeating[0] == event.scancode:
            self._repeating = None

    def release_all(self) -> None:
        self._down.clear()
        self._repeating = None

    def update(self, seconds: float) -> str | None:
        """Let time pass, and return the action to repeat now, if any."""
        self._steering_for -= min(seconds, 0.1)
        self._until_repeat -= min(seconds, 0.1)
        if self._repeating is None or self._until_repeat > 0:
            return None
        self._until_repeat = REPEAT_INTERVAL
        return self._repeating[1]
