"""The Library's worlds: a card for each world on the shelf, the folder where changed worlds are autosaved."""

import contextlib
import functools
import time

import pygame

from game.scenes.common.cards.card import Card, PictureSteps
from game.scenes.common.cards.grid import CardGridScene
from game.scenes.common.cards.layouts import Cell
from game.scenes.sandbox.autosave import picture_of
from game.scenes.sandbox.opening import open_entry
from game.sim.base.errors import InputError
from game.storage.flock import saves, shelf
from game.ui import Action, Button, Control, Dialog, TextField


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


class WorldsSection:
    """Lists the saved worlds in the Library's `grid`, the newest first."""

    name = "Worlds"
    hint = f"The newest {shelf.MOST_UNNAMED} worlds are kept, and every one that you name"
    when_empty = "Nothing here yet. Change any world, and it is kept here by itself."

    def __init__(self, grid: CardGridScene) -> None:
        self._grid = grid
        self._deleted: list[shelf.ShelfEntry] = []

    def show(self, page: int) -> None:
        self._deleted = shelf.deleted()
        self._grid.show_cards(shelf.entries(), self._cell, page)

    def buttons(self) -> list[Control]:
        return []

    def last_deleted(self) -> str | None:
        return self._deleted[0].title if self._deleted else None

    def _cell(self, entry: shelf.ShelfEntry) -> Cell:
        buttons = [
            Button("Rename", functools.partial(self._ask_name, entry), "A named world is never dropped", "pencil"),
            Button("Duplicate", functools.partial(self._duplicate, entry), "Keep a copy as it is now", "copy"),
            Button("Delete", functools.partial(self._delete, entry), "It can be brought back", "trash"),
        ]
        return Cell(SavedWorldCard(entry, functools.partial(self._open, entry)), buttons=buttons)

    def _open(self, entry: shelf.ShelfEntry) -> None:
        self._grid.go(open_entry(shelf.read(entry.id) or entry))

    def _ask_name(self, entry: shelf.ShelfEntry) -> None:
        name = entry.title

        def typed(words: str) -> None:
            nonlocal name
            name = shelf.check_name(words)

        def rename() -> None:
            self._grid.ui.close(dialog)
            shelf.rename(entry, name)
            self.show(self._grid.page)

        buttons = Button("Rename", rename, selected=True), Button("Cancel", lambda: None, key="Esc")
        dialog = Dialog(
            "Name this world", [TextField("Name", lambda: name, typed, on_enter=rename)], buttons, typing=True
        )
        self._grid.ui.open(dialog)

    def _duplicate(self, entry: shelf.ShelfEntry) -> None:
        shelf.duplicate(entry)
        self.show(0)

    def _delete(self, entry: shelf.ShelfEntry) -> None:
        shelf.delete(entry)
        self._grid.ui.toast(f"Deleted {entry.title}. Bring back undoes that.")
        self.show(self._grid.page)

    def bring_back(self) -> None:
        if not self._deleted:
            raise InputError("No world has been deleted.")
        self._grid.ui.toast(f"Brought back {shelf.restore(self._deleted[0]).title}")
        self.show(self._grid.page)
