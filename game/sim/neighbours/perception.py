"""`Perception`: what each boid senses at one instant. `sense.py` fills it in, and the steering rules read it."""

import functools
import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NoReturn

import numpy as np

from game.sim.base.errors import no_such_attribute
from game.sim.base.units import Indices, Point, Vectors
from game.sim.base.vectors import read_only, zeros
from game.sim.neighbours.fast_queries import Pairs, Positions, nearest, pairs


@dataclass(frozen=True)
class Perception:
    """What the boids sense, as read-only arrays with a row for each boid. A rule's `apply` is given one.

    Vectors are relative to the boid, and are zero where there is nothing to sense. Here the first two boids are
    flockmates, and the third is out of their range:

    >>> import game
    >>> class Report(game.Rule):
    ...     def apply(self, boids, perception):
    ...         print("flockmates:", perception.flockmates)
    ...         print("to the centre:", perception.to_flock_centre[0].round(3))
    ...         i, j, offset, distance = perception.pairs(0.1)
    ...         print("pairs:", i, j)
    ...         return 0 * boids.direction
    >>> world = game.create("empty")
    >>> world.add_boids("red", [(0.5, 0.5), (0.5, 0.55), (0.9, 0.9)])
    >>> world.add_rule(Report())
    'report'
    >>> world.step()
    flockmates: [1 1 0]
    to the centre: [0.   0.05]
    pairs: [0 1] [1 0]
    """

    flockmates: Indices  # how many boids of its own species it senses
    to_flock_centre: Vectors  # the offset to the flockmates' mean position, in world units
    flock_heading: Vectors  # the mean direction of the flockmates in view; the better they agree, the longer it is
    # The next four are sums. Each thing sensed adds a vector of length 0 to 1, which is longer the nearer the thing is.
    crowding: Vectors  # away from the flockmates in its personal space
    prey_pull: Vectors  # toward the prey in range
    threat_push: Vectors  # away from the hunters and fire in range
    food_pull: Vectors  # toward the food in range
    obstacle_push: Vectors  # the way around the obstacles in range; the more urgent, the longer it is
    force: Vectors  # the wind and the lures, scares and vortices together, in world units per second squared
    lead: Vectors  # the way to follow the pilot, which is a flockmate that a player is flying
    caught_by: Indices  # the row of the boid that catches it in this tick, or -1
    attraction: Vectors = field(default_factory=lambda: zeros(0, 2))  # toward the species that attract it
    tick: int = 0
    world_size: Point = ()  # in world units
    _points: Positions | None = None
    _entropy: tuple[int, ...] = ()  # what `random` is seeded with: the world's seed, the tick and the rule's name
    layer_pull: Vectors = field(default_factory=lambda: zeros(0, 2))  # toward the layers that it seeks

    def __post_init__(self) -> None:
        arrays = vars(self)
        arrays |= {name: read_only(array) for name, array in arrays.items() if isinstance(array, np.ndarray)}

    def pairs(self, radius: float) -> Pairs:
        """(i, j, offset, distance) for every two boids of any species within `radius`, in both orders, sorted by i."""
        assert self._points is not None
        return pairs(self._points, radius)

    def nearest(self, k: int, within: float = math.inf) -> Pairs:
        """Like `pairs`, but only the `k` nearest for each i, nearest first. In a tie the lower row comes first."""
        assert self._points is not None
        return nearest(self._points, k, within)

    @functools.cached_property
    def random(self) -> np.random.Generator:
        """Random numbers for this rule. They depend on the seed and the tick, so a replay draws the same ones."""
        return np.random.default_rng(self._entropy)

    if not TYPE_CHECKING:  # a type checker would take this to mean that every name is allowed

        def __getattr__(self, name: str) -> NoReturn:
            raise no_such_attribute("perception", name, dir(self))
