"""Plays the game in this process with real pygame events, finding controls by their labels."""

import functools
import gc
from unittest import mock

import pygame

from game.app.loop import App
from game.ui.widgets.manager import Manager

FRAME = 1 / 60
_MODIFIERS = {"ctrl": pygame.KMOD_LCTRL, "shift": pygame.KMOD_LSHIFT, "alt": pygame.KMOD_LALT}
_ALIASES = {"esc": "escape", "enter": "return", "lshift": "left shift", "lalt": "left alt"}
_SCANCODES = {",": "COMMA", ".": "PERIOD", "[": "LEFTBRACKET", "]": "RIGHTBRACKET", "left shift": "LSHIFT"}
_SCANCODES["left alt"] = "LALT"
_THEMES = {}  # by their contents
_create_new_theme = Manager.create_new_theme


def key_event(chord, kind=pygame.KEYDOWN):
    """The event for a chord such as "space", "]" or "ctrl+s", on a US keyboard."""
    *modifiers, name = chord.lower().split("+")
    name = _ALIASES.get(name, name)
    scancode = getattr(pygame, f"KSCAN_{_SCANCODES.get(name, name.upper())}", 0)
    mod = sum(_MODIFIERS[each] for each in modifiers)
    typed = name if len(name) == 1 and not mod else ""
    return pygame.Event(kind, key=pygame.key.key_code(name), scancode=scancode, mod=mod, unicode=typed)


def _shared_theme(manager, entries):
    """Load a theme once in a process, as the real game does, and keep the shapes that it has cached."""
    key = repr(entries)
    if key not in _THEMES:
        _THEMES[key] = _create_new_theme(manager, entries)
    return _THEMES[key]


@functools.cache
def _tune_garbage_collector():
    """Once in a process, tell the garbage collector to skip the objects that exist now, and to run less often.

    Most belong to pytest, numba and the imported modules. Every change of scene runs a full collection, which would
    spend most of its time looking through them. Building a panel makes thousands of new objects, which the usual
    threshold would have scanned several times before the test ends.
    """
    gc.freeze()
    gc.set_threshold(50_000)


def reachable_controls(ui):
    """(panel, element) for each labelled control that no modal dialog covers, topmost first."""
    pairs = [(panel, each) for panel in reversed(ui.router.reachable) for each in panel.elements if each.control.label]
    return sorted(pairs, key=lambda pair: not pair[1].control.takes_focus)


class Driver:
    """A scripted player. A `target` is a control's label or a window position.

    Input takes no game time. Only `frames` lets time pass.
    """

    def __init__(self, scene=None, size=(1280, 720)):
        with mock.patch.object(Manager, "create_new_theme", _shared_theme):
            self.app = App(scene, size, headless=True)
        self.send()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.app.close()
        gc.collect()  # frees the earlier tests' windows and worlds, which are large
        _tune_garbage_collector()  # not at the start, or this scene could never be collected

    @property
    def scene(self):
        return self.app.scene

    @property
    def ui(self):
        return self.app.ui

    def send(self, *events, seconds=0.0):
        """Run one frame with these events."""
        pygame.event.get()  # empties the queue; `clear` would leak the widgets that pygame_gui's events refer to
        self.app.frame(list(events), seconds)

    def frames(self, count=1, seconds=FRAME):
        for _ in range(count):
            self.send(seconds=seconds)

    def labels(self):
        return [element.control.label for _, element in reachable_controls(self.ui)]

    def unfold(self):
        """Click every "More" row that is closed."""
        for nth in range(self.labels().count("More")):
            if not getattr((more := self.find("More", nth)).control, "is_open", True):
                self.click(more.rect.center)

    def toasts(self):
        return [toast.message for toast in self.ui.notes.toasts]

    def find(self, label, nth=0):
        """The element with this label, unfolded and scrolled into sight. It has `.rect` and `.control`."""
        if label not in self.labels():
            self.unfold()
        found = [pair for pair in reachable_controls(self.ui) if pair[1].control.label == label]
        assert len(found) > nth, f"no control {label!r} among {self.labels()}"
        panel, element = found[nth]
        panel.reveal(element)
        return element

    def in_view(self, across=0.5, down=0.5):
        """The window position at these shares of the world's view."""
        view = self.ui.view
        return round(view.x + across * (view.width - 1)), round(view.y + down * (view.height - 1))

    def place(self, target):
        return self.find(target).rect.center if isinstance(target, str) else (round(target[0]), round(target[1]))

    def move(self, target):
        self.send(pygame.Event(pygame.MOUSEMOTION, pos=self.place(target), rel=(0, 0), buttons=(0, 0, 0)))

    def down(self, target, button=1):
        self.send(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=self.place(target), button=button))

    def up(self, target, button=1):
        self.send(pygame.Event(pygame.MOUSEBUTTONUP, pos=self.place(target), button=button))

    def click(self, target, button=1):
        place = self.place(target)
        self.down(place, button)
        self.up(place, button)

    def drag(self, start, end, button=1, steps=4):
        start, end = pygame.Vector2(self.place(start)), self.place(end)
        self.down(start, button)
        for step in range(1, steps + 1):
            self.move(start.lerp(end, step / steps))
        self.up(end, button)

    def wheel(self, target, notches):
        """Turn the wheel, with the stray button events that pygame adds."""
        place = self.place(target)
        self.move(place)
        self.send(pygame.Event(pygame.MOUSEWHEEL, x=0, y=notches, precise_x=0.0, precise_y=float(notches)))
        self.click(place, button=4 if notches > 0 else 5)

    def slide(self, label, share):
        """Drag a slider's handle, or the scrub bar's, to this share of its track."""
        element = self.find(label)
        rect, inset = element.rect, 7 * self.ui.scale
        start, end = (rect.x + inset + at * (rect.width - 2 * inset) for at in (element.control.share(), share))
        y = rect.bottom - 9 * self.ui.scale
        self.drag((start, y), (end + {0: -5, 1: 5}.get(share, 0), y))

    def enter(self, label, words):
        """Type over a slider's value or an entry's text, and press Enter."""
        rect = self.find(label).rect
        self.click((rect.right - 12, rect.top + 8))
        self.type(words)
        self.press("enter")

    def hold(self, chord):
        self.send(key_event(chord))

    def release(self, chord):
        self.send(key_event(chord, pygame.KEYUP))

    def press(self, *chords):
        for chord in chords:
            self.send(key_event(chord), key_event(chord, pygame.KEYUP))

    def type(self, words):
        """Send what a keyboard does for each character: the key, which could be a hotkey, and then the text."""
        events = []
        for character in words:
            key = {"key": ord(character.lower()[0]), "scancode": 0, "mod": 0, "unicode": character}
            text = pygame.Event(pygame.TEXTINPUT, text=character)
            events += [pygame.Event(pygame.KEYDOWN, key), text, pygame.Event(pygame.KEYUP, key)]
        self.send(*events)

    def drop(self, path):
        self.send(pygame.Event(pygame.DROPFILE, file=str(path)))

    def resize(self, width, height):
        self.app.shell.window.minimum_size = (1, 1)
        self.app.shell.window.size = (width, height)
        self.send()

    def screenshot(self, path):
        pygame.image.save(self.app.shell.screen, str(path))
