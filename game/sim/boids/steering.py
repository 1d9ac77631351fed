"""Weighs the rules of each species, its own and a user's, and adds them up."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from game.sim.base.errors import InputError
from game.sim.base.units import Scalars, Vectors
from game.sim.base.vectors import as_vectors, zeros
from game.sim.boids.rules import RULES, Rule
from game.sim.boids.view import Boids
from game.sim.model.state import State
from game.sim.sensing.perception import Perception

LONGEST = 1e6  # a longer steering vector could overflow when it is squared


def weighted_rules(state: State, perception: Perception, custom: Mapping[str, Rule]) -> Iterator[tuple[str, Vectors]]:
    """The name and the weighted vectors of every rule that any species heeds."""
    boids, idle = Boids(state), _idle_rules(state)
    for name, rule in RULES.items():
        weights = [getattr(each, name) for each in state.species]
        if any(weights) and name not in idle:
            yield name, _weighed(rule.apply(boids, perception), weights, state)
    for name, row in state.custom_weights.items():
        vectors = _checked(name, custom[name].apply(boids, perception), state.boids.position.shape)
        yield name, _weighed(vectors, row, state)


def _idle_rules(state: State) -> list[str]:
    """Those that have nothing to respond to in this world now, and so need not be asked."""
    causes = {
        "forage": state.sources,
        "drift": state.forces or state.settings.wind,
        "follow": state.pilot,
        "level": len(state.size) == 3,
    }
    return [name for name, cause in causes.items() if not cause]


def _weighed(vectors: Vectors, weights: Sequence[float], state: State) -> Vectors:
    weighed: Vectors = vectors * (
        np.float32(weights[0]) if len(set(weights)) == 1 else state.per_boid(weights)[:, None]
    )
    return weighed


def steer(state: State, perception: Perception, custom: Mapping[str, Rule]) -> tuple[Vectors, dict[str, Scalars]]:
    """The weighted sum of all the rules."""
    total = zeros(*state.boids.position.shape)
    for _, vectors in weighted_rules(state, perception, custom):
        total += vectors
    return total, {}


def _checked(name: str, answer: object, shape: tuple[int, ...]) -> Vectors:
    """A user's rule's answer as vectors, or an `InputError` before it can do any harm."""
    try:
        vectors = np.asarray(answer, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"The rule {name} must return an array of numbers of shape {shape}.") from error
    if vectors.shape != shape:
        raise InputError(f"The rule {name} must return one vector a boid, shape {shape}, not shape {vectors.shape}.")
    if not (np.abs(vectors) <= LONGEST).all():
        raise InputError(f"The rule {name} returned NaN, infinity or a number beyond {LONGEST:g}.")
    return as_vectors(vectors)
