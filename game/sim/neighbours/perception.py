"""What each boid knows of its surroundings at one instant."""

import functools
import math
from dataclasses import dataclass, field

import numpy as np

from game.sim.base.units import Indices, Point, Vectors
from game.sim.base.vectors import read_only, zeros
from game.sim.neighbours.queries import Pairs, Points, nearest, pairs


@dataclass(frozen=True)
class Perception:
    """A read-only row for each boid. Vectors are relative to the boid, and zero where there is nothing to sense."""

    flockmates: Indices  # how many of its own species it senses
    to_flock_centre: Vectors  # the offset to their mean position, in world units
    flock_heading: Vectors  # the mean direction of those in its field of view; its length shows how well they agree
    crowding: Vectors  # away from flockmates in its personal space; each adds up to 1, the more the nearer
    prey_pull: Vectors  # toward the prey in range; each adds up to 1, the more the nearer
    threat_push: Vectors  # away from hunters and fire in range, likewise
    food_pull: Vectors  # toward the food in range, likewise
    obstacle_push: Vectors  # the way round whatever solid lies ahead in range, longer the more urgent
    force: Vectors  # the wind and the lures, scares and vortices together, in world units per second squared
    lead: Vectors  # the way shown by a flockmate whom a player is flying
    caught_by: Indices  # the row of the boid that catches it in this tick, or -1
    attraction: Vectors = field(default_factory=lambda: zeros(0, 2))  # toward the species that attract it
    tick: int = 0
    world_size: Point = ()  # in world units
    _points: Points | None = None
    _entropy: tuple[int, ...] = ()  # the seed, the tick and the rule

    def __post_init__(self) -> None:
        arrays = vars(self)
        arrays |= {name: read_only(array) for name, array in arrays.items() if isinstance(array, np.ndarray)}

    def pairs(self, radius: float) -> Pairs:
        """(i, j, offset, distance) for every two boids of any species within `radius`, both ways round, by rising i."""
        assert self._points is not None
        return pairs(self._points, radius)

    def nearest(self, k: int, within: float = math.inf) -> Pairs:
        """As `pairs`, but at most `k` for each i, the nearest first. Of equals the lower row comes first."""
        assert self._points is not None
        return nearest(self._points, k, within)

    @functools.cached_property
    def random(self) -> np.random.Generator:
        """A rule's own chance. It follows from the seed and the tick, so a rewind or a save draws the same again."""
        return np.random.default_rng(self._entropy)
