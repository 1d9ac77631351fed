"""Controls that hold a value: sliders, the scrub bar and text fields."""

import contextlib
import dataclasses
import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pygame

from game.render.palette import ACCENT
from game.sim.base.errors import InputError, brief
from game.sim.base.settings import Setting, Value
from game.ui.widgets import stock
from game.ui.widgets.control import Control, Element, Live, now
from game.ui.widgets.manager import font_of
from game.ui.widgets.pen import Ruler

# A gesture is a run of changes that one Undo takes back. This is called with True before it, and with False after it.
Gesture = Callable[[bool], object]
HANDLE_RADIUS = 7  # radius, points
NUDGES = 20  # presses of an arrow key from one end of a track to the other
CURVE = 3  # the power that gives the low end of a `curved` range more room
WORLD_UNITS = {"u": "world units", "u/s": "world units a second", "u/s²": "world units a second squared"}
SMALLEST_PLAIN = 1e-9  # a number nearer to 0 than this is written with an exponent
AT_RESET = "Takes effect at the next reset."
NO_LIMIT = "No limit"
LIMITED_SHARE = 0.95  # of a track that ends in "No limit": the part that holds the numbers


@contextlib.contextmanager
def one_gesture(gesture: Gesture | None) -> Iterator[None]:
    """Mark the changes made in the block as belonging together."""
    if gesture:
        gesture(True)
    try:
        yield
    finally:
        if gesture:
            gesture(False)


def plain_decimal(value: float, figures: int = 3) -> str:
    """A number rounded to so many significant figures, with no exponent unless its zeros would fill the row.

    >>> plain_decimal(5e-05), plain_decimal(1234.0), plain_decimal(1e-300)
    ('0.00005', '1230', '1e-300')
    """
    if abs(value) < SMALLEST_PLAIN:
        return f"{value:.{figures}g}"
    return np.format_float_positional(value, precision=figures, fractional=False, trim="-")


def slider_range(setting: Setting) -> tuple[float, float]:
    """The lowest and the highest number on a setting's slider. A 0 that means "no limit" is not among them."""
    high = setting.slider_high or setting.high
    if setting.no_limit == setting.low:
        return (1 if setting.kind == "whole" else high / 100), high
    return setting.low, high


def tip_for(setting: Setting) -> str:
    """A setting's tooltip: its help, its range if it is a number, and a note if it waits for the next reset."""
    unit = WORLD_UNITS.get(setting.unit, setting.unit)
    low, high = slider_range(setting)
    span = f"From {low:,.10g} to {high:,.10g} {unit}".strip()
    if setting.no_limit is not None:
        span += ", and at the right end no limit"
    span += ". Click the value to type one."
    lines = [setting.help]
    if setting.kind in ("whole", "number"):
        lines.append(span)
    if not setting.live:
        lines.append(AT_RESET)
    return "\n".join(line for line in lines if line)


class Track(Control):
    """A line with a handle: the base of the sliders. It is drawn by pygame_gui's `UIHorizontalSlider`.

    A press on the line moves the handle there. A press on the handle changes nothing until the pointer moves.

    The value is worked out from the pointer, not read from the widget. The widget rounds the value as soon as it is
    touched, ignores presses on the line, and is destroyed if its page is rebuilt during a drag.
    """

    takes_focus = True
    gesture: Gesture | None = None
    _grip: float | None = None  # while dragged: points from the pointer to the handle

    def share(self) -> float:
        """Where the handle is, from 0 to 1."""
        raise NotImplementedError

    def move_to(self, share: float) -> bool:
        """Set the value for this place on the track, from 0 to 1, and return whether the value changed."""
        raise NotImplementedError

    def press(self, element: Element, at: pygame.Vector2) -> None:
        if self.gesture:
            self.gesture(True)
        self._grip = self._handle_x(element.size.x) - at.x
        if abs(self._grip) > HANDLE_RADIUS:
            self._grip = 0
            self.drag(element, at)

    def drag(self, element: Element, at: pygame.Vector2) -> None:
        if self._grip is not None:
            travel = max(element.size.x - 2 * HANDLE_RADIUS, 1)
            self.move_to(pygame.math.clamp((at.x + self._grip - HANDLE_RADIUS) / travel, 0, 1))

    def release(self, element: Element, inside: bool) -> None:
        dragged = self._grip is not None
        self._grip = None
        if dragged and self.gesture:
            self.gesture(False)

    def nudge(self, element: Element, across: int, down: int) -> bool:
        if across:
            start = self.share()
            with one_gesture(self.gesture):
                for step in range(1, NUDGES + 1):  # on a short range, a small step may round to the same value
                    if self.move_to(pygame.math.clamp(start + across * step / NUDGES, 0, 1)):
                        break
        return bool(across)

    def state(self) -> object:
        return round(self.share(), 3)

    def show_track(self, element: Element, y: float) -> None:
        self.show_line(element, pygame.FRect(0, y - 2.5, element.size.x, 5))
        appearance = stock.Appearance(share=pygame.math.clamp(self.share(), 0, 1))
        element.add(stock.Handle, (0, y - HANDLE_RADIUS, element.size.x, 2 * HANDLE_RADIUS), appearance)

    def show_line(self, element: Element, line: pygame.FRect) -> None:
        element.add(stock.Bar, line, stock.Appearance(share=self._handle_x(line.width) / line.width))

    def _handle_x(self, width: float) -> float:
        return HANDLE_RADIUS + pygame.math.clamp(self.share(), 0, 1) * (width - 2 * HANDLE_RADIUS)


