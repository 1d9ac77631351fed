"""Gamepads, through SDL's controller mapping: their buttons stand for keys, and the left stick steers."""

import contextlib
import math

import pygame

try:
    from pygame._sdl2 import controller
except ImportError:  # pygame calls this module experimental, and its builds on SDL 3 do not have it
    HAS_CONTROLLERS = False
else:
    HAS_CONTROLLERS = True

DEAD_ZONE = 0.2  # of the stick's travel
# The stick starts to count as an arrow key at PRESS_AT, and stops at RELEASE_AT. The gap (hysteresis) prevents flicker.
PRESS_AT = 0.6
RELEASE_AT = 0.4
GAMEPAD_EVENTS = range(pygame.JOYAXISMOTION, pygame.FINGERDOWN)  # every kind that joysticks and controllers send

_LEFT = (pygame.K_LEFT, pygame.KSCAN_LEFT)
_RIGHT = (pygame.K_RIGHT, pygame.KSCAN_RIGHT)
_UP = (pygame.K_UP, pygame.KSCAN_UP)
_DOWN = (pygame.K_DOWN, pygame.KSCAN_DOWN)
_PAUSE = (pygame.K_SPACE, pygame.KSCAN_SPACE)
_FLING = (pygame.K_x, pygame.KSCAN_X)
_KEYS = {
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: _LEFT,
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: _RIGHT,
    pygame.CONTROLLER_BUTTON_DPAD_UP: _UP,
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: _DOWN,
    pygame.CONTROLLER_BUTTON_A: (pygame.K_RETURN, pygame.KSCAN_RETURN),
    pygame.CONTROLLER_BUTTON_B: (pygame.K_ESCAPE, pygame.KSCAN_ESCAPE),
    pygame.CONTROLLER_BUTTON_START: _PAUSE,
    pygame.CONTROLLER_BUTTON_Y: (pygame.K_F6, pygame.KSCAN_F6),
}
_BOOSTERS = (pygame.CONTROLLER_BUTTON_A, pygame.CONTROLLER_BUTTON_RIGHTSHOULDER)
_FLINGERS = (pygame.CONTROLLER_BUTTON_X, pygame.CONTROLLER_BUTTON_LEFTSHOULDER)


def start() -> None:
    """Ask SDL to report each pad, now and whenever one is plugged in. If SDL cannot, the game runs without pads."""
    if HAS_CONTROLLERS:
        with contextlib.suppress(pygame.error):
            controller.init()


