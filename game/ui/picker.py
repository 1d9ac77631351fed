"""A small file picker. pygame_gui's own can delete files, never confirms an overwrite, and crashes on odd names."""

import itertools
import os
from collections.abc import Callable, Sequence
from pathlib import Path

import pygame

from game.render.palette import ACCENT, CONTROL, DIM, FIELD, RAISED, TEXT
from game.sim.base.errors import InputError, brief
from game.storage.home import documents
from game.storage.paths import shown
from game.ui.interface import Interface
from game.ui.widgets.buttons import Button, Row
from game.ui.widgets.control import Control, Element
from game.ui.widgets.dialogs import Dialog, confirm
from game.ui.widgets.pen import Pen, Ruler
from game.ui.widgets.readouts import Text
from game.ui.widgets.sliders import TextField

MOST_ENTRIES = 20_000  # listed for one folder; the name of any other file can still be typed
_LINES = 10  # that are in sight at once
_LINE_HEIGHT = 26  # the height of one, in points
_PARENT = ".."


def pick_file(
    ui: Interface,
    title: str,
    suffixes: Sequence[str],
    on_pick: Callable[[Path], object],
    save_as: str = "",
    folder: Path | None = None,
) -> None:
    """Ask for a file to open. If `save_as` suggests a name, ask for a file to write instead.

    If `on_pick` raises an `InputError`, the picker comes back so that the player can choose again.
    """
    picker = Picker(ui, title, tuple(suffixes), on_pick, save_as)
    usable = (
        each for each in (folder, Picker.last_folder) if each and os.path.isdir(each) and os.access(each, os.R_OK)
    )
    with ui.reporting():  # if the folder cannot be listed, the player can still type a path
        picker.enter(next(usable, None) or documents())
    ui.open(picker.dialog)


