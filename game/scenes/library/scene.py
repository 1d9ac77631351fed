"""The Library screen, and opening a level from elsewhere, which lists it in the Library."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Protocol

from game.arcade.challenge import Challenge
from game.scenes.common.cards.grid import CardGridScene
from game.scenes.common.cards.layouts import Pages
from game.scenes.common.open_dialog import pick_file_to_open
from game.scenes.library.levels import LevelsSection, scene_playing
from game.scenes.library.worlds import WorldsSection
from game.scenes.scene import Scene
from game.sim.base.errors import InputError
from game.storage import own_levels
from game.storage.paths import as_path
from game.storage.toml import challenges, scenarios
from game.ui import Action, Button, Control, IconButton, Layout, Text
from game.ui.input import clipboard


class Section(Protocol):
    """One kind of thing that the Library lists."""

    name: str
    hint: str
    when_empty: str  # shown in the place of the cards

    def show(self, page: int) -> None:
        """Read the list again, and show this page of it. Page 0 has the newest."""

    def buttons(self) -> list[Control]:
        """Any buttons that only this section has."""

    def last_deleted(self) -> str | None:
        """The name of what `bring_back` would restore, if there is anything."""

    def bring_back(self) -> None: ...


class LibraryScene(CardGridScene):
    """Shows a page of one section at a time, and opens any file or pasted text."""

    def __init__(self, levels: bool = False) -> None:
        """It starts with the player's worlds, or with their `levels`."""
        super().__init__(Pages(button_height=26))
        self._sections: list[Section] = [WorldsSection(self), LevelsSection(self)]
        self._section = self._sections[levels]

    def enter(self) -> None:
        self._section.show(self.page)

    def actions(self) -> dict[str, Action]:
        return {
            **super().actions(),
            "undo": self._section.bring_back,
            "open": lambda: pick_file_to_open(self.ui, self.open_file),
            "paste": lambda: self.open_text(clipboard.get()),
        }

    def layout(self) -> Layout:
        return Layout("Library", hint=self._section.hint, board=self.board)

    def header(self) -> tuple[Sequence[Control], Sequence[Control]]:
        tabs = [
            Button(each.name, partial(self._turn_to, each), selected=each is self._section) for each in self._sections
        ]
        buttons = self._section.buttons()
        if deleted := self._section.last_deleted():
            buttons.insert(0, Button("Bring back", "undo", f"Bring back {deleted}"))
        buttons += [
            Button("Open a file", "open", "Open a save, a scenario or a level. Dropping it on the window works too"),
            Button("Paste", "paste", "Open a world or a level that you have copied as text"),
        ]
        return [*tabs, *self._paging()], buttons

    def empty_message(self) -> tuple[Control, float]:
        return Text(self._section.when_empty, size=16, centred=True), 30

    def _turn_to(self, section: Section) -> None:
        self._section = section
        section.show(0)

    def _paging(self) -> list[Control]:
        def button(label: str, page: int, icon: str) -> Button:
            return IconButton(label, partial(self._section.show, page), label, icon, enabled=self.has_page(page))

        if self.page_count == 1:
            return []
        position = Text(f"{self.page + 1} of {self.page_count}")
        return [button("Newer", self.page - 1, "step_back"), position, button("Older", self.page + 1, "step")]


def open_level(what: Challenge | Path | str) -> Scene:
    """The scene that plays a level, a level file or a level's text. The level is also added to the Library.

    Leaving the scene leads there. A string of one line that ends in `.toml` is taken as a file's name.
    """
    if isinstance(what, str):
        is_name = "\n" not in what and what.lower().endswith(scenarios.SUFFIX)
        what = as_path(what) if is_name else challenges.from_text(what)
    level = challenges.load(what) if isinstance(what, Path) else what
    scene = scene_playing(level, LibraryScene(levels=True))
    try:
        scene.notice = "It is now listed in the Library." if own_levels.add(level) else ""
    except InputError as error:
        scene.notice = f"It could not be listed in the Library. {error}"
    return scene
