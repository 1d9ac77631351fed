"""The window's user interface: it lays out a scene's controls, and draws them over the world.

`Interface` holds the parts and offers the few calls that scenes use all the time. Each part has one job:

    events      sends each event to the part that should get it       input/dispatcher.py
    guard       ignores play input on a card that has just opened     input/card_guard.py
    router      decides whether a control or the world gets the mouse input/pointer.py
    navigation  knows which controls have the keyboard focus          input/navigation.py
    steering    tells a scene which way the player is steering        input/steering.py
    devices     tells several players' input apart                    input/devices.py
    editor      lets the player type a value                          input/text_editor.py
    actions     runs the function that is bound to a key or a button  actions.py
    dialogs     keeps the stack of open dialogs                       dialog_stack.py
    frame       builds the bars and panels round the world            widgets/layout.py
    prompt_bar  suggests what to do next                              prompt_bar.py
    notes       shows toasts and tooltips                             widgets/notes.py
"""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Protocol

import pygame
from pygame.typing import RectLike

from game.sim.base.errors import InputError
from game.ui.actions import Actions
from game.ui.dialog_stack import DialogStack
from game.ui.help import HelpCard
from game.ui.input.card_guard import CardGuard
from game.ui.input.devices import Devices
from game.ui.input.dispatcher import EventDispatcher
from game.ui.input.gamepad import Gamepad
from game.ui.input.keys import Keyboard, key_lines
from game.ui.input.navigation import Navigation
from game.ui.input.pointer import MouseRouter, Pointer
from game.ui.input.steering import Steering
from game.ui.input.text_editor import TextEditor
from game.ui.input.text_input import TextInput
from game.ui.prompt_bar import PromptBar
from game.ui.sounds import Speaker
from game.ui.widgets.buttons import Button
from game.ui.widgets.control import Action, Control, Element
from game.ui.widgets.dialogs import Dialog
from game.ui.widgets.layout import Layout, PanelFrame
from game.ui.widgets.manager import Manager
from game.ui.widgets.notes import Notes
from game.ui.widgets.panels import Panel
from game.ui.widgets.pen import Ruler, scale_for


class SceneHooks(Protocol):
    """What the interface needs from a scene."""

    def actions(self) -> Mapping[str, Action]: ...
    def layout(self) -> Layout: ...
    def point(self, pointer: Pointer) -> None: ...
    def things_to_try(self) -> Sequence[str]: ...
    def help_buttons(self) -> Sequence[Button]: ...