class Scrub(Track):
    """The timeline: a bare track over whole numbers from `start` to `end`."""

    stretches = True

    def __init__(
        self,
        get: Callable[[], int],
        end: Callable[[], int],
        set: Callable[[int], object],
        gesture: Gesture | None = None,
        start: Live[int] = 0,
        label: str = "Timeline",
    ) -> None:
        self._get, self._set = get, set
        self._start, self._end = start, end
        self._label = label
        self.gesture = gesture
        self.tip = "Drag to go back and forth in time"

    def width(self, ruler: Ruler, squeeze: int) -> float:
        return 180 - 30 * squeeze

    def share(self) -> float:
        span = self._end() - now(self._start)
        return (self._get() - now(self._start)) / span if span > 0 else 1.0

    def move_to(self, share: float) -> bool:
        start = now(self._start)
        tick = start + round(share * (self._end() - start))
        if changed := tick != self._get():
            self._set(tick)
        return changed

    def show(self, element: Element) -> None:
        self.show_track(element, element.area.centery)


class Slider(Track):
    """A number that is dragged, or typed after a click on it. If `values` are given, only they are valid.

    If the setting can be without a limit, that is at the right end of the track, whichever value is stored for it.
    """

    def __init__(
        self,
        setting: Setting,
        get: Callable[[], Any],
        set: Callable[[Any], object],
        gesture: Gesture | None = None,
        values: Live[Sequence[float]] = (),
        label: str = "",
    ) -> None:
        if setting.doubled:
            setting, get, set = _doubled(setting, get, set)
        self.setting = setting
        self._get, self._set = get, set
        self._values = values
        self._label = label or setting.label
        self.gesture = gesture
        self.tip = tip_for(setting)

    def height(self, ruler: Ruler, width: float) -> float:
        return 36

    def share(self) -> float:
        return self._share_of(float(self._get()))

    @property
    def _numbers_end(self) -> float:
        """The place on the track of the highest number."""
        return 1 if self.setting.no_limit is None else LIMITED_SHARE

    def _share_of(self, value: float) -> float:
        if values := now(self._values):
            return min(range(len(values)), key=lambda index: abs(values[index] - value)) / max(len(values) - 1, 1)
        if value == self.setting.no_limit:
            return 1
        low, high = slider_range(self.setting)
        share = max(min(value, high) - low, 0) / (high - low or 1)
        return self._numbers_end * (math.pow(share, 1 / CURVE) if self.setting.curved else share)

    def move_to(self, share: float) -> bool:
        """Set the value to the round number that is nearest to this place on the track."""
        if values := now(self._values):
            return self._change(values[round(share * (len(values) - 1))])
        if self.setting.no_limit is not None and share > (1 + LIMITED_SHARE) / 2:
            return self._change(self.setting.no_limit)
        low, high = slider_range(self.setting)
        share = min(share / self._numbers_end, 1)
        value = low + (high - low) * (share**CURVE if self.setting.curved else share)
        if 0 < share < 1:
            places = -math.floor(math.log10((high - low) / 40 or 1))
            value = round(float(f"{value:.2g}"), places + 2) if self.setting.curved else round(value, places)
        return self._change(min(max(round(value) if self.setting.kind == "whole" else value, low), high))

    def shown(self) -> str:
        """The value and its unit, as the player reads them. World units are left to the tooltip."""
        value = self._get()
        unit = "" if self.setting.unit in WORLD_UNITS else self.setting.unit
        if value == self.setting.no_limit:
            return NO_LIMIT
        if self.setting.at_zero and not value:
            return self.setting.at_zero
        figure = self._figure(value)
        return f"{figure} {unit}" if unit[:1].isalpha() else figure + unit

    def _figure(self, value: float) -> str:
        if self.setting.kind == "whole" or abs(value) >= 100 or (self.setting.high >= 100 and value == round(value)):
            return f"{value:,.0f}"
        return f"{value:.2f}" if value == round(value, 2) or abs(value) >= 1 else plain_decimal(value)

    def state(self) -> object:
        return self._get(), super().state()

    def show(self, element: Element) -> None:
        shown = self.shown()
        right = element.size.x
        width = element.ui.ruler.measure(shown, *font_of("@note"))
        if element.hovered and not element.held:  # shows that the value can be clicked
            element.button(shown, (right - width - 10, 0, width + 10, 19), "@value")
        else:
            element.label(shown, (right - 5, 9), "@note", anchor="midright")
        room = right - width - 14
        taken = element.label(self.label, (0, 9), colour=ACCENT if element.focused else None, room=room)
        if not self.setting.live and taken + 55 < room:
            element.label("at reset", (taken + 8, 10), "@small")
        self.show_track(element, 27)

    def press(self, element: Element, at: pygame.Vector2) -> None:
        if at.y > 18:
            super().press(element, at)
        elif at.x > element.size.x - 90:
            self.activate(element)

    def activate(self, element: Element) -> None:
        value = self._get()
        words = plain_decimal(value, 6) if isinstance(value, float) else str(value)
        if value == self.setting.no_limit:
            words = NO_LIMIT
        element.ui.edit(element, (element.size.x - 90, -3, 90, 24), words, self._enter, None)

    def _enter(self, words: str) -> None:
        value = self._typed_value(words.strip())
        if (values := now(self._values)) and value not in values:
            allowed = ", ".join(f"{each:g}" for each in values)
            raise InputError(f"{self.label} must be one of {allowed}, not {brief(value)}.")
        with one_gesture(self.gesture):
            self._change(value)

    def _typed_value(self, words: str) -> Value:
        """A comma is a decimal point, except between the thousands of a large number."""
        setting = self.setting
        if setting.no_limit is not None and words.lower() == NO_LIMIT.lower():
            return setting.no_limit
        words = words.removesuffix(setting.unit).strip()
        thousands = setting.high >= 1000 and re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", words)
        as_shown = dataclasses.replace(setting, name=self.label, no_limit=None)  # for the words of an error
        value = as_shown.check(words.replace(",", "" if thousands else "."))
        if value == setting.no_limit == 0:
            raise InputError(f'{self.label} must be above 0, or "{NO_LIMIT}".')
        return value

    def _change(self, value: Value) -> bool:
        checked = self.setting.check(value)
        if changed := bool(checked != self._get()):
            self._set(checked)
        return changed


