"""A match of Versus: rounds on changing ground, until one seat has won two."""

from collections.abc import Sequence

import numpy as np

from game.arcade.versus import referee
from game.sim.base.rng import Rng
from game.sim.base.rules_version import RULES_VERSION
from game.sim.scenario import Scenario
from game.sim.simulation import Simulation

WINS_NEEDED = 2


class Match:
    """The seed decides the order of the grounds, and how each round starts."""

    def __init__(self, grounds: Sequence[Scenario], seed: int) -> None:
        self.seed = seed
        self.winners: list[int] = []  # the seat that has won each round so far
        self.number = 0  # of the round that is being played or has just ended, from 0
        order = np.argsort(Rng(seed, drawn=2**41).uniform(len(grounds)), kind="stable")
        self._grounds = [grounds[k] for k in order]

    @property
    def champion(self) -> int | None:
        """The seat that has won the match, if one has."""
        return next((seat for seat in self.winners if self.wins_of(seat) == WINS_NEEDED), None)

    @property
    def round_seed(self) -> int:
        return self.seed ^ self.number  # unlike a sum, this cannot pass the largest seed

    def wins_of(self, seat: int) -> int:
        return self.winners.count(seat)

    def begin_round(self, rules_version: int = RULES_VERSION) -> Simulation:
        """The present round, from its start."""
        return referee.begin(self._grounds[self.number % len(self._grounds)], self.round_seed, rules_version)
