"""The score tables of Classic and Onslaught. A table saves finished games, and makes the cards that list the best."""

import datetime
import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from game.arcade.replay import Replay
from game.render.palette import ACCENT, DIM, TEXT
from game.storage.onslaught_scores import Score, Scores
from game.storage.trophies import BestScore, Trophies
from game.ui import Action, Button, Control, Dialog, Heading, Row, Text

SCORES_CARD_WIDTH = 480  # points

SavedGame = TypeVar("SavedGame", BestScore, Score)  # one line of a table, as Classic or Onslaught stores it


class GameSummary(NamedTuple):
    """The figures of a finished game."""

    score: int
    wave: int
    catches: int
    best_combo: int
    seed: int


class ScoreTable(ABC, Generic[SavedGame]):
    """The best scores of one game. A subclass says where they are stored, and what counts as a record."""

    record_title = "A new best!"

    def __init__(self) -> None:
        self.latest: SavedGame | None = None  # the game that was added last, which is highlighted
        self.is_record = False  # whether that game set a record

    @property
    @abstractmethod
    def best(self) -> Sequence[SavedGame]:
        """The saved games, with the highest score first."""

    @abstractmethod
    def add(self, game: GameSummary, replay: Replay) -> None:
        """Save a game, unless it scored nothing. If saving raises an `InputError`, the table still shows the game."""

    def card(self, watch: Callable[[SavedGame], object]) -> Dialog:
        """A card that lists the best scores. Each has a button that calls `watch`."""
        close = Button("Close", lambda: None, key="Esc")
        return Dialog("Best scores", self._rows(watch), [close], width=SCORES_CARD_WIDTH)

    def ending(
        self,
        game: GameSummary,
        watch: Callable[[SavedGame], object],
        on_escape: Action,
        after_replay: Button | None,
        notes: Sequence[Control],
    ) -> Dialog:
        """The card at the end of a game: its figures, any `notes`, and the best scores.

        If the game was only a replay, `after_replay` is the button that takes the place of "Play again".
        """
        figures = f"Wave {game.wave}  ·  {game.catches} caught  ·  best combo ×{game.best_combo}"
        rows: list[Control] = [Text(f"{game.score:,}", ACCENT, 38, True, True), Text(figures, TEXT, 14, centred=True)]
        rows += [*notes, Heading("Best scores"), *self._rows(watch)]
        if after_replay:
            title = "End of the replay"
        elif self.is_record:
            title = self.record_title
        else:
            title = "Game over"
        buttons = [after_replay or Button("Play again", "reset", selected=True), Button("Quit", "back")]
        return Dialog(title, rows, buttons, width=SCORES_CARD_WIDTH, on_escape=on_escape)

    def _rows(self, watch: Callable[[SavedGame], object]) -> list[Control]:
        rows: list[Control] = []
        for place, saved in enumerate(self.best, 1):
            score = Text(f"{place}.  {saved.score:,}", ACCENT if saved == self.latest else TEXT, 15, bold=True)
            button = Button("Watch", functools.partial(watch, saved), "Watch its replay", icon="play")
            rows.append(Row(score, Text(f"wave {saved.wave}", DIM), Text(saved.day, DIM), button))
        return rows or [Text("None yet", centred=True)]


class ClassicScoreTable(ScoreTable[BestScore]):
    """Classic's scores, which are stored with the player's stars."""

    def __init__(self) -> None:
        super().__init__()
        self._trophies = Trophies.load()

    @property
    def best(self) -> Sequence[BestScore]:
        return self._trophies.scores

    def add(self, game: GameSummary, replay: Replay) -> None:
        self.latest = BestScore(game.score, game.wave, game.catches, game.seed, datetime.date.today().isoformat())
        self._trophies = Trophies.load()  # another window may have added scores
        try:
            if game.score:
                self._trophies.add_score(self.latest, replay)
        finally:
            self.is_record = self._trophies.scores[:1] == [self.latest]


class OnslaughtScoreTable(ScoreTable[Score]):
    """Onslaught's scores. In a `daily` game, a record only has to beat the best score on that day's seed."""

    def __init__(self, daily: bool) -> None:
        super().__init__()
        self._daily = daily
        self._scores = Scores.load()
        if daily:
            self.record_title = "Today's best!"

    @property
    def best(self) -> Sequence[Score]:
        return self._scores.best

    def add(self, game: GameSummary, replay: Replay) -> None:
        self.latest = Score(game.score, game.wave, game.seed, datetime.date.today().isoformat())
        self._scores = Scores.load()  # another window may have added scores
        rivals = [self._scores.best_of_day(game.seed)] if self._daily else self._scores.best
        self.is_record = game.score > max((each.score for each in rivals if each), default=0)
        if game.score:
            self._scores.add(self.latest, replay, self._daily)