def _doubled(
    radius: Setting, get: Callable[[], Any], set: Callable[[Any], object]
) -> tuple[Setting, Callable[[], Any], Callable[[Any], object]]:
    """The declaration, the getter and the setter of the width that goes with a radius."""
    width = dataclasses.replace(
        radius, help="From one side to the other.", low=2 * radius.low, high=2 * radius.high, doubled=False
    )
    return width, lambda: 2 * get(), lambda value: set(value / 2)


class TextField(Control):
    """A labelled line of text that the player can edit.

    `set` may refuse the text with an `InputError`. If the player ended with Enter, `on_enter` is called afterwards.
    """

    takes_focus = True

    def __init__(
        self,
        label: str,
        get: Callable[[], str],
        set: Callable[[str], object],
        tip: str = "",
        on_enter: Callable[[], object] | None = None,
    ) -> None:
        self._label = label
        self._get, self._set = get, set
        self._on_enter = on_enter
        self.tip = tip

    def state(self) -> str:
        return self._get()

    def show(self, element: Element) -> None:
        element.label(self.label, element.area.midleft)
        element.button(self._get(), self._field(element), "@field", margin=18)

    def activate(self, element: Element) -> None:
        element.ui.edit(element, self._field(element), self._get(), self._set, self._on_enter)

    def _field(self, element: Element) -> pygame.FRect:
        left = min(element.ui.ruler.measure(self.label, *font_of("label")) + 14, element.size.x / 2)
        return pygame.FRect(left, 0, element.size.x - left, element.size.y)
