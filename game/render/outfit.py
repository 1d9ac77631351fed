"""How the player's flock is drawn when it wears rewards. It belongs to the view, so no state or hash depends on it."""

from dataclasses import dataclass

import numpy as np

from game.sim.base.units import Flags
from game.sim.model.state import State


@dataclass(frozen=True)
class Outfit:
    """A shape and a length of trail for some species. The default changes nothing."""

    wearers: tuple[str, ...] = ()  # the names of the species
    shape: str = ""
    trail: float = 0.0  # seconds

    def shapes(self, state: State) -> tuple[str, ...]:
        """The shape of each species. The outfit's is left off while a rival has it, so that the two stay distinct."""
        is_taken = any(each.shape == self.shape and each.name not in self.wearers for each in state.species)
        wearers = self.wearers if self.shape and not is_taken else ()
        return tuple(self.shape if each.name in wearers else each.shape for each in state.species)

    def has_trail(self, state: State) -> Flags:
        """For each species, whether it has the outfit's trail in place of the usual one."""
        return np.array([bool(self.trail) and each.name in self.wearers for each in state.species], np.bool_)
