"""The editor's last page: the solution, the marks for the stars, and saving or copying the level."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from game.render.palette import ACCENT, TEXT, WARNING
from game.scenes.level_editor.document import Document
from game.scenes.level_editor.draft import Draft
from game.storage import own_levels
from game.storage.toml.scenarios import SUFFIX
from game.ui import Action, Button, Control, Heading, Interface, Row, Slider, Tab, Text, pick_file
from game.ui.input import clipboard

STARS = ("One star", "Two stars", "Three stars")


class SharePage:
    def __init__(self, document: Document, ui: Callable[[], Interface], watch: Action) -> None:
        self._document = document
        self._ui = ui
        self._watch = watch

    @property
    def draft(self) -> Draft:
        return self._document.draft

    def tab(self) -> Tab:
        def version() -> object:
            draft = self.draft
            document = self._document
            return draft.goal, draft.tools, bool(draft.solution), draft.win, document.problem, document.wins_by_itself

        return Tab("Share", self._rows, version)

    def save_as(self) -> None:
        def take(path: Path) -> None:
            self._document.save_as(path)
            self._ui().toast(f"Saved {path}{self._caveat()}")

        pick_file(self._ui(), "Save the level", (SUFFIX,), take, save_as=own_levels.file_name(self.draft.title))

    def copy(self) -> None:
        clipboard.put(self.draft.text)
        self._ui().toast(f"Copied the level as text{self._caveat()}")

    def _caveat(self) -> str:
        return "" if self.draft.solution else ", with no solution yet"

    def _rows(self) -> list[Control]:
        draft = self.draft
        problem = self._document.problem
        solution: list[Control] = [Text(self._proof, ACCENT if draft.solution else TEXT, lines=2)]
        if self._document.wins_by_itself:
            solution.append(Text("Doing nothing wins it too. Make it harder.", WARNING))
        if draft.solution:
            solution.append(Button("Watch solution", self._watch, icon="play"))
        suggest = Button("Suggest marks", self._suggest, "Go by your win", enabled=lambda: bool(self.draft.own_marks))
        return [
            Heading("Solution"),
            *solution,
            Heading("Stars"),
            *map(self._slider, range(len(STARS))),
            suggest,
            Heading("Pass it on"),
            Row(Button("Save as", "save", "Write it to a file", "file"), Button("Copy as text", "copy", icon="copy")),
            Text("One file holds the level and its solution. Whoever gets it drops it on the window, or pastes it."),
            Text(problem, WARNING) if problem else Text("Every change is kept by itself, in the Library."),
        ]

    def _proof(self) -> str:
        draft = self.draft
        if not draft.solution:
            return "None yet. Win the level in Test, and your win becomes its solution."
        if draft.win is None:
            return "It has been won."
        stars = ("No star", *STARS)[draft.goal.stars_for(draft.win, draft.marks)].lower()
        return f"You won it: {draft.goal.mark_in_words(draft.win)}. That earns {stars}."

    def _slider(self, index: int) -> Slider:
        draft = self.draft
        setting = draft.goal.scoring.threshold_setting(draft.tools, draft.win, draft.marks)

        def change(mark: float) -> None:
            moved = self.draft.goal.scoring.moved(self.draft.marks, index, mark)
            self._document.edit("the marks", replace(self.draft, own_marks=moved))

        return Slider(setting, lambda: self.draft.marks[index], change, label=STARS[index])

    def _suggest(self) -> None:
        self._document.edit("the marks", replace(self.draft, own_marks=None))
