"""The Library's levels: a card for each level that the player has made or been given."""

from functools import partial
from pathlib import Path

from game.arcade.challenge import Challenge
from game.render.palette import WARNING
from game.scenes.arcade.challenge import challenge_scene
from game.scenes.arcade.game import GameScene
from game.scenes.arcade.levels import LevelCard
from game.scenes.common.cards.card import CAPTION
from game.scenes.common.cards.grid import CardGridScene
from game.scenes.common.cards.layouts import Cell
from game.scenes.level_editor.scene import LevelEditorScene
from game.scenes.scene import Scene
from game.sim.base.errors import InputError
from game.sim.simulation import Simulation
from game.storage import own_levels
from game.storage.paths import shown
from game.storage.toml import challenges, scenarios
from game.storage.trophies import Trophies
from game.ui import Button, Control, Text


class _OwnCard(LevelCard):
    """The card of one of the player's levels. It has no number, and shows the level's description."""

    caption = CAPTION
    is_built_in = False

    @property
    def label(self) -> str:
        return self.scenario.title


class LevelsSection:
    """Lists the levels in the Library's `grid`. It reads only one page's files, so there may be any number of them."""

    name = "Levels"
    hint = "Drop a level file on the window to play it and list it here"
    when_empty = "No levels yet. Press New level, or choose Make a level in any world's Share tab."

    def __init__(self, grid: CardGridScene) -> None:
        self._grid = grid

    def show(self, page: int) -> None:
        trophies = Trophies.load()
        if trophies.notice:
            self._grid.ui.toast(trophies.notice, bad=True)
        self._grid.show_cards(own_levels.paths(), lambda path: self._cell(path, trophies), page)

    def buttons(self) -> list[Control]:
        return [Button("New level", self._new, "Start from an empty world")]

    def last_deleted(self) -> str | None:
        deleted = own_levels.deleted()
        return shown(Path(deleted[0].name)) if deleted else None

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

    def _play(self, level: Challenge) -> None:
        self._grid.go(scene_playing(level, self._grid))

    def _new(self) -> None:
        self._grid.page = 0
        self._grid.go(LevelEditorScene(Simulation(scenarios.load("empty"), challenges.USUAL_SEED), self._grid))

    def _edit(self, path: Path) -> None:
        self._grid.go(LevelEditorScene.of_file(path, self._grid))

    def _delete(self, path: Path) -> None:
        try:
            own_levels.delete(path)
        finally:
            self.show(self._grid.page)
        self._grid.ui.toast(f"Deleted {path.name}. Bring back undoes that.")

    def bring_back(self) -> None:
        if not (deleted := own_levels.deleted()):
            raise InputError("There is no deleted level to bring back.")
        self._grid.ui.toast(f"Brought back {own_levels.bring_back(deleted[0]).name}")
        self.show(0)


def scene_playing(level: Challenge, back: Scene) -> GameScene:
    """The scene for one of the player's own levels."""
    return challenge_scene(level, back, key=own_levels.stars_key(level), back_label="Library")