class Picker(Control):
    """The list of a folder's entries, and the dialog round it. A click selects a line, and another click opens it."""

    last_folder: Path | None = None
    takes_focus = True
    _label = "Files"

    def __init__(
        self, ui: Interface, title: str, suffixes: tuple[str, ...], on_pick: Callable[[Path], object], save_as: str
    ) -> None:
        self._ui = ui
        self._suffixes = suffixes
        self._on_pick = on_pick
        self._saving = bool(save_as)
        self.name = save_as
        self.folder = Path(os.curdir)
        self.entries: list[tuple[bool, str]] = []  # (is a file, name), so that folders sort first
        self._chosen = -1
        self._top = 0.0
        rows = [
            Text(self._where, lines=1),
            self,
            TextField("Name", lambda: self.name, self._rename, "A name or a whole path; ~ is your home", self._submit),
            Row(
                Button("Save" if save_as else "Open", self._submit, selected=True),
                Button("Cancel", ui.close, key="Esc"),
            ),
        ]
        self.dialog = Dialog(title, rows, width=560, typing=True)

    def enter(self, folder: Path) -> None:
        """List a folder: its folders, and its files of the wanted kinds."""
        try:
            folder = Path(os.path.abspath(folder))
            with os.scandir(folder) as listing:
                found = [(not os.path.isdir(each), each.name) for each in itertools.islice(listing, MOST_ENTRIES)]
        except OSError as error:
            raise InputError(f"Cannot look in {shown(folder)}: {error.strerror}.") from error
        wanted = [(file, name) for file, name in found if name[0] != "." and (not file or self._suits(name))]
        self.entries = sorted(wanted, key=lambda entry: (entry[0], entry[1].lower()))
        if folder.parent != folder:
            self.entries.insert(0, (False, _PARENT))
        self.folder = folder
        self._chosen = -1
        self._top = 0

    def height(self, ruler: Ruler, width: float) -> float:
        return _LINES * _LINE_HEIGHT + 8

    def state(self) -> object:
        return self.folder, len(self.entries), self._chosen, int(self._top)

    def paint(self, pen: Pen) -> None:
        pen.box(pen.area, FIELD, outline=RAISED if pen.focused else None)
        top = int(self._top)
        for line, (is_file, name) in enumerate(self.entries[top : top + _LINES]):
            area = pygame.FRect(4, 4 + line * _LINE_HEIGHT, pen.area.width - 16, _LINE_HEIGHT)
            chosen = top + line == self._chosen
            if chosen:
                pen.box(area, CONTROL, 5)
            pen.icon("file" if is_file else "folder", (20, area.centery), ACCENT if is_file else DIM, 14)
            pen.text(name, (36, area.centery), ACCENT if chosen else TEXT, 13, room=area.width - 40)
        if len(self.entries) > _LINES:
            travel = (pen.area.height - 38) * top / (len(self.entries) - _LINES)
            pen.box((pen.area.right - 8, 4 + travel, 4, 30), RAISED)
        elif not self._saving and not any(is_file for is_file, _ in self.entries) and len(self.entries) < _LINES:
            nothing = f"No {' or '.join(self._suffixes)} files here"
            pen.text(nothing, (pen.area.centerx, pen.area.bottom - 18), DIM, 13, anchor="center")

    def press(self, element: Element, at: pygame.Vector2) -> None:
        index = int(self._top) + int(pygame.math.clamp((at.y - 4) // _LINE_HEIGHT, 0, _LINES - 1))
        if index == self._chosen:
            self.activate(element)
        elif index < len(self.entries):
            self._choose(index)

    def release(self, element: Element, inside: bool) -> None:
        """Do nothing: `press` has already handled the click."""

    def activate(self, element: Element) -> None:
        if self._chosen >= 0:
            self._choose(self._chosen)
        self._submit()

    def nudge(self, element: Element, across: int, down: int) -> bool:
        index = self._chosen + down
        if not down or not 0 <= index < len(self.entries):
            return False
        self._choose(index)
        self._top = pygame.math.clamp(self._top, index - _LINES + 1, index)
        return True

    def scroll(self, notches: float) -> bool:
        self._top = max(min(self._top - 3 * notches, len(self.entries) - _LINES), 0)
        return True

    def _where(self) -> str:
        path = str(self.folder)
        return path if len(path) <= 64 else f"…{path[-63:]}"

    def _suits(self, name: str) -> bool:
        return name.lower().endswith(self._suffixes)

    def _rename(self, name: str) -> None:
        self.name = name
        self._chosen = -1

    def _choose(self, index: int) -> None:
        self._chosen = index
        is_file, name = self.entries[index]
        if is_file:
            self.name = name

    def _submit(self) -> None:
        """Go into the chosen or typed folder, or pass the file to `on_pick`."""
        if self._chosen >= 0 and not self.entries[self._chosen][0]:
            self.enter(self.folder / self.entries[self._chosen][1])
            return
        if not self.name.strip():
            raise InputError("Choose a file, or type its name.")
        path = self.folder / (self.name if self._chosen >= 0 else os.path.expanduser(self.name.strip()))
        if os.path.isdir(path):  # unlike `Path`'s tests, those of `os.path` never raise, whatever the name
            self.enter(path)
            self.name = ""
            return
        if not self._suits(path.name) and (self._saving or not os.path.isfile(path)):
            path = Path(f"{path}{self._suffixes[0]}")
        if self._saving and os.path.exists(path):
            confirm(self._ui, "Replace the file?", f"{path.name} already exists.", "Replace", lambda: self._take(path))
        elif self._saving or os.path.isfile(path):
            self._take(path)
        else:
            raise InputError(f"There is no file {brief(path.name)} in {shown(path.parent)}.")

    def _take(self, path: Path) -> None:
        self._ui.close(self.dialog)
        try:
            self._on_pick(path)
        except InputError:
            self._ui.open(self.dialog)
            raise
        Picker.last_folder = path.parent
