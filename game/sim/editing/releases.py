"""Converts between the commands that add or remove boids and the releases in which a build keeps them.

A command is in world units. A release is normalised, and its lengths are those of a world of the usual size, so
`growth` is how many times wider than usual this world is.
"""

import math

import numpy as np

from game.sim.base.errors import InputError
from game.sim.base.units import Indices, Point
from game.sim.base.vectors import as_vectors
from game.sim.editing import placement
from game.sim.editing.commands import AddBoids, Command, EraseBoids, RemoveBoids, Spawn
from game.sim.model.population import Population
from game.sim.model.releases import ErasedArea, Flock, PlacedBoids, Release, RemovedBoids
from game.sim.model.species import index_of
from game.sim.model.state import State
from game.sim.model.world_settings import MAX_EXTENT

# A build's numbers are rounded to this many decimals. That undoes the rounding error of normalising, so 0.3 comes back
# as 0.3, and lets a file hold a wall exactly by its two ends.
DIGITS = 12


def is_kept(command: Command, tick: int) -> bool:
    """Whether the build keeps what this command does to the boids: before the first tick, or if it is marked so."""
    return tick == 0 or (isinstance(command, Spawn | EraseBoids) and command.kept)


def releases_of(command: Command, state: State, boids_before: Population, growth: float) -> tuple[Release, ...]:
    """How a build keeps a command that has just been applied to `state`. Most commands need no release."""
    match command:
        case Spawn():
            degrees = round(math.remainder(math.degrees(command.heading or 0), 360), DIGITS)
            position = _normalised(command.position, state.size)
            spread = _length(command.spread, growth)
            return (Flock(_name(command), position, command.count, spread, degrees, command.heading is not None),)
        case AddBoids():
            positions = np.clip(command.positions / np.array(state.size), 0, 1).round(DIGITS)
            return (PlacedBoids(_name(command), positions, command.headings),)
        case EraseBoids():
            return (ErasedArea(_normalised(command.position, state.size), _length(command.radius, growth)),)
        case RemoveBoids():
            return removals(command.ids, boids_before, state)
    return ()


def removals(ids: Indices, boids: Population, state: State) -> tuple[Release, ...]:
    """The removal of the boids with these ids, as a release for each species that loses any."""
    releases = []
    for index, species in enumerate(state.species):
        numbers = np.flatnonzero(np.isin(boids.id[boids.species == index], ids))
        if len(numbers):
            releases.append(RemovedBoids(numbers.astype(np.int32), species.name))
    return tuple(releases)


def command_for(release: Release, state: State, growth: float) -> Command:
    """The command that carries out a release in this state."""
    space = state.space
    match release:
        case Flock():
            centre = placement.to_world((*release.position, 0.6)[: space.dimensions], space)
            heading = np.pi * release.heading / 180 if release.aligned else None
            return Spawn(release.species, centre, release.count, release.spread * growth, heading)
        case PlacedBoids() if release.positions.shape[1:] == (space.dimensions,):
            return AddBoids(release.species, as_vectors(release.positions * space.size), release.headings)
        case ErasedArea():
            return EraseBoids(placement.to_world(release.position, space), release.radius * growth)
        case RemovedBoids() if release.species:
            ids = state.boids.id[state.boids.species == index_of(release.species, state.species)]
            return RemoveBoids(ids[np.isin(np.arange(len(ids)), release.ids)])
        case RemovedBoids():
            return RemoveBoids(release.ids)
    raise InputError(f"Boids need {space.dimensions} coordinates in this world.")


def rounded(point: Point) -> Point:
    return tuple(round(x, DIGITS) + 0.0 for x in point)


def _name(command: Spawn | AddBoids) -> str:
    return command.species.strip().lower()


def _normalised(point: Point, size: Point) -> Point:
    return rounded(tuple(min(max(x / extent, 0.0), 1.0) for x, extent in zip(point, size, strict=True)))


def _length(length: float, growth: float) -> float:
    return min(round(length / growth, DIGITS), MAX_EXTENT)
