"""A player's stars and best scores, kept between runs. No state of the files or the folder stops the game."""

import contextlib
import functools
import os
from dataclasses import dataclass, field
from pathlib import Path

from game.arcade import score_attack
from game.arcade.challenge import MOST_STARS
from game.arcade.replay import Replay
from game.sim.base.errors import InputError
from game.sim.base.serialise import stored
from game.sim.simulation import Simulation
from game.storage import atomic, documents
from game.storage.home import home
from game.storage.toml.challenges import score_attack_arena

KEPT_SCORES = 5


@stored("BestScore")
@dataclass(frozen=True)
class BestScore:
    """One finished game of score attack."""

    score: int
    wave: int
    catches: int
    seed: int
    day: str  # as in 2031-04-27

    @property
    def replay_path(self) -> Path:
        return home() / "replays" / f"{self.score}-{self.seed}.json"

    def replay(self) -> Replay:
        return documents.read(self.replay_path, Replay)

    def replayed(self) -> Simulation:
        """The game at its start, with all that the player did as its future."""
        return self.replay().cue(functools.partial(score_attack.begin, score_attack_arena(), self.seed))


@stored("Trophies")
@dataclass
class Trophies:
    """Each change is saved at once. If that fails it still holds for this object, and an `InputError` says why."""

    stars: dict[str, int] = field(default_factory=dict)  # by the name of the challenge
    scores: list[BestScore] = field(default_factory=list)  # the best first

    @classmethod
    def load(cls) -> "Trophies":
        """What was saved. A file that cannot be used is set aside."""
        if not os.path.isfile(_path()):
            return cls()
        try:
            return documents.read(_path(), cls)
        except InputError:
            atomic.set_aside(_path())
            return cls()

    def stars_of(self, name: str) -> int:
        return min(max(self.stars.get(name, 0), 0), MOST_STARS)

    def add_stars(self, name: str, stars: int) -> None:
        """Keep the better of this result and the one before."""
        if stars > self.stars_of(name):
            self.stars[name] = stars
            self._save()

    def add_score(self, result: BestScore, replay: Replay) -> None:
        """Enter a game and its replay if it is among the best, and forget the one that it pushes out."""
        ranked = sorted([*self.scores, result], key=lambda each: -each.score)
        self.scores = ranked[:KEPT_SCORES]
        if result in self.scores:
            documents.write(result.replay_path, replay)
            self._save()
            for dropped in ranked[KEPT_SCORES:]:
                with contextlib.suppress(OSError):
                    dropped.replay_path.unlink()

    def _save(self) -> None:
        documents.write(_path(), self)


def _path() -> Path:
    return home() / "trophies.json"
