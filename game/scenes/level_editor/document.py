"""The level that is open in the editor: its history, its solution, and the file in which it is kept."""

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
    """Edits replace `draft` as often as they like. `commit` makes them one step of the history, and writes the file.

    Time stands still in the editor, so a step is the whole level, world included, and one history serves for both.
    """

    def __init__(self, draft: Draft, path: Path | None = None) -> None:
        self.draft = self.committed = draft
        self.path = path
        self.problem = ""  # why the last change could not be kept
        self.done: list[tuple[str, Draft]] = []  # what each step did, and the level before it
        self.undone: list[tuple[str, Draft]] = []
        self._label = self._saved_elsewhere = ""
        self._idle_wins: dict[str, bool] = {}  # by the level's terms
        self._filed_as = draft.title

    @property
    def is_changed(self) -> bool:
        return self.draft is not self.committed

    def edit(self, label: str, draft: Draft) -> None:
        if draft is not self.draft:
            self.draft, self._label = draft, label

    def commit(self) -> bool:
        """Return whether the change cost the level its solution."""
        before, draft = self.committed, self.draft
        dropped = draft.solution is not None and draft.terms != before.terms
        if dropped:
            draft = replace(draft, solution=None, win=None)
        elif draft.solution and draft.marks != before.marks:
            draft = _proved(draft, draft.solution)
        self.draft = self.committed = draft
        if draft.text != before.text:
            self.done, self.undone = [*self.done, (self._label, before)][-MOST_STEPS:], []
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
        return self.draft.solution is not None and self._idle_wins.get(self.committed.terms, False)

    def checking(self) -> Iterator[None]:
        """Play a solved level unseen, a tick at a time: with its solution, and then with no player."""
        yield from self._finding_win()
        draft = self.committed
        if draft.solution and draft.terms not in self._idle_wins:
            run = draft.level.begin()
            while not (verdict := referee_in(run.state).verdict):
                if self.draft.solution is None:
                    return
                run.step()
                yield
            self._idle_wins[draft.terms] = verdict.stars > 0

    def _finding_win(self) -> Iterator[None]:
        """Replay a solution that came from a file, which does not say how good it is."""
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
        """Write it to the player's levels. A file that would not open again never replaces one that does."""
        draft = self.draft
        try:
            _ = draft.level
            self.path, self.problem = own_levels.keep(draft.text, draft.title, self.path), ""
        except InputError as error:
            self.problem = str(error).replace(str(challenges.PASTED), "This level")
            return
        if draft.title != self._filed_as:
            self.path, self._filed_as = own_levels.retitled(self.path, draft.title), draft.title

    def save_as(self, path: Path) -> None:
        atomic.write(path, self.draft.text)
        self._saved_elsewhere = self.draft.text

    def make_sure(self) -> None:
        """Raise `InputError` if closing it now would lose a change."""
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
    """The marks are part of the state that a replay starts from, so it is stamped again whenever they change."""
    proved = replace(draft, solution=replace(draft, solution=None).level.proved_by(win).solution)
    _ = proved.text  # which refuses a win that is too long for a file
    return proved
