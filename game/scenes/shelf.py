"""My worlds: the shelf of everything that the player has changed."""

import contextlib
import dataclasses
import functools
import math
import time
from collections.abc import Iterator

import pygame

from game.scenes.gallery import CAPTION, Card
from game.scenes.sandbox.keeper import picture_of
from game.scenes.sandbox.opening import open_entry
from game.scenes.scene import Scene
from game.sim.base.errors import InputError
from game.storage.flock import saves, shelf
from game.storage.toml import scenarios
from game.ui import Action, Button, Control, Dialog, Entry, Layout, Row, Text

COLUMNS, ROWS = 4, 2
_MARGIN, _GAP, _BUTTONS = 24, 14, 32  # points
LIMIT = f"The newest {shelf.MOST_UNNAMED} are kept, and every one that you name"
EMPTY = "Nothing here yet. Change any world, and it is kept here by itself."


class ShelfScene(Scene):
    """A page of cards at a time, the newest first."""

    def enter(self) -> None:
        self._page = 0
        self._read()

    def actions(self) -> dict[str, Action]:
        return {**super().actions(), "undo": self._bring_back}

    def layout(self) -> Layout:
        def turn(label: str, pages: int) -> Button:
            return Button(label, functools.partial(self._turn, pages), enabled=0 <= self._page + pages < self._pages)

        back = f"Bring back {self._deleted[0].title}" if self._deleted else ""
        paging = [turn("Newer", -1), Text(f" {self._page + 1} of {self._pages} "), turn("Older", 1)]
        controls = [*[Button("Undo delete", "undo", back, "undo")] * bool(back), *paging * (self._pages > 1)]
        return Layout("My worlds", controls=controls, hint=LIMIT, board=self._board)

    def update(self, seconds: float) -> None:
        """One picture a frame, so that the shelf answers at once."""
        if self._unpictured:
            entry, card = self._unpictured.pop(0)
            try:
                card.picture = pygame.image.load(entry.picture_path)
            except (OSError, pygame.error):
                with contextlib.suppress(InputError):  # opening it will say what is wrong
                    card.picture = picture_of(saves.load(entry.path, missing_ok=True).simulation)

    @property
    def _pages(self) -> int:
        return max(math.ceil(len(self._entries) / (COLUMNS * ROWS)), 1)

    def _read(self) -> None:
        self._entries, self._deleted = shelf.entries(), shelf.deleted()
        self._turn(0)

    def _turn(self, pages: int) -> None:
        self._page, blank = min(self._page + pages, self._pages - 1), scenarios.load("empty")
        self._cards = []
        for entry in self._entries[self._page * COLUMNS * ROWS :][: COLUMNS * ROWS]:
            when = time.strftime("%Y-%m-%d, %H:%M", time.localtime(entry.saved_at))
            words = dataclasses.replace(blank, title=entry.title, about=when + ". Not named yet." * (not entry.named))
            self._cards.append((entry, Card(words, functools.partial(self._open, entry))))
        self._unpictured = list(self._cards)
        self.ui.refresh()

    def _board(self, view: pygame.FRect) -> Iterator[tuple[Control, pygame.FRect]]:
        if not self._cards:
            yield Text(EMPTY, size=16, centred=True), pygame.FRect(0, 0, view.width, 30).move_to(center=view.center)
        room = view.inflate(_GAP - 2 * _MARGIN, _GAP - 2 * _MARGIN)
        width = room.width / COLUMNS
        height = min(room.height / ROWS, width / 1.5 + CAPTION + _BUTTONS)
        for place, (entry, card) in enumerate(self._cards):
            row, column = divmod(place, COLUMNS)
            cell = pygame.FRect(room.x + column * width, room.y + row * height, width, height).inflate(-_GAP, -_GAP)
            yield card, cell.move_to(height=cell.height - _BUTTONS, topleft=cell.topleft)
            buttons = Row(
                Button("Rename", functools.partial(self._ask_name, entry), "A named world is never dropped", "pencil"),
                Button("Duplicate", functools.partial(self._duplicate, entry), "Keep a copy as it is now", "copy"),
                Button("Delete", functools.partial(self._delete, entry), "It can be brought back", "trash"),
            )
            yield buttons, pygame.FRect(cell.x, cell.bottom - _BUTTONS + 6, cell.width, _BUTTONS - 6)

    def _open(self, entry: shelf.ShelfEntry) -> None:
        self.go(open_entry(shelf.read(entry.id) or entry))

    def _ask_name(self, entry: shelf.ShelfEntry) -> None:
        name = entry.title

        def typed(words: str) -> None:
            nonlocal name
            name = shelf.check_name(words)

        def rename() -> None:
            self.ui.close(dialog)
            shelf.rename(entry, name)
            self._read()

        buttons = Button("Rename", rename, selected=True), Button("Cancel", lambda: None, key="Esc")
        dialog = Dialog("Name this world", [Entry("Name", lambda: name, typed, on_enter=rename)], buttons, typing=True)
        self.ui.open(dialog)

    def _duplicate(self, entry: shelf.ShelfEntry) -> None:
        shelf.duplicate(entry)
        self._page = 0
        self._read()

    def _delete(self, entry: shelf.ShelfEntry) -> None:
        shelf.delete(entry)
        self.ui.toast(f"Deleted {entry.title}. Undo brings it back, for {shelf.DELETED_DAYS} days")
        self._read()

    def _bring_back(self) -> None:
        if not self._deleted:
            raise InputError("No world has been deleted.")
        self.ui.toast(f"Brought back {shelf.restore(self._deleted[0]).title}")
        self._read()
