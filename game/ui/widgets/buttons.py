"""Controls that are clicked: buttons, rows of them, and switches."""

import functools
import math
from collections.abc import Callable, Iterator, Sequence

import pygame

from game.render.palette import ACCENT, DIM, FIELD
from game.ui.input.keys import KEYS, as_printed
from game.ui.widgets.control import SMALLEST_TYPE, Control, Element, Live, now
from game.ui.widgets.control import Action as Action
from game.ui.widgets.manager import font_of
from game.ui.widgets.pen import GAP, Ruler

TEXT_MARGIN = 6  # points of a button's width that its label leaves free


def _naming_key(tip: str, key: str) -> str:
    """A tooltip that ends with the hotkey, given by its name in the key table or as it is to be shown."""
    if key in KEYS:
        return f"{tip or KEYS[key].help}  [{as_printed(KEYS[key].labels)}]"
    return f"{tip}  [{as_printed(key)}]".strip() if key else tip


class Clickable(Control):
    """Runs a function, or the action that the scene has bound to a name in the key table."""

    takes_focus = True

    def __init__(
        self,
        label: Live[str],
        action: str | Action,
        tip: str = "",
        icon: Live[str] = "",
        selected: Live[bool] = False,
        enabled: Live[bool] = True,
        key: str = "",
    ) -> None:
        self._label = label
        self.action = action
        self.tip = _naming_key(tip, action if isinstance(action, str) else key)
        self.icon = icon
        self.selected = selected
        self.enabled = enabled

    def state(self) -> object:
        return self.label, now(self.icon), now(self.selected), now(self.enabled)

    def activate(self, element: Element) -> None:
        if now(self.enabled):
            element.ui.click(self, self.action)


class Button(Clickable):
    """A push button, drawn by pygame_gui's `UIButton`."""

    styles = ("", "@selected")  # the theme's style when not selected, and when selected

    def width(self, ruler: Ruler, squeeze: int) -> float:
        if squeeze and now(self.icon):
            return 30
        return max(ruler.measure(self.label, *font_of("@selected")) + (14 if squeeze else 22), 40 if squeeze else 56)

    def show(self, element: Element) -> None:
        """Show the icon and the label if both fit well, else the label if it fits, else the icon."""
        style = self.styles[bool(now(self.selected))]
        words = self.label
        icon = now(self.icon)
        width = element.ui.ruler.measure(words, *font_of(style, "button"))
        room = element.size.x - TEXT_MARGIN
        if icon and (width > room or room < 28):
            words = ""
        elif room <= max(width + 34, 90):
            icon = ""
        press = functools.partial(self.activate, element)
        margin = 0 if self.styles[0] else TEXT_MARGIN
        element.button(words, element.area, style, press, icon, bool(now(self.enabled)), margin)

    def release(self, element: Element, inside: bool) -> None:
        """Do nothing: the `UIButton` reports the click."""


class IconButton(Button):
    """A button that shows only its icon in a bar, however much room there is."""

    def width(self, ruler: Ruler, squeeze: int) -> float:
        return 30


class Row(Control):
    """Controls side by side, in equal widths."""

    def __init__(self, *controls: Control) -> None:
        self.controls = controls

    def height(self, ruler: Ruler, width: float) -> float:
        return max((each.height(ruler, self._share_of(width)) for each in self.controls), default=0)

    def width(self, ruler: Ruler, squeeze: int) -> float:
        return (max((each.width(ruler, squeeze) for each in self.controls), default=0) + GAP) * len(self.controls)

    def parts(self, area: pygame.FRect) -> Iterator[tuple[Control, pygame.FRect]]:
        width = self._share_of(area.width)
        for place, control in enumerate(self.controls):
            yield from control.parts(pygame.FRect(area.x + place * (width + GAP), area.y, width, area.height))

    def _share_of(self, width: float) -> float:
        return (width + GAP) / max(len(self.controls), 1) - GAP


class _WrappingRow(Control):
    """Buttons spread evenly over as many rows as it takes to show every label whole."""

    def __init__(self, buttons: Sequence[Button], most_per_row: int) -> None:
        self._buttons = buttons
        self._most_per_row = most_per_row
        self._rows: list[Row] = []

    def height(self, ruler: Ruler, width: float) -> float:
        """This also divides the buttons into rows, because `parts` has no ruler."""
        buttons = self._buttons
        widest = max(ruler.measure(each.label, SMALLEST_TYPE, bold=True) for each in buttons) + TEXT_MARGIN
        per_row = min(max((width + GAP) // (widest + GAP), 1), self._most_per_row)
        length = math.ceil(len(buttons) / math.ceil(len(buttons) / per_row))
        self._rows = [Row(*buttons[start : start + length]) for start in range(0, len(buttons), length)]
        return sum(row.height(ruler, width) + GAP for row in self._rows) - GAP

    def parts(self, area: pygame.FRect) -> Iterator[tuple[Control, pygame.FRect]]:
        step = (area.height + GAP) / len(self._rows)
        for place, row in enumerate(self._rows):
            yield from row.parts(pygame.FRect(area.x, area.y + place * step, area.width, step - GAP))


def choices(
    labels: Sequence[str],
    get: Callable[[], int],
    set: Callable[[int], object],
    tips: Sequence[str] = (),
    per_row: int = 4,
) -> list[Control]:
    """Radio buttons, at most `per_row` in a row. `get` returns the index of the selected one."""

    def button(index: int) -> Button:
        tip = tips[index] if tips else ""
        return Button(labels[index], functools.partial(set, index), tip, selected=lambda: get() == index)

    buttons = [button(index) for index in range(len(labels))]
    return [_WrappingRow(buttons, per_row)] if buttons else []


class Switch(Control):
    """Turns something on or off."""

    takes_focus = True

    def __init__(
        self, label: str, get: Callable[[], object], set: Callable[[bool], object], tip: str = "", key: str = ""
    ) -> None:
        self._label = label
        self._get = get
        self._set = set
        self.tip = _naming_key(tip, key)

    def height(self, ruler: Ruler, width: float) -> float:
        return 24

    def state(self) -> bool:
        return bool(self._get())

    def show(self, element: Element) -> None:
        on = self.state()
        right, y = element.area.midright
        element.label(self.label, (0, y), colour=ACCENT if element.focused else None, room=right - 40)
        element.button("", (right - 34, y - 9, 34, 18), "@on" if on else "@off")
        knob = (right - (15 if on else 31), y - 6, 12, 12)
        element.picture(lambda pen: pen.dot((6, 6), 6, FIELD if on else DIM), knob)

    def activate(self, element: Element) -> None:
        element.ui.click(self, lambda: self._set(not self.state()))
