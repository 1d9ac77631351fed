"""The My levels screen, which lists the player's own levels, and opening a level from a file or from text."""

from functools import partial
from pathlib import Path

from game.arcade.challenge import Challenge
from game.render.palette import DIM, WARNING
from game.scenes.arcade.challenge import challenge_scene
from game.scenes.arcade.game import GameScene
from game.scenes.arcade.levels import LevelCard, LevelsScene
from game.scenes.common.cards.card import CAPTION
from game.scenes.common.cards.grid import CardGridScene
from game.scenes.common.cards.layouts import Cell, Pages
from game.scenes.level_editor.scene import LevelEditorScene
from game.scenes.scene import Exit, Scene
from game.sim.base.errors import InputError
from game.sim.simulation import Simulation
from game.storage import own_levels
from game.storage.paths import as_path, shown
from game.storage.toml import challenges, scenarios
from game.storage.trophies import Trophies
from game.ui import Action, Button, Control, IconButton, Layout, Text, pick_file
from game.ui.input import clipboard

MY_LEVELS = "My levels"
NONE_YET = "No levels yet. Press New level, or choose Make a level in any world's File tab."


class _OwnCard(LevelCard):
    """The card of one of the player's levels. It has no number, and shows the level's description."""

    caption = CAPTION
    is_built_in = False

    @property
    def label(self) -> str:
        return self.scenario.title


class AllLevelsScene(LevelsScene):
    """The built-in levels, with a button that leads to the player's own."""

    def other_lists(self) -> list[Control]:
        tip = "Levels that you have made or been given"
        return [Button("My levels", lambda: self.go(MyLevelsScene(self)), tip, icon="pencil")]


class MyLevelsScene(CardGridScene):
    """Shows a page at a time, and reads only that page's files, so there may be any number of levels."""

    def __init__(self, back: Scene | Exit = Exit.MENU) -> None:
        super().__init__(Pages(button_height=28, extra_height=10))
        self._back = back

    def enter(self) -> None:
        self._show(self.page)

    def _show(self, page: int) -> None:
        trophies = Trophies.load()
        if trophies.notice:
            self.ui.toast(trophies.notice, bad=True)
        self.show_cards(own_levels.paths(), lambda path: self._cell(path, trophies), page)

    def _cell(self, path: Path, trophies: Trophies) -> Cell:
        card = self._card(path, trophies)
        edit = Button("Edit", partial(self._edit, path), icon="pencil", enabled=isinstance(card, LevelCard))
        delete = Button("Delete", partial(self._delete, path), "It can be brought back", "trash")
        return Cell(card, buttons=[edit, delete])

    def _card(self, path: Path, trophies: Trophies) -> Control:
        """A level's card or, for a bad file, what is wrong with it."""
        try:
            level = challenges.load(path)
            key = own_levels.stars_key(level)
        except InputError as error:
            reason = str(error).replace(shown(path), "").lstrip(":, ")
            message = Text(f"{shown(Path(path.name))}: {reason}", WARNING)
            message.tip = str(error)
            return message
        return _OwnCard(0, level, trophies.stars_of(key), partial(self._play, level), trophies.marks.get(key))

    def actions(self) -> dict[str, Action]:
        return {
            "back": lambda: self.go(self._back),
            "undo": self._bring_back,
            "open": lambda: pick_file(self.ui, "Open a level", (scenarios.SUFFIX,), self.open_file),
            "paste": lambda: self.open_text(clipboard.get()),
        }

    def layout(self) -> Layout:
        def page_button(label: str, page: int, icon: str) -> IconButton:
            return IconButton(label, partial(self._show, page), f"{label} levels", icon, enabled=self.has_page(page))

        paging: list[Control] = []
        if self.page_count > 1:
            paging = [
                page_button("Newer", self.page - 1, "step_back"),
                Text(f"Page {self.page + 1} of {self.page_count}"),
                page_button("Older", self.page + 1, "step"),
            ]
        controls: list[Control] = []
        if own_levels.deleted():
            controls.append(Button("Bring back", "undo", "Bring back the level that was deleted last"))
        controls += [
            Button("Open", "open", "Play a level from a file"),
            Button("Paste", "paste", "Play a level that you have copied as text"),
            Button("New level", self._new, "Start from an empty world"),
        ]
        hint = "Drop a level file on the window to play it and list it here"
        return Layout(MY_LEVELS, paging, controls, hint=hint, board=self.board)

    def empty_message(self) -> tuple[Control, float]:
        return Text(NONE_YET, DIM, 15, centred=True), 24

    def _play(self, level: Challenge) -> None:
        self.go(_scene_playing(level, self))

    def _new(self) -> None:
        self.page = 0
        self.go(LevelEditorScene(Simulation(scenarios.load("empty"), challenges.USUAL_SEED), self))

    def _edit(self, path: Path) -> None:
        self.go(LevelEditorScene.of_file(path, self))

    def _delete(self, path: Path) -> None:
        try:
            own_levels.delete(path)
        finally:
            self._show(self.page)
        self.ui.toast(f"Deleted {path.name}. Bring back undoes that.")

    def _bring_back(self) -> None:
        if not (deleted := own_levels.deleted()):
            raise InputError("There is no deleted level to bring back.")
        self.ui.toast(f"Brought back {own_levels.bring_back(deleted[0]).name}")
        self._show(0)


def _scene_playing(level: Challenge, back: Scene) -> GameScene:
    """The scene for one of the player's own levels."""
    return challenge_scene(level, back, key=own_levels.stars_key(level), back_label=MY_LEVELS)


def open_level(what: Challenge | Path | str) -> Scene:
    """The scene that plays a level, a level file or a level's text. The level is also added to My levels.

    Leaving the scene leads to that list. A string of one line that ends in `.toml` is taken as a file's name.
    """
    if isinstance(what, str):
        is_name = "\n" not in what and what.lower().endswith(scenarios.SUFFIX)
        what = as_path(what) if is_name else challenges.from_text(what)
    level = challenges.load(what) if isinstance(what, Path) else what
    scene = _scene_playing(level, MyLevelsScene())
    try:
        scene.notice = "It is now listed under My levels." if own_levels.add(level) else ""
    except InputError as error:
        scene.notice = f"It could not be listed under My levels. {error}"
    return scene
