"""Sends each event from the mouse, the keyboard or a gamepad to the part of the interface that should get it."""

from contextlib import AbstractContextManager
from typing import Protocol

import pygame

from game.ui.actions import Actions
from game.ui.dialog_stack import DialogStack
from game.ui.input.card_guard import CardGuard
from game.ui.input.devices import Devices
from game.ui.input.focus import ARROWS
from game.ui.input.gamepad import GAMEPAD_EVENTS, Gamepad
from game.ui.input.keys import KEYS, Keyboard, action_for, is_command
from game.ui.input.navigation import Navigation
from game.ui.input.pointer import NOWHERE, MouseRouter, in_pixels, is_wheel_button
from game.ui.input.text_editor import TextEditor
from game.ui.input.text_input import TextInput
from game.ui.widgets.control import Host

_MOUSE_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEWHEEL)


class DispatcherHost(Host, Protocol):
    """The parts of the interface that can get an event."""

    actions: Actions
    devices: Devices
    dialogs: DialogStack
    editor: TextEditor
    gamepad: Gamepad
    guard: CardGuard
    keyboard: Keyboard
    navigation: Navigation
    router: MouseRouter
    text_input: TextInput

    def reporting(self) -> AbstractContextManager[None]: ...


class EventDispatcher:
    """The text editor is offered each event first. Otherwise the mouse goes to the router, and a key to `_press_key`.

    A gamepad's events are turned into key events, which then take the same path.
    """

    def __init__(self, ui: DispatcherHost) -> None:
        self._ui = ui
        self._after_command_key = False  # the last key event was a press with Ctrl or Cmd

    @property
    def is_busy(self) -> bool:
        """Whether there is work to do even if no event comes: a held key or button, or a dialog's long job."""
        dialog = self._ui.dialogs.top
        return self._ui.keyboard.repeating or self._ui.router.busy or bool(dialog and dialog.on_frame)

    def handle(self, event: pygame.Event) -> None:
        """Act on one event."""
        ui = self._ui
        if is_wheel_button(event):
            return
        if event.type == pygame.KEYDOWN and ui.editor.is_composing:
            return  # the key is for the input method, but macOS sends it to us as well
        if event.type in GAMEPAD_EVENTS:
            steering = ui.keyboard.steering and not (ui.blocked or ui.navigation.has_window_focus)
            key_events = ui.gamepad.take(event, steering)
            if not self._gives_seat(event):
                for key_event in key_events:
                    self._route(key_event)
        elif not self._gives_seat(event):
            self._route(event)

    def _gives_seat(self, event: pygame.Event) -> bool:
        """Whether a player has taken a seat with this press. Such a press does nothing else."""
        taken = self._ui.devices.take(event)
        self._ui.dirty |= taken
        return taken

    def _route(self, event: pygame.Event) -> None:
        ui = self._ui
        if event.type >= pygame.USEREVENT or event.type == pygame.FINGERMOTION:
            return  # pygame_gui's own events and finger movements only repeat what other events have reported
        if ui.guard.ignores(event):
            return
        if event.type in (pygame.KEYDOWN, pygame.KEYUP):
            self._after_command_key = event.type == pygame.KEYDOWN and is_command(event)
        elif event.type == pygame.TEXTINPUT and self._after_command_key:
            return  # on X11, Ctrl with a Greek letter also types that letter

        was_hovered = ui.router.hovered
        event = in_pixels(event)
        with ui.reporting():
            self._prepare_for(event)
            if not ui.editor.take(event, ui.router.over_world):
                self._deliver(event)

        # A pointer that only moves within one control, or over the world, does not need the whole interface redrawn.
        only_moved = event.type == pygame.MOUSEMOTION and ui.router.hovered is was_hovered
        drags_control = was_hovered is not None and ui.router.busy
        ui.dirty |= drags_control or not only_moved
        if was_hovered:  # one of its widgets may have been highlighted
            ui.repainted.append(was_hovered.rect)

    def repeat_held_key(self, seconds: float) -> None:
        """Let time pass, and run a held key's action again if that is due."""
        self._ui.keyboard.end_gesture_if_released()
        if action := self._ui.keyboard.update(seconds):
            action()
            self._ui.dirty = True

    def release_all(self) -> None:
        """End every drag and key press. This is for when their releases will not come, as after losing the focus."""
        self._ui.keyboard.release_all()
        self._ui.gamepad.release_all()
        self._ui.devices.release_all()
        self._ui.editor.end_composition()
        with self._ui.reporting():
            self._ui.router.release_all()

    def _prepare_for(self, event: pygame.Event) -> None:
        """Do what must happen whether or not the text editor takes the event."""
        ui = self._ui
        if event.type == pygame.KEYUP:
            ui.keyboard.release(event)
            ui.keyboard.end_gesture_if_released()
        elif event.type in _MOUSE_EVENTS and event.type != pygame.MOUSEWHEEL:
            ui.router.move_to(event.pos, getattr(event, "path", ()))
        elif event.type in (pygame.TEXTINPUT, pygame.TEXTEDITING) and event.text.strip() and not ui.editor.is_open:
            ui.text_input.start_typing()
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE and ui.text_input.dialog_expects_typing:
            ui.editor.cancel()  # the dialog opened the editor, so one Esc closes both

    def _deliver(self, event: pygame.Event) -> None:
        ui = self._ui
        if event.type == pygame.KEYDOWN:
            self._press_key(event)
        elif event.type in _MOUSE_EVENTS:
            if event.type == pygame.MOUSEBUTTONDOWN:
                ui.navigation.end_window_focus()
            ui.router.handle(event)
            ui.navigation.usual_focus.move_to(ui.router.hovered)
        elif event.type == pygame.WINDOWLEAVE and not ui.router.busy:
            ui.router.position = NOWHERE

    def _press_key(self, event: pygame.Event) -> None:
        """Offer a key to steering first, then to the control that has the focus, and last to the key table."""
        ui = self._ui
        dialog = ui.dialogs.top
        name = action_for(event, ui.keyboard.steering)
        is_arrow = event.key in ARROWS
        window_focus = ui.navigation.uses_window_focus
        may_steer = not (ui.blocked or (window_focus and is_arrow))
        if may_steer and ui.keyboard.press(event):
            return
        if dialog and dialog.typing and event.unicode.isprintable() and event.unicode.strip() and not is_command(event):
            return  # the character follows in a TEXTINPUT event
        if name == "back" and window_focus:
            ui.keyboard.stop_repeating()  # a held F6 would start the focus again, and Esc could never get past it
            ui.navigation.end_window_focus()
        elif dialog and name == "back" and (dialog.modal or dialog.buttons):
            ui.dialogs.close(dialog)
            if dialog.on_escape:
                dialog.on_escape()
        elif ui.navigation.focus.take(event, every_key=ui.blocked or not (dialog or window_focus)):
            if is_arrow:
                ui.keyboard.repeat(event, lambda: ui.navigation.focus.take(event, every_key=False))
        elif is_arrow and hasattr(event, "pad"):  # a gamepad's arrows start the window focus
            ui.navigation.step(0)
        elif dialog and (button := next((each for each in dialog.buttons if each.action == name), None)):
            ui.click(button, button.action)  # this is the key that the button's tooltip names
        elif name == "back" and not ui.blocked and ui.actions.let_go():
            pass  # only the next Esc leaves the scene
        elif name and (KEYS[name].anywhere or not ui.blocked):
            if KEYS[name].repeats:
                ui.keyboard.repeat(event, lambda: ui.actions.run(name))
            ui.actions.run(name)
