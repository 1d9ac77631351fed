"""The whole interface of the window: it turns events into actions and world gestures, and draws over the world."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import pygame
from pygame.typing import RectLike

from game.sim.base.errors import InputError
from game.ui.input import gamepad
from game.ui.input.editor import Editor
from game.ui.input.focus import ARROWS, Focus
from game.ui.input.keys import KEYS, Keyboard, action_for, is_command, key_lines
from game.ui.input.pointer import NOWHERE, Pointer, Router, in_pixels
from game.ui.sounds import Speaker
from game.ui.widgets.control import Action, Control, Element
from game.ui.widgets.dialogs import Dialog, build_dialog, help_card
from game.ui.widgets.layout import Frame, Layout
from game.ui.widgets.manager import Manager
from game.ui.widgets.notes import Notes
from game.ui.widgets.panels import Layer, Panel
from game.ui.widgets.pen import Ruler, scale_for
from game.ui.widgets.sliders import Entry

_MOUSE_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL)


class Owner(Protocol):
    """What the interface needs from a scene."""

    def actions(self) -> Mapping[str, Action]: ...
    def layout(self) -> Layout: ...
    def point(self, pointer: Pointer) -> None: ...


@dataclass
class _OpenDialog:
    dialog: Dialog
    focus: Focus = field(default_factory=Focus)

    def close(self) -> None:
        for panel in self.focus.panels:
            panel.close()


class Interface:
    """One per window. It serves one scene at a time; toasts outlast a change of scene."""

    def __init__(self, size: tuple[int, int], preferred_scale: float = 1.0) -> None:
        self.ruler = Ruler(scale_for(size, preferred_scale))
        self.manager = Manager(size, self.scale)
        self.keyboard = Keyboard()
        self.gamepad = gamepad.Gamepad()
        self.router = Router(self)
        self.editor = Editor(self.manager)
        self.frame = Frame(self)
        self.notes = Notes(self, self.frame)
        self.clock = 0.0  # seconds
        self.dirty = False  # input came or a panel changed in this frame, so all is polled and drawn anew
        self.repainted: list[pygame.Rect] = []  # the controls whose pictures changed in this frame
        self.focused: Element | None = None
        self.notice = ""  # shown in the place of the scene's hint
        self.open_folds: set[str] = set()
        self.speaker = Speaker()
        self.shell_actions: dict[str, Action] = {}  # the app's own, which work in every scene
        self.takes_error: Callable[[Exception], bool] = lambda error: False
        self.shell_buttons: Sequence[Control] = ()
        self._size = size
        self._owner: Owner | None = None
        self._actions: dict[str, Action] = {}
        self._dialogs: list[_OpenDialog] = []  # banners first, then cards; the last is on top
        self._board_focus = Focus()
        self._roaming: Focus | None = None  # while the keys are working the controls round the world
        self._text_input = True  # SDL starts with it on
        self._commanding = False
        self._key_gesture: Callable[[bool], object] | None = None  # to be ended when the repeating key is let go
        self._help: Dialog | None = None
        self._stale = False

    @property
    def scale(self) -> float:
        """Pixels per point."""
        return self.ruler.scale

    @property
    def area(self) -> pygame.FRect:
        """The window, in points."""
        return pygame.FRect(0, 0, self._size[0] / self.scale, self._size[1] / self.scale)

    @property
    def view(self) -> pygame.Rect:
        """The part of the window that shows the world, in pixels."""
        return self.ruler.rect(self.frame.view).clip((0, 0), self._size)

    @property
    def cursor(self) -> tuple[int, int] | None:
        """The pointer in the view's pixels, or None when it is not over the world."""
        (x, y), view = self.router.position, self.view
        return (x - view.x, y - view.y) if self.router.over_world else None

    @property
    def stick(self) -> tuple[float, float]:
        """A gamepad's left stick, right and down, of length 0 to 1. Asking takes it from the menus, as `held` does."""
        self.keyboard.held("boost")
        return (0.0, 0.0) if self._roaming else self.gamepad.stick

    @property
    def tab(self) -> str:
        return self.frame.tab

    @property
    def dialog(self) -> Dialog | None:
        return self._dialogs[-1].dialog if self._dialogs else None

    @property
    def blocked(self) -> bool:
        """Whether a modal dialog has stopped play."""
        return self.dialog is not None and self.dialog.modal

    @property
    def panels(self) -> list[Panel]:
        """From the lowest to the highest."""
        return [*self.frame.panels, *(panel for each in self._dialogs for panel in each.focus.panels)]

    @property
    def reachable(self) -> Sequence[Panel]:
        """The panels that no modal dialog covers."""
        return self._dialogs[-1].focus.panels if self.blocked else self.panels

    @property
    def is_busy(self) -> bool:
        """Whether it has something to do even if no event comes: a held key or button, or a long job."""
        return self.keyboard.repeating or self.router.busy or bool(self.dialog and self.dialog.on_frame)

    def serve(self, owner: Owner) -> None:
        """Drop the last scene's panels and dialogs, and take up a new scene's at the next `settle`."""
        while self._dialogs:
            self.close()
        self.frame.close()
        self.frame, self._board_focus, self._roaming, self.focused = Frame(self), Focus(), None, None
        self.frame.view, self.notes.frame = self.area, self.frame
        self._owner, self.router.on_world = owner, owner.point
        self.refresh()

    def refresh(self) -> None:
        """Ask the scene for its actions and layout again."""
        self._stale = True

    def fit(self, size: tuple[int, int], preferred_scale: float) -> None:
        """Follow the window's size, and the player's choice of scale once its slider is let go."""
        scale = scale_for(size, preferred_scale)
        if size != self._size or (scale != self.scale and not self.router.busy):
            if scale != self.scale:
                self.manager.rescale(scale)
            self._size, self.ruler, self.dirty = size, Ruler(scale), True
            self.frame.close()
            self.manager.set_window_resolution(size)  # or everything beyond the old size is clipped
            self._build()
            self._build_dialogs()

    def show_tab(self, name: str) -> None:
        self.frame.tab = name

    def held(self, name: str) -> bool:
        """Whether a steering key is down: "left", "right", "up", "down" or "boost"."""
        return self.keyboard.held(name) or (name == "boost" and self.gamepad.boost and not self._roaming)

    def hold_gesture(self, gesture: Callable[[bool], object]) -> None:
        """If a key is being held, make one gesture of all its repeats."""
        if self.keyboard.repeating and not self._key_gesture:
            self._key_gesture = gesture
            gesture(True)

    def toast(self, message: str, bad: bool = False) -> None:
        self.notes.toast(message, bad)

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn bad input in the block into a toast, unless `takes_error` deals with it."""
        try:
            yield
        except Exception as error:
            if self.takes_error(error):
                return
            if not isinstance(error, InputError):
                raise
            self.toast(str(error), bad=True)

    def open(self, dialog: Dialog) -> None:
        """Show a dialog. A banner takes the place of any other banner, and stays beneath the cards."""
        for each in [each.dialog for each in self._dialogs]:
            if each is dialog or not (each.modal or dialog.modal):
                self.close(each)
        self._dialogs.insert(len(self._dialogs) if dialog.modal else 0, _OpenDialog(dialog))
        if dialog.modal:
            self.editor.cancel()
            self.keyboard.release_all()
        self._roaming = self._roaming if dialog.modal else None
        self._build_dialogs()
        self._start_typing()

    def close(self, dialog: Dialog | None = None) -> None:
        """Close this dialog if it is open, or else the top one."""
        for each in self._dialogs:
            if each.dialog is (dialog or self.dialog):
                each.close()
                self._dialogs.remove(each)
                return

    def click(self, control: Control, action: str | Action) -> None:
        """A control was worked: close the dialog that it is a button of, if any, and act."""
        self.speaker.play("click")
        for dialog in [each.dialog for each in self._dialogs if control in each.dialog.buttons]:
            self.close(dialog)
        self.act(action)

    def edit(
        self, owner: Element, area: RectLike, words: str, accept: Callable[[str], object], on_enter: Action | None
    ) -> None:
        """Let the player type over `words`, in an `area` given in the owner's points."""
        self.editor.open(owner, area, words, accept, on_enter)

    def act(self, action: str | Action) -> None:
        """Run a function, or whatever is bound to a name in the key table."""
        if function := self._actions.get(action) if isinstance(action, str) else action:
            function()

    def handle(self, event: pygame.Event) -> None:
        """Act on one event."""
        if event.type in gamepad.EVENTS:
            for key in self.gamepad.take(event, self.keyboard.steering and not (self.blocked or self._roaming)):
                self.handle(key)
            return
        if event.type >= pygame.USEREVENT or event.type == pygame.FINGERMOTION:  # news of what is already known
            return
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            self._commanding = event.type == pygame.KEYDOWN and is_command(event)
        elif event.type == pygame.TEXTINPUT and self._commanding:  # on X11, Ctrl with a Greek letter also types it
            return
        hovered, event = self.router.hovered, in_pixels(event)
        with self.reporting():
            if event.type == pygame.KEYUP:
                self.keyboard.release(event)
                self._end_key_gesture()
            elif event.type in _MOUSE_EVENTS and event.type != pygame.MOUSEWHEEL:
                self.router.move_to(event.pos, getattr(event, "path", ()))
            elif event.type == pygame.TEXTINPUT and event.text.strip() and not self.editor.is_open:
                self._start_typing()
            elif event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE and self.dialog and self.dialog.typing:
                self.editor.cancel()  # the card opened the field, so one Esc closes both
            if self.editor.take(event, self.router.over_world):
                pass
            elif event.type == pygame.KEYDOWN:
                self._press_key(event)
            elif event.type in _MOUSE_EVENTS:
                self._roaming = None if event.type == pygame.MOUSEBUTTONDOWN else self._roaming
                self.router.handle(event)
                self._home_focus.move_to(self.router.hovered)
            elif event.type == pygame.WINDOWLEAVE and not self.router.busy:
                self.router.position = NOWHERE
        passing = event.type == pygame.MOUSEMOTION and self.router.hovered is hovered
        self.dirty |= not passing or (hovered is not None and self.router.busy)
        if hovered:  # one of its widgets may have lit up
            self.repainted.append(hovered.rect)

    def let_go(self) -> None:
        """End every drag and key press, whose own ends will not be reported."""
        self.keyboard.release_all()
        self.gamepad.let_go()
        with self.reporting():
            self.router.let_go()

    def settle(self) -> None:
        """Bring the panels up to date with the scene, so that no control outlives what it shows."""
        if self._stale and self._owner:
            self._stale = False
            self.frame.layout = self._owner.layout()
            roaming = {"next_control": lambda: self._roam(1), "previous_control": lambda: self._roam(-1)}
            self._actions = {"help": self._toggle_help, **roaming, **self.shell_actions, **self._owner.actions()}
            if self.frame.layout.title:
                self._actions["panels"] = self._toggle_panels
            view = self.frame.view
            self._build()
            if view != self.frame.view:
                self._build_dialogs()
        self.frame.update()
        for panel in self.panels:
            panel.refold()
        if self._roaming:
            self._roaming.panels = self.panels
        self.editor.update(self.reachable)
        self._switch_text_input()

    def update(self, seconds: float) -> None:
        """Let time pass: for a held key, and for a dialog that is doing a long job."""
        self.clock += seconds
        with self.reporting():
            self._end_key_gesture()
            if repeated := self.keyboard.update(seconds):
                repeated()
                self.dirty = True
            if self.dialog and self.dialog.on_frame:
                self.dialog.on_frame()

    def draw(self, screen: pygame.Surface, seconds: float) -> None:
        """Repaint the controls that have changed, and lay them all over the window."""
        hovered, focused = self.router.hovered, self.focused
        self.router.look()
        self.focused = self._focus.element
        self.dirty |= hovered is not self.router.hovered or focused is not self.focused
        resting = self.focused if self._focus is self._roaming else self.router.hovered
        self.notes.update(None if self.router.busy or self.editor.is_open else resting)
        for panel in self.panels:
            panel.update(self.router.hovered, self.focused)
        if self.dirty or self.repainted or self.editor.is_open:  # no widget changes by itself
            self.manager.update(seconds)
        for clip in self._areas_to_draw():
            screen.set_clip(clip)
            self.manager.draw_ui(screen)
        screen.set_clip(None)
        self.dirty, self.repainted = False, []

    def _end_key_gesture(self) -> None:
        if (gesture := self._key_gesture) and not self.keyboard.repeating:
            self._key_gesture = None
            gesture(False)

    def _areas_to_draw(self) -> Sequence[pygame.Rect | None]:
        """The world paints over the view alone, so the opaque panels round it keep their pixels from frame to frame."""
        if self.dirty or self.editor.is_open:
            return [None]
        docked = self.frame.docked
        return [self.view, *(part for rect in self.repainted for each in docked if (part := rect.clip(each)))]

    @property
    def _focus(self) -> Focus:
        return self._roaming if self._roaming and not self.blocked else self._home_focus

    @property
    def _home_focus(self) -> Focus:
        return self._dialogs[-1].focus if self._dialogs else self._board_focus

    def _build(self) -> None:
        self.frame.build()
        self._board_focus.panels = [self.frame.board] if self.frame.board else []
        self.notes.build()

    def _build_dialogs(self) -> None:
        for depth, each in enumerate(self._dialogs, start=1):
            each.close()
            each.focus.panels = build_dialog(self, each.dialog, self.frame.view, Layer.DIALOG * depth)

    def _press_key(self, event: pygame.Event) -> None:
        """A key goes to steering, else to whatever has the focus, else to the key table."""
        dialog, name, arrow = self.dialog, action_for(event, self.keyboard.steering), event.key in ARROWS
        roaming = self._focus is self._roaming
        if not (self.blocked or (roaming and arrow)) and self.keyboard.press(event):
            return
        if dialog and dialog.typing and event.unicode.isprintable() and event.unicode.strip() and not is_command(event):
            return  # its text follows
        if name == "back" and roaming:
            self._roaming = None
        elif dialog and name == "back" and (dialog.modal or dialog.buttons):
            self.close(dialog)
            if dialog.on_escape:
                dialog.on_escape()
        elif self._focus.take(event, every_key=self.blocked or not (dialog or roaming)):
            if arrow:
                self.keyboard.repeat(event, lambda: self._focus.take(event, every_key=False))
        elif arrow and hasattr(event, "pad"):
            self._roam(0)
        elif dialog and (button := next((each for each in dialog.buttons if each.action == name), None)):
            self.click(button, button.action)  # the key that its tooltip names
        elif name and (KEYS[name].anywhere or not self.blocked):
            if KEYS[name].repeats:
                self.keyboard.repeat(event, lambda: self.act(name))
            self.act(name)

    def _roam(self, way: int) -> None:
        """Give the keys every control in the window, starting with the first, or go on to another."""
        if self.blocked or self._roaming:
            self._focus.step(way)
        else:
            self._roaming = Focus()
            self._roaming.panels = self.panels
            self._roaming.step(min(way, 0))

    def _start_typing(self) -> None:
        """Open the first entry of a dialog that takes typing at once."""
        if self.dialog and self.dialog.typing:
            entries = (
                each for panel in self._focus.panels for each in panel.elements if isinstance(each.control, Entry)
            )
            if entry := next(entries, None):
                entry.control.activate(entry)

    def _switch_text_input(self) -> None:
        """An input method swallows letter keys while text input is on, but only text input tells what AltGr types."""
        wanted = self.editor.is_open or self.keyboard.alt or bool(self.dialog and self.dialog.typing)
        if wanted != self._text_input:
            self._text_input = wanted
            (pygame.key.start_text_input if wanted else pygame.key.stop_text_input)()

    def _toggle_panels(self) -> None:
        self.frame.hidden = not self.frame.hidden
        self.refresh()

    def _toggle_help(self) -> None:
        if self._help and self.dialog is self._help:
            self.close()
            return
        if self._help:
            self.close(self._help)
        self._help = help_card([*self.frame.layout.help, *key_lines(list(self._actions))])
        self.open(self._help)
