"""Releases: the parts of a build that say which boids a run starts with. Positions are normalised to [0, 1)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from game.sim.base.serialise import digest, stored
from game.sim.base.settings import Settings, setting
from game.sim.base.units import Indices, Point, Scalars
from game.sim.entities.entity import as_point
from game.sim.model.world_settings import MAX_BOIDS, MAX_EXTENT


@dataclass(frozen=True, eq=False)
class Release(Settings):
    """Something that is done to the boids at the start of every run."""

    def __eq__(self, other: object) -> bool:
        """Some kinds hold arrays, which a dataclass cannot compare."""
        return self is other or (type(self) is type(other) and digest(self) == digest(other))

    def __hash__(self) -> int:
        return hash(digest(self))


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
    """Some of the boids of one species that are there so far, which are numbered from 0.

    They are counted within their species, so that they stay the same boids when another species is removed.
    Older files name no species, and number all the boids in the order of their release.
    """

    ids: Indices
    species: str = ""


def species_of(release: Release) -> str:
    """The species that a release names, or "" if it names none."""
    return release.species if isinstance(release, Flock | PlacedBoids | RemovedBoids) else ""
