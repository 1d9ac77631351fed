"""The list of the player's own levels, and playing one that has come from elsewhere."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pygame

from game.arcade.challenge import Challenge
from game.render.palette import DIM, WARNING
from game.scenes.arcade.challenge import ChallengeScene
from game.scenes.arcade.levels import LevelCard, LevelsScene
from game.scenes.common.slices import work_for
from game.scenes.gallery import CAPTION, WORK_SLICE, Card
from game.scenes.level_editor.scene import LevelEditorScene
from game.scenes.scene import Exit, Scene
from game.sim.base.errors import InputError
from game.sim.simulation import Simulation
from game.storage import own_levels
from game.storage.paths import as_path, shown
from game.storage.toml import challenges, scenarios
from game.storage.trophies import Trophies
from game.ui import Action, Button, Control, IconButton, Layout, Row, Text, pick_file
from game.ui.input import clipboard

COLUMNS, ROWS = 4, 2
MARGIN, GAP, BUTTONS = 24, 14, 28  # points
BACK = "My levels"
NONE_YET = "No levels yet. Press New level, or choose Make a level in any world's File tab."


class _OwnCard(LevelCard):
    """With no number, and with room for its briefing."""

    caption = CAPTION

    @property
    def label(self) -> str:
        return self.scenario.title


class AllLevelsScene(LevelsScene):
    """The built-in levels, with a door to the player's own."""

    def doors(self) -> list[Control]:
        tip = "Levels that you have made or been given"
        return [Button("My levels", lambda: self.go(MyLevelsScene(self)), tip, icon="pencil")]


class MyLevelsScene(Scene):
    """Shows a page at a time, and reads only that page's files, so there may be any number."""

    def __init__(self, back: Scene | Exit = Exit.MENU) -> None:
        super().__init__()
        self._back, self.page = back, 0

    def enter(self) -> None:
        self._show(self.page)

    def _show(self, page: int) -> None:
        paths, size, trophies = own_levels.paths(), COLUMNS * ROWS, Trophies.load()
        if trophies.notice:
            self.ui.toast(trophies.notice, bad=True)
        self._pages = max(math.ceil(len(paths) / size), 1)
        self.page = min(max(page, 0), self._pages - 1)
        self.cards = {path: self._card(path, trophies) for path in paths[self.page * size :][:size]}
        self._work = self._take_pictures()
        self.ui.refresh()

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

    def _take_pictures(self) -> Iterator[None]:
        """Every card's rough picture first, and then every card's last."""
        cards = [card for card in self.cards.values() if isinstance(card, Card)]
        for card, job in [(card, card.develop(self.options.colour_blind)) for card in cards] * 2:
            while (picture := next(job)) is None:
                yield
            card.picture = picture

    def update(self, seconds: float) -> None:
        work_for(WORK_SLICE, self._work)

    def actions(self) -> dict[str, Action]:
        return {
            "back": lambda: self.go(self._back),
            "undo": self._bring_back,
            "open": lambda: pick_file(self.ui, "Open a level", (scenarios.SUFFIX,), self.open_file),
            "paste": lambda: self.open_text(clipboard.get()),
        }

    def layout(self) -> Layout:
        page = self.page
        turning = [
            IconButton("Newer", partial(self._show, page - 1), "Newer levels", "step_back", enabled=page > 0),
            Text(f"Page {page + 1} of {self._pages}"),
            IconButton("Older", partial(self._show, page + 1), "Older levels", "step", enabled=page + 1 < self._pages),
        ]
        controls = [
            *[Button("Bring back", "undo", "Bring back the level that was deleted last")] * bool(own_levels.deleted()),
            Button("Open", "open", "Play a level from a file"),
            Button("Paste", "paste", "Play a level that you have copied as text"),
            Button("New level", self._new, "Start from an empty world"),
        ]
        hint = "Drop a level file on the window to play it and list it here"
        return Layout(BACK, turning * (self._pages > 1), controls, hint=hint, board=self._board)

    def _board(self, view: pygame.FRect) -> Iterator[tuple[Control, pygame.FRect]]:
        if not self.cards:
            yield Text(NONE_YET, DIM, 15, centred=True), pygame.FRect(0, 0, view.width, 24).move_to(center=view.center)
        room = view.inflate(GAP - 2 * MARGIN, GAP - 2 * MARGIN)
        width = room.width / COLUMNS
        height = min(room.height / ROWS, width / 1.5 + CAPTION + BUTTONS + GAP)
        for place, (path, card) in enumerate(self.cards.items()):
            row, column = divmod(place, COLUMNS)
            cell = pygame.FRect(room.x + column * width, room.y + row * height, width, height).inflate(-GAP, -GAP)
            edit = Button("Edit", partial(self._edit, path), icon="pencil", enabled=isinstance(card, Card))
            delete = Button("Delete", partial(self._delete, path), "It can be brought back", "trash")
            yield card, cell.move_to(height=cell.height - BUTTONS - 4)
            yield Row(edit, delete), pygame.FRect(cell.x, cell.bottom - BUTTONS, cell.width, BUTTONS)

    def _play(self, level: Challenge) -> None:
        self.go(_Playing(level, self))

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


class _Playing(ChallengeScene):
    """One of the player's own levels. The `notice` is shown on entering."""

    notice = ""

    def __init__(self, level: Challenge, back: Scene) -> None:
        super().__init__(level, back, key=own_levels.stars_key(level), back_label=BACK)

    def enter(self) -> None:
        super().enter()
        if self.notice:
            self.ui.toast(self.notice)


def open_level(what: Challenge | Path | str) -> Scene:
    """The scene that plays a level, a level file or a level's text. It leads to My levels, where it is now listed.

    A string of one line that ends in `.toml` is a file's name.
    """
    if isinstance(what, str):
        is_name = "\n" not in what and what.lower().endswith(scenarios.SUFFIX)
        what = as_path(what) if is_name else challenges.from_text(what)
    level = challenges.load(what) if isinstance(what, Path) else what
    scene = _Playing(level, MyLevelsScene())
    try:
        scene.notice = "It is now listed under My levels." if own_levels.add(level) else ""
    except InputError as error:
        scene.notice = f"It could not be listed under My levels. {error}"
    return scene