class Gamepad:
    """The state of the pads. It is learned from events, and never polled. Most scenes treat all the pads as one."""

    def __init__(self) -> None:
        self._pads: list[controller.Controller] = []  # a pad sends events only while it is kept open
        self._buttons: set[tuple[int, int]] = set()  # (pad, button)
        self._axes: dict[tuple[int, int], float] = {}  # by (pad, axis), from −1 to 1
        self._arrow: tuple[int, int] | None = None  # the key that the stick is holding
        self._keys: set[tuple[int, int]] = set()
        self._used: set[int] = set()  # the pads that a player has touched

    @property
    def in_use(self) -> bool:
        """Whether the player has used a pad, so that hints should name its buttons."""
        return bool(self._used)

    @property
    def is_touched(self) -> bool:
        """Whether a button, a trigger or the stick is being held now. A stick that only drifts does not count."""
        return bool(self._buttons) or any(self.stick) or self.boosts(None) or self.flings(None)

    @property
    def stick(self) -> tuple[float, float]:
        return self.stick_of(None)

    @property
    def boost(self) -> bool:
        return self.boosts(None)

    def is_present(self, pad: int) -> bool:
        """Whether this pad has been used, and not pulled out since."""
        return pad in self._used

    # In the next four methods, a `pad` of None stands for any pad.

    def stick_of(self, pad: int | None) -> tuple[float, float]:
        """The left stick as (right, down). Its length grows from 0, at the edge of the dead zone, to 1."""
        x, y = self._axis(pygame.CONTROLLER_AXIS_LEFTX, pad), self._axis(pygame.CONTROLLER_AXIS_LEFTY, pad)
        length = math.hypot(x, y)
        gain = min((length - DEAD_ZONE) / (1 - DEAD_ZONE), 1) / length if length > DEAD_ZONE else 0.0
        return x * gain, y * gain

    def is_down(self, pad: int | None, *buttons: int) -> bool:
        return any(button in buttons and pad in (None, owner) for owner, button in self._buttons)

    def boosts(self, pad: int | None) -> bool:
        return self.is_down(pad, *_BOOSTERS) or self._axis(pygame.CONTROLLER_AXIS_TRIGGERRIGHT, pad) > RELEASE_AT

    def flings(self, pad: int | None) -> bool:
        return self.is_down(pad, *_FLINGERS) or self._axis(pygame.CONTROLLER_AXIS_TRIGGERLEFT, pad) > RELEASE_AT

    def take(self, event: pygame.Event, steering: bool) -> list[pygame.Event]:
        """Record one of `GAMEPAD_EVENTS`, and return the key presses and releases that it stands for.

        While `steering`, the stick does not act as arrow keys, and unplugging a pad that was in use pauses the game.
        """
        tapped = []
        if event.type == pygame.CONTROLLERDEVICEADDED and HAS_CONTROLLERS:
            with contextlib.suppress(pygame.error):  # it may have gone again already
                self._pads.append(controller.Controller(event.device_index))
        elif event.type == pygame.CONTROLLERDEVICEREMOVED:
            tapped = [_PAUSE] if steering and event.instance_id in self._used else []
            self._used.discard(event.instance_id)
            self._pads = [each for each in self._pads if each.attached()]
            self._buttons = {each for each in self._buttons if each[0] != event.instance_id}
            self._axes = {each: value for each, value in self._axes.items() if each[0] != event.instance_id}
        elif event.type == pygame.CONTROLLERBUTTONDOWN:
            self._buttons.add((event.instance_id, event.button))
        elif event.type == pygame.CONTROLLERBUTTONUP:
            self._buttons.discard((event.instance_id, event.button))
        elif event.type == pygame.CONTROLLERAXISMOTION:
            self._axes[event.instance_id, event.axis] = event.value / 32767
        if event.type == pygame.CONTROLLERBUTTONDOWN or (event.type == pygame.CONTROLLERAXISMOTION and any(self.stick)):
            self._used.add(event.instance_id)
        self._follow_stick()
        before = self._keys
        self._keys = {_KEYS[button] for _, button in self._buttons if button in _KEYS}
        if self._arrow and not steering:
            self._keys.add(self._arrow)
        if self.flings(None):
            self._keys.add(_FLING)
        released = before - self._keys
        pressed = {*(self._keys - before), *tapped}
        return [
            pygame.Event(kind, key=key, scancode=scancode, mod=0, unicode="", pad=True)
            for kind, keys in ((pygame.KEYUP, released), (pygame.KEYDOWN, pressed), (pygame.KEYUP, {*tapped}))
            for key, scancode in keys
        ]

    def release_all(self) -> None:
        self._buttons = set()
        self._axes = {}
        self._arrow = None
        self._keys = set()

    def _axis(self, wanted: int, pad: int | None) -> float:
        values = (value for (owner, axis), value in self._axes.items() if axis == wanted and pad in (None, owner))
        return max(values, key=abs, default=0.0)

    def _follow_stick(self) -> None:
        x, y = self.stick
        if math.hypot(x, y) < RELEASE_AT:
            self._arrow = None
        elif math.hypot(x, y) > PRESS_AT and not self._arrow:
            self._arrow = (_RIGHT if x > 0 else _LEFT) if abs(x) > abs(y) else _DOWN if y > 0 else _UP
