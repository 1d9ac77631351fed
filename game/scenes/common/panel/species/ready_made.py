"""Fits a ready-made species to a world: what it eats there, how many boids it starts with, and where they start."""

import dataclasses
import math

import numpy as np

from game.render.palette import rgb
from game.sim.base.units import Point, Vectors
from game.sim.editing.commands import Spawn
from game.sim.layers.grid import grid_for
from game.sim.model.layer import Layer
from game.sim.model.species import Species, new_species
from game.sim.model.state import State
from game.sim.model.world_settings import MAX_BOIDS
from game.sim.scenario import divide
from game.storage.toml.species_kinds import Diet, SpeciesKind

FEWEST_BOIDS = 8
MOST_BOIDS = 10_000
GROUPS = 12  # a first flock is released in this many groups, so that it starts wherever its food is
ALIKE_COLOURS = 60  # colours that are nearer than this in RGB, from 0 to 255, are hard to tell apart
GOLDEN_RATIO = (1 + math.sqrt(5)) / 2


def edible_layers(state: State) -> list[Layer]:
    return [each for each in state.layers if each.nutrition]


def grazers(state: State) -> list[Species]:
    """The species that hunt nobody, and that either live on a layer or breed with no food."""
    edible = {each.name for each in edible_layers(state)}

    def grazes(species: Species) -> bool:
        return bool(species.hunger and edible & dict(species.eats).keys())

    return [each for each in state.species if not each.hunts and (grazes(each) or each.birth_rate)]


def fitted(kind: SpeciesKind, name: str, state: State) -> Species:
    """The species with this world's food. If another species has much the same colour, it gets a new one."""
    edible = [each.name for each in edible_layers(state)]
    colour = kind.species.colour
    if any(math.dist(rgb(each.colour), rgb(colour)) < ALIKE_COLOURS for each in state.species):
        colour = new_species(name, state.species).colour
    return dataclasses.replace(
        kind.species,
        name=name,
        colour=colour,
        eats=tuple((layer, kind.eats) for layer in edible),
        seeks=tuple((layer, kind.seeks) for layer in edible),
        hunts=tuple(each.name for each in grazers(state)) if kind.diet is Diet.GRAZERS else (),
    )


def first_flock(kind: SpeciesKind, species: Species, state: State) -> list[Spawn]:
    """The releases that spread a new species over the pasture. The more food it has, the more boids there are."""
    places, area = _pasture(state)
    if kind.diet is Diet.GRAZERS:
        counts = state.counts()
        wanted = kind.flock * sum(counts[prey] for prey in species.hunts)
    else:
        wanted = kind.flock * area
    count = min(max(round(wanted), FEWEST_BOIDS), MOST_BOIDS, MAX_BOIDS - len(state.boids))
    spread = round(math.sqrt(area / GROUPS / 2), 3)  # so that neighbouring groups overlap a little
    groups = zip(places, divide(count, [1] * GROUPS), strict=True)
    return [Spawn(species.name, place, size, spread, kept=True) for place, size in groups if size]


def _pasture(state: State) -> tuple[list[Point], float]:
    """Places that are spread evenly over the edible paint, and its area. With no such paint, it is the whole world.

    The places form a Fibonacci lattice. The paint is cut into bands of equal area, from the top down. Each band has
    one place, and from band to band that place moves along by the golden ratio, so that no two line up.
    """
    grid = grid_for(state.size[:2])
    paint = sum((state.cells[each.name].paint.ravel() for each in edible_layers(state)), np.zeros(1))
    if not paint.any():
        paint = np.ones(grid.rows * grid.columns)
    painted: Vectors = grid.centres()[paint > 0]
    height = [0.6 * extent for extent in state.size[2:]]
    places = []
    for k in range(GROUPS):
        start = k * len(painted) // GROUPS
        band = painted[start : start + math.ceil(len(painted) / GROUPS)]
        from_the_left = band[band[:, 0].argsort(kind="stable")]
        place = from_the_left[int((k + 1) * GOLDEN_RATIO % 1 * len(band))]
        places.append(tuple(round(x, 3) for x in (*place.tolist(), *height)))
    return places, float(np.minimum(paint, 1).sum()) * grid.width * grid.height
