"""Dialogs. A card is modal: it stops play to ask something. A banner is not, so play goes on under it."""

import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import pygame

from game.render.palette import TEXT, Colour
from game.ui.widgets.buttons import Button, Row
from game.ui.widgets.control import Action, Control, Host
from game.ui.widgets.panels import PANEL_MARGIN, Column, Panel, stack_height, unfolded
from game.ui.widgets.readouts import Meter, Text

WORK_SLICE = 0.04  # seconds of a long job in each frame
_PADDING = 22
_BUTTON_HEIGHT = 34


@dataclass(eq=False)
class Dialog:
    """The contents of a dialog. Each of its `buttons` closes it and then acts. Esc closes it and calls `on_escape`."""

    title: str
    rows: Sequence[Control] = ()
    buttons: Sequence[Button] = ()
    modal: bool = True  # False: a banner at the top of the view, under which play goes on
    colour: Colour = TEXT
    width: float = 420
    on_escape: Action | None = None
    on_frame: Action | None = None  # called in each frame while this dialog is on top
    typing: bool = False  # what the player types goes straight to its first `TextField`


class Opener(Protocol):
    """The part of the interface that shows dialogs."""

    @property
    def dialog(self) -> Dialog | None: ...
    def open(self, dialog: Dialog) -> None: ...
    def close(self, dialog: Dialog | None = None) -> None: ...


def build_dialog(ui: Host, dialog: Dialog, view: pygame.FRect, layer: int) -> list[Panel]:
    """Build a dialog's panels, from the lowest to the highest. The rows scroll if the window is too short for them."""
    room = (ui.area if dialog.modal else view).inflate(-24, -24)
    width = min(dialog.width, room.width)
    inner = width - 2 * _PADDING
    title = Text(dialog.title, dialog.colour, 20, bold=True, centred=True)
    head = _PADDING - 4 + (min(title.height(ui.ruler, inner), 60) + 8 if dialog.title else 0)
    foot = _PADDING + _BUTTON_HEIGHT + 8 if dialog.buttons else _PADDING - 10
    body = min(stack_height(unfolded(ui, dialog.rows), ui.ruler, inner + 2 * PANEL_MARGIN), room.height - head - foot)

    area = pygame.FRect(0, 0, width, head + body + foot)
    area.midtop = room.centerx, room.centery - area.height / 2 if dialog.modal else room.top
    panels = [Panel(ui, ui.area, layer, "@shade")] if dialog.modal else []
    card = Panel(ui, area, layer + 2, "@card")
    left = area.x + _PADDING
    card.put(title, pygame.FRect(left, area.y + _PADDING - 4, inner, head - _PADDING - 4))
    buttons = pygame.FRect(0, 0, min(inner, 190 * len(dialog.buttons)), _BUTTON_HEIGHT)
    card.put(Row(*dialog.buttons), buttons.move_to(midbottom=(area.centerx, area.bottom - _PADDING)))
    rows = pygame.FRect(left - PANEL_MARGIN, area.y + head, inner + 2 * PANEL_MARGIN, max(body, 1))
    return [*panels, card, Column(ui, rows, layer + 4, dialog.rows)]


def confirm(ui: Opener, title: str, message: str, verb: str, on_yes: Action) -> None:
    """Ask before doing something that cannot be undone."""
    buttons = Button(verb, on_yes, selected=True), Button("Cancel", lambda: None, key="Esc")
    ui.open(Dialog(title, [Text(message, size=14, centred=True)], buttons))


def progress(
    ui: Opener, title: str, work: Iterator[float], on_done: Action | None = None, on_cancel: Action | None = None
) -> None:
    """Do a long job a little in each frame, while a card shows its progress and lets the player cancel.

    `work` yields the fraction that is done, from 0 to 1. A job that ends within its first time slice shows no card.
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
        deadline = time.perf_counter() + WORK_SLICE
        unfinished = False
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
