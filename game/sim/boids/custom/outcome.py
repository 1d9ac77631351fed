"""What users' rules have asked for in one tick."""

from dataclasses import dataclass, field

from game.sim.base.units import Flags, Indices, Scalars, Vectors
from game.sim.model.state import State

UNCHANGED = -1  # in `Outcome.become`


@dataclass
class Outcome:
    """Each rule adds to this in turn. An array has a row for each boid, and is None until a rule has asked for it."""

    memories: dict[str, Scalars] = field(default_factory=dict)  # as extra columns of the `Population`
    inherited: list[str] = field(default_factory=list)  # the columns that a child copies from its parent
    layers: dict[str, Scalars] = field(default_factory=dict)  # the new values of each layer that a rule has used
    records: dict[str, float | None] = field(default_factory=dict)

    has_actions: bool = False
    velocity: Vectors | None = None  # NaN for a boid whose velocity no rule has set
    die: Flags | None = None
    breed: Flags | None = None
    become: Indices | None = None  # each boid's new species, or `UNCHANGED`

    def store_in(self, state: State) -> None:
        """Keep the memories, layers and records. The actions are carried out by motion.py and life.py."""
        state.boids.extra |= self.memories
        for name, values in self.layers.items():
            state.cells[name].values = values
        state.records = dict.fromkeys(state.records) | self.records  # a rule that did not run has no values
