"""The cosmetic rewards that stars unlock. They change how a player's flock looks, and never what it does."""

from typing import NamedTuple


class Reward(NamedTuple):
    stars: int  # needed to unlock it, counted over all the built-in levels
    name: str
    shape: str = ""  # of the player's species
    trail: float = 0.0  # seconds


REWARDS = (
    Reward(5, "Dart shape", shape="dart"),
    Reward(12, "Long trails", trail=0.8),
    Reward(20, "Drop shape", shape="drop"),
    Reward(30, "Ring shape", shape="ring"),
    Reward(42, "Comet trails", trail=1.6),
    Reward(56, "Star shape", shape="star"),
)


def unlocked(stars: int) -> list[Reward]:
    return [each for each in REWARDS if each.stars <= stars]
