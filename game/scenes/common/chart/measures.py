"""The measures that the chart can record, and which of them are useful in a given world."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from game.scenes.common.relevance import changing_species, evolves, has_catches, matters, speed_evolves
from game.sim.analysis import measures
from game.sim.analysis.figures import layer_means
from game.sim.base.units import Scalars
from game.sim.model.species import GENES
from game.sim.model.state import State

Figures = Mapping[str, float]  # by the name of each species or layer, or one figure under the key WHOLE_WORLD
WHOLE_WORLD = ""


@dataclass(frozen=True)
class Measure:
    """One quantity that the chart can show. `read` takes its figures from a state."""

    label: str
    about: str  # a line that explains it
    read: Callable[[State], Figures]
    top: float | None = None  # the top of the vertical axis, if that is fixed
    by_species: bool = False
    by_layer: bool = False
    record: str = ""  # if a user's rule records it: its name in `State.records`
    plain_title: str = ""  # the chart's title, if the label is a technical term

    @property
    def key(self) -> str:
        """The measure's name in saved files and in exports."""
        return self.record or self.label.lower().replace(" ", "_")


def _of_whole_world(
    label: str, about: str, read: Callable[[State], float], top: float | None = None, plain_title: str = ""
) -> Measure:
    return Measure(label, about, lambda state: {WHOLE_WORLD: read(state)}, top, plain_title=plain_title)


def _mean_weights(rule: str, state: State) -> Figures:
    return _means(state.weights(rule), state)


def _mean_speeds(state: State) -> Figures:
    return _means(state.boids.pace, state)


def _means(values: Scalars, state: State) -> Figures:
    """The mean of the boids' values in each species that has any boids."""
    sums = np.bincount(state.boids.species, values, len(state.species)).tolist()
    return {name: total / count for (name, count), total in zip(state.counts().items(), sums, strict=True) if count}


POPULATION = Measure("Population", "How many there are of each species", State.counts, by_species=True)
CATCHES = _of_whole_world("Catches", "How many boids are caught each second", lambda state: state.catches)
POLARISATION = _of_whole_world(
    "Polarisation",
    "1 when all head the same way, and 0 when they head every way",
    measures.polarisation,
    1,
    "Heading the same way",
)
ROTATION = _of_whole_world(
    "Rotation",
    "1 when all circle one centre the same way round, and 0 when they do not",
    measures.rotation,
    1,
    "Circling together",
)
FLOCKS = _of_whole_world("Flocks", "How many separate groups the boids have formed", measures.flock_count)
PARTICLES = _of_whole_world("Particles", "How many particles there are", lambda state: len(state.particles))
TRAITS = {
    rule: Measure(
        f"Mean {rule}",
        f"The {rule} that each species has inherited, on average",
        functools.partial(_mean_weights, rule),
        by_species=True,
    )
    for rule in GENES
}
SPEED = Measure(
    "Inherited speed",
    "The speed that each species has inherited, as a multiple of its setting",
    _mean_speeds,
    by_species=True,
)
LAYERS = Measure(
    "Layers", "How much there is of each painted layer, on average over the world", layer_means, by_layer=True
)
OF_BOIDS = (POPULATION, CATCHES, POLARISATION, ROTATION, FLOCKS)
MEASURES = {each.key: each for each in (*OF_BOIDS, PARTICLES, *TRAITS.values(), LAYERS, SPEED)}


@functools.cache
def record_measure(name: str) -> Measure:
    """The measure for one of the numbers that users' rules record."""

    def read(state: State) -> Figures:
        value = state.records.get(name)
        return {} if value is None else {WHOLE_WORLD: value}

    rule, _, own_name = name.partition(".")
    return Measure(f"{rule}: {own_name}", f"{own_name}, as the rule {rule} records it", read, record=name)


def measure_named(key: object) -> Measure | None:
    """The measure with this `key`. Only a record has a full stop in its key."""
    if not isinstance(key, str):
        return None
    return record_measure(key) if "." in key else MEASURES.get(key)


def relevant_measures(state: State) -> list[Measure]:
    """The measures of boids and layers that can change in this world."""
    traits = [each for rule, each in TRAITS.items() if matters(rule, state)] if evolves(state) else []
    return [*(each for each in OF_BOIDS if each is not CATCHES or has_catches(state)), *traits, *_occasional(state)]


def _occasional(state: State) -> list[Measure]:
    """The measures of layers, of inherited speed and of users' rules, if this world has those."""
    of_life = *([LAYERS] if state.layers else []), *([SPEED] if speed_evolves(state) else [])
    return [*of_life, *map(record_measure, state.records)]


def default_measure(state: State) -> Measure:
    """The measure to show first: the population, unless that would be a flat line."""
    varies = has_catches(state) or changing_species(state) or state.any_species("lives")
    return POPULATION if varies else POLARISATION


def cheap_measures(state: State) -> list[Measure]:
    """The measures that are cheap enough to record whether or not they are shown."""
    return [POPULATION, CATCHES, PARTICLES, *(TRAITS.values() if evolves(state) else ()), *_occasional(state)]


def phase_axes(state: State) -> list[int]:
    """The indices of the species on the axes of a phase plot, or none if the world has no catches.

    A world of three species plots all three. Any other plots the first hunter against its first prey.
    """
    if not has_catches(state):
        return []
    names = [each.name for each in state.species]
    hunter = next(k for k, each in enumerate(state.species) if each.hunts)
    return [0, 1, 2] if len(names) == 3 else [names.index(state.species[hunter].hunts[0]), hunter]
