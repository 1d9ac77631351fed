"""The My worlds screen: a card for each world on the shelf, the folder where changed worlds are autosaved."""

import contextlib
import functools
import time

import pygame

from game.scenes.common.cards.card import Card, PictureSteps
from game.scenes.common.cards.grid import CardGridScene
from game.scenes.common.cards.layouts import Cell, Pages
from game.scenes.sandbox.autosave import picture_of
from game.scenes.sandbox.opening import open_entry
from game.sim.base.errors import InputError
from game.storage.flock import saves, shelf
from game.ui import Action, Button, Control, Dialog, Layout, Text, TextField

LIMIT_HINT = f"The newest {shelf.MOST_UNNAMED} are kept, and every one that you name"
NO_WORLDS = "Nothing here yet. Change any world, and it is kept here by itself."


class SavedWorldCard(Card):
    """A world on the shelf, with the time at which it was saved."""

    def __init__(self, entry: shelf.ShelfEntry, action: Action) -> None:
        about = time.strftime("%Y-%m-%d, %H:%M", time.localtime(entry.saved_at))
        if not entry.named:
            about += ". Not named yet."
        super().__init__(entry.title, about, action)
        self._entry = entry

    def make_picture(self, colour_blind: bool) -> PictureSteps:
        """Load the picture that was saved with the world. If there is none, load the world and draw it."""
        yield None
        picture = None
        try:
            picture = pygame.image.load(self._entry.picture_path)
        except (OSError, pygame.error):
            with contextlib.suppress(InputError):  # the player is told what is wrong on opening the world
                picture = picture_of(saves.load(self._entry.path, missing_ok=True).simulation)
        yield picture


class MyWorldsScene(CardGridScene):
    """Shows the saved worlds a page at a time, the newest first."""

    def __init__(self) -> None:
        super().__init__(Pages(button_height=26))

    def enter(self) -> None:
        self.page = 0
        self._read()

    def actions(self) -> dict[str, Action]:
        return {**super().actions(), "undo": self._bring_back}

    def layout(self) -> Layout:
        def page_button(label: str, page: int) -> Button:
            return Button(label, functools.partial(self._show_page, page), enabled=self.has_page(page))

        controls: list[Control] = []
        if self._deleted:
            controls.append(Button("Undo delete", "undo", f"Bring back {self._deleted[0].title}", "undo"))
        if self.page_count > 1:
            position = Text(f" {self.page + 1} of {self.page_count} ")
            controls += [page_button("Newer", self.page - 1), position, page_button("Older", self.page + 1)]
        return Layout("My worlds", controls=controls, hint=LIMIT_HINT, board=self.board)

    def empty_message(self) -> tuple[Control, float]:
        return Text(NO_WORLDS, size=16, centred=True), 30

    def _read(self) -> None:
        """Read the shelf again, and stay on the same page."""
        self._entries = shelf.entries()
        self._deleted = shelf.deleted()
        self._show_page(self.page)

    def _show_page(self, page: int) -> None:
        self.show_cards(self._entries, self._cell, page)

    def _cell(self, entry: shelf.ShelfEntry) -> Cell:
        buttons = [
            Button("Rename", functools.partial(self._ask_name, entry), "A named world is never dropped", "pencil"),
            Button("Duplicate", functools.partial(self._duplicate, entry), "Keep a copy as it is now", "copy"),
            Button("Delete", functools.partial(self._delete, entry), "It can be brought back", "trash"),
        ]
        return Cell(SavedWorldCard(entry, functools.partial(self._open, entry)), buttons=buttons)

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
        dialog = Dialog(
            "Name this world", [TextField("Name", lambda: name, typed, on_enter=rename)], buttons, typing=True
        )
        self.ui.open(dialog)

    def _duplicate(self, entry: shelf.ShelfEntry) -> None:
        shelf.duplicate(entry)
        self.page = 0
        self._read()

    def _delete(self, entry: shelf.ShelfEntry) -> None:
        shelf.delete(entry)
        self.ui.toast(f"Deleted {entry.title}. Undo brings back the last {shelf.MOST_DELETED} deleted")
        self._read()

    def _bring_back(self) -> None:
        if not self._deleted:
            raise InputError("No world has been deleted.")
        self.ui.toast(f"Brought back {shelf.restore(self._deleted[0]).title}")
        self._read()
