"""Tells several players' input apart: each half of the keyboard, the mouse and each gamepad is a *device*."""

from collections.abc import Callable
from typing import NamedTuple

import pygame

from game.ui.input.gamepad import Gamepad
from game.ui.input.keys import is_command


class Device(NamedTuple):
    """What one player holds. The texts say how to use it."""

    name: str
    steer: str
    boost: str
    fling: str
    pad: int | None = None  # SDL's number for a gamepad. It changes when the pad is plugged in again.

    @property
    def instructions(self) -> str:
        return f"{self.steer} to steer, {self.boost} to boost, {self.fling} to fling"


class Input(NamedTuple):
    """What one player is asking for."""

    way: tuple[float, float]  # (right, down). The mouse has none, because it points at a place.
    boosts: bool
    flings: bool


class _Half(NamedTuple):
    """The scancodes of one half of the keyboard. They go by position, so they are the same keys on every layout."""

    up: int
    left: int
    down: int
    right: int
    boost: int
    fling: int


WASD = Device("WASD", "W A S D", "Left Shift", "Q")
ARROWS = Device("Arrows", "Arrow keys", "Right Shift", "Enter")
MOUSE = Device("Mouse", "Point", "Left button", "Right button")
_HALVES = {
    WASD: _Half(pygame.KSCAN_W, pygame.KSCAN_A, pygame.KSCAN_S, pygame.KSCAN_D, pygame.KSCAN_LSHIFT, pygame.KSCAN_Q),
    ARROWS: _Half(
        pygame.KSCAN_UP,
        pygame.KSCAN_LEFT,
        pygame.KSCAN_DOWN,
        pygame.KSCAN_RIGHT,
        pygame.KSCAN_RSHIFT,
        pygame.KSCAN_RETURN,
    ),
}
_DPAD = (
    pygame.CONTROLLER_BUTTON_DPAD_UP,
    pygame.CONTROLLER_BUTTON_DPAD_LEFT,
    pygame.CONTROLLER_BUTTON_DPAD_DOWN,
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT,
)


def pad_device(pad: int) -> Device:
    return Device("Pad", "Left stick", "A", "X", pad)


def _nobody(device: Device) -> bool:
    return False


class Devices:
    """The state of every device.

    A scene that hands out seats sets `on_press`. That is called with the device whenever a key or a pad's button goes
    down, and returns True to keep the press from the rest of the interface.
    """

    def __init__(self, gamepad: Gamepad) -> None:
        self.on_press: Callable[[Device], bool] = _nobody
        self._gamepad = gamepad
        self._keys: set[int] = set()  # the scancodes that are down
        self._buttons: set[int] = set()  # the mouse buttons that are down
        self._tapped: set[Device] = set()  # those whose fling went down. It may be up again before the next tick.

    def take(self, event: pygame.Event) -> bool:
        """Record an event, after the `Gamepad` has. Return True if `on_press` has used it."""
        device = None
        if event.type == pygame.KEYDOWN and not is_command(event):
            self._keys.add(event.scancode)
            device = next((each for each, half in _HALVES.items() if event.scancode in half), None)
        elif event.type == pygame.KEYUP:
            self._keys.discard(event.scancode)
        elif event.type == pygame.MOUSEBUTTONDOWN:
            self._buttons.add(event.button)
            self._note_tap(MOUSE)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._buttons.discard(event.button)
        elif event.type == pygame.CONTROLLERBUTTONDOWN and event.button != pygame.CONTROLLER_BUTTON_B:  # B goes back
            device = pad_device(event.instance_id)
        if device is None:
            return False
        self._note_tap(device)
        return self.on_press(device)

    def read(self, device: Device) -> Input:
        held = self._held(device)
        return held._replace(flings=held.flings or device in self._tapped)

    def is_present(self, device: Device) -> bool:
        """False for a pad that has been pulled out."""
        return device.pad is None or self._gamepad.is_present(device.pad)

    def forget_taps(self) -> None:
        """Call this after each tick."""
        self._tapped.clear()

    def release_all(self) -> None:
        self._keys.clear()
        self._buttons.clear()

    def reset(self) -> None:
        """For a new scene."""
        self.on_press = _nobody

    def _note_tap(self, device: Device) -> None:
        if self._held(device).flings:
            self._tapped.add(device)

    def _held(self, device: Device) -> Input:
        if device == MOUSE:
            return Input((0, 0), pygame.BUTTON_LEFT in self._buttons, pygame.BUTTON_RIGHT in self._buttons)
        if device.pad is None:
            up, left, down, right, boosts, flings = (code in self._keys for code in _HALVES[device])
            return Input((right - left, down - up), boosts, flings)
        pads = self._gamepad
        up, left, down, right = (pads.is_down(device.pad, button) for button in _DPAD)
        way = (right - left, down - up) if up or left or down or right else pads.stick_of(device.pad)
        return Input(way, pads.boosts(device.pad), pads.flings(device.pad))
