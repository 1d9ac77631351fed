"""Controls that are clicked: buttons, rows of them, and switches."""

import functools
import math
from collections.abc import Callable, Iterator, Sequence

import pygame

from game.render.palette import ACCENT, CONTROL, DIM, FIELD, PANEL, RAISED, TEXT, mix
from game.ui.input.keys import KEYS
from game.ui.widgets.control import Control, Element, Live, now
from game.ui.widgets.pen import GAP, Pen, Ruler

Action = Callable[[], object]


def _naming_key(tip: str, key: str) -> str:
    """A tooltip that ends with the hotkey, given by its name in the key table or as it is to be shown."""
    if key in KEYS:
        return f"{tip or KEYS[key].help}  [{KEYS[key].label}]"
    return f"{tip}  [{key}]".strip() if key else tip


class Button(Control):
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

    def width(self, ruler: Ruler, squeeze: int) -> float:
        if squeeze and now(self.icon):
            return 30
        return max(ruler.measure(self.label, 13, bold=True) + (14 if squeeze else 22), 40 if squeeze else 56)

    def state(self) -> object:
        return self.label, now(self.icon), now(self.selected), now(self.enabled)

    def paint(self, pen: Pen) -> None:
        """Show the icon and the label if it is wide, else the label if that fits, else the icon."""
        selected, icon = now(self.selected), now(self.icon)
        face, ink = (ACCENT, FIELD) if selected else (CONTROL, TEXT)
        if not now(self.enabled):
            face, ink = mix(PANEL, CONTROL, 0.5), mix(PANEL, DIM, 0.6)
        elif pen.hovered or pen.focused:
            face = mix(ACCENT, TEXT, 0.3) if selected else RAISED
        pen.box(pen.area, face, outline=(TEXT if selected else ACCENT) if pen.focused else None)
        (x, y), room = pen.area.center, pen.area.width - 6
        width = pen.measure(self.label, 13, selected)
        if icon and (width > room or room < 28):
            pen.icon(icon, (x, y), ink, 14)
            return
        if icon and room > max(width + 34, 90):
            pen.icon(icon, (x - width / 2 - 3, y), ink, 14)
            x += 11
        size = next((size for size in (13, 12) if pen.measure(self.label, size, selected) <= room), 11)
        pen.text(self.label, (x, y), ink, size, selected, "center", room)

    def activate(self, element: Element) -> None:
        if now(self.enabled):
            element.ui.speaker.play("click")
            element.ui.dismiss_by(self)
            element.ui.act(self.action)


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


def choices(
    labels: Sequence[str],
    get: Callable[[], int],
    set: Callable[[int], object],
    tips: Sequence[str] = (),
    per_row: int = 4,
) -> list[Control]:
    """Evenly filled rows of buttons, of which the one whose index `get` gives is lit."""

    def button(index: int) -> Button:
        tip = tips[index] if tips else ""
        return Button(labels[index], functools.partial(set, index), tip, selected=lambda: get() == index)

    buttons = [button(index) for index in range(len(labels))]
    length = math.ceil(len(buttons) / math.ceil(len(buttons) / per_row)) if buttons else 1
    return [Row(*buttons[start : start + length]) for start in range(0, len(buttons), length)]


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

    def paint(self, pen: Pen) -> None:
        on, (right, y) = self.state(), pen.area.midright
        pen.text(self.label, (0, y), ACCENT if pen.focused else TEXT, room=right - 40)
        pen.box((right - 34, y - 9, 34, 18), mix(ACCENT if on else RAISED, TEXT, 0.15 * pen.hovered), 9)
        pen.dot((right - (9 if on else 25), y), 6, FIELD if on else DIM)

    def activate(self, element: Element) -> None:
        element.ui.speaker.play("click")
        self._set(not self.state())
