"""Cards that stop play to ask something, and banners that do not."""

import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import pygame

from game.render.palette import TEXT, Colour
from game.ui.input.keys import as_printed
from game.ui.widgets.buttons import Button, Row
from game.ui.widgets.control import Action, Control, Element, Host
from game.ui.widgets.manager import font_of
from game.ui.widgets.panels import MARGIN, Column, Panel, stack_height, unfolded
from game.ui.widgets.pen import Ruler
from game.ui.widgets.readouts import Meter, Text

WORK_SLICE = 0.04  # seconds of a long job in each frame
_PADDING, _BUTTON_HEIGHT = 22, 34
KEY_COLUMN = 160  # points


@dataclass(eq=False)
class Dialog:
    """What a card says. Each of its `buttons` closes it and then acts; Esc closes it and calls `on_escape`."""

    title: str
    rows: Sequence[Control] = ()
    buttons: Sequence[Button] = ()
    modal: bool = True  # False: a banner at the top of the view, under which play goes on
    colour: Colour = TEXT
    width: float = 420
    on_escape: Action | None = None
    on_frame: Action | None = None
    typing: bool = False  # what the player types goes straight to its first `Entry`


class Opener(Protocol):
    """The part of the interface that shows dialogs."""

    def open(self, dialog: Dialog) -> None: ...
    def close(self, dialog: Dialog | None = None) -> None: ...


def build_dialog(ui: Host, dialog: Dialog, view: pygame.FRect, layer: int) -> list[Panel]:
    """A dialog's panels, from the lowest to the highest. Its rows scroll if the window is too low for them."""
    room = (ui.area if dialog.modal else view).inflate(-24, -24)
    width = min(dialog.width, room.width)
    inner = width - 2 * _PADDING
    title = Text(dialog.title, dialog.colour, 20, bold=True, centred=True)
    head = _PADDING - 4 + (min(title.height(ui.ruler, inner), 60) + 8 if dialog.title else 0)
    foot = _PADDING + _BUTTON_HEIGHT + 8 if dialog.buttons else _PADDING - 10
    body = min(stack_height(unfolded(ui, dialog.rows), ui.ruler, inner + 2 * MARGIN), room.height - head - foot)

    area = pygame.FRect(0, 0, width, head + body + foot)
    area.midtop = room.centerx, room.centery - area.height / 2 if dialog.modal else room.top
    panels = [Panel(ui, ui.area, layer, "@shade")] if dialog.modal else []
    card = Panel(ui, area, layer + 2, "@card")
    left = area.x + _PADDING
    card.put(title, pygame.FRect(left, area.y + _PADDING - 4, inner, head - _PADDING - 4))
    buttons = pygame.FRect(0, 0, min(inner, 190 * len(dialog.buttons)), _BUTTON_HEIGHT)
    card.put(Row(*dialog.buttons), buttons.move_to(midbottom=(area.centerx, area.bottom - _PADDING)))
    rows = pygame.FRect(left - MARGIN, area.y + head, inner + 2 * MARGIN, max(body, 1))
    return [*panels, card, Column(ui, rows, layer + 4, dialog.rows)]


def confirm(ui: Opener, title: str, message: str, verb: str, on_yes: Action) -> None:
    """Ask before doing something that cannot be undone."""
    buttons = Button(verb, on_yes, selected=True), Button("Cancel", lambda: None, key="Esc")
    ui.open(Dialog(title, [Text(message, size=14, centred=True)], buttons))


def progress(
    ui: Opener, title: str, work: Iterator[float], on_done: Action | None = None, on_cancel: Action | None = None
) -> None:
    """Do a long job a slice a frame, under a card that can cancel it. `work` yields the share done, from 0 to 1.

    A job that ends within its first slice shows no card.
    """
    share = 0.0

    def cancel() -> None:
        if isinstance(work, Generator):
            work.close()
        if on_cancel:
            on_cancel()

    def advance() -> bool:
        """Work for one slice, and return whether there is more to do."""
        nonlocal share
        deadline, unfinished = time.perf_counter() + WORK_SLICE, False
        try:
            for share in work:  # noqa: B007 (the meter reads it)
                if unfinished := time.perf_counter() > deadline:
                    break
        finally:
            if not unfinished:
                ui.close(card)
        if on_done and not unfinished:
            on_done()
        return unfinished

    card = Dialog(
        title, [Meter(lambda: share)], [Button("Cancel", cancel, key="Esc")], on_escape=cancel, on_frame=advance
    )
    if advance():
        ui.open(card)


@dataclass(eq=False)
class _KeyLine(Control):
    key: str
    meaning: str

    @property
    def label(self) -> str:
        return f"{self.key}: {self.meaning}"

    def height(self, ruler: Ruler, width: float) -> float:
        return 20

    def show(self, element: Element) -> None:
        width = element.ui.ruler.measure(self.key, *font_of("@key")) + 16
        cap = pygame.FRect(max(KEY_COLUMN - width, 0), 0, width, element.size.y)
        element.button(self.key, cap, "@key")
        element.label(self.meaning, (cap.right + 10, cap.centery), "@note", TEXT, room=element.size.x - cap.right - 10)


def help_card(lines: Sequence[tuple[str, str]]) -> Dialog:
    """The keys and gestures, in two columns."""
    cells: list[Control] = [
        *(_KeyLine(as_printed(key), meaning) for key, meaning in lines),
        *[Row()] * (len(lines) % 2),
    ]
    half = len(cells) // 2
    rows = [Row(left, right) for left, right in zip(cells[:half], cells[half:], strict=True)]
    return Dialog("Keys", rows, [Button("Close", lambda: None, key="Esc")], width=860)