class Interface:
    """A window has one interface, which shows the controls of one scene at a time. Toasts outlast a change of scene."""

    def __init__(self, size: tuple[int, int], preferred_scale: float = 1.0) -> None:
        self.ruler = Ruler(scale_for(size, preferred_scale))
        self.manager = Manager(size, self.scale)
        self.frame = PanelFrame(self)
        self.notes = Notes(self, self.frame)
        self.prompt_bar = PromptBar(self)
        self.dialogs = DialogStack(self)
        self.actions = Actions()
        self.speaker = Speaker()

        self.keyboard = Keyboard()
        self.gamepad = Gamepad()
        self.devices = Devices(self.gamepad)
        self.guard = CardGuard(self.dialogs)
        self.router = MouseRouter(self)
        self.navigation = Navigation(self.dialogs, lambda: self.panels)
        self.steering = Steering(self.keyboard, self.gamepad, self.navigation)
        self.editor = TextEditor(self.manager)
        self.text_input = TextInput(self.editor, self.keyboard, self.dialogs, self.navigation)
        self.events = EventDispatcher(self)

        self.clock = 0.0  # seconds
        self.dirty = False  # input came or a panel changed in this frame, so every control is polled and drawn again
        self.repainted: list[pygame.Rect] = []  # the controls whose pictures changed in this frame
        self.focused: Element | None = None  # the element that was last drawn with the keyboard focus
        self.open_folds: set[str] = set()  # the names of the folding rows that are open

        # The app sets these four.
        self.notice = ""  # shown in the place of the scene's hint
        self.shell_actions: dict[str, Action] = {}  # the actions that work in every scene
        self.shell_buttons: Sequence[Control] = ()
        self.takes_error: Callable[[Exception], bool] = lambda error: False  # True if it has dealt with the error

        self._size = size
        self._scene: SceneHooks | None = None
        self._help = HelpCard(self)
        self._stale = False  # the scene must be asked for its layout and actions again

    # Where things are.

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
        """The pointer's position in the view's pixels, or None when the world does not get the mouse."""
        x, y = self.router.position
        view = self.view
        return (x - view.x, y - view.y) if self.router.reaches_world else None

    @property
    def panels(self) -> list[Panel]:
        """Every panel of the frame, the prompt and the dialogs, from the lowest to the highest."""
        return [*self.frame.panels, *self.prompt_bar.panels, *self.dialogs.panels]

    # What scenes and controls call.

    @property
    def dialog(self) -> Dialog | None:
        """The dialog on top, if any is open."""
        return self.dialogs.top

    @property
    def blocked(self) -> bool:
        """Whether a modal dialog has stopped play."""
        return self.dialogs.is_modal

    def open(self, dialog: Dialog) -> None:
        """Show a dialog. A modal one also ends any typing and releases the keys that are held."""
        self.dialogs.add(dialog)
        if dialog.modal:
            self.editor.cancel()
            self.keyboard.release_all()
        else:
            self.navigation.end_window_focus()
        self.dialogs.build(self.frame.view)
        self.text_input.start_typing()

    def interrupt(self, dialog: Dialog) -> None:
        """Show a dialog that the player does not expect. For a moment it ignores the clicks and keys of play."""
        self.open(dialog)
        self.guard.start(dialog)

    def close(self, dialog: Dialog | None = None) -> None:
        """Close this dialog if it is open. With no argument, close the top one."""
        self.dialogs.close(dialog)

    def refresh(self) -> None:
        """Ask the scene for its actions and layout again, at the next `sync`."""
        self._stale = True

    def toast(self, message: str, bad: bool = False) -> None:
        """Show a message for a few seconds. A `bad` one is shown as a warning."""
        self.notes.toast(message, bad)

    @contextlib.contextmanager
    def reporting(self) -> Iterator[None]:
        """Show an `InputError` from the block as a toast. `takes_error` gets the first chance at any error."""
        try:
            yield
        except Exception as error:
            if self.takes_error(error):
                return
            if not isinstance(error, InputError):
                raise
            self.toast(str(error), bad=True)

    def click(self, control: Control, action: str | Action) -> None:
        """Run a control's action, with a click sound. If the control is a dialog's button, close that dialog first."""
        self.speaker.play("click")
        self.dialogs.close_for_button(control)
        self.actions.run(action)

    def edit(
        self, owner: Element, area: RectLike, words: str, accept: Callable[[str], object], on_enter: Action | None
    ) -> None:
        """Let the player type over `words`, in an `area` given in the owner's points."""
        self.editor.open(owner, area, words, accept, on_enter)

    # What the loop calls.

    def set_scene(self, scene: SceneHooks) -> None:
        """Remove the last scene's panels and dialogs. The new scene's are built at the next `sync`."""
        self.dialogs.close_all()
        self.frame.close()
        self.frame = PanelFrame(self)
        self.frame.view = self.area
        self.notes.change_frame(self.frame)
        self.prompt_bar.prompt = None
        self.navigation.reset()
        self.devices.reset()
        self.focused = None
        self.router.on_world = scene.point
        self._scene = scene
        self.refresh()

    def fit(self, size: tuple[int, int], preferred_scale: float) -> None:
        """Rebuild everything if the window's size or the scale has changed. A new scale waits for a drag to end."""
        scale = scale_for(size, preferred_scale)
        if size != self._size or (scale != self.scale and not self.router.busy):
            if scale != self.scale:
                self.manager.rescale(scale)
            self._size = size
            self.ruler = Ruler(scale)
            self.dirty = True
            self.frame.close()
            self.manager.set_window_resolution(size)  # otherwise everything beyond the old size is clipped
            self._build_frame()
            self.dialogs.build(self.frame.view)

    def sync(self) -> None:
        """Bring the panels up to date with the scene, so that no control shows something that is gone."""
        if self._stale and self._scene:
            self._stale = False
            self.frame.layout = self._scene.layout()
            self._bind_actions(self._scene)
            old_view = self.frame.view
            self._build_frame()
            if old_view != self.frame.view:
                self.dialogs.build(self.frame.view)
        self.frame.update()
        self.prompt_bar.sync(self.frame.view, hidden=self.frame.hidden or self.dialog is not None)
        for panel in self.panels:
            panel.refold()
        self.navigation.sync()
        self.editor.update(self.router.reachable)
        self.text_input.sync()

    def update(self, seconds: float) -> None:
        """Let time pass: repeat a held key, and give a dialog that is doing a long job its turn."""
        self.clock += seconds
        self.guard.update(seconds)
        with self.reporting():
            self.events.repeat_held_key(seconds)
            if self.dialog and self.dialog.on_frame:
                self.dialog.on_frame()

    def draw(self, screen: pygame.Surface, seconds: float) -> None:
        """Repaint the controls that have changed, and draw the panels on the screen."""
        was_hovered = self.router.hovered
        was_focused = self.focused
        self.router.hit_test()
        self.focused = self.navigation.focus.element
        self.dirty |= was_hovered is not self.router.hovered or was_focused is not self.focused
        tip_owner = self.focused if self.navigation.uses_window_focus else self.router.hovered
        self.notes.update(None if self.router.busy or self.editor.is_open else tip_owner)
        for panel in self.panels:
            panel.update(self.router.hovered, self.focused)
        if self.dirty or self.repainted or self.editor.is_open:  # otherwise no widget can have changed
            self.manager.update(seconds)
        whole_window = self.dirty or self.editor.is_open
        for clip in [None] if whole_window else [self.view, *self.frame.docked_parts(self.repainted)]:
            screen.set_clip(clip)
            self.manager.draw_ui(screen)
        screen.set_clip(None)
        self.dirty = False
        self.repainted = []

    def _bind_actions(self, scene: SceneHooks) -> None:
        def toggle_help() -> None:
            keys = [*self.frame.layout.help, *key_lines(list(self.actions.bound))]
            self._help.toggle(scene.things_to_try(), scene.help_buttons(), keys)

        def toggle_panels() -> None:
            self.frame.hidden = not self.frame.hidden
            self.refresh()

        self.actions.bound = {"help": toggle_help, **self.navigation.actions(), **self.shell_actions, **scene.actions()}
        if self.frame.layout.title:
            self.actions.bound["panels"] = toggle_panels

    def _build_frame(self) -> None:
        self.frame.build()
        self.navigation.set_board(self.frame.board)
        self.notes.build()
