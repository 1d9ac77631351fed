"""The level that is open in the editor: its history, its solution, and the file in which it is saved."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from game.arcade.challenge import Verdict, referee_in
from game.arcade.replay import Replay
from game.scenes.level_editor.draft import Draft
from game.sim.base.errors import InputError
from game.sim.undo import MOST_STEPS
from game.storage import atomic, own_levels
from game.storage.toml import challenges

DROPPED = "The level has changed, so your solution is dropped. Win it again, or undo."


class Document:
    """The open level, with its undo history.

    Each edit replaces `draft`. `commit` turns all the edits since the last commit into one undo step, and saves.

    Time stands still in the editor, so a step is the whole level, world included, and one history serves for both.
    """

    def __init__(self, draft: Draft, path: Path | None = None) -> None:
        self.draft = self.committed = draft
        self.path = path
        self.problem = ""  # why the last change could not be saved
        self.notices: list[str] = []  # messages that the author has not been shown yet
        self.done: list[tuple[str, Draft]] = []  # what each step did, and the level before it
        self.undone: list[tuple[str, Draft]] = []
        self._label = self._saved_elsewhere = ""
        self._wins_without_player: dict[str, bool] = {}  # by `Draft.terms`
        self._title_of_file = draft.title
        self._contents_of_file = own_levels.contents(path) if path else None  # as last read or written here

    @property
    def is_changed(self) -> bool:
        return self.draft is not self.committed

    def edit(self, label: str, draft: Draft) -> None:
        if draft is not self.draft:
            self.draft = draft
            self._label = label

    def commit(self) -> bool:
        """Make the edits one undo step, and save. Return whether the change made the solution invalid."""
        before = self.committed
        draft = self.draft
        dropped = draft.solution is not None and draft.terms != before.terms
        if dropped:
            draft = replace(draft, solution=None, win=None)
        elif draft.solution and draft.marks != before.marks:
            draft = _proved(draft, draft.solution)
        self.draft = self.committed = draft
        if draft.text != before.text:
            self.done = [*self.done, (self._label, before)][-MOST_STEPS:]
            self.undone = []
            self.keep()
        return dropped

    def undo(self) -> str | None:
        """Take back the last step and return its label, or None if there is none."""
        return self._move(self.done, self.undone)

    def redo(self) -> str | None:
        return self._move(self.undone, self.done)

    def prove(self, win: Replay, verdict: Verdict) -> bool:
        """Take the author's win as the solution, unless an earlier one was better. Return whether it was taken."""
        draft = self.draft
        if draft.win is not None and draft.goal.is_better(draft.win, than=verdict.mark):
            return False
        self.edit("the new solution", _proved(replace(draft, win=verdict.mark), win))
        self.commit()
        return True

    @property
    def wins_by_itself(self) -> bool:
        """Whether `checking` has found that doing nothing earns a star."""
        return self.draft.solution is not None and self._wins_without_player.get(self.committed.terms, False)

    def checking(self) -> Iterator[None]:
        """Play a solved level in the background, one tick for each `yield`: with its solution, then with no player."""
        yield from self._finding_win()
        draft = self.committed
        if draft.solution and draft.terms not in self._wins_without_player:
            run = draft.level.begin()
            while not (verdict := referee_in(run.state).verdict):
                if self.draft.solution is None:
                    return
                run.step()
                yield
            self._wins_without_player[draft.terms] = verdict.stars > 0

    def _finding_win(self) -> Iterator[None]:
        """Replay a solution that came from a file, to find its mark, which the file does not store."""
        solution = self.draft.solution
        if solution is None or self.draft.win is not None:
            return
        run = solution.cue(self.draft.level.begin)
        while not (verdict := referee_in(run.state).verdict) and run.tick <= solution.ticks:
            run.step()
            yield
        while self.is_changed:
            yield
        draft = self.draft
        if verdict and draft.solution and draft.win is None:
            own = None if draft.marks == draft.goal.scoring.suggested(draft.tools, verdict.mark) else draft.marks
            self.draft = self.committed = replace(draft, win=verdict.mark, own_marks=own)

    def keep(self) -> None:
        """Save the level among the player's levels, unless its text would fail to load again.

        If something else has changed the file, it is left as it is, and the level is saved to a new file from now on.
        """
        draft = self.draft
        keeps_both = self._file_was_changed()
        try:
            _ = draft.level  # raises `InputError` if the text does not load
            self.path = own_levels.keep(draft.text, draft.title, None if keeps_both else self.path)
            self.problem = ""
        except InputError as error:
            self.problem = str(error).replace(str(challenges.PASTED), "This level")
            return
        self._contents_of_file = draft.text.encode(errors="replace")
        if keeps_both:
            self.notices.append(f"This level was changed elsewhere, so both are kept. Yours is now {self.path.name}.")
        elif draft.title != self._title_of_file:
            self.path = own_levels.retitled(self.path, draft.title)
        self._title_of_file = draft.title

    def _file_was_changed(self) -> bool:
        """Whether another running game, or a text editor, has written to the file."""
        if self.path is None or not os.path.lexists(self.path):
            return False
        return own_levels.contents(self.path) != self._contents_of_file

    def save_as(self, path: Path) -> None:
        atomic.write(path, self.draft.text)
        self._saved_elsewhere = self.draft.text

    def make_sure(self) -> None:
        """Raise `InputError` if closing the level now would lose a change."""
        if self.problem and self.draft.text != self._saved_elsewhere:
            self.keep()
            if self.problem:
                raise InputError(self.problem)

    def _move(self, source: list[tuple[str, Draft]], destination: list[tuple[str, Draft]]) -> str | None:
        if not source:
            return None
        label, draft = source.pop()
        destination.append((label, self.committed))
        self.draft = self.committed = draft
        self.keep()
        return label


def _proved(draft: Draft, win: Replay) -> Draft:
    """The draft with this win as its solution.

    A replay stores the hash of its first state, which includes the star thresholds. So this must be called again
    whenever the thresholds change.
    """
    proved = replace(draft, solution=replace(draft, solution=None).level.proved_by(win).solution)
    _ = proved.text  # raises `InputError` if the win is too long for a file
    return proved
