"""The colour picker: one row with a swatch, which unfolds into hue, saturation, brightness and a code."""

import colorsys
import functools
from collections.abc import Callable
from typing import Any

import pygame

from game.render.palette import ACCENT, RAISED, rgb
from game.sim.base.settings import Setting
from game.ui.widgets.control import Control, Element
from game.ui.widgets.panels import Fold
from game.ui.widgets.pen import Pen
from game.ui.widgets.sliders import Gesture, Slider, TextField, one_gesture

_CHANNELS = (
    Setting("hue", 0, "Where it lies in the rainbow.", 0, 360, "°"),
    Setting("saturation", 0, "From grey to the pure colour.", 0, 100, "%"),
    Setting("brightness", 0, "From black to full light.", 0, 100, "%"),
)
_STRIPES = 48


def _code(channels: list[float]) -> str:
    shares = (value / each.high for value, each in zip(channels, _CHANNELS, strict=True))
    return "#" + "".join(f"{round(255 * each):02X}" for each in colorsys.hsv_to_rgb(*shares))


class ColourPicker(Fold):
    """A row that shows a colour. A click on the hex code edits it, and a click elsewhere opens the sliders."""

    def __init__(
        self,
        setting: Setting,
        label: str,
        get: Callable[[], Any],
        set: Callable[[Any], object],
        gesture: Gesture | None,
    ) -> None:
        super().__init__(setting.name, len(_CHANNELS) + 1)
        self._setting = setting
        self._label = label
        self.tip = setting.help
        self._get = get
        self._set = set
        self.gesture = gesture
        self._channels = [0.0, 0.0, 0.0]
        self._on_code = False

    def rows(self) -> list[Control]:
        """This row, followed by the rows that it shows and hides."""
        return [self, *(_Channel(self, index) for index in range(3)), TextField("Hex", self._get, self._enter)]

    def channels(self) -> list[float]:
        """The hue, saturation and brightness.

        The last values are kept for as long as they give the current colour. They cannot always be worked out from it:
        grey has no hue, and black has no saturation.
        """
        if _code(self._channels) != self._get():
            shares = colorsys.rgb_to_hsv(*(each / 255 for each in rgb(self._get())))
            self._channels = [share * each.high for share, each in zip(shares, _CHANNELS, strict=True)]
        return self._channels

    def with_channel(self, index: int, value: float) -> list[float]:
        return [value if place == index else each for place, each in enumerate(self.channels())]

    def change(self, index: int, value: float) -> None:
        self._channels = self.with_channel(index, value)
        if _code(self._channels) != self._get():
            self._set(_code(self._channels))

    def state(self) -> object:
        return self._get(), self.is_open

    def show(self, element: Element) -> None:
        right, y = element.area.midright
        taken = element.label(self.label, (0, y), colour=ACCENT if element.focused else None, room=right - 130)
        self.show_chevron(element, taken + 12)
        swatch = pygame.FRect(right - 104, y - 9, 34, 18)
        element.picture(lambda pen: pen.box(pen.area, rgb(self._get()), 5, RAISED), swatch)
        element.label(self._get(), (right - 5, y), "@note", anchor="midright")

    def press(self, element: Element, at: pygame.Vector2) -> None:
        self._on_code = at.x > element.size.x - 66

    def release(self, element: Element, inside: bool) -> None:
        if inside and self._on_code:
            element.ui.edit(element, (element.size.x - 90, 0, 90, element.size.y), self._get(), self._enter, None)
        elif inside:
            self.activate(element)

    def _enter(self, words: str) -> None:
        code = self._setting.check("#" + words.strip().removeprefix("#"))
        if code != self._get():
            with one_gesture(self.gesture):
                self._set(code)


class _Channel(Slider):
    """The slider for hue, saturation or brightness. Its track shows the colours that it would give."""

    def __init__(self, picker: ColourPicker, index: int) -> None:
        change = functools.partial(picker.change, index)
        super().__init__(_CHANNELS[index], lambda: round(picker.channels()[index]), change, picker.gesture)
        self._picker = picker
        self._index = index

    def state(self) -> object:
        return tuple(self._picker.channels())

    def show_line(self, element: Element, line: pygame.FRect) -> None:
        element.picture(self.paint, line)

    def paint(self, pen: Pen) -> None:
        width = pen.area.width / _STRIPES
        for stripe in range(_STRIPES):
            value = stripe / (_STRIPES - 1) * self.setting.high
            channels = self._picker.with_channel(self._index, value) if self._index else [value, 80, 100]
            pen.box((stripe * width, 0, width, pen.area.height), rgb(_code(channels)), 0)
