"""The editor's page for what the player reads: the title, the briefing and the hints."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pygame_gui.elements import UITextEntryLine

from game.arcade.challenge import Hint
from game.render.palette import TEXT
from game.scenes.level_editor.document import Document
from game.scenes.level_editor.draft import UNTITLED, Draft
from game.ui import Button, Control, Dialog, Heading, Interface, Row, Tab, Text, TextField, choices

SHARES = {0.25: "a quarter", 0.5: "half", 1.0: "all"}  # of the goal, after which a hint may go


class WordsPage:
    def __init__(self, document: Document, ui: Callable[[], Interface]) -> None:
        self._document = document
        self._ui = ui

    @property
    def draft(self) -> Draft:
        return self._document.draft

    def tab(self) -> Tab:
        return Tab("Words", self._rows, lambda: (self.draft.briefing, self.draft.hints, self.draft.goal.mode))

    @property
    def _is_live(self) -> bool:
        """Whether hints are shown during play. A building puzzle gives them on request."""
        return self.draft.goal.mode.acts_during_run

    def _rows(self) -> list[Control]:
        briefing = self.draft.briefing
        write = partial(self._ask, "Briefing", "What the player reads before the start.", briefing, self._brief)
        rows: list[Control] = [
            Heading("Name"),
            TextField("Title", lambda: self.draft.title, self._name, "Click to type another"),
            Heading("Briefing"),
            Text(briefing, TEXT) if briefing else Text("Tell the player what to do, and with what."),
            Button("Write briefing", write, icon="pencil"),
            Heading("Hints"),
        ]
        for index, hint in enumerate(self.draft.hints):
            change = Button("Change", partial(self._ask_for_hint, index), "Reword it, or with no words remove it")
            rows += [Text(hint.text, TEXT), Row(change, Button("Remove", partial(self._hint, index, "")))]
            if self._is_live:
                rows.append(Button(_in_words(hint.until), partial(self._ask_until, index), "Choose how long it shows"))
        if not self._is_live:
            rows.append(Text("The player asks for them, one at a time. Begin with a nudge, and give more away later."))
        elif not self.draft.hints:
            rows.append(Text("Lines that are shown during play, one after another."))
        return [*rows, Button("Add hint", partial(self._ask_for_hint, len(self.draft.hints)), icon="plus")]

    def _ask(self, title: str, about: str, words: str, take: Callable[[str], object]) -> None:
        """Ask for a sentence in a dialog, as the side panel is too narrow. Esc keeps what was typed; undo drops it."""
        ui = self._ui()
        typed = words

        def note(now: str) -> None:
            nonlocal typed
            typed = now

        def follow() -> None:
            for field in ui.manager.get_focus_set() or ():  # type: ignore[no-untyped-call]
                if isinstance(field, UITextEntryLine):
                    note(field.get_text())

        def finish() -> None:
            ui.close(card)
            if typed != words:
                take(_tidy(typed))

        rows = [Text(about, centred=True), TextField("Text", lambda: typed, note, on_enter=finish)]
        done = Button("Done", finish, selected=True, key="Enter")
        card = Dialog(title, rows, [done], width=900, on_escape=finish, on_frame=follow, typing=True)
        ui.open(card)

    def _ask_for_hint(self, index: int) -> None:
        words = "".join(hint.text for hint in self.draft.hints[index : index + 1])
        about = "One line, shown over the world during play." if self._is_live else "Shown when the player asks for it."
        self._ask("Hint", about, words, partial(self._hint, index))

    def _ask_until(self, index: int) -> None:
        ui = self._ui()
        hint = self.draft.hints[index]
        ends: list[str | float] = list(dict.fromkeys([*(tool.kind for tool in self.draft.tools), *SHARES, hint.until]))

        def take(chosen: int) -> None:
            ui.close()
            self._put(index, replace(hint, until=ends[chosen]))

        rows = choices([_in_words(each) for each in ends], lambda: ends.index(hint.until), take, per_row=1)
        ui.open(Dialog("Show this hint", rows, [Button("Cancel", lambda: None, key="Esc")]))

    def _name(self, words: str) -> None:
        self._document.edit("the title", replace(self.draft, title=_tidy(words) or UNTITLED))

    def _brief(self, words: str) -> None:
        self._document.edit("the briefing", replace(self.draft, briefing=words))

    def _hint(self, index: int, words: str) -> None:
        """Reword, remove or add a hint. If the hint before a new one lasts to the end, it is made to end sooner."""
        draft = self.draft
        if index < len(draft.hints):
            self._put(index, replace(draft.hints[index], text=words))
        elif words:
            if index and draft.hints[-1].until == 1:
                self._put(index - 1, replace(draft.hints[-1], until=1 - 0.5**index))
            self._put(index, Hint(words))

    def _put(self, index: int, hint: Hint) -> None:
        """Put a hint at this index. A hint with no text removes the one that is there."""
        replacement = [hint] if hint.text else []
        hints = (*self.draft.hints[:index], *replacement, *self.draft.hints[index + 1 :])
        self._document.edit("the hint", replace(self.draft, hints=hints))


def _in_words(until: str | float) -> str:
    if isinstance(until, str):
        return f"Until {until.capitalize()} is used"
    return f"Until {SHARES.get(until, f'{until:.0%}')} of the goal is done"


def _tidy(words: str) -> str:
    return " ".join(words.split())
