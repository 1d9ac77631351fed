"""Explains why one boid turns: which boids it senses, and what each rule asks of it."""

from dataclasses import dataclass

import numpy as np

from game.sim.base.units import Indices, Point
from game.sim.base.vec3 import load_all
from game.sim.boids.custom.outcome import Outcome
from game.sim.boids.steering import active_rules
from game.sim.neighbours.fast_formulas import is_in_sight, sensor_of, sensor_table, sight
from game.sim.neighbours.sense import tags_by_row
from game.sim.simulation import Simulation


@dataclass(frozen=True)
class Inspection:
    """What one boid senses and how it steers. The other boids are given by their rows."""

    row: int
    flockmates: Indices  # all the flockmates that it senses
    in_view: Indices  # the flockmates that it aligns with
    prey: Indices
    threats: Indices
    steering: dict[str, Point]  # the weighted vector of each rule, unless that is zero


def inspect(simulation: Simulation, row: int) -> Inspection:
    state = simulation.state
    boids = state.boids
    sensor = sensor_of(boids.species[row], sensor_table(state.species, state.settings.catch_radius))
    offset = load_all(state.space.offset(boids.position[row], boids.position).T)
    _, noticed, ahead = sight(offset, load_all(boids.direction[row, :, None]), sensor)
    noticed[row] = False
    rows = np.flatnonzero(noticed).astype(np.int32)
    tags = tags_by_row(simulation.neighbours().job)
    mates, prey, threats = (rows[tags[rows] & mask != 0] for mask in (sensor.mates, sensor.prey, sensor.threats))
    if not is_in_sight(tags)[row]:
        prey = threats = rows[:0]
    rules = active_rules(state, simulation.sensed().perception, simulation.rules_now(), Outcome())
    own = {name: vectors[row] * weights.take(row, mode="clip") for name, vectors, weights in rules}
    steering = {name: tuple(vector.tolist()) for name, vector in own.items() if vector.any()}
    return Inspection(row, mates, mates[ahead[mates]], prey, threats, steering)
