"""Adds up the rules, both built-in and users', each multiplied by its weight.

A weighted sum is the simplest way to combine steering behaviours (Reynolds, 1999). `steer` is the form of
`Boid.steering` (neighbours/reference.py) for all the boids at once.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from game.sim.base.units import Scalars, Vectors
from game.sim.base.vectors import add_scaled, zeros
from game.sim.boids.custom import running
from game.sim.boids.custom.outcome import Outcome
from game.sim.boids.rules import RULES, Rule
from game.sim.boids.view import Boids
from game.sim.model.population import GENE
from game.sim.model.state import State
from game.sim.neighbours.perception import Perception


def steer(state: State, perception: Perception, custom: Mapping[str, Rule]) -> tuple[Vectors, Outcome]:
    """The weighted sum of all the rules, and all else that users' rules ask for. The state is not changed."""
    total = zeros(*state.boids.position.shape)
    outcome = Outcome()
    for _, vectors, weights in active_rules(state, perception, custom, outcome):
        add_scaled(total, vectors, weights)
    return total, outcome


def active_rules(
    state: State, perception: Perception, custom: Mapping[str, Rule], outcome: Outcome
) -> Iterator[tuple[str, Vectors, Scalars]]:
    """Run each rule that has a weight for any boid, and yield its name, its vectors and its weights.

    There is a weight for each boid, or a single weight if all are equal. All else that users' rules ask for is added
    to `outcome`.
    """
    boids = Boids(lambda: state)
    idle = idle_rules(state)
    for name, weights in state.derived(_weights).items():
        if GENE + name in state.boids.extra:  # the boids have inherited weights of their own for this rule
            yield name, RULES[name].apply(boids, perception), state.weights(name)
        elif any(weights) and name not in idle:
            yield name, RULES[name].apply(boids, perception), _for_each(weights, state)
    for name, row in state.custom_weights.items():
        if any(row):
            yield name, running.run(name, custom[name], state, perception, outcome), _for_each(row, state)


def idle_rules(state: State) -> list[str]:
    """The names of the rules that have nothing to respond to in this world at present, and so can be skipped."""
    causes = {
        "affinity": state.any_species("attraction"),
        "sniff": state.any_species("seeks"),
        "forage": state.sources,
        "drift": state.forces or state.settings.wind,
        "follow": state.pilots,
        "level": len(state.size) == 3,
    }
    return [name for name, cause in causes.items() if not cause]


def _weights(state: State) -> dict[str, list[float]]:
    return {name: [getattr(each, name) for each in state.species] for name in RULES}


def _for_each(weights: Sequence[float], state: State) -> Scalars:
    """Turn a weight for each species into a weight for each boid, or into a single weight if all are equal."""
    return np.array(weights[:1], np.float32) if len(set(weights)) == 1 else state.per_boid(weights)
