"""A player's stars and best scores, kept between runs. A missing or damaged file never stops the game."""

import contextlib
import functools
import os
from dataclasses import dataclass, field
from pathlib import Path

from game.arcade import score_attack
from game.arcade.challenge import MOST_STARS, Verdict
from game.arcade.replay import Replay
from game.arcade.rewards import Reward, unlocked
from game.sim.base.errors import InputError
from game.sim.base.serialise import stored
from game.sim.simulation import Simulation
from game.storage import atomic, json_records
from game.storage.home import home
from game.storage.toml.challenges import built_in, score_attack_arena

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
        return json_records.read(self.replay_path, Replay)

    def replayed(self) -> Simulation:
        """A simulation at the start of this game. Stepping it replays everything that the player did."""
        return self.replay().cue(functools.partial(score_attack.begin, score_attack_arena(), self.seed))


@stored("Trophies")
@dataclass
class Trophies:
    """The stars, best results and rewards that a player has earned.

    Each change is saved at once. If saving fails, the change still applies to this object and `InputError` is raised.
    """

    stars: dict[str, int] = field(default_factory=dict)  # by the name of the challenge
    scores: list[BestScore] = field(default_factory=list)  # the best first
    marks: dict[str, float] = field(default_factory=dict)  # by the name of the challenge: the best result
    wearing: list[str] = field(default_factory=list)  # the names of the rewards in use

    notice = ""  # a message for the player, if the file was damaged and had to be renamed

    @classmethod
    def load(cls) -> "Trophies":
        """Read the saved trophies. A file that cannot be used is renamed, and the trophies start empty."""
        if not os.path.isfile(_path()):
            return cls()
        try:
            return json_records.read(_path(), cls)
        except InputError as error:
            atomic.set_aside(_path())
            fresh = cls()
            fresh.notice = f"{error} Stars and scores start afresh, and the file is kept as {_path().name}.damaged."
            return fresh

    def stars_of(self, name: str) -> int:
        return min(max(self.stars.get(name, 0), 0), MOST_STARS)

    def add_result(self, name: str, verdict: Verdict, higher_is_better: bool) -> None:
        """If the run was won, keep its stars and its mark wherever they beat the challenge's earlier ones."""
        if verdict.stars:
            best = max if higher_is_better else min
            self.marks[name] = best(verdict.mark, self.marks.get(name, verdict.mark))
            self.stars[name] = max(verdict.stars, self.stars_of(name))
            self._save()

    @property
    def total_stars(self) -> int:
        """The number of stars earned in all the built-in levels together."""
        return sum(self.stars_of(each.name) for each in built_in())

    def worn(self) -> list[Reward]:
        """The rewards that are unlocked and in use."""
        return [each for each in unlocked(self.total_stars) if each.name in self.wearing]

    def equip(self, reward: Reward, on: bool = True) -> None:
        """Start or stop using a reward. At most one shape and one trail are in use at a time."""
        others = [each.name for each in self.worn() if bool(each.shape) != bool(reward.shape)]
        self.wearing = [*others, reward.name] if on else others
        self._save()

    def add_score(self, result: BestScore, replay: Replay) -> None:
        """Record a game and its replay if it is among the best, and delete the replay that it pushes out."""
        ranked = sorted([*self.scores, result], key=lambda each: -each.score)
        self.scores = ranked[:KEPT_SCORES]
        if result in self.scores:
            json_records.write(result.replay_path, replay)
            self._save()
            for dropped in ranked[KEPT_SCORES:]:
                with contextlib.suppress(OSError):
                    dropped.replay_path.unlink()

    def _save(self) -> None:
        json_records.write(_path(), self)


def _path() -> Path:
    return home() / "trophies.json"
