"""Releases: the parts of a build that say which boids a run starts with. Positions are normalised to [0, 1)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from game.sim.base.serialise import stored
from game.sim.base.settings import Settings, setting
from game.sim.base.units import Indices, Point, Scalars
from game.sim.entities.entity import as_point
from game.sim.model.world_settings import MAX_BOIDS, MAX_EXTENT


@dataclass(frozen=True, eq=False)
class Release(Settings):
    """Boids added or removed before the first tick. Reset adds or removes them again."""


@stored("Flock")
@dataclass(frozen=True)
class Flock(Release):
    """Boids that start together. From the first tick on they are free to split and merge."""

    species: str
    position: Point  # normalised

    count: int = setting(100, "Its part of the world's `boids`; its size, if the counts add up to that.", 0, MAX_BOIDS)
    spread: float = setting(0.15, "The radius that it starts within.", 0, MAX_EXTENT, unit="u")
    heading: float = setting(0.0, "The way that it flies: 0 is right and 90 down.", -360, 360, unit="°")
    aligned: bool = setting(True, "Whether all take that heading, or each a random one.")

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "position", as_point(self.position))


@stored("PlacedBoids")
@dataclass(frozen=True, eq=False)
class PlacedBoids(Release):
    """Boids at exact places."""

    species: str
    positions: NDArray[np.float64]
    headings: Scalars  # radians


@stored("ErasedArea")
@dataclass(frozen=True)
class ErasedArea(Release):
    """A place that is cleared of the boids released so far."""

    position: Point
    radius: float = setting(0.05, "The radius that is cleared.", 0, MAX_EXTENT, unit="u")


@stored("RemovedBoids")
@dataclass(frozen=True, eq=False)
class RemovedBoids(Release):
    """Boids that are removed, by id. The boids released so far have ids that count from 0."""

    ids: Indices
