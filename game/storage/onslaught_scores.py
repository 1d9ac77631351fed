"""The best games of Onslaught, with their replays. A missing or damaged file never stops the game."""

import contextlib
import datetime
import os
from dataclasses import dataclass, field
from pathlib import Path

from game.arcade.onslaught import referee  # noqa: F401 (registers the commands that a replay may hold)
from game.arcade.replay import Replay
from game.sim.base.errors import InputError
from game.sim.base.serialise import stored
from game.storage import atomic, json_records
from game.storage.home import home

KEPT_ONSLAUGHT_SCORES = 5


def seed_of(day: datetime.date) -> int:
    """The seed of the day, as in 20310427."""
    return 10_000 * day.year + 100 * day.month + day.day


@stored("OnslaughtScore")
@dataclass(frozen=True)
class Score:
    """One finished game."""

    score: int
    wave: int
    seed: int
    day: str  # as in 2031-04-27

    @property
    def is_daily(self) -> bool:
        """Whether it was played on the seed of its day."""
        return self.day.replace("-", "") == str(self.seed)

    @property
    def replay_path(self) -> Path:
        return home() / "replays" / f"onslaught-{self.score}-{self.seed}.json"

    def replay(self) -> Replay:
        return json_records.read(self.replay_path, Replay)


@stored("OnslaughtScores")
@dataclass
class Scores:
    """The best games of all time, and the best game on the most recently played seed of the day."""

    best: list[Score] = field(default_factory=list)  # the best first
    daily: Score | None = None

    @classmethod
    def load(cls) -> "Scores":
        """Read the saved scores. A file that cannot be used is renamed, and the scores start empty."""
        if os.path.isfile(_path()):
            try:
                return json_records.read(_path(), cls)
            except InputError:
                atomic.set_aside(_path())
        return cls()

    def best_of_day(self, seed: int) -> Score | None:
        return self.daily if self.daily and self.daily.seed == seed else None

    def add(self, result: Score, replay: Replay, daily: bool) -> None:
        """Record a game if it is among the best, and delete the replays of the games that it pushes out."""
        before = self._kept()
        if result not in self.best:
            self.best = sorted([*self.best, result], key=lambda each: -each.score)[:KEPT_ONSLAUGHT_SCORES]
        if daily and not ((rival := self.best_of_day(result.seed)) and rival.score >= result.score):
            self.daily = result
        if result.replay_path in self._kept():
            json_records.write(result.replay_path, replay)
            json_records.write(_path(), self)
            for dropped in before - self._kept():
                with contextlib.suppress(OSError):
                    dropped.unlink()

    def _kept(self) -> set[Path]:
        """The replay files of all the games that are listed."""
        return {each.replay_path for each in (*self.best, self.daily) if each}


def _path() -> Path:
    return home() / "onslaught.json"
